"""The engine as a model in the backtest: its nets stay as fitted, while its ratings move on day by day."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Protocol, runtime_checkable

import joblib
import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.common.progress import counter
from tossup.cricket.data import parts
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.data.store import Store
from tossup.cricket.engine import forecasts
from tossup.cricket.model import Model, load_model
from tossup.cricket.names.directory import Directory
from tossup.cricket.ratings.advance import Passage
from tossup.cricket.ratings.fixtures import Fixtures
from tossup.cricket.ratings.situations import Situations
from tossup.cricket.ratings.timeline import Period, Timeline
from tossup.cricket.recipes.columns import KEYS, NEXT_BALL, TOTAL, WIN
from tossup.cricket.replays import Stretch, stretches
from tossup.evaluation.caching import digest, source_digest
from tossup.evaluation.protocol import Arrays
from tossup.evaluation.results import versions

if TYPE_CHECKING:
    from tossup.cricket.training.fit import Plan

_SOURCE = (
    *(
        f"tossup.cricket.{name}"
        for name in ("engine", "training", "ratings", "state", "names", "model", "formats")
    ),
    *(f"tossup.cricket.prematch.{name}" for name in ("closeness", "lessons")),
    *("tossup.common.arrays", "tossup.common.distribution", __name__),
)


@runtime_checkable
class FollowsHistory(Protocol):
    """A model that keeps learning from finished matches. The check on the future holds it to the dates."""

    def follow(self, history: MatchTables) -> None:
        """Called with the training period before `fit`, and with the scored period too before `forecast`."""


class FrozenEngine:
    """A model that was trained elsewhere, on matches before those scored."""

    def __init__(self, model: Model) -> None:
        # A loaded model holds an open archive, so it travels to a worker as its file's bytes.
        self._file = _packed(model), model.name

    @cached_property
    def model(self) -> Model:
        return _unpacked(*self._file)

    def follow(self, history: MatchTables) -> None:
        self.history = history

    def fit(self, features: pl.DataFrame, labels: pl.DataFrame) -> None:
        """The nets stay as they are."""

    def unseen(self, features: pl.DataFrame) -> Model:
        """The model, provided that it was trained before all these rows."""
        model, until = self.model, self.model.about.trained_until
        if until >= str(features["date"].min()):
            raise InputError(
                f"The {model.name} model was trained on matches up to {until}, so it has seen the scored "
                f"period. Give --train-until {until} or later, or use --model engine, which is refitted."
            )
        return model

    def forecast(self, features: pl.DataFrame, *, score_only: bool = False) -> pl.DataFrame:
        model = self.unseen(features)
        matches = self.history.matches.filter(
            pl.col("match_id").is_in(features["match_id"].unique().implode()),
            pl.format("{} {}", "gender", "format").is_in(model.about.covers),
        )
        done, found = counter("Forecasting with the engine", len(features)), []
        with timeline_of(model, self.history, blind=score_only) as timeline:
            for stretch in stretches(timeline, matches) if len(matches) else ():
                seen = _score_alone(stretch.situations) if score_only else stretch.situations
                columns = forecasts.columns(
                    model.engine, seen, (forecasts.win, forecasts.next_ball, _total), done
                )
                columns[WIN] = np.where(seen.board.chasing, 1 - columns["win"], columns["win"])
                found.append(keys_of(stretch).hstack(pl.DataFrame(columns).select(WIN, *NEXT_BALL, *TOTAL)))
        return aligned(features, pl.concat(found)) if found else pl.DataFrame()


class FittedEngine(FrozenEngine):
    """Trained on the training period's matches, which hold their own results, so it ignores `labels`."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan

    def fit(self, features: pl.DataFrame, labels: pl.DataFrame) -> None:
        from tossup.cricket.training.fit import fit_model

        self.model = fit_model(
            self.history, Directory.build(self.history.matches, self.history.squads), self.plan
        )

    def signature(self) -> str:
        libraries = versions("numpy", "jax", "optax")
        return digest(
            source_digest(*_SOURCE), joblib.hash(self.plan), parts.digest(self.history.matches), libraries
        )

    def state(self) -> Arrays:
        return {"model": _packed(self.model)}

    def restore(self, state: Mapping[str, Array]) -> None:
        self.model = _unpacked(state["model"], "engine")


@dataclass
class ScoreOnly:
    """The same engine told only the format, gender, date, score, overs and target."""

    engine: FrozenEngine

    def follow(self, history: MatchTables) -> None:
        self.engine.follow(history)

    def fit(self, features: pl.DataFrame, labels: pl.DataFrame) -> None:
        """The engine that it looks through is fitted first."""

    def forecast(self, features: pl.DataFrame) -> pl.DataFrame:
        return self.engine.forecast(features, score_only=True)


@contextmanager
def timeline_of(model: Model, history: MatchTables, *, blind: bool = False) -> Iterator[Timeline]:
    """The model's ratings through these matches and no others, whatever the store holds."""
    with _scratch() as nowhere:
        kind = _BlindTimeline if blind else Timeline
        yield kind(model.checkpoints, model.engine.baseline_logits, model.about.id, Store(nowhere), history)


def keys_of(stretch: Stretch) -> pl.DataFrame:
    scored, rows = stretch.recorded.scorecards, stretch.rows
    values = (
        scored.matches["match_id"].gather(scored.match[rows]),
        (scored.board.side[rows] + 1).astype(np.int8),
        scored.figures.innings_balls[rows] + 1,
    )
    return pl.DataFrame(dict(zip(KEYS, values, strict=True)))


def aligned(rows: pl.DataFrame, keyed: pl.DataFrame) -> pl.DataFrame:
    """The other columns of `keyed`, in the order of `rows`, and null where it has none."""
    return rows.select(KEYS).join(keyed, KEYS, "left", maintain_order="left").drop(KEYS)


class _BlindTimeline(Timeline):
    def through(self, period: Period, asked: Fixtures) -> Passage:
        every = np.ones(len(asked), bool)
        teams = np.ones((len(asked), 2), bool)
        return super().through(
            period, asked.hiding(teams=teams, ground=every, competition=every, elevens=every)
        )


def _score_alone(situations: Situations) -> Situations:
    every = np.ones(len(situations), bool)
    return situations.hiding(batters=every, to_bat=every, bowler=every, to_bowl=every, history=every)


def _total(batch: forecasts.Batch) -> forecasts.Columns:
    total = batch.outlook.total
    return {name: total.quantile(level) for name, level in TOTAL.items()}


@contextmanager
def _scratch() -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        yield Path(folder) / "model.npz"


def _packed(model: Model) -> Array:
    with _scratch() as path:
        model.save(path)
        return np.fromfile(path, np.uint8)


def _unpacked(packed: Array, name: str) -> Model:
    with _scratch() as path:
        path.write_bytes(packed.tobytes())
        return replace(load_model(path), name=name)
