"""The leak checks, on the last season scored."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date

import numpy as np
import polars as pl

from tossup.basketball.backtesting.entrants import Entrant
from tossup.basketball.data.league import BOX, League
from tossup.basketball.history import History
from tossup.evaluation import leaks
from tossup.evaluation.bootstrap import mean_of
from tossup.evaluation.leaks import Check
from tossup.evaluation.scores import log_loss

_RESAMPLES = 1_000


def future(
    history: History, models: Mapping[str, Entrant], rows: pl.DataFrame, regular: bool
) -> Iterator[Check]:
    """Give every game from one morning on to its loser, fit afresh, and compare that morning."""
    season: int = rows["season"][0]
    morning: date = rows["as_of"].mode().sort()[-1]
    other = History({name: _rewritten(each.league, morning) for name, each in history.timelines.items()})
    for name, model in models.items():
        if model.learns:
            before, after = (
                model.forecast(
                    season,
                    each.training(season, model.columns),
                    each.rows([season], model.columns, regular=regular).filter(as_of=morning),
                )
                for each in (history, other)
            )
            yield leaks.future_changes_nothing(
                name, pl.DataFrame({"win": before}), pl.DataFrame({"win": after})
            )
        else:
            yield Check(
                "no sight of the future", name, None, None, "It was made elsewhere, and cannot be refitted."
            )


def _rewritten(league: League, morning: date) -> League:
    later = pl.col("date") >= morning
    exchanged = {
        f"{name}_{side}": pl.when(later).then(f"{name}_{other}").otherwise(f"{name}_{side}")
        for name in ("score", *BOX)
        for side, other in ("ab", "ba")
    }
    return replace(league, games=league.games.with_columns(**exchanged))


def shuffled_targets(model: Entrant, training: pl.DataFrame, rows: pl.DataFrame, seed: int) -> Check:
    """Fit on shuffled results and on their opposites. What one fit gains by luck, the other loses."""
    season, won = rows["season"][0], rows["won"].to_numpy()
    mixed = training.with_columns(leaks.shuffled(training.select("won", "margin", "total"), seed))
    opposite = mixed.with_columns(won=1 - pl.col("won"), margin=-pl.col("margin"))
    first, second = (model.forecast(season, each, rows) for each in (mixed, opposite))
    if np.allclose(first, second, equal_nan=True):
        return Check("shuffled targets", model.name, None, None, "Its forecasts do not depend on the labels.")
    gain = np.log(2) - (log_loss(first, won) + log_loss(second, won)) / 2
    made = np.isfinite(gain)
    estimate = mean_of(gain[made], rows["match_id"].to_numpy()[made], _RESAMPLES, seed)
    return leaks.gains_nothing("shuffled targets", model.name, estimate, "a coin")
