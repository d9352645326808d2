"""Basketball forecasts, from one `match` to a `bracket`, a `pool` entry or a whole submission.

Each name is imported when first used. Wherever a path is taken, so is what `load` returns.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tossup.basketball.backtesting.run import backtest
    from tossup.basketball.brackets import bracket
    from tossup.basketball.data.read import load
    from tossup.basketball.lineups.selection import lineup
    from tossup.basketball.matches import match, ratings
    from tossup.basketball.pools import pool
    from tossup.basketball.submission import submit
    from tossup.basketball.training import train

__all__ = ["backtest", "bracket", "lineup", "load", "match", "pool", "ratings", "submit", "train"]

_MODULES = {
    "backtest": "backtesting.run",
    "bracket": "brackets",
    "lineup": "lineups.selection",
    "load": "data.read",
    "match": "matches",
    "pool": "pools",
    "ratings": "matches",
    "submit": "submission",
    "train": "training",
}


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return resolve_name(f"{__name__}.{_MODULES[name]}:{name}")
    raise AttributeError(f"{__name__} has no {name!r}. It has {', '.join(__all__)}.")


def __dir__() -> list[str]:
    return __all__
