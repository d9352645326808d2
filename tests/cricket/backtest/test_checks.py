"""Each leak is planted, and its check must fail."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from tests.builder import match
from tests.league import TRAINED, Constant, backtest, on, store_league
from tests.replaying import stored
from tossup.cricket.backtesting import match_models
from tossup.cricket.backtesting.match_models import Contender
from tossup.cricket.prematch.games import GAMES, played
from tossup.cricket.recipes import enrichments, rows
from tossup.cricket.recipes.columns import NEXT_BALL
from tossup.evaluation.splits import Fold


@pytest.fixture(autouse=True)
def _league(home):
    store_league()


def failed(models, **options):
    results = backtest(models, checks=True, **options)
    names = {check.check for check in results.checks if check.passed is False}
    assert results.passed == (not names)
    return names


def test_the_honest_ladder_passes_every_check():
    checks = backtest(["ladder"], checks=True).checks
    assert {(check.check, check.passed) for check in checks} == {
        ("splits are apart", True),
        ("planted outcome", True),
        ("no sight of the future", True),
        ("shuffled targets: win", True),
        ("shuffled targets: next_ball", True),
        ("shuffled identities", True),
        ("another match's conditions", True),
    }


def test_a_match_in_two_splits_is_caught(monkeypatch):
    monkeypatch.setattr(Fold, "trains", lambda self, last_day: last_day <= pl.date(2023, 1, 10))
    assert failed([]) == {"splits are apart"}


@pytest.mark.parametrize(
    "gate",
    [
        lambda table: table.drop(rows.LABELS),
        lambda table: table.select(*rows.FEATURES, hint=pl.col("total") / 7),
        lambda table: table.select(*rows.FEATURES, "interrupted"),
    ],
    ids=["unlisted columns pass", "a label in disguise", "the rain flag"],
)
def test_an_outcome_among_the_features_is_caught(monkeypatch, gate):
    monkeypatch.setattr(rows, "features", gate)
    assert failed([]) == {"planted outcome"}


@pytest.mark.parametrize("column", ["a_won", "margin", "by_runs", "target_runs"])
def test_an_outcome_in_the_pre_match_training_features_is_caught(monkeypatch, column):
    def build_features(self, games, history):
        return games.select(pl.selectors.by_name(*GAMES, column, require_all=False))

    monkeypatch.setattr(Contender, "build_features", build_features)
    assert failed([], pre_match=True) == {"planted outcome"}


def test_an_outcome_in_the_pre_match_forecast_features_is_caught(monkeypatch):
    def build_view_features(self, name, games, history):
        return games, pl.repeat(False, len(games), eager=True)

    assert failed([], pre_match=True) == set()
    monkeypatch.setattr(Contender, "build_view_features", build_view_features)
    assert failed([], pre_match=True) == {"planted outcome"}


def test_an_outcome_listed_as_a_fixture_column_is_caught(monkeypatch):
    monkeypatch.setattr(match_models, "GAMES", {"by_wickets": pl.Int16, **GAMES})
    assert "planted outcome" in failed([], pre_match=True)


class HistoryReader(Constant):
    """A pre-match model that reads one value from the stored copy of the match that it forecasts."""

    def __init__(self, read_values):
        self.read_values = read_values

    def follow(self, history):
        self.values = dict(self.read_values(history).rows())

    def forecast(self, features):
        return {"win": [0.4 + 0.2 * self.values[match_id] for match_id in features["match_id"]]}


def read_margin_size(history):
    return played(history).select("match_id", (pl.col("margin") % 2).fill_null(0))


def read_first_ball(history):
    return history.deliveries.group_by("match_id").agg(pl.col("batter_runs").first() == 4)


@pytest.mark.parametrize("read_values", [read_margin_size, read_first_ball])
def test_a_pre_match_model_that_reads_its_own_match_is_caught(read_values):
    assert failed([HistoryReader(read_values)], pre_match=True) == {"no sight of the future"}


class Peeking(Constant):
    def __init__(self, total):
        self.total = total

    def forecast(self, features):
        return features.select(total_p50=self.total.over("match_id", "innings"))


@pytest.mark.parametrize(
    "total",
    [pl.col("runs").shift(-1, fill_value=0), pl.col("runs").last(), pl.len()],
    ids=["the next ball", "the final score", "the innings' length"],
)
def test_reading_later_rows_is_caught(total):
    assert failed([Peeking(total)]) == {"no sight of the future"}


@pytest.mark.parametrize("innings", [1, 2])
def test_a_leak_in_one_innings_is_caught_on_a_day_with_one_match(innings):
    stored({"last": match("1*120", "1*119 .", date="2023-08-01")})
    final_score = pl.when(pl.col("innings") == innings).then(pl.col("runs").last()).otherwise(0)
    dates = {"train_until": "2023-07-31", "validate_until": "2023-08-01"}
    assert failed([Peeking(final_score)], **dates) == {"no sight of the future"}


def test_reading_earlier_rows_is_allowed():
    assert failed([Peeking(pl.col("runs").shift(1, fill_value=0))]) == set()


class Rated(Constant):
    """The share of matches won by the side batting first, up to some days from the match."""

    def __init__(self, days):
        self.days = days

    def follow(self, history):
        self.matches = history.matches

    def forecast(self, features):
        ended = self.matches["end_date"].to_physical().to_numpy()
        won = (self.matches["winner"] == self.matches["batting_first"]).fill_null(False).to_numpy()
        days = features["date"].to_physical().to_numpy()
        weights = (ended <= days[:, None] + self.days) * np.arange(len(won))
        return {"win_batting_first": weights @ won / weights.sum(axis=1)}


def test_ratings_that_have_seen_the_same_day_are_caught():
    assert failed([Rated(-1)]) == set()
    assert failed([Rated(0)]) == {"no sight of the future"}


class Told(Constant):
    """Knows that the Reds win, without learning it from its labels."""

    def forecast(self, features):
        first = pl.when(pl.col("innings") == 1).then("batting").otherwise("bowling").cast(pl.String)
        return features.select(
            win_batting_first=first.replace_strict({"Reds": 0.95, "Blues": 0.05}, default=0.5)
        )


def test_skill_that_survives_shuffled_targets_is_caught():
    assert failed([Told()]) == {"shuffled targets: win"}


def test_a_coin_passes_shuffled_targets_when_the_training_frequencies_are_unrepresentative(new_home):
    """The side batting first wins all 20 training matches, and half of the scored ones."""
    new_home()
    chases = ["1*119 ."] * 20 + ["1*119 .", "2*61"] * 9
    dates = [date(2023, 1, 1) + timedelta(3 * (index - 20)) for index in range(38)]
    stored({str(index): match("1*119 2", chases[index], date=dates[index]) for index in range(38)})
    assert failed([Constant()]) == set()


def test_skill_that_survives_shuffled_targets_is_caught_with_20_training_matches():
    assert failed([Told()], since=on(TRAINED - 20)) == {"shuffled targets: win"}


def peek(features):
    """Offsets that favour a four when the next row shows that one was hit."""
    four = features.select((pl.col("runs").diff(-1) == -4).fill_null(False)).to_numpy()
    return 4.0 * four * (np.array(NEXT_BALL) == "next_4")


@pytest.mark.parametrize(
    ("recipe", "kind", "check"),
    [
        ("identity", enrichments.Identity, "shuffled identities"),
        ("conditions", enrichments.Conditions, "another match's conditions"),
    ],
)
def test_an_enrichment_whose_control_still_gains_is_caught(monkeypatch, recipe, kind, check):
    def apply(self, learned, features):
        return enrichments._columns(self._state_chances(features), peek(features))

    monkeypatch.setattr(kind, "apply", apply)
    assert check in failed([recipe])


@pytest.mark.parametrize(("in_training", "passed"), [(True, False), (False, None)])
def test_a_file_is_unchecked_unless_it_admits_to_training_on_the_rows(in_training, passed):
    row = {
        "match_id": f"m{TRAINED:03}",
        "innings": 1,
        "delivery": 1,
        "total_p50": 9,
        "in_training": in_training,
    }
    checks = backtest({"mine": pl.DataFrame([row])}, checks=True).checks
    assert [check.passed for check in checks if check.model == "mine"] == [passed]
