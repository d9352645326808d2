from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression

from tests import hoops
from tossup import InputError, basketball
from tossup.basketball.backtesting.benchmarks import read_benchmarks
from tossup.basketball.history import history_of
from tossup.basketball.strength.timeline import Timeline


def run(source, models=("ratings",), **options):
    return basketball.backtest(source, models, resamples=200, **options)


def failures(results):
    return {(check.check, check.model) for check in results.checks if check.passed is False}


def test_the_main_draws_are_scored_and_the_checks_pass(mania):
    results = run(mania, {"ratings": "ratings", "mine": LogisticRegression()})
    assert set(results.headline["matches"]) == {4 * 2 * 15}  # seasons, genders, and no play-in
    assert results.headline["log_loss"].max() < np.log(2)
    assert {check.passed for check in results.checks} == {True}
    assert results.tables["rounds"].filter(stage="champion")["teams"].sum() == 4 * 2 * 17


def test_a_league_is_scored_game_by_game_against_elo():
    scores = run(hoops.plain_games(), checks=False).headline.filter(period="2022-2023")
    assert scores.select("model", "matches").rows() == [("ratings", 520), ("elo", 520)]


def test_a_submission_scores_as_the_model_that_made_it(mania, tmp_path):
    basketball.submit(mania, tmp_path / "mine.csv", season=2025)
    results = run(mania, ["ratings", tmp_path / "mine.csv"], checks=False)
    ours, theirs, _ = results.headline["brier"]
    assert ours == pytest.approx(theirs, abs=1e-5)
    assert "did not forecast 90 games" in results.notes[0]


def test_ratings_that_see_later_games_are_caught(folder, monkeypatch):
    at = Timeline.at
    monkeypatch.setattr(Timeline, "at", lambda self, season, day: at(self, season, date.max))
    assert ("no sight of the future", "ratings") in failures(run(folder))


def test_a_model_that_knows_the_answers_is_caught(mania):
    answers = history_of(mania).rows(hoops.SEASONS, ())

    class Cheat:
        columns = ()

        def fit(self, features, labels):
            self.level = labels["won"].mean() / 10

        def forecast(self, features):
            won = features.join(answers, on=["date", "team_a", "team_b"], maintain_order="left")["won"]
            return {"win": self.level + 0.8 * won}

    assert failures(run(mania, [Cheat()])) == {("shuffled targets", "Cheat")}


def test_a_model_that_returns_too_few_chances_is_refused(mania):
    class Short:
        columns = ()

        def fit(self, features, labels): ...
        def forecast(self, features):
            return {"win": [0.5]}

    with pytest.raises(InputError, match="a chance for each row"):
        run(mania, [Short()])


def test_benchmarks_are_matched_to_their_games_and_hindsight_is_passed_over(mania, tmp_path):
    games = history_of(mania).rows([2025], ()).filter(~pl.col("play_in"), league="men").head(8)
    spreads, rounds = [], []
    for day, a, b, won in games.select("date", "team_a", "team_b", "won").rows():
        winner, loser = (hoops.NAMES[team - 1101] for team in ((a, b) if won else (b, a)))
        spreads.append({"date": day + timedelta(1), "home": loser, "road": winner, "line": -60})
        for back, chance in ((2, 0.8), (1, 1.0)):
            for team, own in ((winner, chance), (loser, 1 - chance)):
                later = {f"rd{number}_win": own * (number == 2) for number in range(2, 8)}
                rounds.append({"forecast_date": day - timedelta(back), "team": team, "rd1_win": 1} | later)
    hoops.write(tmp_path, {"spreads": pl.DataFrame(spreads), "rounds": pl.DataFrame(rounds)})
    found = run(mania, benchmarks=tmp_path, checks=False).tables["benchmarks"]
    assert found.select("benchmark", "matches", pl.col("benchmark_brier").round(4)).rows() == [
        ("FiveThirtyEight, round 1", 8, 0.04),
        ("spreads, tournament", 8, 0),
    ]


def test_a_benchmark_of_both_tournaments_gives_each_league_its_own_rows(mania, tmp_path):
    a, b = hoops.NAMES[:2]
    (tmp_path / "lines.csv").write_text(
        f"gender,date,home,road,line\nWomens,2026-01-05,{a},{b},-9\nmens,2026-01-05,{a},{b},9\n"
    )
    games = pl.DataFrame({"league": ["men", "women"], "team_a": [1101, 3101], "team_b": [1102, 3102]})
    games = games.with_columns(date=pl.date(2026, 1, 5), tournament=False)
    men, women = (
        dict(each.chances(games))["spreads, season"] for each in read_benchmarks(mania, [tmp_path], [])
    )
    assert men[0] == pytest.approx(1 - women[1])
    assert men[0] > 0.7
