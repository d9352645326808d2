"""Fitted trees as plain arrays, so that a saved model needs neither pickle nor the library that grew it."""

import json
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from tossup.common.arrays import Array, Rows
from tossup.common.kernels import kernel


@dataclass(frozen=True)
class Trees(Rows):
    """A row a node. Children are counted from their tree's root, and a leaf's are -1."""

    root: Array  # whether the node starts a tree
    left: Array  # taken if the feature is at most the threshold
    right: Array
    feature: Array
    threshold: Array
    value: Array

    @classmethod
    def _one(cls, left: Any, right: Any, feature: Any, threshold: Any, value: Any) -> Self:
        whole = (np.asarray(each, np.int64) for each in (left, right, feature))
        real = (np.asarray(each, np.float64) for each in (threshold, value))
        return cls(np.arange(len(left)) == 0, *whole, *real)

    @classmethod
    def of_forest(cls, forest: Any) -> Self:
        """Their sum is the chance. A lone tree is a forest of one."""
        trees = [each.tree_ for each in getattr(forest, "estimators_", [forest])]
        return cls.concat(
            [
                cls._one(
                    t.children_left, t.children_right, t.feature, t.threshold, t.value[:, 0, 1] / len(trees)
                )
                for t in trees
            ]
        )

    @classmethod
    def of_booster(cls, booster: Any) -> Self:
        """Their sum is the logit. XGBoost goes left below a threshold, and keeps leaves' values there too."""
        parts = []
        for tree in json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]:
            splits = np.array(tree["split_conditions"], np.float32)
            below = np.nextafter(splits, np.float32(-np.inf))
            parts.append(
                cls._one(tree["left_children"], tree["right_children"], tree["split_indices"], below, splits)
            )
        return cls.concat(parts)

    def check(self, features: int) -> None:
        """Raise `ValueError` unless every walk stays inside the arrays and ends."""
        place = np.arange(len(self))
        root, inner = np.maximum.accumulate(place * self.root), self.left >= 0
        children = np.stack([self.left, self.right])[:, inner] + root[inner]
        used = self.feature[inner]
        if ((children <= place[inner]) | (children >= len(self)) | (used < 0) | (used >= features)).any():
            raise ValueError("its trees are damaged")
        if len({len(column) for column in self.columns().values()}) > 1:
            raise ValueError("its trees are cut short")

    def total(self, inputs: Array) -> Array:
        single = np.ascontiguousarray(inputs, np.float32)  # as both libraries compare them
        return _walk(
            single, np.flatnonzero(self.root), self.left, self.right, self.feature, self.threshold, self.value
        )


@kernel()
def _walk(
    inputs: Array, roots: Array, left: Array, right: Array, feature: Array, threshold: Array, value: Array
) -> Array:
    total = np.zeros(len(inputs))
    for root in roots:
        for row in range(len(inputs)):
            node = root
            while left[node] >= 0:
                node = root + (left[node] if inputs[row, feature[node]] <= threshold[node] else right[node])
            total[row] += value[node]
    return total
