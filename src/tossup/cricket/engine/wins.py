"""Win chances alone, for many scores in few matches."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tossup.common.arrays import Array, chunks, groups
from tossup.common.coded import distinct
from tossup.common.threads import in_threads
from tossup.cricket.engine.engine import Engine
from tossup.cricket.engine.forecasts import Batch, batches
from tossup.cricket.ratings.situations import Situations
from tossup.cricket.state.scoreboard import Scoreboard

_PIECE = 2**20  # rows at a time, to bound memory


def wins(
    engine: Engine,
    board: Scoreboard,
    card: Array,
    situations: Callable[[Array], Situations],
    done: Callable[[int], None],
) -> Array:
    """The batting side's chance. `situations` gives any rows in full; those of a card differ only in `board`.

    The score has no bearing on the steering, so that is worked out once a match.
    """
    examples, match = distinct(card, board.innings_balls)
    each = situations(examples)
    win = np.empty(len(board))
    jobs = list(batches(engine, replace(each, board=each.board.at_the_start())))
    job, place = np.empty((2, len(examples)), np.intp)
    for number, (matches, _) in enumerate(jobs):
        job[matches], place[matches] = number, np.arange(len(matches))
    by_job = groups(job.astype(np.min_scalar_type(len(jobs))).take(match))

    def forecast(work: tuple[Batch, Array]) -> int:
        batch, rows = work
        win[rows] = batch.outlook.win_at(place.take(match.take(rows)), board.take(rows))
        return len(rows)

    pieces = [
        (batch, rows[some])
        for (_, batch), rows in zip(jobs, by_job, strict=True)
        for some in chunks(len(rows), _PIECE)
    ]
    for rows in in_threads(forecast, pieces, len(board)):
        done(rows)
    return win
