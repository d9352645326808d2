"""Fitting the three nets that foretell a single ball."""

from collections.abc import Callable, Mapping
from typing import Any

import jax
import numpy as np

from tossup.common.arrays import Array, chunks, groups
from tossup.cricket.engine import features
from tossup.cricket.engine.engine import baseline_logits
from tossup.cricket.engine.induction import OFF_ONE_BALL, Planner
from tossup.cricket.engine.net import Net
from tossup.cricket.ratings.recorded import Recorded
from tossup.cricket.ratings.traits import EFFECTS, LOADINGS
from tossup.cricket.state.balls import CLASSES, RUNS
from tossup.cricket.training.descent import Batch, Run, Schedule, fit
from tossup.cricket.training.samples import Sampler

BASELINE = Schedule(hidden=(32,), epochs=4, batch=2048, rate=1e-2, decay=1e-3)
PLANNER = Schedule(hidden=(48,), epochs=6, batch=2048, rate=1e-2, decay=1e-2)
NEXT_BALL = Schedule(hidden=(96, 48), epochs=6, batch=2048, rate=4e-3, decay=0.05, members=2)
STATE_ROWS, NEXT_BALL_ROWS = 1_500_000, 5_000_000
MEMORY_YEARS = 8.0


def fit_first_baseline(recorded: Recorded, rng: np.random.Generator) -> Net:
    scored = recorded.scorecards
    rows = np.arange(0, len(scored.match), len(scored.match) // (STATE_ROWS // 3) + 1)
    offset = np.zeros((len(rows), len(CLASSES)), np.float32)
    inputs = features.state(scored.board.take(rows))
    return _fit("Fitting a first baseline", inputs, offset, scored.outcomes.ball[rows], BASELINE, rng)


def fit_baseline(sampler: Sampler) -> Net:
    def prepare(rows: Array) -> tuple[Array, Array]:
        seen = sampler.seen(rows)
        offset = features.conditions(seen) + np.add(*features.duel(seen)) + seen.form.duel
        return features.state(seen.board), offset @ LOADINGS

    rows = _draw(sampler, STATE_ROWS)
    return _fit(
        "Fitting the baseline", *_prepared(prepare, rows), _balls(sampler, rows), BASELINE, sampler.rng
    )


def fit_next_ball(sampler: Sampler, baseline: Net) -> Net:
    def prepare(rows: Array) -> tuple[Array, Array]:
        seen = sampler.partly_seen(rows, whole=0.8)
        inputs, offset = features.next_ball(seen)
        return inputs.astype(np.float16), offset + baseline_logits(baseline, seen.board)

    rows = _draw(sampler, NEXT_BALL_ROWS)
    return _fit(
        "Fitting the next ball", *_prepared(prepare, rows), _balls(sampler, rows), NEXT_BALL, sampler.rng
    )


def fit_planner(sampler: Sampler) -> Planner:
    """The state's effect on a ball for average sides in average conditions.

    The offsets leave out who is on strike, so the planner learns the usual batting order too.
    """

    def prepare(rows: Array) -> tuple[Array, Array]:
        seen = sampler.seen(rows)
        return features.conditions(seen) + features.elevens(seen), seen.board.format

    scored = sampler.recorded.scorecards
    rows = _draw(sampler, STATE_ROWS)
    offset, formats = _prepared(prepare, rows)
    for same in groups(formats):
        offset[same] -= offset[same].mean(axis=0)
    inputs, balls = features.state(scored.board.take(rows), offset @ EFFECTS[:, 0]), _balls(sampler, rows)
    net = _fit("Fitting the planner", inputs, offset @ LOADINGS, balls, PLANNER, sampler.rng)

    counts = np.eye(OFF_ONE_BALL)[RUNS]
    np.add.at(counts, (balls, np.minimum(scored.outcomes.runs[rows], OFF_ONE_BALL - 1)), 1)
    return Planner(net, counts / counts.sum(axis=1, keepdims=True))


def _draw(sampler: Sampler, most: int) -> Array:
    """Deliveries from innings whose length was what their rows say."""
    scored = sampler.recorded.scorecards
    sound = sampler.recorded.results.complete[scored.match, scored.board.side]
    return sampler.rows(sound, min(most, int(sound.sum())), memory=MEMORY_YEARS, per_ball=True)


def _balls(sampler: Sampler, rows: Array) -> Array:
    return np.asarray(sampler.recorded.scorecards.outcomes.ball[rows])


def _prepared(prepare: Callable[[Array], tuple[Array, Array]], rows: Array) -> tuple[Array, Array]:
    """`prepare` on a few rows at a time, so that only its results take up memory."""
    first, second = (np.empty((len(rows), *each.shape[1:]), each.dtype) for each in prepare(rows[:1]))
    for some in chunks(len(rows), 16_384):
        first[some], second[some] = prepare(rows[some])
    return first, second


def _fit(
    task: str, inputs: Array, offset: Array, ball: Array, schedule: Schedule, rng: np.random.Generator
) -> Net:
    """Fit a correction to the logits `offset` that best foretells the class of each ball."""

    def loss(run: Run, batches: Mapping[str, Batch]) -> Any:
        batch = batches["balls"]
        chances = jax.nn.log_softmax(run(batch["features"]) + batch["offset"])
        return -(chances * jax.nn.one_hot(batch["ball"], len(CLASSES))).sum(axis=-1).mean()

    frequency = np.bincount(ball, minlength=len(CLASSES)) + 1.0
    start = np.log(frequency / frequency.sum()) - offset.mean(axis=0, dtype=np.float64)
    return fit(
        task, {"balls": {"features": inputs, "offset": offset, "ball": ball}}, loss, start, schedule, rng
    )
