"""Whole fields as Kaggle lays them out, and the mistakes that people make with them."""

import numpy as np
import polars as pl
import pytest

from tests import hoops
from tossup import InputError, basketball
from tossup.basketball.pick_rates import read_pick_rates
from tossup.basketball.tournament import odds, public

TEAMS = 76
FINAL_FOUR = {"R5WX": ("R4W", "R4X"), "R5YZ": ("R4Y", "R4Z"), "R6CH": ("R5WX", "R5YZ")}


def four_regions(folder, final_four=FINAL_FOUR, without=None):
    """A season of 76 teams, each named for its seed, with three play-in games in each region."""
    seeds, slots = [], dict(final_four)
    for region in "WXYZ":
        lines, games = hoops.field(16, 3)

        def named(name, region=region):
            return f"R4{region}" if name == "R4G0" else name.replace("W", region).replace("G", region)

        seeds += map(named, lines)
        slots |= {named(slot): tuple(map(named, pair)) for slot, pair in games.items()}
    rng = np.random.default_rng(0)
    games = [
        (2027, day, 1101 + min(pair), 1101 + max(pair), 80, 70, "N")
        for day in range(10, 130, 10)
        for pair in rng.permutation(TEAMS).reshape(-1, 2).tolist()
    ]
    columns = ["Season", "DayNum", "WTeamID", "LTeamID", "WScore", "LScore", "WLoc"]
    teams = pl.DataFrame({"Season": 2027, "Seed": seeds, "TeamID": range(1101, 1101 + TEAMS)})
    tables = {
        "MRegularSeasonCompactResults": pl.DataFrame(games, columns, orient="row"),
        "MTeams": teams.select("TeamID", TeamName="Seed"),
        "MNCAATourneySeeds": teams.filter(pl.col("Seed").ne_missing(without)),
        "MNCAATourneySlots": pl.DataFrame(
            {"Season": 2027, "Slot": slot, "StrongSeed": strong, "WeakSeed": weak}
            for slot, (strong, weak) in slots.items()
        ),
    }
    return hoops.write(folder, tables)


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    return basketball.bracket(four_regions(tmp_path_factory.mktemp("regions")))


def regional_finals():
    return [{"winner": f"{region}01", "loser": f"{region}02"} for region in "WXYZ"]


def test_a_field_of_76_is_forecast_picked_and_drawn(field, tmp_path):
    table = field.table
    assert table.select(pl.col(field.tree.stages).sum()).row(0) == pytest.approx((64, 32, 16, 8, 4, 2, 1))
    assert (len(table), (table["round_of_64"] < 1).sum()) == (76, 24)
    picks = basketball.pool(field, size=10, simulations=1_000).picks.filter(entry="entry 1")
    assert (len(picks), len(picks.filter(round="play_in"))) == (75, 12)
    field.draw(tmp_path / "field.svg")
    drawn = (tmp_path / "field.svg").read_text("utf-8")
    assert all(name in drawn for name in field.names)


def test_the_final_four_pairs_the_regions_as_the_slots_do(field, tmp_path):
    crossed = FINAL_FOUR | {"R5WX": ("R4W", "R4Y"), "R5YZ": ("R4X", "R4Z")}
    for each, half in ((field, "WX"), (basketball.bracket(four_regions(tmp_path, crossed)), "WY")):
        inside = each.table.filter(pl.col("slot").str.contains(f"^[{half}]"))
        assert inside["round_of_2"].sum() == pytest.approx(1)


def test_a_region_in_both_semi_finals_is_refused(tmp_path):
    with pytest.raises(InputError, match='"R4W" feeds two games'):
        basketball.bracket(four_regions(tmp_path, FINAL_FOUR | {"R5YZ": ("R4W", "R4Z")}))


@pytest.mark.parametrize(
    "semi_finals",
    [
        [{"winner": "W01", "loser": "Y01"}],
        [{"winner": "W01", "loser": "Y01", "slot": "R5WX"}],
        [{"winner": "W01", "loser": "Y01"}, {"winner": "X01", "loser": "Z01"}],
    ],
)
def test_a_semi_final_between_the_wrong_regions_is_refused(field, semi_finals):
    with pytest.raises(InputError, match="can meet only in the final"):
        field.given([*regional_finals(), *semi_finals])


def test_results_may_come_in_any_order(field):
    last = [("W01", "Y01"), ("W01", "X01"), ("Y01", "Z01")]
    results = [{"winner": winner, "loser": loser} for winner, loser in last] + regional_finals()
    assert field.given(results).table.filter(team="W01")["champion"][0] == pytest.approx(1)


def test_a_seed_without_its_play_in_partner_is_refused(tmp_path):
    with pytest.raises(InputError, match='"X16a" has no team to play in its play-in game'):
        basketball.bracket(four_regions(tmp_path, without="X16b"))


def test_a_play_in_winner_named_alone_wins_only_the_play_in(field):
    table = field.given([{"winner": "X16b"}]).table
    assert table.filter(team="X16a")["round_of_64"][0] == 0
    assert table.filter(team="X16b")["round_of_64"][0] == 1
    assert table.filter(team="X16b")["round_of_32"][0] < 0.5


@pytest.mark.parametrize("name", ["X14b", "X14a/X14b"])
def test_the_pick_rate_of_a_play_in_team_without_its_partner_is_the_lines(field, name):
    tree, played = field.tree, field.after("X14b")
    crowd = public.usual_picks(tree, field.unplayed)
    crowd = public.matching(tree, crowd, read_pick_rates(field, crowd, [{"team": name, "round_of_32": 0.8}]))
    picked = odds.by_stage(tree, odds.survival(tree, odds.settled(tree, crowd, played.winners))[tree.size :])
    assert picked["round_of_32"][field.place("X14b")] == pytest.approx(0.8, abs=1e-3)


def test_pick_rates_with_and_without_a_per_cent_sign_agree(field):
    rows = [{"team": "W01", "Final Four": "30"}, {"team": "X01", "Final Four": "20%"}]
    rates = np.fmax.reduce(read_pick_rates(field, field.unplayed, rows))
    assert rates[[field.place("W01"), field.place("X01")]] == pytest.approx([0.3, 0.2])


def test_a_submission_gives_the_bracket_of_the_model_that_made_it(mania):
    theirs = basketball.submit(mania, model="elo").table
    made = basketball.bracket(mania, gender="women", submission=theirs)
    assert made.win == pytest.approx(basketball.bracket(mania, gender="women", model="elo").win)
    with pytest.raises(InputError, match="no chance for Alder St against Birch St"):
        basketball.bracket(mania, submission=theirs.filter(pl.col("ID") != "2026_1101_1102"))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"submission": [{"ID": "2025_1101_1102", "Pred": 0.6}]}, "no game of 2026.* seasons are 2025"),
        ({"results": [{"Season": 2025, "WTeamID": 1102, "LTeamID": 1101}]}, "no row is of 2026"),
        ({"adjustments": [{"season": 2025, "team": 1101, "points": -3}]}, "no row is of 2026"),
        ({"lines": [{"season": 2025, "team": 1101, "opponent": 1102, "spread": 3}]}, "no row is of 2026"),
        ({"pick_rates": [{"season": 2025, "team": 1101, "champion": 0.3}]}, "no row is of 2026"),
        ({"date": "2025-03-20"}, "not in season 2026"),
    ],
)
def test_one_seasons_forecasts_are_refused_with_anothers_bracket(mania, given, message):
    with pytest.raises(InputError, match=message):
        basketball.pool(mania, season=2026, size=10, **given)


def test_results_of_several_tournaments_give_only_this_ones(mania, tables):
    whole = basketball.bracket(mania, season=2024, results=tables["MNCAATourneyDetailedResults"])
    assert whole.winners == basketball.bracket(mania, season=2024, date="2024-04-20").winners
    assert not basketball.bracket(mania, results=[{"winner": "Elm St", "gender": "W"}]).winners


def test_the_cancelled_tournament_has_no_bracket_and_is_not_scored(changed, tables):
    earlier = {
        name: table.with_columns(pl.col("Season") - 4).filter(
            (pl.col("Season") != 2020) | ("Regular" in name)
        )
        for name, table in tables.items()
        if "Season" in table
    }
    data = basketball.load(changed(**earlier))
    with pytest.raises(InputError, match="2020 tournaments were cancelled"):
        basketball.bracket(data, season=2020)
    with pytest.raises(InputError, match="2020 tournaments were cancelled"):
        basketball.backtest(data, first=2020, last=2020)
    scores = basketball.backtest(data, first=2019, checks=False, resamples=100).scores
    assert set(scores.filter(slice="season")["level"]) == {"2019", "2021"}
    assert len(basketball.submit(data, season=2020).table) == 380


def test_too_few_simulations_to_tell_entries_apart_give_the_best_expected_score(mania):
    made = basketball.pool(mania, size=500, simulations=1_000)
    assert made.entries["entry 1"].tolist() == made.entries["best expected score"].tolist()
