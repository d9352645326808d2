"""Which matches train and which are scored."""

from dataclasses import dataclass
from datetime import date

import polars as pl

from tossup.common.dates import parse_date
from tossup.common.errors import InputError
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.data.store import Store

TRAIN_UNTIL, VALIDATE_UNTIL = date(2024, 11, 2), date(2025, 8, 29)
TRAIN, VALIDATION, TEST, POOLED = "train", "validation", "test", "pooled"

Day = date | str


@dataclass(frozen=True)
class Periods:
    train_until: date
    validate_until: date

    @classmethod
    def of(cls, train_until: Day | None, validate_until: Day | None) -> Periods:
        """With training past the usual validation period and no other end to it, validation is open-ended."""
        train = parse_date(train_until or TRAIN_UNTIL)
        validate = parse_date(validate_until or (VALIDATE_UNTIL if train < VALIDATE_UNTIL else date.max))
        return cls(train, validate)

    @property
    def scored_as(self) -> pl.Expr:
        return pl.when(pl.col("date") <= self.validate_until).then(pl.lit(VALIDATION)).otherwise(pl.lit(TEST))


def stored(since: Day | None, until: date) -> MatchTables:
    """The stored matches that began between two days. Later ones are never loaded."""
    store, first = Store(), date.min if since is None else parse_date(since)
    wanted = store.index().filter(pl.col("date").is_between(first, until))["match_id"]
    if wanted.is_empty():
        raise InputError(
            "There are no stored matches in those dates. Run `tossup cricket update`, or "
            "`tossup cricket ingest PATH`."
        )
    return store.load(wanted)
