import pickle

import numpy as np
import polars as pl
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from typer.testing import CliRunner

from tests.builder import random_match, write
from tests.odis import DATES, SCORED, TRAINED, odi, odis
from tests.replaying import replayed, stored, truncated
from tossup import InputError, cricket
from tossup.cli import app
from tossup.cricket.recipes.six_features import SixFeatures
from tossup.cricket.recipes.six_features.classifiers import CLASSIFIERS

NAME, WIN = "six-features", "win_batting_first"
QUICK = {"baseline": "marginal", "resamples": 200, **DATES}


@pytest.fixture(scope="module")
def saved(tmp_path_factory, quick):
    folder = tmp_path_factory.mktemp("six")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TOSSUP_HOME", str(folder))
        stored(odis() | {"t20": random_match(0, date="2019-05-05")})
        fitted = cricket.train(model=NAME, until=DATES["train_until"], out=folder / "six.recipe")
    assert (fitted.about.covers, fitted.about.matches) == (["men odi"], TRAINED)
    return str(folder / "six.recipe")


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_each_classifier_learns_a_plain_rule(name):
    inputs, classifier = np.random.default_rng(0).normal(size=(1500, 6)), CLASSIFIERS[name]
    won = inputs[:, 1] - inputs[:, 3] > 0
    fitted = classifier.fit(inputs[:1200], won[:1200], classifier.candidates[0], 0)
    assert np.corrcoef(classifier.chance(fitted, inputs[1200:]), won[1200:])[0, 1] > 0.6


@pytest.mark.parametrize(
    ("name", "setting", "model"),
    [
        ("naive Bayes", 0.1, GaussianNB(var_smoothing=0.1)),
        ("nearest neighbours", 50, KNeighborsClassifier(50)),
    ],
)
def test_the_arrays_forecast_as_scikit_learn_does(name, setting, model):
    rng = np.random.default_rng(0)
    inputs, asked = rng.normal(size=(2, 200, 6))
    won = inputs[:, 0] + rng.normal(size=200) > 0.5
    found = CLASSIFIERS[name].chance(CLASSIFIERS[name].fit(inputs, won, setting, 0), asked)
    assert found == pytest.approx(model.fit(inputs, won).predict_proba(asked)[:, 1], abs=0.001)


def test_the_saved_recipe_scores_as_in_the_backtest_where_its_checks_pass(saved, monkeypatch):
    with monkeypatch.context() as patch:
        for reader in ("load", "loads"):
            patch.setattr(pickle, reader, None)
        replay = replayed(odis(range(TRAINED, TRAINED + SCORED)), model=saved)
    stored(odis())
    results = cricket.backtest([NAME, {"file": replay}], **QUICK)
    loss = dict(results.headline.filter(task="win").select("model", "log_loss").rows())
    assert loss["file"] == loss[NAME] < loss["marginal"] - 0.1
    ran = {check.check: check.passed for check in results.checks if check.model == NAME}
    assert ran == {"no sight of the future": True, "shuffled targets: win": True}


def test_the_check_on_the_future_picks_a_day_with_an_odi(quick, monkeypatch):
    def peek(self, features):
        won = self.history.matches.select("match_id", won=pl.col("winner") == pl.col("batting_first"))
        return {WIN: features.join(won, "match_id", "left", maintain_order="left")["won"].cast(pl.Float64)}

    monkeypatch.setattr(SixFeatures, "forecast", peek)
    monkeypatch.setattr(SixFeatures, "fit", lambda *_: None)
    stored(odis([*range(12), 40]) | {f"t{n}": random_match(n, date="2020-06-06") for n in range(2)})
    checks = cricket.backtest([NAME], **QUICK, cache=False).checks
    assert [each.passed for each in checks if each[:2] == ("no sight of the future", NAME)] == [False]


def test_an_unfinished_match_is_forecast_as_it_will_be_and_the_better_side_is_favoured(saved):
    whole = replayed({"m": odi(40)}, model=saved)
    assert replayed({"m": truncated(odi(40), 30)}, model=saved)[WIN].equals(whole[WIN][:30])
    assert whole[WIN][0] > 0.5 > replayed({"m": odi(42)}, model=saved)[WIN][0]


def test_the_command_replays_a_match(saved, tmp_path):
    path = write(tmp_path / "m.json", odi(40))
    result = CliRunner().invoke(app, ["cricket", "replay", str(path), "--model", saved])
    assert result.exit_code == 0, result.output
    assert "India" in result.output


def test_an_unknown_country_is_named(saved):
    with pytest.warns(UserWarning, match="neither side is at home: Green Park, Erewhon"):
        replayed({"m": odi(40, city="Erewhon")}, model=saved)


@pytest.mark.parametrize("other", [random_match(1), odi(1, gender="female"), odi(1, match_type="ODM")])
def test_another_kind_of_match_is_refused(saved, other):
    with pytest.raises(InputError, match=r"only men's ODIs .* other is not one"):
        replayed({"m": odi(40), "other": other}, model=saved)


def test_a_typed_situation_is_refused(saved):
    with pytest.raises(InputError, match="needs both elevens and the toss"):
        cricket.live(score="100/2", overs=20, format="odi", model=saved)


@pytest.mark.parametrize("matches", [odis(range(9)), {"t20": random_match(0)}])
def test_too_few_odis_are_refused(matches):
    stored(matches)
    with pytest.raises(InputError, match=r"men's ODIs.* Ingest"):
        cricket.train(model=NAME)
