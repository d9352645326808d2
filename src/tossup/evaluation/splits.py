"""Dividing history by date."""

from dataclasses import dataclass
from datetime import date, timedelta

import polars as pl

from tossup.common.errors import InputError


@dataclass(frozen=True)
class Fold:
    """Fit on what ended by `train_until`, and score what began after it and by `score_until`."""

    train_until: date
    score_until: date

    def __post_init__(self) -> None:
        if self.score_until <= self.train_until:
            raise InputError(
                f"Training runs to {self.train_until}, so nothing up to {self.score_until} is left to score. "
                "End the training earlier, or the scoring later."
            )

    def trains(self, last_day: pl.Expr) -> pl.Expr:
        return last_day <= self.train_until

    def scores(self, first_day: pl.Expr) -> pl.Expr:
        return first_day.is_between(self.train_until, self.score_until, closed="right")


def walk_forward(first_year: int, score_until: date) -> list[Fold]:
    """A fold for each year from `first_year`, fitted on all the years before it."""
    if not date.min.year < first_year <= score_until.year:
        raise InputError(
            f"Cannot walk forward from {first_year} to {score_until}. Give a year up to {score_until.year}."
        )
    return [
        Fold(date(year, 1, 1) - timedelta(1), min(date(year, 12, 31), score_until))
        for year in range(first_year, score_until.year + 1)
    ]
