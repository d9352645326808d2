from itertools import product

import numpy as np
import polars as pl
import pytest

from tests import hoops
from tossup import InputError, basketball
from tossup.basketball.tournament import odds, public
from tossup.basketball.tournament.contest import Contest
from tossup.basketball.tournament.scoring import Scoring, earned, expected_points
from tossup.basketball.tournament.simulation import frequencies, simulate
from tossup.basketball.tournament.tree import Tree, hosts


def every_outcome(tree, win):
    """The winners, by game and outcome, and each outcome's chance."""
    outcomes, chances = [], []
    for sides in product((0, 1), repeat=len(tree.games)):
        nodes, chance = list(range(tree.size)), 1
        for game, side in zip(tree.games, sides, strict=True):
            chance *= win[nodes[game.feeders[side]], nodes[game.feeders[1 - side]]]
            nodes.append(nodes[game.feeders[side]])
        outcomes.append(nodes[tree.size :])
        chances.append(chance)
    return np.array(outcomes, np.uint8).T.copy(), np.array(chances)


def test_exact_odds_are_the_sum_over_every_outcome():
    tree, win = hoops.tree_of(8, 2)
    winners, chances = every_outcome(tree, win)
    counted = [np.bincount(game, chances, tree.size) for game in winners]
    assert odds.survival(tree, win)[tree.size :] == pytest.approx(np.array(counted))


@pytest.mark.parametrize("play_ins", [0, 4, 12])
def test_any_field_fills_each_round_and_agrees_with_simulation(play_ins):
    tree, win = hoops.tree_of(64, play_ins)
    exact = odds.survival(tree, win)[tree.size :]
    reach = odds.by_stage(tree, exact)
    assert [each.sum() for each in reach.values()] == pytest.approx([64, 32, 16, 8, 4, 2, 1])
    assert (reach["round_of_64"] < 1).sum() == 2 * play_ins
    played = frequencies(tree, simulate(tree, win, 100_001, np.random.default_rng(0)))
    assert np.abs(played - exact).max() < 0.007


@pytest.mark.parametrize(
    ("slots", "message"),
    [
        ({"F": ("a", "x")}, "neither a seed nor a slot"),
        ({"F": ("a", "b")}, "has no game"),
        ({"S": ("a", "b"), "T": ("b", "c"), "F": ("S", "T")}, "feeds two games"),
        ({"F": ("a", "b"), "S": ("c", "S")}, "in a circle"),
    ],
)
def test_slots_that_are_no_tree_are_refused(slots, message):
    with pytest.raises(InputError, match=message):
        Tree.from_slots({"a": 1, "b": 2, "c": 3}, slots)


def test_only_the_womens_top_seeds_host_and_only_for_two_rounds(mania):
    tree, _ = hoops.tree_of(64)
    top = hosts(mania.league("women"), 2026, tree)[tree.labels.index("W01")]
    assert sorted(tree.seeds[top == 1]) == [32, 33, 64]
    assert not hosts(mania.league("women"), 2021, tree).any()
    assert not hosts(mania.league("men"), 2026, tree).any()


def test_a_late_result_carries_both_teams_there_and_leaves_the_first_bracket_alone(mania):
    before = basketball.bracket(mania)
    after = before.after("Hazel St", "Alder St").table
    assert after.filter(team="Alder St").select("round_of_8", "round_of_4").row(0) == pytest.approx((1, 0))
    assert after.filter(team="Hazel St")["round_of_4"][0] == pytest.approx(1)
    assert after["champion"].sum() == pytest.approx(1)
    assert not before.winners


def test_a_winner_named_twice_wins_two_games(mania):
    field = basketball.bracket(mania, results=[{"winner": "Elm St"}] * 2)
    assert field.games().filter("decided")["pick"].to_list() == ["Elm St"] * 2
    assert field.winners == basketball.bracket(mania).after("Elm St", slot="R2G1").winners


def test_results_that_contradict_each_other_are_refused(mania):
    with pytest.raises(InputError, match=r"row 2 .* Alder St cannot have won"):
        basketball.bracket(mania, results=[{"winner": 1108, "loser": 1101}, {"winner": 1101, "loser": 1102}])


def test_after_the_final_the_champion_is_certain(mania, tables):
    final = tables["MNCAATourneyDetailedResults"].filter(Season=2025)[-1]
    top = basketball.bracket(mania, season=2025, date="2025-04-20").table.row(0, named=True)
    assert (top["team_id"], top["champion"]) == (final["WTeamID"][0], pytest.approx(1))


def test_a_name_in_a_drawn_bracket_stays_text(changed, tables, tmp_path):
    teams = tables["MTeams"].with_columns(pl.col("TeamName").replace("Alder St", "<b>A&M"))
    basketball.bracket(changed(MTeams=teams)).draw(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "<b>" not in page
    assert "&lt;b&gt;A&amp;M" in page


@pytest.mark.parametrize("rules", [Scoring(), Scoring(0, seed_bonus="1,2,3"), Scoring(1, upset_bonus=5)])
def test_no_bracket_has_a_better_expected_score(rules):
    tree, win = hoops.tree_of(8, 1, seed=3)
    winners, chances = every_outcome(tree, win)
    worth = rules.worth(tree)
    points = earned(tree, winners, worth)

    def mean(picks):
        return ((winners == picks[:, None]) * points).sum(axis=0) @ chances

    picks = odds.best_picks(tree, expected_points(tree, win, odds.survival(tree, win), worth))
    assert mean(picks) == pytest.approx(max(map(mean, winners.T)))


@pytest.mark.parametrize("rivals", [1, 9, 150])
def test_an_entry_picked_like_its_rivals_wins_a_fair_share(rivals):
    (tree, win), rng = hoops.tree_of(8), np.random.default_rng(0)
    contest = Contest.of(tree, win, win, Scoring().worth(tree), rivals, 4_000, rng)
    entries, chances = every_outcome(tree, win)
    shares = [contest.share(contest.scores(picks.copy())).mean() for picks in entries.T]
    assert shares @ chances == pytest.approx(1 / (rivals + 1), rel=0.05)


def test_rivals_pick_at_the_rates_given():
    tree, win = hoops.tree_of(16, 1)
    rates = odds.survival(tree, hoops.tree_of(16, 1, seed=5)[1])[tree.size :]
    assert odds.survival(tree, public.matching(tree, win, rates))[tree.size :] == pytest.approx(
        rates, abs=1e-3
    )


def test_when_everyone_backs_the_favourite_another_champion_wins_more_pools(mania):
    field = basketball.bracket(mania)
    favourite = basketball.pool(field).summary["champion"][0]
    made = basketball.pool(
        field, size=200, entries=2, pick_rates=[{"team": favourite, "champion": "95%"}], simulations=4_000
    )
    first, second, usual, both = made.summary.to_dicts()
    assert first["champion"] != favourite
    assert first["win_low"] > usual["win_high"]
    assert first["expected_score"] < usual["expected_score"]
    assert both["win"] > first["win"] + second["win"] / 2


def test_a_pool_past_the_limit_is_refused_before_any_file_is_read():
    with pytest.raises(InputError, match="from 2 to 5,000"):
        basketball.pool("nowhere", size=10**9)
