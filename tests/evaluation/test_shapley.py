import itertools

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from tossup.common.trees import Trees
from tossup.evaluation.shapley import tree_shap


def expected(tree, row, given, node=0):
    left, right, feature = tree.children_left[node], tree.children_right[node], tree.feature[node]
    if left < 0:
        return tree.value[node, 0, 1]
    if feature in given:
        return expected(tree, row, given, left if row[feature] <= tree.threshold[node] else right)
    both = (tree.n_node_samples[child] * expected(tree, row, given, child) for child in (left, right))
    return sum(both) / tree.n_node_samples[node]


def test_tree_shap_is_each_features_mean_gain_over_every_order():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(300, 3)).astype(np.float32)
    won = rows[:, 0] * rows[:, 1] + rows[:, 2] + rng.normal(size=300) > 0
    forest = RandomForestClassifier(3, max_depth=5, bootstrap=False, random_state=0).fit(rows, won)
    found = tree_shap(Trees.of_forest(forest), rows, rows[:5])
    for row, values in zip(rows, found, strict=False):
        gains = np.zeros(3)
        for order, each in itertools.product(itertools.permutations(range(3)), forest.estimators_):
            gains[list(order)] += np.diff([expected(each.tree_, row, order[:n]) for n in range(4)])
        assert values == pytest.approx(gains / 18)
    chances = forest.predict_proba(rows)[:, 1]
    assert found.sum(axis=1) == pytest.approx(chances[:5] - chances.mean())
