"""The backtest's tables, for people who model elsewhere."""

import os
from datetime import date
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.common.progress import counter
from tossup.common.tables import check_output, write_table
from tossup.cricket.backtesting.engine_model import keys_of, timeline_of
from tossup.cricket.backtesting.periods import TRAIN, Day, Periods, stored
from tossup.cricket.backtesting.questions import GROUP
from tossup.cricket.model import Model, ModelName, load_model
from tossup.cricket.ratings.table import BATTING, BOWLING
from tossup.cricket.ratings.traits import EFFECTS
from tossup.cricket.recipes.columns import KEYS
from tossup.cricket.recipes.rows import DECIDED, LABELS, features, rows_of
from tossup.cricket.replays import Stretch, stretches
from tossup.cricket.state.balls import CLASSES
from tossup.evaluation.splits import Fold


class Export(NamedTuple):
    """The first three have the same rows in the same order. `splits` has a row a match."""

    situations: pl.DataFrame
    ratings: pl.DataFrame
    labels: pl.DataFrame
    splits: pl.DataFrame


def export(
    out: str | os.PathLike[str] | None = None,
    *,
    csv: bool = False,
    since: Day | None = None,
    train_until: Day | None = None,
    validate_until: Day | None = None,
    model: ModelName | Model | None = None,
) -> Export:
    """The situations, causal ratings, labels and splits of the stored matches that had a result.

    With `out`, each is also written to that folder, as Parquet unless `csv`. The ratings are `model`'s.
    """
    suffix = "csv" if csv else "parquet"
    paths = [] if out is None else [check_output(Path(out) / f"{name}.{suffix}") for name in Export._fields]
    periods, loaded = Periods.of(train_until, validate_until), load_model(model)
    fold = Fold(periods.train_until, periods.validate_until)
    history = stored(None, date.max)
    wanted = stored(since, date.max).filter(DECIDED)
    if wanted.deliveries.is_empty():
        raise InputError("No stored match in those dates has a result. Ingest some that have finished.")
    rows = rows_of(wanted)
    done, rated = counter("Reading the ratings", len(rows)), []
    with timeline_of(loaded, history) as timeline:
        for stretch in stretches(timeline, wanted.matches):
            rated.append(keys_of(stretch).hstack(_ratings(stretch)))
            done(len(stretch.rows))
    split = (
        pl.when(fold.trains(pl.col("end_date")))
        .then(pl.lit(TRAIN))
        .when(pl.col("date") > fold.train_until)
        .then(periods.scored_as)
    )
    ball = pl.Series("outcome", CLASSES, pl.Enum(CLASSES)).gather(rows["ball"])
    tables = Export(
        features(rows),
        pl.concat(rated),
        rows.select(*KEYS, ball, *LABELS, "interrupted"),
        wanted.matches.sort("date", "match_id").select("match_id", "date", group=GROUP, split=split),
    )
    for table, path in zip(tables, paths, strict=False):
        write_table(table, path)
    return tables


def _ratings(stretch: Stretch) -> pl.DataFrame:
    """Each rating as its effect on the logs of the run rate and the wicket rate."""
    now = stretch.situations
    cards, card, side = now.cards, now.card, now.board.side
    players, sides = cards.players @ EFFECTS, cards.sides @ EFFECTS
    effects: dict[str, Array] = {
        "striker": players[card, side, now.crease.striker, BATTING],
        "non_striker": players[card, side, now.crease.non_striker, BATTING],
        "bowler": players[card, 1 - side, now.crease.bowler, BOWLING],
        "batting": sides[card, side, BATTING],
        "bowling": sides[card, 1 - side, BOWLING],
        **{name: (getattr(cards, name) @ EFFECTS)[card] for name in ("ground", "competition", "era")},
        "pitch": now.form.pitch @ EFFECTS,
    }
    strength = cards.team_strength + cards.eleven_strength
    columns = {
        **{
            f"{name}_{rate}": each[:, at]
            for name, each in effects.items()
            for at, rate in enumerate(("runs", "wickets"))
        },
        "batting_strength": strength[card, side],
        "bowling_strength": strength[card, 1 - side],
        "batting_at_home": np.where(side, -1, 1) * cards.home[card],
    }
    return pl.DataFrame(columns).cast(pl.Float32)
