import pytest

from tests.builder import match, random_match
from tossup.cricket.data.check import check
from tossup.cricket.data.read import read_match
from tossup.cricket.data.schema import MatchTables


def found(content):
    checked = check(read_match(content))
    return checked.disagreements.drop("match_id").rows(), checked.uncheckable


def won(team, method=None, **by):
    return {"winner": team, "by": by, "method": method}


def test_matches_that_add_up_have_no_disagreements():
    played = [random_match(seed, format=format) for seed in range(10) for format in ("t20", "hundred", "odi")]
    played += [random_match(seed, target=90, target_overs=11.3) for seed in range(10)]
    played += [match("4", "4", super_overs=("6", "1")), match("4"), match("6", "1", finished=False), match()]
    checked = check(MatchTables.concat([read_match(each, str(n)) for n, each in enumerate(played)]))
    assert (checked.disagreements.rows(), checked.uncheckable) == ([], [])


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (match("6", "1", outcome=won("Reds", runs=4)), ("run_margin", "4", "5")),
        (match("1", "W RH 4", outcome=won("Blues", wickets=8)), ("wicket_margin", "8", "9")),
        (match("6", "1", outcome=won("Blues", wickets=10)), ("winner", "Blues", "Reds")),
        (match("6", "1", outcome={"result": "tie"}), ("winner", "tie", "Reds")),
        (match("4", "6", target=6, outcome=won("Blues", wickets=10)), ("target", "6", "5")),
    ],
)
def test_each_disagreement_has_its_kind(content, expected):
    assert found(content) == ([expected], [])


def test_penalty_runs_count_toward_the_totals():
    content = match("6", "1", target=12, outcome=won("Reds", runs=5))
    content["innings"][0]["penalty_runs"] = {"post": 5}
    content["innings"][1]["penalty_runs"] = {"pre": 5}
    assert found(content) == ([], [])


def test_a_chase_ahead_of_a_recorded_par_wins_by_runs():
    assert found(match("6*9", "6*6", target=31, target_overs=1, outcome=won("Blues", "D/L", runs=6))) == (
        [],
        [],
    )


@pytest.mark.parametrize("outcome", [won("Blues", "D/L", runs=3), won("Blues", "Awarded")])
def test_a_result_that_the_file_does_not_explain_is_counted_apart(outcome):
    assert found(match("6*9", "4 4", outcome=outcome)) == ([], ["match"])
