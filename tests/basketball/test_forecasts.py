from datetime import date

import numpy as np
import polars as pl
import pytest

from tests import hoops
from tossup import InputError, basketball
from tossup.basketball.backtesting.entrants import entrants
from tossup.basketball.history import history_of
from tossup.basketball.strength import ridge

A, B = "Cedar St", "Fir St"


@pytest.mark.parametrize("most_dense", [0, 7], ids=["sparse", "dense"])
def test_the_ridge_is_weighted_least_squares(most_dense, monkeypatch):
    monkeypatch.setattr(ridge, "_MOST_DENSE", most_dense)
    penalty = ridge.Terms.diagonal(np.full(7, 2.0))
    rng = np.random.default_rng(0)
    a, home, value, weight = (
        rng.integers(6, size=60),
        rng.integers(-1, 2, 60),
        rng.normal(size=60),
        rng.random(60),
    )
    b, prior = (a + rng.integers(1, 6, 60)) % 6, rng.normal(size=7)
    for sign in (-1, 1):
        design = np.eye(7)[a] + sign * np.eye(7)[b] + np.outer(home, np.eye(7)[6])
        direct = np.linalg.solve(
            design.T * weight @ design + 2 * np.eye(7), design.T @ (weight * value) + 2 * prior
        )
        assert ridge.adjusted(a, b, sign, home, value, weight, penalty, prior) == pytest.approx(direct)


def test_the_ratings_find_the_true_strengths(mania):
    rated = basketball.ratings(mania).sort("team_id")
    assert np.corrcoef(rated["strength"], hoops.STRENGTH)[0, 1] > 0.95
    assert np.corrcoef(rated["offence"] - rated["defence"], hoops.STRENGTH)[0, 1] > 0.9
    assert rated["pace"].mean() == pytest.approx(58 + 0.475 * 24 - 10 + 12, abs=1)


def test_a_forecast_is_the_same_without_the_games_of_its_day_and_after():
    games, day = hoops.plain_games(), date(2022, 12, 3)
    assert day in games["date"]
    whole, cut = (
        basketball.match(each, A, B, date=day) for each in (games, games.filter(pl.col("date") < day))
    )
    assert whole.to_dict() == pytest.approx(cut.to_dict())
    assert whole.win != basketball.match(games, A, B, date="2022-12-04").win


def test_exchanging_the_teams_gives_the_complement_and_home_court_helps(mania):
    there, back = basketball.match(mania, A, B, home=A), basketball.match(mania, B, A, home=A)
    assert (there.win, there.spread, there.total) == pytest.approx((1 - back.win, -back.spread, back.total))
    assert there.spread > basketball.match(mania, A, B).spread + 1
    assert there.total == pytest.approx(140, abs=2)


def test_an_explanation_sums_to_the_chance(mania):
    game = basketball.match(
        mania,
        A,
        B,
        home=B,
        adjustments=[{"team": A, "points": -2}],
        lines=[{"team": A, "opponent": B, "spread": -9}],
    )
    why = game.explain()
    assert why["base"] + sum(why["factors"].values()) == pytest.approx(game.win)
    assert why["factors"]["home_court"] < 0 < why["factors"]["strength"]
    assert why["factors"]["adjustment"] < 0 < why["factors"]["market"]


def test_points_move_the_spread_by_just_so_much(mania):
    hurt = basketball.match(mania, A, B, adjustments=[{"team": A, "points": -3}, {"team": A, "points": -1.5}])
    assert hurt.spread == pytest.approx(basketball.match(mania, A, B).spread - 4.5)


def test_one_adjustments_file_gives_the_same_chances_everywhere(mania):
    rows = [
        {"team": A, "points": -6, "gender": "men"},
        {"team": "Birch St", "opponent": "Alder St", "probability": 0.9, "gender": "men"},
    ]
    submitted = dict(basketball.submit(mania, adjustments=rows).table.rows())
    field = basketball.pool(mania, adjustments=rows).bracket
    for a, b in ((1101, 1102), (1103, 1106)):
        chance = basketball.match(mania, a, b, adjustments=rows).win
        assert submitted[f"2026_{a}_{b}"] == pytest.approx(chance)
        assert field.win[field.place(a), field.place(b)] == pytest.approx(chance)
    assert submitted["2026_1101_1102"] == pytest.approx(0.1)
    assert (
        submitted["2026_3103_3106"] == basketball.submit(mania).table.filter(ID="2026_3103_3106")["Pred"][0]
    )


def test_moneylines_lose_the_bookmakers_margin(mania):
    lines = [{"team": A, "opponent": B, "moneyline": -110, "opponent_moneyline": -110}]
    assert basketball.match(mania, A, B, lines=lines, market_weight=1).win == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"team": A, "points": -3}, "men or women"),
        ({"team": "Nowhere", "points": -3, "gender": "men"}, 'row 1 of the table: No team "Nowhere"'),
        ({"team": 1101, "probability": 0.5}, "neither kind"),
        ({"team": 1101, "opponent": 1102, "probability": 70}, "from 0 to 1"),
    ],
)
def test_an_unclear_adjustment_is_refused(mania, row, message):
    with pytest.raises(InputError, match=message):
        basketball.submit(mania, adjustments=[row])


def test_a_sample_keeps_its_order_and_each_season_sees_only_its_own_past(changed, tables, mania):
    sample = pl.DataFrame({"ID": ["2025_3101_3102", "2023_1104_1109", "2024_1101_1102"], "Pred": 0.5})
    made = basketball.submit(changed(SampleSubmissionStage1=sample)).table
    assert made["ID"].equals(sample["ID"])
    past = (pl.col("Season") < 2023) | ((pl.col("Season") == 2023) & (pl.col("DayNum") < 133))
    cut = changed(**{name: table.filter(past) for name, table in tables.items() if "Results" in name})
    assert basketball.submit(cut, sample=sample[1]).table["Pred"][0] == pytest.approx(made["Pred"][1])


def test_a_team_without_games_is_an_error_and_nothing_is_written(changed, tables, tmp_path):
    files = changed(
        MTeams=pl.concat(
            [tables["MTeams"], pl.DataFrame({"TeamID": 1199, "TeamName": "Newtown"})], how="vertical_relaxed"
        )
    )
    for team, message in ((1199, "Newtown .* cannot be forecast"), (1777, "2026_1101_1777")):
        with pytest.raises(InputError, match=message):
            basketball.submit(files, tmp_path / "out.csv", sample=[{"ID": f"2026_1101_{team}"}])
    assert not (tmp_path / "out.csv").exists()


def test_the_most_one_sided_game_is_between_the_best_and_the_worst(mania):
    top = basketball.submit(mania).one_sided(1).row(0, named=True)
    assert hoops.NAMES.index(top["favourite"]) < 3
    assert hoops.NAMES.index(top["underdog"]) > 16


def test_the_regular_season_is_forecast_from_strength_and_home_court_alone(mania):
    why = basketball.match(mania, A, B, home=A, date="2026-02-01").explain()
    assert set(why["factors"]) == {"strength", "home_court"}
    assert "form" in basketball.match(mania, A, B).explain()["factors"]


def test_the_backtest_scores_the_regular_season_as_match_forecasts_it(mania):
    history = history_of(mania)
    entrant = entrants(["ratings"], history, 0)["ratings"]
    rows = history.rows([2025], entrant.columns, regular=True).filter(league="men", tournament=False).tail(1)
    game = rows.row(0, named=True)
    host = game["team_a"] if game["home"] > 0 else game["team_b"]
    alone = basketball.match(mania, game["team_a"], game["team_b"], home=host, date=game["date"])
    assert entrant.forecast(2025, history.training(2025, entrant.columns), rows) == pytest.approx([alone.win])


def test_a_mens_home_game_gets_the_whole_of_home_court(mania):
    hosted, neutral = basketball.match(mania, A, B, home=A), basketball.match(mania, A, B)
    now = hosted.outlook.timeline.at(2026, hosted.outlook.day)
    assert hosted.spread - neutral.spread == pytest.approx(now.home_court)


def test_an_id_tells_women_from_men(mania):
    assert basketball.match(mania, 3103, 3106).win == basketball.match(mania, A, B, gender="women").win


def test_a_date_years_after_the_last_game_is_refused(mania):
    with pytest.raises(InputError, match="over a year after the last game"):
        basketball.match(mania, A, B, date="2040-01-01")
