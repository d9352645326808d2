"""One fold's rows, and fitting and forecasting them. A trial carries all it needs to another machine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

import numpy as np
import polars as pl

from tossup.common.cache import Shelf
from tossup.common.errors import InputError
from tossup.cricket.backtesting.engine_model import FittedEngine, FollowsHistory
from tossup.cricket.backtesting.entrants import Team
from tossup.cricket.backtesting.questions import FORECASTS
from tossup.cricket.data import parts
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.recipes import rows as gate
from tossup.cricket.recipes.recipe import FAMILY, HELD_OUT, MIN_MATCHES, Recipe
from tossup.cricket.recipes.specialist import Specialist
from tossup.evaluation.caching import digest, fit_once
from tossup.evaluation.protocol import Forecaster
from tossup.evaluation.splits import Fold


@dataclass(frozen=True)
class Trial:
    fold: Fold
    history: MatchTables  # every match up to the end of the fold
    train: pl.DataFrame
    scored: pl.DataFrame
    tuning: pl.DataFrame | None  # under the published protocol, the validation rows
    shelf: Shelf | None

    def matches_of(self, rows: pl.DataFrame) -> pl.DataFrame:
        return self.history.matches.filter(pl.col("match_id").is_in(rows["match_id"].unique().implode()))

    def fit(self, team: Team) -> None:
        seen = [parts.digest(self.matches_of(rows)) for rows in (self.train, self.tuning) if rows is not None]
        for model in team.values():
            if isinstance(model, Specialist) and self.tuning is not None:
                model.follow(self.history)  # it is tuned on scored matches, and needs their elevens
            elif isinstance(model, FollowsHistory):
                model.follow(self.history.filter(self.fold.trains(pl.col("end_date"))))
            tuned = (
                [gate.examples(self.tuning)] if isinstance(model, Recipe) and self.tuning is not None else []
            )
            fit = partial(model.fit, *gate.examples(self.train), *tuned)
            # The engine learns from the history, which its signature covers, so every task shares one fit.
            rows = "" if isinstance(model, FittedEngine) else digest(seen[: 1 + len(tuned)])
            fit_once(model, fit, self.shelf, rows)

    def rehearsal(self) -> Trial:
        """The trial that scores the rows on which the recipes choose their settings."""
        if self.tuning is not None:
            return replace(self, scored=self.tuning)
        matches = self.train.select("match_id", family=FAMILY).unique(maintain_order=True)
        count = (HELD_OUT * pl.len()).floor()
        latest = matches.filter((pl.row_index() >= pl.len() - count).over("family"))["match_id"]
        late = self.train["match_id"].is_in(latest.implode())
        if not late.any():
            raise InputError(
                f"A stack needs at least {MIN_MATCHES} finished matches to train on. Ingest more."
            )
        held, until = self.train.filter(late), self.fold.train_until
        fold = Fold(held["date"][0] - timedelta(1), until)
        history = self.history.filter(self.fold.trains(pl.col("end_date")))
        return Trial(fold, history, self.train.filter(~late), held, held, self.shelf)

    def forecast(self, name: str, model: Forecaster) -> pl.DataFrame:
        """The forecast columns that the model gives, for the scored rows."""
        if isinstance(model, FollowsHistory):
            model.follow(self.history)
        return checked(name, model.forecast(gate.features(self.scored)), len(self.scored))


def checked(name: str, answer: object, rows: int, wanted: Sequence[str] = FORECASTS) -> pl.DataFrame:
    """The `wanted` columns of a model's answer, as numbers."""
    if not (isinstance(answer, Mapping) or hasattr(answer, "columns")):
        raise InputError(
            f'The forecast of "{name}" is a {type(answer).__name__}. Return a frame, or a dict of arrays.'
        )
    given = answer.to_dict() if isinstance(answer, pl.DataFrame) else dict(answer)  # type: ignore[call-overload]
    columns = {}
    for column in filter(given.__contains__, wanted):
        try:
            columns[column] = np.asarray(given[column], np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f'The {column} of "{name}" is not numeric. Give a number a row.') from error
        if columns[column].shape != (rows,):
            raise InputError(
                f'The {column} of "{name}" has shape {columns[column].shape}. Give one value for each of '
                f"the {rows:,} rows."
            )
    return pl.DataFrame(columns, nan_to_null=True)
