import pickle
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from tests.builder import match, random_match
from tests.league import DATES, TRAINED, VALIDATED, backtest, league, score, store_league
from tests.replaying import replayed, stored
from tossup import InputError, cricket
from tossup.cricket.data.store import Store
from tossup.cricket.recipes.catalogue import LADDER_RECIPES
from tossup.cricket.recipes.columns import NEXT_BALL
from tossup.cricket.recipes.rows import examples, features, rows_of
from tossup.cricket.recipes.simple import Marginal, Table
from tossup.cricket.recipes.trained import load_recipe

NOW = {"score": "100/2", "overs": 12}


@pytest.fixture(autouse=True)
def _league(home):
    store_league()


def trained(name):
    return cricket.train(model=name, until=DATES["train_until"])


@pytest.mark.parametrize("name", [name for name in LADDER_RECIPES if ":" not in name])
def test_a_recipe_loads_without_unpickling_and_forecasts_as_it_did(name, monkeypatch):
    known = features(rows_of(Store().load(["m100", "m101"])))
    before = trained(name).forecast(known)
    for reader in ("load", "loads"):
        monkeypatch.setattr(pickle, reader, None)
    np.testing.assert_equal(load_recipe(name).forecast(known), before)
    assert sum(before[column] for column in NEXT_BALL) == pytest.approx(1)


def test_a_format_1_recipe_file_forecasts_as_it_did_when_saved():
    """The file is `state-trees`, 3 rounds, fitted on the test league by the release that wrote format 1."""
    situations = [{**NOW, "target": None}, {"score": "60/4", "overs": 9, "target": 150}]
    forecasts = cricket.live(situations, model=Path(__file__).parent / "released" / "format-1.recipe")
    np.testing.assert_allclose(
        forecasts.select("win", "next_4", "total_p10", "total_p50", "total_p90"),
        [[0.6495353912, 0.1063711372, 120, 159, 214], [0.0636955180, 0.1020369484, 80, 121, 174]],
    )


def test_a_recipes_replay_has_the_engines_columns_and_scores_as_in_the_backtest():
    trained("state-trees")
    matches = league(range(TRAINED, TRAINED + VALIDATED))
    replay = replayed(matches, model="state-trees", passing=[150])
    assert replay.columns == replayed(league([100]), passing=[150]).columns
    assert replay.select("tie", "total_mean", "passing_150", "ratings_date").count().row(0) == (0, 0, 0, 0)
    assert replay.filter(pl.col("total_p10") < pl.col("runs")).is_empty()
    results = backtest({"file": replay}, baseline="state-trees")
    assert results.headline.filter(model="file")["gain"].to_list() == [0, 0, 0, 0]


def test_live_answers_with_the_engines_keys_and_null_for_what_is_lacking():
    trained("identity")
    found = cricket.live(model="identity", **NOW, striker="Reds 1").to_dict()
    assert found.keys() == cricket.live(**NOW).to_dict().keys()
    assert (found["win"], found["total"], found["tie"]) == (None, None, None)
    assert sum(found["next_ball"].values()) == pytest.approx(1)
    assert found["next_ball"] != cricket.live(model="identity", **NOW).next_ball


def test_the_laws_settle_a_finished_innings():
    trained("state-trees")
    ends = [("150/2", 12, 150), ("149/10", 12, 150), ("100/2", 20, 150), ("150/2", 20, None), ("0/0", 0, 151)]
    rows = [dict(zip(("score", "overs", "target"), each, strict=True)) for each in ends]
    found = cricket.live(rows, model="state-trees")
    assert found["win"].to_list() == pytest.approx([1, 0.5, 0, 1 - found["win"][4], found["win"][4]])
    assert found["total_p10"][:4].to_list() == [150, 149, 100, 150]


def test_a_player_never_seen_leaves_the_trees_forecast_alone():
    trained("identity")
    trained("state-trees")
    game = {"1": random_match(1, teams=("Pinks", "Greys"))}
    with_players, without = (
        replayed(game, model=name).select(NEXT_BALL) for name in ("identity", "state-trees")
    )
    np.testing.assert_allclose(with_players, without, atol=1e-12)


def test_conditions_follow_the_scoring_and_the_variant_forgets_it_at_the_break():
    fours = {}
    for name in ("state-trees", "conditions", "conditions:innings"):
        trained(name)
        fours[name] = replayed({"1": match("4*120", "4*20")}, model=name)["next_4"]
    assert fours["conditions"][0] == pytest.approx(fours["state-trees"][0])
    assert fours["conditions"][120] > 1.01 * fours["state-trees"][120]
    assert fours["conditions:innings"][120] == pytest.approx(fours["state-trees"][120])


def test_players_help_when_shrunk_but_not_when_shuffled_or_unshrunk():
    results = backtest(["identity", "identity:shuffled", "identity:unshrunk"], baseline="state-trees")
    gain = {name: score(results, name, "next_ball")["gain"] for name in results.about["models"]}
    assert gain["identity"] > max(0, gain["identity:shuffled"], gain["identity:unshrunk"])


def test_the_held_out_matches_are_fitted_in_the_end_but_published_tuning_rows_are_not():
    rows = rows_of(Store().load())
    early, late = examples(rows[:9000]), examples(rows[9000:])
    held_out, published = Table(), Table()
    held_out.fit(*early)
    published.fit(*early, late)
    assert [each.learned["t20.ball.counts"].sum() for each in (held_out, published)] == [9000, 9000]
    assert held_out.learned["t20.ball.temperature"] != published.learned["t20.ball.temperature"]


def test_one_day_cricket_has_a_model_of_its_own():
    stored({f"odi{n}": match(".*300", "1", format="odi", date=f"2024-01-{n + 10}") for n in range(10)})
    rows, recipe = rows_of(Store().load()), Marginal()
    recipe.fit(*examples(rows))
    dots = recipe.forecast(features(rows))["next_dot"]
    assert dots[0] < 0.4 < 0.99 < dots[-1]


def test_each_misuse_gets_its_remedy(tmp_path):
    def refused(message, call, *args, **options):
        with pytest.raises(InputError, match=message):
            call(*args, **options)

    refused("train --model table", cricket.live, model="table", **NOW)
    refused("Choose from marginal", cricket.train, model="tables")
    refused(r"End it in \.recipe", cricket.train, model="table", out=tmp_path / "table.npz")
    refused("at least 10", cricket.train, model="table", until="2022-01-20")
    path = tmp_path / "mine.recipe"
    cricket.train(model="table", out=path)
    refused("too few men's One-day", cricket.live, model=path, format="odi", **NOW)
    path.write_bytes(path.read_bytes()[:-40])
    refused("not a whole", cricket.live, model=path, **NOW)


def test_the_simplest_rungs_reproduce_the_published_figures(real_data):
    cricket.ingest(real_data / "cricket" / "all_json.zip")
    options = {"baseline": "marginal", "protocol": "published", "format": "t20", "checks": False}
    results = cricket.backtest(["table"], resamples=100, **options)
    for name, published in (("marginal", 1.695), ("table", 1.660)):
        assert score(results, name, "next_ball")["log_loss"] == pytest.approx(published, abs=0.004)
