"""The Duckworth-Lewis resource table as a forecaster of first-innings totals."""

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.common.cells import Cells
from tossup.common.errors import InputError
from tossup.cricket.formats import ODI
from tossup.cricket.state.balls import ALL_OUT
from tossup.evaluation.protocol import Arrays

_WICKETS = tuple(map(str, range(ALL_OUT)))
_KIND = ("format", "gender")
_RECENT = "-3y"
_FEWEST = 10  # the short table that is often printed has a row for every ten overs


def read_resources(source: object) -> Array:
    """By balls left and wickets lost, from a table with a row for each number of overs left."""
    # The published table heads its first column with the words that belong to the others.
    columns = {"overs_left": ("overs", "overs remaining", "wickets lost"), **dict.fromkeys(_WICKETS, ())}
    cells = Cells.read(source, columns, *columns)
    values = np.column_stack([cells.numbers(name, 0, needed=True).to_numpy() for name in columns])
    order = values[:, 0].argsort()
    overs, resources = values[order, 0], values[order, 1:]
    if len(np.setdiff1d(np.arange(_FEWEST, ODI.overs + 1, _FEWEST), overs)) or (resources[-1] <= 0).any():
        raise InputError(
            f"The Duckworth-Lewis table is not whole. It needs rows up to {ODI.overs} overs left, at least "
            f"one every {_FEWEST} overs, each with the resources for 0 to 9 wickets lost."
        )
    falls = (np.diff(resources, axis=0, prepend=0) < 0).any(axis=1) | (np.diff(resources) > 0).any(axis=1)
    cells.refuse(
        pl.Series(np.asarray(falls)).gather(order.argsort()),
        "resources rise with a wicket lost, or are fewer than with fewer overs left. Check the numbers.",
    )
    balls = np.arange(ODI.balls + 1)
    return np.column_stack([np.interp(balls, [0, *6 * overs], [0, *column]) for column in resources.T])


class DuckworthLewis:
    """The score, plus the share of the innings' resources that is left times a par total.

    Par is the mean total of that format and gender in the last three years of training.
    """

    def __init__(self, resources: Array) -> None:
        self.resources = resources

    def fit(self, features: pl.DataFrame, labels: pl.DataFrame) -> None:
        starts = features.with_columns(labels["total"]).filter(innings=1, delivery=1).drop_nulls("total")
        recent = starts.filter(pl.col("date") > pl.col("date").max().over(_KIND).dt.offset_by(_RECENT))
        self.pars = recent.group_by(_KIND).agg(par=pl.col("total").mean())

    def forecast(self, features: pl.DataFrame) -> Arrays:
        runs, wickets, bowled, left = (
            features.select("runs", "wickets", "balls_bowled", "balls_left").to_numpy().T
        )
        par = features.join(self.pars, _KIND, "left", maintain_order="left")["par"].to_numpy()
        whole = self.resources[np.minimum(bowled + left, ODI.balls), 0]
        share = self.resources[np.minimum(left, ODI.balls), wickets] / whole
        return {"total_p50": np.where(features["innings"] == 1, self._project(runs, share, par), np.nan)}

    def _project(self, runs: Array, share_left: Array, par: Array) -> Array:
        return np.asarray(runs + share_left * par)


class ProRata(DuckworthLewis):
    """The score divided by the share of resources used; par until a tenth has been."""

    def _project(self, runs: Array, share_left: Array, par: Array) -> Array:
        used = 1 - share_left
        return np.where(used < 0.1, super()._project(runs, share_left, par), runs / np.maximum(used, 0.1))
