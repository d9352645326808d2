"""Opponent adjustment: weighted least squares on the graph of games."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import solve

from tossup.common.arrays import Array, Rows

_MOST_DENSE = 200  # teams. Past this few pairs have met, and a full matrix costs the cube of their number


@dataclass(frozen=True)
class Terms(Rows):
    """A square matrix as a list of entries. Those in the same place add up."""

    row: Array
    column: Array
    value: Array

    @classmethod
    def diagonal(cls, values: Array) -> Self:
        places = np.arange(len(values))
        return cls(places, places, values)

    def solve(self, right: Array) -> Array:
        """The matrix must be positive definite."""
        size = len(right)
        if size <= _MOST_DENSE:
            dense = np.bincount(self.row * size + self.column, self.value, size * size).reshape(size, size)
            return np.asarray(solve(dense, right, assume_a="pos", check_finite=False))
        from scipy.sparse import csr_array, diags_array
        from scipy.sparse.linalg import cg

        matrix = csr_array((self.value, (self.row, self.column)), (size, size))
        return np.asarray(cg(matrix, right, rtol=1e-11, M=diags_array(1 / matrix.diagonal()))[0])


def adjusted(
    a: Array, b: Array, sign: int, shared: Array, value: Array, weight: Array, penalty: Terms, prior: Array
) -> Array:
    """Fit value = x[a] + sign * x[b] + shared * x[-1], with the cost (x - prior)' penalty (x - prior).

    With sign -1 and `shared` the home flag, x is each team's edge and then home court's. With sign 1 and
    `shared` all ones, it is each team's part in a sum and then the mean. A NaN value is left out.
    """
    size, known = len(prior), np.isfinite(value)
    weight = weight * known
    residual = weight * np.where(known, value - prior[a] - sign * prior[b] - shared * prior[-1], 0)

    def by_team(values: Array, other: int = sign) -> Array:
        return np.asarray(np.bincount(a, values, size) + other * np.bincount(b, values, size), np.float64)

    places, last = np.arange(size), np.full(size, size - 1)
    own, pull = by_team(weight, 1), by_team(residual)
    own[-1], pull[-1] = weight @ shared**2, residual @ shared
    met, with_shared = sign * weight, by_team(weight * shared)
    normal = Terms(
        np.concatenate([a, b, places, last, places, penalty.row]),
        np.concatenate([b, a, last, places, places, penalty.column]),
        np.concatenate([met, met, with_shared, with_shared, own, penalty.value]),
    )
    return np.asarray(prior + normal.solve(pull))
