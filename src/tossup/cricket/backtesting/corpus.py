"""The stored matches, dealt into each fold's training and scored rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from tossup.common.cache import Shelf
from tossup.common.errors import InputError
from tossup.cricket.backtesting.periods import VALIDATION, Periods
from tossup.cricket.backtesting.questions import GROUP
from tossup.cricket.backtesting.trial import Trial
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.prematch.games import named
from tossup.cricket.recipes.recipe import FAMILY
from tossup.cricket.recipes.rows import DECIDED, rows_of
from tossup.evaluation.splits import Fold

Divided = dict[Fold, tuple[pl.DataFrame, pl.DataFrame]]
"""Each fold's training and scored matches."""


@dataclass(frozen=True)
class Corpus:
    history: MatchTables
    periods: Periods
    family: str | None  # fit and score only this one; the engine still learns from all
    protocol: str
    shelf: Shelf | None
    competition: str | None = None  # likewise

    @cached_property
    def _eligible(self) -> MatchTables:
        played = pl.col("match_id").is_in(self.history.deliveries["match_id"].unique().implode())
        if self.competition:
            ours = named(self.history.matches).filter(competition=self.competition)
            played &= pl.col("match_id").is_in(ours["match_id"].implode())
        return self.history.filter(DECIDED & played & (FAMILY.eq(self.family) if self.family else True))

    @cached_property
    def _rows(self) -> pl.DataFrame:
        return rows_of(self._eligible)

    def divide(self, folds: Sequence[Fold]) -> Divided:
        """A year with nothing to score is passed over."""
        matches, divided = self._eligible.matches, {}
        for fold in folds:
            train, scored = (
                matches.filter(fold.trains(pl.col("end_date"))),
                matches.filter(fold.scores(pl.col("date"))),
            )
            if train.is_empty():
                raise InputError(
                    f"No stored match had finished by {fold.train_until}, so there is nothing to train on. "
                    "Ingest earlier matches, or score a later period."
                )
            if len(scored):
                divided[fold] = train, scored
        if not divided:
            raise InputError(
                f"No finished match after {folds[0].train_until} is there to score. Ingest later matches, "
                "or give an earlier --train-until."
            )
        return divided

    def scored(self, train: pl.DataFrame, scored: pl.DataFrame) -> pl.DataFrame:
        """The scored matches' rows, with what the slices need."""
        seen = self._rows.select("match_id", "striker", "bowler").filter(_among(train))
        known = (pl.col(role).is_in(seen[role].unique().implode()) for role in ("striker", "bowler"))
        kinds = scored.select("match_id", group=GROUP, period=self.periods.scored_as)
        return self._rows.join(kinds, "match_id", maintain_order="left").with_columns(
            newcomer=~pl.all_horizontal(known)
        )

    def trial(self, fold: Fold, train: pl.DataFrame, scored: pl.DataFrame) -> Trial:
        rows = self.scored(train, scored)
        return Trial(
            fold,
            self.history.filter(pl.col("date") <= fold.score_until),
            self._rows.filter(_among(train)),
            rows,
            rows.filter(period=VALIDATION) if self.protocol == "published" else None,
            self.shelf,
        )


def _among(matches: pl.DataFrame) -> pl.Expr:
    return pl.col("match_id").is_in(matches["match_id"].implode())
