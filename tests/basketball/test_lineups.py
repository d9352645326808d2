from itertools import product

import numpy as np
import polars as pl
import pytest

from tossup import InputError, basketball

POSITIONS = ["PG", "SG", "SF", "PF", "C"]


@pytest.fixture
def players():
    rng = np.random.default_rng(0)
    spans = {"MP": (20, 36), "PTS": (8, 25), "FGA": (8, 18), "FTA": (1, 6), "TOV": (1, 4), "AST": (1, 8)}
    spans |= {
        "TRB": (3, 12),
        "DRB": (2, 3),
        "STL": (0, 2),
        "BLK": (0, 2),
        "eFG%": (0.4, 0.6),
        "Salary": (1e6, 3e7),
    }
    named = {
        "Player": [f"Player {letter}" for letter in "ABCDEFGHIJKLMNO"],
        "Pos": POSITIONS * 3,
        "Team": "X",
    }
    return pl.DataFrame(named | {name: rng.uniform(*span, 15).round(2) for name, span in spans.items()})


@pytest.mark.parametrize("offence", [0, 0.5, 1])
def test_no_line_up_under_the_cap_is_worth_more(players, offence):
    everyone = basketball.lineup(players, positions=["ANY"] * 15, offence=offence).players
    fives = product(*(everyone.filter(position=each).select("value", "salary").rows() for each in POSITIONS))
    best = max(value for value, salary in (np.sum(five, axis=0) for five in fives) if salary <= 6e7)
    chosen = basketball.lineup(players, cap=6e7, offence=offence).players
    assert chosen["value"].sum() == pytest.approx(best)
    assert chosen["position"].to_list() == POSITIONS


def test_a_lock_beats_the_minimums_and_an_exclusion_holds(players):
    star = basketball.lineup(players).players["player"][1]
    benched = players.with_columns(MP=pl.when(Player="Player A").then(5).otherwise("MP"))
    chosen = basketball.lineup(benched, lock=["player a"], exclude=[star]).players["player"]
    assert "Player A" in chosen
    assert star not in chosen


def test_weight_on_offence_trades_defence_for_attack(players):
    curve = basketball.lineup(players, trade_off=True).trade_off
    assert curve["attack"].is_sorted()
    assert curve["defend"].is_sorted(descending=True)
    assert curve["attack"][-1] > curve["attack"][0]


def test_only_what_the_file_lacks_is_estimated(players):
    assert {"offence", "defence", "pace"} <= basketball.lineup(players).estimated.keys()
    rated = basketball.lineup(players.with_columns(ORtg=111.0))
    assert "offence" not in rated.estimated
    assert set(rated.players["offence"]) == {111}


def test_each_published_rule_picks_its_player():
    header = ["player", "rebounds", "turnover_rate", "pace", "shooting", "offence", "defence"]
    rows = [
        ("tall", 12, 20, 60, 0.7, 110, 100),
        ("safe and quick", 2, 9, 75, 0.5, 110, 100),
        ("safest", 2, 5, 65, 0.5, 110, 100),
        ("quick but careless", 2, 30, 90, 0.5, 110, 100),
        ("shooter", 2, 12, 60, 0.6, 110, 100),
        ("even", 2, 12, 60, 0.5, 100, 101),
        ("strong but losing", 11, 25, 60, 0.5, 90, 110),
        ("strong", 9, 12, 60, 0.5, 110, 100),
    ]
    table = pl.DataFrame(rows, header, orient="row").with_columns(minutes=30, usage=20)
    chosen = basketball.lineup(table, method="rules").players
    assert chosen["player"].to_list() == ["tall", "safe and quick", "shooter", "even", "strong"]


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"cap": 1000}, "salary cap of 1,000 is too low"),
        ({"lock": ["Player A", "Player F"]}, "locked players do not fit"),
        ({"exclude": ["Player E", "Player J", "Player O"]}, "positions cannot be filled.* C 0"),
        ({"min_minutes": 47}, "After --min-minutes"),
        ({"lock": ["Player A"], "exclude": ["Player A"]}, "both locked and excluded"),
        ({"lock": ["Nobody"]}, 'No player "Nobody"'),
    ],
)
def test_an_impossible_request_names_its_cause(players, request_, cause):
    with pytest.raises(InputError, match=cause):
        basketball.lineup(players, **request_)
