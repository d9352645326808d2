"""How the ratings have moved over the years."""

import datetime
from contextlib import suppress

import polars as pl

from tossup.common.errors import InputError
from tossup.common.progress import report
from tossup.cricket.knowledge import knowledge
from tossup.cricket.model import Model, ModelName, load_model
from tossup.cricket.rankings import rank
from tossup.cricket.ratings.fixtures import YEAR, date_of

_YEARS = 10
_LEAST_GAP_DAYS = 80


def rating_history(
    table: str = "teams",
    *,
    competition: str | None = None,
    format: str | None = None,
    gender: str | None = None,
    model: ModelName | Model | None = None,
) -> pl.DataFrame:
    """The tables of `rank` over ten years, stacked in order of `ratings_date`.

    They are those of the model's checkpoints, at most one a quarter, and then today's. Each is measured from
    the average of its own day.
    """
    known = knowledge(load_model(model))

    def ranked(date: datetime.date | None) -> pl.DataFrame:
        return rank(
            table, competition=competition, format=format, gender=gender, date=date, model=known.model
        )

    tables, days = [ranked(None)], [known.through]
    for day in known.model.checkpoints.days[::-1].tolist():
        if known.through - _YEARS * YEAR <= day <= days[-1] - _LEAST_GAP_DAYS:
            days.append(day)
    for done, day in enumerate(days[1:], 2):
        with suppress(InputError):  # the competition had not begun, or nobody was yet rated
            tables.append(ranked(date_of(day + 1)))
        report("Ranking earlier years", done, len(days))
    return pl.concat(tables[::-1])
