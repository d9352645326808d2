"""Fitting the steering net through the tables, on results and totals.

For each sampled ball, the likelihood of what then happened is worked out once at every grid point.
A training step only has to mix those by the net's weights.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import jax.numpy as jnp
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tossup.common.arrays import Array, chunks, groups
from tossup.cricket.engine import features, grid
from tossup.cricket.engine.net import Net
from tossup.cricket.engine.tables import ONE, Tables
from tossup.cricket.ratings.situations import Situations
from tossup.cricket.state.balls import ALL_OUT
from tossup.cricket.state.labels import Results
from tossup.cricket.state.scoreboard import Scoreboard
from tossup.cricket.training.descent import Batch, Run, Schedule, fit
from tossup.cricket.training.samples import Sampler


@dataclass(frozen=True)
class Choices:
    schedule: Schedule = field(
        default_factory=lambda: Schedule(
            (32,),
            epochs=1.5,
            batch=256,
            rate=4e-3,
            decay=1.5,
            skip_decay=0.6,
            members=4,
            linear_inputs=features.INNINGS_INPUTS,
        )
    )
    rows_a_match: int = 24
    memory_years: float = 6.0
    whole_share: float = 0.4
    # The weights of the other losses beside the result's 1. They say more about an innings than who won.
    total: float = 1.0
    wickets: float = 0.2


_WINDOW = 2  # a total is scored together with those within this many runs
_FLOOR = 3e-5


def fit_steering(sampler: Sampler, tables: Mapping[int, Tables], choices: Choices) -> Net:
    drawn = rows(sampler, tables, choices)
    return fit(
        "Fitting the steering net", drawn, partial(loss, choices), grid.START, choices.schedule, sampler.rng
    )


def rows(sampler: Sampler, tables: Mapping[int, Tables], choices: Choices) -> dict[str, Batch]:
    scored, results = sampler.recorded.scorecards, sampler.recorded.results
    usable = ~results.interrupted[scored.match]
    count = choices.rows_a_match * len(results)
    drawn: dict[str, Batch] = {}
    for name, likelihoods, in_innings in (
        ("first", _first_innings, ~scored.board.chasing),
        ("chase", _chase, scored.board.chasing),
    ):
        at = sampler.rows(usable & in_innings, count, memory=choices.memory_years, per_ball=False)
        # Rows with the same state are worked out together, a few at a time to bound memory.
        at = at[np.lexsort((scored.board.balls_left[at], scored.board.format[at]))]
        table: dict[str, Array] = {}
        for same in groups(scored.board.format[at]):
            for some in (same[part] for part in chunks(len(same), 32_768)):
                situations = sampler.partly_seen(at[some], choices.whole_share)
                outcome = results.take(scored.match[at[some]])
                found = likelihoods(tables[situations.board.format[0]], situations, outcome)
                for key, column in (_inputs(situations, outcome) | found).items():
                    if key not in table:
                        table[key] = np.empty((count, *column.shape[1:]), column.dtype)
                    table[key][some] = column
        drawn[name] = table
    return drawn


def loss(choices: Choices, run: Run, batches: Mapping[str, Batch]) -> Any:
    def surprise(chance: Any) -> Any:
        return -jnp.log(jnp.maximum(chance, 0) + _FLOOR)

    def result(chance: Any, won: Any) -> Any:
        return won * surprise(chance) + (1 - won) * surprise(1 - chance)

    first, chase = batches["first"], batches["chase"]
    setting = grid.weights(jnp, run(first["features"]), first["score"])
    replying = grid.weights(jnp, run(first["break_features"]), 0 * first["score"])
    chasing = grid.weights(jnp, run(chase["features"]), chase["score"])
    defended = (jnp.einsum("kng,ngh->knh", setting, first["win"] / ONE) * replying).sum(axis=-1)

    def mixed(weights: Any, values: Any) -> Any:
        return (weights * values).sum(axis=-1)

    return jnp.mean(
        result(defended, first["won"])
        + choices.total * surprise(mixed(setting, first["total"]))
        + choices.wickets * surprise(mixed(setting, first["wickets"]))
        + result(mixed(chasing, chase["win"]), chase["won"])
    )


def _inputs(situations: Situations, outcome: Results) -> dict[str, Array]:
    first_won = np.where(outcome.tied, 0.5, outcome.first_side_won)
    return {
        "features": features.steering(situations),
        "score": grid.evidence(situations.board).astype(np.float32),
        "won": np.where(situations.board.chasing, 1 - first_won, first_won).astype(np.float32),
    }


def _at_least(tables: Tables, board: Scoreboard, total: Array) -> Array:
    more = np.clip(total - board.runs, 0, tables.runs.shape[2] - 1)
    return np.asarray(np.divide(tables.runs[board.balls_left, board.wickets, more], ONE, dtype=np.float32))


def _first_innings(tables: Tables, situations: Situations, outcome: Results) -> dict[str, Array]:
    board, total = situations.board, outcome.runs[:, 0]
    return {
        "break_features": features.steering(situations.at_the_break()),
        "win": _defended(tables, board),
        "total": _at_least(tables, board, total - _WINDOW) - _at_least(tables, board, total + _WINDOW + 1),
        "wickets": tables.wickets[
            board.balls_left, board.wickets, np.minimum(outcome.wickets[:, 0], ALL_OUT)
        ],
    }


def _chase(tables: Tables, situations: Situations, outcome: Results) -> dict[str, Array]:
    board = situations.board
    return {"win": tables.chase_won(board.balls_left, board.wickets, board.needed).astype(np.float32)}


def _defended(tables: Tables, board: Scoreboard) -> Array:
    """By row and the grid points of both innings: the chance that the side batting first wins."""
    width = tables.runs.shape[2]
    defended = np.empty((len(board), grid.POINTS, grid.POINTS), np.uint16)
    for same_length in groups(board.innings_balls):
        some = board.take(same_length)
        needed = np.arange(some.runs.max() + width) + 1
        holds = 1 - tables.chase_won(int(some.innings_balls[0]), 0, needed).astype(np.float32)
        windows = sliding_window_view(holds, width, axis=0).swapaxes(1, 2)
        for same in groups(some.balls_left.astype(np.intp) * ALL_OUT + some.wickets):
            at_least = tables.runs[some.balls_left[same[0]], some.wickets[same[0]]].astype(np.float32)
            reach = np.count_nonzero(at_least[:, -1])
            chances = -np.diff(at_least, axis=0, append=np.float32(0))[:reach].T
            scores, which = np.unique(some.runs[same], return_inverse=True)
            distinct = np.concatenate(
                [chances @ windows[scores[part], :reach] for part in chunks(len(scores), 16)]
            )
            defended[same_length[same]] = np.minimum(np.rint(distinct), ONE).astype(np.uint16)[which]
    return defended
