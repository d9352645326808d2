"""The laws of the game, over seeded random situations in every format and with any amount known."""

import numpy as np
import polars as pl
import pytest

from tossup import cricket
from tossup.cricket.formats import FORMATS
from tossup.cricket.state.balls import CLASSES

ROWS = 3000
ROUNDING = 1e-9

TEAMS = {"batting": "India", "bowling": "Australia"}
KNOWN = {
    "score alone": {},
    "teams and ground": {"batting": "Nepal", "bowling": "England", "venue": "Eden Gardens"},
    "women": {**TEAMS, "gender": "women"},
    "players": {
        **TEAMS,
        "venue": "MCG",
        "striker": "Virat Kohli",
        "non_striker": "Jasprit Bumrah",
        "bowler": "Adam Zampa",
        "overs_left": "Adam Zampa=2,Pat Cummins=1",
    },
}
NEXT = [f"next_{name}" for name in CLASSES]
AFTER = [f"win_after_{name}" for name in CLASSES]
runs, wickets, balls, target, length = map(pl.col, ("runs", "wickets", "balls", "target", "length"))


class Setting:
    def __init__(self, format_, known):
        self.format, self.options = format_, {"format": format_.name, **known}

    def states(self, *, chasing, rows=ROWS, late=0.3):
        """Innings in play: some shortened, a share `late` in the last over, from a crawl to a blaze."""
        rng, full = np.random.default_rng(7), self.format.balls
        length = np.where(rng.random(rows) < 0.7, full, rng.integers(25, full, rows))
        left = np.where(rng.random(rows) < late, rng.integers(1, 7, rows), rng.integers(1, length + 1))
        runs = ((length - left) * rng.uniform(0.3, 2.2, rows)).astype(int)
        needed = 1 + (left * rng.uniform(0, 2.2, rows)).astype(int) + rng.integers(0, 6, rows)
        return pl.DataFrame(
            {"runs": runs, "wickets": rng.integers(0, 10, rows), "balls": length - left, "length": length}
        ).with_columns(target=pl.Series(runs + needed).clip(1, 999) if chasing else pl.lit(None, pl.Int64))

    def table(self, states, **options):
        return cricket.live(
            states.with_columns(max_overs=pl.format("{} balls", length)), **self.options, **options
        )

    def win(self, states):
        return self.table(states, brief=True)["win"].to_numpy()

    def one(self, row):
        return cricket.live(
            score=f"{row['runs']}/{row['wickets']}",
            overs=f"{row['balls']} balls",
            max_overs=f"{row['length']} balls",
            target=row["target"],
            **self.options,
        )

    def some(self, *, chasing, rows=12):
        return list(self.states(chasing=chasing, rows=rows).iter_rows(named=True))


@pytest.fixture(
    params=[pytest.param((each, name), id=f"{each.name}, {name}") for each in FORMATS for name in KNOWN]
)
def setting(request):
    return Setting(request.param[0], KNOWN[request.param[1]])


both_innings = pytest.mark.parametrize("chasing", [False, True], ids=["first innings", "chase"])


def assert_never_worse(better, worse):
    assert (better - worse).min() >= -ROUNDING
    assert np.mean(better > worse) > 0.3


def test_a_decided_match_is_exactly_won_lost_or_tied(setting):
    states = setting.states(chasing=True, rows=200).filter(target > 2)
    assert set(setting.win(states.with_columns(runs=target))) == {1}
    for ended in (states.with_columns(wickets=10), states.with_columns(balls=length)):
        assert set(setting.win(ended.with_columns(runs=target - 2))) == {0}
        tied = setting.table(ended.with_columns(runs=target - 1))
        assert tied.select("win", "tie").unique().rows() == [(0.5, 1)]


def test_a_won_chase_has_its_score_as_its_total(setting):
    table = setting.table(setting.states(chasing=True, rows=500).with_columns(runs=target), brief=True)
    assert table["total_mean"].to_list() == table["runs"].to_list()


@both_innings
def test_a_match_in_play_is_never_certain(setting, chasing):
    win = setting.win(setting.states(chasing=chasing, rows=500))
    assert 0 < win.min() < win.max() < 1


@both_innings
def test_a_run_a_ball_or_a_wicket_in_hand_never_hurts(setting, chasing):
    """One more ball or wicket gone ends some of these innings, so this spans the break and the finish."""
    states = setting.states(chasing=chasing)
    win = setting.win(states)
    assert_never_worse(setting.win(states.with_columns(runs + 1)), win)
    assert_never_worse(win, setting.win(states.with_columns(balls + 1)))
    assert_never_worse(win, setting.win(states.with_columns(wickets + 1)))


def test_a_lower_target_or_a_longer_chase_never_hurts(setting):
    states = setting.states(chasing=True)
    win = setting.win(states)
    assert_never_worse(win, setting.win(states.with_columns(target + 1)))
    assert_never_worse(win, setting.win(states.with_columns(length - 1)))


def test_a_higher_total_is_never_harder_to_defend(setting):
    states = setting.states(chasing=False, rows=500).with_columns(balls=length)
    assert_never_worse(setting.win(states.with_columns(runs + 1)), setting.win(states))


def test_a_chase_stops_at_the_winning_hit(setting):
    for row in setting.some(chasing=True):
        totals = setting.one(row).total.chances()
        assert row["runs"] <= min(totals) <= max(totals) <= row["target"] + 5
        assert setting.one(row | {"runs": row["target"] + 3}).total.chances() == {row["target"] + 3: 1}


@pytest.mark.parametrize("ending", [{"wickets": 10}, {"balls": length}], ids=["all out", "out of balls"])
def test_the_end_of_the_first_innings_is_ball_zero_of_the_chase(setting, ending):
    ended = setting.states(chasing=False, rows=200).with_columns(**ending)
    before = setting.table(ended)
    known = setting.options
    swapped = {"batting": known.get("bowling"), "bowling": known.get("batting")}
    reply = Setting(setting.format, {name: known.get(name) for name in ("venue", "gender")} | swapped)
    after = reply.table(ended.with_columns(target=runs + 1, runs=0, wickets=0, balls=0))
    np.testing.assert_allclose(before["win"], 1 - after["win"], atol=1e-6)
    same = ["tie", "chase_total_mean", "chase_wickets_mean", *NEXT]
    np.testing.assert_allclose(before.select(same), after.select(same), atol=1e-4)
    np.testing.assert_allclose(before.select(AFTER), 1 - after.select(AFTER).to_numpy(), atol=1e-6)


@both_innings
def test_every_answer_comes_from_one_distribution(setting, chasing):
    for row in setting.some(chasing=chasing):
        forecast = setting.one(row)
        margin = forecast.margin
        spreads = [forecast.total, forecast.wickets, forecast.chase_total, forecast.chase_wickets]
        spreads += [each for each in (margin.runs, margin.wickets) if each]
        for chances in (forecast.next_ball, *(each.chances() for each in spreads)):
            assert sum(chances.values()) == pytest.approx(1, abs=1e-6)
            assert min(chances.values()) >= 0
        assert margin.defended + forecast.tie + margin.chased == pytest.approx(1, abs=1e-6)
        outright = margin.chased if chasing else margin.defended
        assert forecast.win == pytest.approx(outright + forecast.tie / 2, abs=1e-4)
        assert min(forecast.wickets.chances()) >= row["wickets"]
        if chasing:
            level, totals = row["target"] - 1, forecast.total.chances()
            assert forecast.total.passing(level) == pytest.approx(margin.chased, abs=1e-6)
            assert totals.get(level, 0) == pytest.approx(forecast.tie, abs=1e-6)
            for gap, chance in margin.runs.chances().items() if margin.runs else ():
                assert totals.get(level - gap, 0) == pytest.approx(chance * margin.defended, abs=1e-6)


def test_the_even_score_is_where_the_chance_crosses_a_half(setting):
    for chasing in (False, True):
        states = setting.states(chasing=chasing, rows=200)
        states = states if chasing else states.with_columns(balls=length)
        even = states.with_columns(runs=setting.table(states)["even_score"])
        assert setting.win(even).min() >= 0.5 - ROUNDING
        assert setting.win(even.filter(runs > 0).with_columns(runs - 1)).max() < 0.5


@both_innings
@pytest.mark.parametrize("format_", FORMATS, ids=lambda each: each.name)
def test_a_what_if_is_the_ordinary_forecast_of_what_follows(format_, chasing):
    setting = Setting(format_, TEAMS)
    effects = {"dot": (0, 0, 1), "1": (1, 0, 1), "6": (6, 0, 1), "wide": (1, 0, 0), "wicket": (0, 1, 1)}
    for row in setting.some(chasing=chasing):
        forecast = setting.one(row)
        for ball, effect in effects.items():
            moved = {
                name: row[name] + more
                for name, more in zip(("runs", "wickets", "balls"), effect, strict=True)
            }
            what_if, ordinary = forecast.after(ball), setting.one(row | moved)
            assert what_if.situation() == ordinary.situation()
            assert what_if.win == pytest.approx(ordinary.win, abs=ROUNDING)
            assert what_if.total.mean == pytest.approx(ordinary.total.mean)


@both_innings
def test_the_what_ifs_average_to_the_win_chance(setting, chasing):
    """On average over an innings, with every stage of it equally likely."""
    table = setting.table(setting.states(chasing=chasing, rows=500, late=0))
    weighted = (table.select(NEXT).to_numpy() * table.select(AFTER).to_numpy()).sum(axis=1)
    assert np.abs(weighted - table["win"].to_numpy()).mean() < 0.01


@both_innings
def test_a_row_of_a_table_is_the_single_forecast(setting, chasing):
    for row in setting.table(setting.states(chasing=chasing, rows=6), passing=[150]).iter_rows(named=True):
        one = setting.one(row)
        expected = {
            "win": one.win,
            "tie": one.tie,
            "even_score": one.even_score,
            "passing_150": one.total.passing(150),
            **{f"total_{name}": value for name, value in one.total.summary().items()},
            **{f"chase_total_{name}": value for name, value in one.chase_total.summary().items()},
            **{f"next_{name}": chance for name, chance in one.next_ball.items()},
            **{f"win_after_{name}": one.after(name).win for name in CLASSES},
        }
        assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-5)
        assert row["wickets_mean"] == pytest.approx(one.wickets.mean, abs=0.02)
        for unit, margin in (("runs", one.margin.runs), ("wickets", one.margin.wickets)):
            assert row[f"margin_{unit}_mean"] == (margin and pytest.approx(margin.mean, abs=0.05))


def test_thirteen_off_the_last_ball_is_all_but_impossible(setting):
    full = setting.format.balls
    assert (
        setting.one({"runs": 150, "wickets": 2, "balls": full - 1, "length": full, "target": 163}).win < 0.01
    )
