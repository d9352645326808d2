"""Forecasts for any number of situations, as columns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tossup.common.arrays import Array, chunks, stretches
from tossup.common.distribution import Distributions
from tossup.common.threads import in_threads
from tossup.cricket.engine.engine import Engine
from tossup.cricket.engine.outlook import FirstInnings, Outlook, outlook
from tossup.cricket.engine.readings import Readings
from tossup.cricket.ratings.situations import Situations
from tossup.cricket.state.balls import CLASSES
from tossup.cricket.state.scoreboard import Scoreboard

_BLOCK = 6000  # rows that the nets read at once
_BATCH = 600  # rows whose distributions fit the cache; up to 500, NumPy would hold the interpreter's lock


@dataclass(frozen=True)
class Batch:
    """Situations of one format, and all in a first innings, all at the break or all in a chase."""

    outlook: Outlook

    @classmethod
    def of(cls, engine: Engine, situations: Situations) -> Self:
        return cls(outlook(Readings(engine, situations), slice(None)))

    @property
    def first_innings(self) -> bool:
        return isinstance(self.outlook, FirstInnings)

    @cached_property
    def at_the_break(self) -> bool:
        return self.first_innings and bool(self.outlook.board.innings_over[0])

    @cached_property
    def in_play(self) -> Outlook:
        """The innings to which the next ball belongs."""
        now = self.outlook
        return outlook(now.readings.at_the_break, now.rows) if self.at_the_break else now

    @property
    def next_ball(self) -> Array:
        return self.in_play.readings.next_ball[self.in_play.rows]

    @cached_property
    def win_after(self) -> Array:
        """By row and class: the chance of the side batting now, once the next ball has been that."""
        after = self.in_play.win_after
        return 1 - after if self.at_the_break else after


Columns = dict[str, Array]
Part = Callable[[Batch], Columns]


def win(batch: Batch) -> Columns:
    return {"win": batch.outlook.win}


def total(batch: Batch) -> Columns:
    return _summary("total", batch.outlook.total)


def next_ball(batch: Batch) -> Columns:
    return {f"next_{name}": column for name, column in zip(CLASSES, batch.next_ball.T, strict=True)}


def ending(batch: Batch) -> Columns:
    now, finish = batch.outlook, batch.outlook.finish
    reply = {**_summary("chase_total", finish.chase_total), "chase_wickets_mean": finish.mean_chase_wickets}
    return {
        "tie": finish.tie,
        "wickets_mean": now.mean_wickets,
        **reply,
        "margin_runs_mean": finish.mean_margin_runs,
        "margin_wickets_mean": finish.mean_margin_wickets,
        "even_score": now.even_score,
    }


def what_ifs(batch: Batch) -> Columns:
    return {f"win_after_{name}": column for name, column in zip(CLASSES, batch.win_after.T, strict=True)}


BRIEF: tuple[Part, ...] = (win, total, next_ball)
EVERYTHING: tuple[Part, ...] = (*BRIEF, ending, what_ifs)


def batches(engine: Engine, situations: Situations) -> Iterator[tuple[Array, Batch]]:
    """The rows of each batch, and the batch."""
    for rows in _blocks(engine, situations.board):
        for some, batch in _split(Readings(engine, situations.take(rows))):
            yield rows[some], batch


def columns(
    engine: Engine,
    situations: Situations,
    parts: Sequence[Part],
    done: Callable[[int], None] = lambda rows: None,
) -> Columns:
    """The columns of `parts` for every situation. `done` hears how many rows each step finished."""

    table: Columns = {}

    def forecast(rows: Array) -> int:
        found = [
            {name: values for part in parts for name, values in part(batch).items()}
            for _, batch in _split(Readings(engine, situations.take(rows), np.float32))
        ]
        for name, values in found[0].items():
            blank = np.empty(len(situations), np.float64 if values.dtype.kind == "f" else np.int32)
            table.setdefault(name, blank)[rows] = np.concatenate([each[name] for each in found])
        return len(rows)

    for rows in in_threads(forecast, _blocks(engine, situations.board), len(situations)):
        done(rows)
    return table


def _blocks(engine: Engine, board: Scoreboard) -> list[Array]:
    """Rows that may share a batch. Those with the same state, or nearly, are neighbours."""
    kind = (3 * board.format + np.where(board.chasing, 2, board.innings_over)).astype(np.uint8)
    keys = (board.balls_left, board.wickets, board.innings_balls * ~board.chasing, kind)
    order = np.lexsort([key.astype(np.int16) for key in keys])
    blocks = []
    for alike in stretches(kind[order]):
        rows = order[alike]
        engine.tables(int(board.format[rows[0]]))  # built once, and not by each thread
        blocks += [rows[some] for some in chunks(len(rows), _BLOCK)]
    return blocks


def _split(readings: Readings) -> Iterator[tuple[slice, Batch]]:
    return ((rows, Batch(outlook(readings, rows))) for rows in chunks(len(readings.situations), _BATCH))


def _summary(name: str, runs: Distributions) -> Columns:
    return {
        f"{name}_mean": runs.mean,
        **{f"{name}_p{level}": runs.quantile(level / 100) for level in (10, 50, 90)},
    }
