import pytest

from tests.builder import deliveries, match
from tossup.cricket.data.read import read_match
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.state.balls import CLASSES
from tossup.cricket.state.scorer import score


def before_last_ball(game):
    """Runs, wickets, balls left and target."""
    board = score(read_match(game)).board
    return tuple(int(each[-1]) for each in (board.runs, board.wickets, board.balls_left, board.target))


def classes(game):
    return [CLASSES[each] for each in score(read_match(game)).outcomes.ball]


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        pytest.param(match("wd wd5 nb4 ."), (11, 0, 120, 0), id="wides and no-balls use no ball"),
        pytest.param(match("b1 lb2 ."), (3, 0, 118, 0), id="byes use a ball"),
        pytest.param(match("RH W RO ."), (0, 2, 117, 0), id="retired hurt is no wicket"),
        pytest.param(match("wd*3 1*6 ."), (9, 0, 114, 0), id="an over of nine deliveries"),
        pytest.param(match("1*10 .", format="hundred"), (10, 0, 90, 0), id="the Hundred"),
        pytest.param(match("1*10 .", format="odi"), (10, 0, 290, 0), id="one-day"),
        pytest.param(match("1 .", overs=12), (1, 0, 71, 0), id="a short schedule"),
        pytest.param(match("4 p5", "1 ."), (1, 0, 119, 10), id="the target is the total plus one"),
        pytest.param(
            match("6*9", "1 .", target=40, target_overs=5.3), (1, 0, 32, 40), id="a shortened chase"
        ),
        pytest.param(
            match("6*9", "6 6 .", target=10, target_overs=5), (12, 0, 28, 13), id="past a later target"
        ),
        pytest.param(match("4", "1 3", super_overs=("6 6", "1")), (1, 0, 119, 5), id="a super over"),
    ],
)
def test_the_board_before_a_ball_follows_the_laws(game, expected):
    assert before_last_ball(game) == expected


def test_a_chase_with_no_recorded_target_counts_every_penalty():
    game = match("4 4", "1 .")
    del game["innings"][1]["target"]
    game["innings"][0]["penalty_runs"] = {"pre": 5, "post": 5}
    game["innings"][1]["penalty_runs"] = {"pre": 5}
    assert before_last_ball(game) == (6, 0, 119, 19)


def test_a_miscounted_over_is_still_one_over():
    short, long = match("1*12 ."), match("1*12 .")
    short["innings"][0]["overs"][0]["deliveries"].pop()
    long["innings"][0]["overs"][0]["deliveries"].append(deliveries(long["innings"][0])[0])
    assert [before_last_ball(each) for each in (short, long)] == [(11, 0, 108, 0), (13, 0, 108, 0)]


def test_a_seventh_ball_in_the_last_over_still_has_a_ball_left():
    game = match("1*120")
    game["innings"][0]["overs"][-1]["deliveries"].append(deliveries(game["innings"][0])[-1])
    assert before_last_ball(game) == (120, 0, 1, 0)


def test_two_wickets_on_one_ball_are_two():
    game = match("W .")
    deliveries(game["innings"][0])[0]["wickets"].append({"kind": "timed out", "player_out": "Reds 11"})
    assert before_last_ball(game) == (0, 2, 119, 0)


def test_a_delivery_takes_the_first_class_that_applies():
    game = match(". 1 2 3 4 6 5 lb2 nb4 wd5 W RH wd")
    deliveries(game["innings"][0])[-1]["wickets"] = [{"kind": "stumped", "player_out": "Reds 4"}]
    assert classes(game) == [*CLASSES, "dot", "wicket"]


def test_a_free_hit_lasts_until_a_legal_ball():
    assert score(read_match(match("nb wd 1 ."))).figures.free_hit.tolist() == [0, 1, 1, 0]


def test_matches_are_scored_apart_and_in_order_of_date():
    late, early = read_match(match("6 6", date="2024-02-01"), "a"), read_match(match("1 1 1"), "b")
    scored = score(MatchTables.concat([late, read_match(match(), "c"), early]))
    assert scored.board.runs.tolist() == [0, 1, 2, 0, 6]
    assert scored.matches["match_id"].gather(scored.match).to_list() == list("bbbaa")
