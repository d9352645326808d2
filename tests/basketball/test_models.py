import json

import numpy as np
import polars as pl
import pytest
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from xgboost import XGBClassifier

from tossup import InputError, basketball
from tossup.basketball.history import history_of
from tossup.common.trees import Trees

ENSEMBLE = "efficiency-ensemble"


def test_trees_as_arrays_agree_with_the_libraries_that_grew_them():
    inputs = np.random.default_rng(0).normal(size=(300, 3)).round(1)
    won = inputs[:, 0] + inputs[:, 1] ** 2 > 1
    forest = RandomForestClassifier(10, max_depth=3, random_state=0).fit(inputs, won)
    booster = XGBClassifier(n_estimators=10, base_score=0.5, n_jobs=1).fit(inputs, won)
    assert Trees.of_forest(forest).total(inputs) == pytest.approx(forest.predict_proba(inputs)[:, 1])
    boosted = expit(Trees.of_booster(booster.get_booster()).total(inputs))
    assert boosted == pytest.approx(booster.predict_proba(inputs)[:, 1], abs=1e-6)


@pytest.mark.parametrize("name", ["ratings", ENSEMBLE, "stack"])
def test_a_saved_model_forecasts_as_it_did(mania, tmp_path, name):
    basketball.train(mania, tmp_path / "model.npz", model=name)
    fresh, loaded = (basketball.submit(mania, model=each).table for each in (name, tmp_path / "model.npz"))
    assert fresh.equals(loaded)
    assert fresh.filter(ID="2026_1101_1120")["Pred"][0] > 0.7


def test_learned_weights_are_a_blend_other_than_the_published_one(mania):
    fixed, learned = (
        basketball.train(mania, model=name).fitted.model.weights()
        for name in (ENSEMBLE, f"{ENSEMBLE}:learned")
    )
    assert fixed == {"logistic": 0.2, "xgboost": 0.5, "forest": 0.3}
    assert sum(learned.values()) == pytest.approx(1)
    assert learned["logistic"] > 0.3  # the made-up games are linear in strength


def test_shap_values_sum_to_the_forecast_and_ignore_a_feature_that_is_level(mania):
    model = basketball.train(mania, model=ENSEMBLE).fitted.model
    gaps = np.array([[5, -3, 8, 0.02, 0, 0.01, 0, 0, 1.0]])
    values = model.shapley(gaps)[0]
    assert 0.5 + values.sum() == pytest.approx(model.chance(gaps)[0])
    assert values[4] == pytest.approx(0)


def test_a_saved_model_cannot_forecast_a_season_that_it_learned_from(mania):
    with pytest.raises(InputError, match="may have seen season 2024"):
        basketball.bracket(mania, season=2024, model=basketball.train(mania).fitted)


def test_a_model_of_another_format_is_refused(mania, tmp_path):
    np.savez(tmp_path / "new.npz", about=json.dumps({"format": 99}))
    with pytest.raises(InputError, match="not of format 1"):
        basketball.submit(mania, model=tmp_path / "new.npz")


def test_an_addition_without_its_file_is_refused(mania):
    with pytest.raises(InputError, match="needs massey"):
        basketball.submit(mania, model="ratings+massey")


def test_ranks_published_after_the_eve_are_not_read(changed):
    ranks = [
        {"Season": 2025, "RankingDayNum": day, "SystemName": "X", "TeamID": team, "OrdinalRank": rank}
        for team in range(1101, 1121)
        for day, rank in ((100, 7), (133, team - 1100), (154, 1))
    ]
    rows = (
        history_of(basketball.load(changed(MMasseyOrdinals=pl.DataFrame(ranks))))
        .rows([2025], ["massey"])
        .filter(league="men")
    )
    assert rows["massey"].to_numpy() == pytest.approx(
        np.log((rows["team_a"] - 1100) / (rows["team_b"] - 1100)).to_numpy()
    )
