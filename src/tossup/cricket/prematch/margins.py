"""The four margin classes: which side wins, and whether by a small margin or a big one."""

from typing import NamedTuple, Self

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.cricket.state.balls import ALL_OUT

MARGINS = ("A_small", "A_big", "B_small", "B_big")
MIRROR = np.array([2, 3, 0, 1])
"""Each class's place once the sides are swapped."""


class Small(NamedTuple):
    """The largest margins that count as small."""

    runs: int = 20
    wickets: int = 5

    def checked(self) -> Self:
        if self.runs < 1 or not 1 <= self.wickets < ALL_OUT:
            raise InputError(
                f"A small win cannot be up to {self.runs} runs or {self.wickets} wickets. "
                f"Give at least 1 run, and from 1 to {ALL_OUT - 1} wickets."
            )
        return self

    @property
    def label(self) -> pl.Expr:
        """A recorded match's class, A batting first. Null for a tie, no result or a win with no margin."""
        big = pl.coalesce(pl.col("by_runs") > self.runs, pl.col("by_wickets") > self.wickets)
        b_won = pl.col("winner") == pl.col("batting_second")
        return pl.when(pl.col("result") == "win").then(2 * b_won.cast(pl.Int8) + big.cast(pl.Int8))


def mirrored(chances: Array, swap: Array) -> Array:
    """Chances by row and class, with the sides swapped in the rows marked."""
    return np.where(swap[:, None], chances[:, MIRROR], chances)


def frequencies(margins: pl.Series, *, toss_known: bool = True) -> Array:
    """Of the classes, each counted once more. Before the toss nothing tells A from B."""
    counts = np.bincount(margins.drop_nulls().to_numpy(), minlength=len(MARGINS)) + 1
    counts = counts if toss_known else counts + counts[MIRROR]
    return np.asarray(counts / counts.sum())


def as_columns(chances: Array) -> dict[str, Array]:
    """The classes by name, and the chance that A wins."""
    return {"win": chances[:, :2].sum(axis=1), **dict(zip(MARGINS, chances.T, strict=True))}
