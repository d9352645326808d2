"""Scoring by the laws, and the file that comes of it."""

import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rescoring import rescored
from tossup import InputError, cricket
from tossup.cricket.data.read import read_match
from tossup.cricket.scoring import events as e
from tossup.cricket.scoring.folder import ChangedError, Folder, NoSuchMatchError
from tossup.cricket.scoring.report import report, summary
from tossup.cricket.state.par import Par, resources

REDS, BLUES = ([f"{team} {letter}" for letter in "ABCDEFGHIJK"] for team in ("Red", "Blue"))


def casual(overs=2, **setup):
    return cricket.score(batting="+Reds", bowling="+Blues", max_overs=overs, **setup)


def listed(overs=20):
    return casual(overs, batting_eleven=REDS, bowling_eleven=BLUES)


def hit(sheet, *runs):
    return sheet.add(*(e.Ball(runs=each) for each in runs))


def crease(sheet):
    return sheet.play.now.striker, sheet.play.now.non_striker


def test_extras_add_runs_and_only_byes_use_up_a_ball():
    sheet = casual().ball(wides=1).ball(4, no_balls=1).ball(leg_byes=2)
    card = summary(sheet)["innings"][0]
    assert (card["runs"], card["overs"], card["extras"]) == (8, "0.1", 4)
    assert card["recent"] == [["1wd", "1nb+4", "2lb"]]
    assert (card["batting"][0]["balls"], card["bowling"][0]["runs"]) == (2, 6)


def test_the_batters_change_ends_on_odd_runs_and_after_an_over():
    sheet = listed().ball(1, bowler="Blue K")
    assert crease(sheet) == ("Red B", "Red A")
    assert crease(sheet.ball(wides=2)) == ("Red A", "Red B")
    assert crease(hit(sheet, 0, 0, 0, 0, 4)) == ("Red B", "Red A")


def test_the_hundred_changes_ends_every_ten_balls_and_allows_two_sets():
    sheet = casual(20, format="hundred", batting_eleven=REDS, bowling_eleven=BLUES)
    for expected in ("Red A", "Red B"):
        sheet.add(*[e.Ball(bowler="Blue K")] * 5)
        assert crease(sheet)[0] == expected
    with pytest.raises(InputError, match="must rest"):
        sheet.ball(bowler="Blue K")


def test_the_next_batter_comes_in_and_can_be_changed():
    sheet = listed().ball(bowler="Blue K", wicket="bowled")
    assert crease(sheet) == ("Red C", "Red B")
    assert crease(sheet.add(e.Players(striker="Red B"))) == ("Red B", "Red C")
    assert crease(sheet.add(e.Players(non_striker="red f"))) == ("Red B", "Red F")
    with pytest.raises(InputError, match="Red A is out"):
        sheet.add(e.Players(non_striker="Red A"))


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (e.Ball(runs=13), "cannot have 13 runs"),
        (e.Ball(runs=1, wides=1), "one kind"),
        (e.Ball(no_balls=1, wicket="bowled"), "off a no-ball"),
        (e.Ball(wides=1, wicket="lbw"), "off a wide"),
        (e.Ball(runs=1, wicket="caught"), "No runs count"),
        (e.Ball(wicket="lbw", player_out="Red B"), "Only the striker"),
        (e.Ball(striker="Red C"), "still batting"),
        (e.Ball(bowler="Nobody"), "not in the Blues eleven"),
        (e.Ball(ends_over=True), "miscounted"),
        (e.Rain(overs=25), "cannot be"),
        (e.Rain(target=100), "no target"),
        (e.SuperOver(), "Only a tie"),
        (e.Substitute(team="Reds", incoming="Z", outgoing="Red A"), "is batting"),
        (e.Penalty(team="Greens"), "not playing"),
    ],
)
def test_what_cannot_happen_is_refused_and_changes_nothing(entry, message):
    sheet = listed().ball(bowler="Blue K")
    before = json.dumps(sheet.to_file())
    with pytest.raises(InputError, match=f"Entry 2: .*{message}"):
        sheet.add(e.Ball(wides=1), entry)
    assert json.dumps(sheet.to_file()) == before


def test_an_unknown_name_is_an_error_unless_marked_as_a_newcomer():
    with pytest.raises(InputError, match=r'Did you mean "India".*put \+ before'):
        cricket.score(batting="Indya", bowling="Australia")
    sheet = cricket.score(batting="IND", bowling="AUS")
    with pytest.raises(InputError, match='No player "Zzyzx"'):
        sheet.ball(striker="Zzyzx")
    sheet.ball(striker="+Zzyzx", non_striker="Kohli")
    assert sheet.to_file()["info"]["registry"]["people"]["Virat Kohli"] == "ba607b88"
    assert sheet.heading.newcomers == ["Zzyzx"]


@pytest.mark.parametrize(
    ("chase", "result"),
    [((6, 6), "Blues won by 10 wickets"), ((1,) * 5 + (0,), "Reds won by 1 run"), ((1,) * 6, "Match tied")],
)
def test_the_result_follows_from_the_scores(chase, result):
    sheet = hit(casual(1), *(1,) * 6, *chase)
    assert summary(sheet)["result"] == result
    with pytest.raises(InputError, match="The match is over"):
        sheet.ball()
    assert summary(sheet.undo())["result"] is None


def test_a_tied_super_over_is_played_again_in_the_other_order():
    sheet = hit(casual(1), *(1,) * 12).add(e.SuperOver())
    assert report(sheet)["forecast"] is None
    hit(sheet, *(2,) * 12).add(e.SuperOver(), *[e.Ball(wicket="bowled")] * 2).ball(1)
    assert [each.team for each in sheet.play.innings] == ["Reds", "Blues", "Blues", "Reds", "Reds", "Blues"]
    assert read_match(sheet.to_file()).matches.select("result", "winner").row(0) == ("tie", "Blues")


def test_a_substitute_joins_at_the_next_ball():
    sheet = listed().ball(bowler="Blue K")
    sheet.add(e.Substitute(team="Blues", incoming="Blue Z", outgoing="Blue K"))
    assert "Blue Z" in sheet.so_far().forecast.situation()["bowlers_left"]
    with pytest.raises(InputError, match="has been replaced"):
        sheet.ball(bowler="Blue K")
    squads = read_match(sheet.ball(bowler="Blue Z").to_file()).squads
    assert squads.drop_nulls("joined").select("name", "joined").rows() == [("Blue Z", 1)]
    assert squads.drop_nulls("left")["name"].to_list() == ["Blue K"]


def test_a_batter_who_retired_hurt_is_no_wicket_and_may_return():
    sheet = listed().ball(4, bowler="Blue K").add(e.Retire(player="Red A"))
    assert sheet.play.now.wickets == 0
    sheet.ball(wicket="bowled").ball(2, striker="Red A")
    assert sheet.play.now.batting["Red A"].runs == 6


def test_penalty_runs_reach_either_side():
    sheet = casual(1).ball(1).add(e.Penalty(team="Reds"), e.Penalty(team="Blues"))
    hit(sheet, *(0,) * 5).add(e.Penalty(team="Reds"))
    assert [(each.runs, each.target) for each in sheet.play.innings] == [(11, 0), (5, 12)]


def test_after_rain_play_waits_for_the_official_target_and_the_file_never_has_the_estimate():
    sheet = hit(casual(20), *(1,) * 60).add(e.Rain(overs=10))
    shown = report(sheet)
    assert shown["awaiting_target"]
    assert shown["par_estimate"]["target"] > 61  # the chase knows from the start that it has ten overs
    assert shown["forecast"]["situation"]["target"] == shown["par_estimate"]["target"]
    assert sheet.to_file()["innings"][1]["target"] == {"overs": 10}
    with pytest.raises(InputError, match="revised target"):
        sheet.ball()
    hit(sheet.add(e.Rain(overs=8, target=70)), *(2,) * 30).add(e.Rain(overs=5))
    assert (report(sheet)["result"], report(sheet)["forecast"]) == (None, None)
    sheet.add(e.Rain(target=41))
    assert sheet.play.outcome == {"winner": "Blues", "by": {"runs": 20}, "method": "D/L"}


def test_rain_before_the_first_ball_shortens_both_innings_and_revises_nothing():
    sheet = hit(casual(20).add(e.Rain(overs=1)), *(1,) * 6).ball(6).ball(1)
    assert sheet.play.outcome == {"winner": "Blues", "by": {"wickets": 10}}
    assert sheet.to_file()["info"]["overs"] == 1


def test_par_scales_the_total_down_and_adds_g50_for_spare_resources():
    whole, half = resources(300, 0), resources(150, 0)
    assert (whole, resources(0, 3), resources(60, 10)) == (1, 0, 0)
    assert Par(250, whole, whole, 245).target == 251
    assert Par(250, whole, half, 245).target == int(250 * half) + 1
    assert Par(150, half, whole, 245).target == int(150 + 245 * (1 - half)) + 1
    assert Par(250, 1, 1, 245).score(150, 5) > Par(250, 1, 1, 245).score(150, 2)


def test_the_formula_is_close_to_the_published_table(real_data):
    from tossup.cricket.backtesting.duckworth_lewis import read_resources

    table = read_resources(real_data / "cricket" / "duckworth_lewis_standard.csv")
    gaps = [abs(resources(6 * overs, w) - table[6 * overs, w]) for overs in range(51) for w in range(10)]
    assert max(gaps) < 0.0022
    assert sum(gaps) / len(gaps) < 0.0003


ENTRIES = st.one_of(
    st.builds(e.Ball, runs=st.integers(0, 6)),
    st.builds(e.Ball, runs=st.integers(0, 1)),
    st.builds(e.Ball, wides=st.integers(0, 2), wicket=st.sampled_from(["run out", "bowled", None])),
    st.builds(e.Ball, ends_over=st.booleans()),
    st.builds(e.Players, striker=st.sampled_from(["X", "Y", None]), non_striker=st.sampled_from(["X", None])),
    st.builds(e.Retire, player=st.sampled_from(["X", "Reds no. 1", "Blues no. 2"]), out=st.booleans()),
    st.builds(e.Rain, overs=st.sampled_from([None, 1, "1.2", "0.3"]), target=st.none() | st.integers(1, 20)),
    st.builds(e.Penalty, team=st.sampled_from(["Reds", "Blues"])),
    st.sampled_from([e.Close(), e.SuperOver(), e.Substitute(team="Blues", incoming="Z", outgoing="W")]),
)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(ENTRIES, min_size=5, max_size=40))
def test_whatever_is_accepted_makes_a_readable_file_and_a_forecast(entries):
    sheet = casual()
    for entry in entries:
        with suppress(InputError):
            sheet.add(entry)
    balls = read_match(sheet.to_file()).deliveries
    assert balls["wickets"].sum() == sum(each.wickets for each in sheet.play.innings)
    assert all(0 <= point["win_batting_first"] <= 1 for point in report(sheet)["curve"])


@pytest.fixture(scope="module")
def archive(real_data):
    with zipfile.ZipFile(real_data / "cricket" / "all_json.zip") as opened:
        yield opened


@pytest.mark.parametrize(
    "match_id",
    [
        *("1473511", "1216517", "1181768", "335982"),
        *("947121", "1417824"),  # penalty runs
        *("1270473", "336022", "1320211"),  # a revised target, a chase rained off, a match cut beforehand
        *("336003", "1094700"),  # batters retired hurt
        "1168843",  # two bowlers of one name
    ],
)
def test_real_matches_scored_again_have_their_real_results(archive, match_id):
    file = json.loads(archive.read(f"{match_id}.json"))
    assert rescored(file).play.outcome == file["info"]["outcome"]


def test_a_name_is_not_short_for_its_numbered_namesake():
    sheet = casual().ball(striker="Imran Khan (2)", non_striker="Imran Khan")
    assert list(sheet.play.now.batting) == ["Imran Khan (2)", "Imran Khan"]


def test_a_saved_match_is_resumed_replayed_and_ingested(tmp_path):
    sheet = hit(cricket.score(batting="India", bowling="Australia", max_overs=1), *(4,) * 6, 1)
    sheet.save(path := tmp_path / "today.json")
    hit(cricket.Scoresheet.load(path), *(0,) * 5).save(path)
    assert cricket.replay(path, brief=True)["runs"].to_list() == [0, 4, 8, 12, 16, 20, 0, 1, 1, 1, 1, 1]
    cricket.ingest(tmp_path)
    from tossup.cricket.data.store import Store

    assert Store().index().select("winner", "by_runs", "international").rows() == [("India", 23, True)]


def test_writers_take_turns_and_a_stale_one_is_refused():
    folder = Folder(cricket.load_model())
    match_id = folder.create(casual(20))

    def write(_):
        with folder.changing(match_id) as sheet:
            sheet.ball(1)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(12)))
    assert folder.read(match_id).play.now.runs == 12
    with pytest.raises(ChangedError), folder.changing(match_id, revision=1):
        pass
    with pytest.raises(NoSuchMatchError):
        folder.read(f"../scored/{match_id}")
