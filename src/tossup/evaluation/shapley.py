"""Exact SHAP values for trees on a few features."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tossup.common.arrays import Array
from tossup.common.shapley import coalitions, credit

if TYPE_CHECKING:
    from tossup.common.trees import Trees


class _Leaf(NamedTuple):
    """The last three are by feature."""

    value: float
    above: Array
    at_most: Array
    share: Array  # the product, over the splits on that feature, of the share of rows that came this way


def tree_shap(trees: Trees, background: Array, inputs: Array) -> Array:
    """Path-dependent tree SHAP, by row and feature. A row's sum is its total less the background's mean.

    At a split on a feature that is not given, both branches count, by their shares of the background.
    What a leaf adds then depends only on which of its bounds a row meets, so it is looked up.
    """
    background, inputs = (np.asarray(each, np.float32).astype(np.float64) for each in (background, inputs))
    masks, weights = coalitions(inputs.shape[1]), credit(inputs.shape[1])
    allows = (masks[:, None] >= masks).all(axis=2)  # by the bounds met and the subset given
    found, columns = np.zeros(inputs.shape), np.ascontiguousarray(inputs.T)
    bits = (1 << np.arange(len(columns))).astype(np.uint16)[:, None]
    for leaf in _leaves(trees, background):
        worth = leaf.value * np.where(masks, 1, leaf.share).prod(axis=1)
        met = (leaf.above[:, None] < columns) & (columns <= leaf.at_most[:, None])
        found += ((allows * worth) @ weights).take((met * bits).sum(axis=0, dtype=np.uint16), axis=0)
    return found


def _leaves(trees: Trees, background: Array) -> Iterator[_Leaf]:
    """Those that some of the background reaches."""
    ones = np.ones(background.shape[1])
    for root in np.flatnonzero(trees.root):
        waiting = [(root, np.arange(len(background)), -np.inf * ones, np.inf * ones, ones)]
        while waiting:
            node, rows, above, at_most, share = waiting.pop()
            if trees.left[node] < 0:
                yield _Leaf(trees.value[node], above, at_most, share)
                continue
            split, threshold = np.arange(len(ones)) == trees.feature[node], trees.threshold[node]
            left = background[rows, trees.feature[node]] <= threshold
            for child, some, bounds in (
                (trees.left[node], rows[left], (above, np.where(split, threshold, at_most))),
                (trees.right[node], rows[~left], (np.where(split, threshold, above), at_most)),
            ):
                if len(some):
                    waiting.append((root + child, some, *bounds, share * (len(some) / len(rows)) ** split))
