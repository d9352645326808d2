"""A recipe for one kind of match, which reads more of a match than its rows hold."""

from typing import ClassVar, Protocol, runtime_checkable

import polars as pl

from tossup.cricket.data.schema import MatchTables


@runtime_checkable
class Specialist(Protocol):
    scope: ClassVar[pl.Expr]
    """Which of `matches` it is fitted on and forecasts."""

    scope_title: ClassVar[str]

    def follow(self, history: MatchTables) -> None:
        """Called with at least the matches whose rows come next."""

    def require(self, features: pl.DataFrame) -> None:
        """Refuse rows that it cannot forecast."""
