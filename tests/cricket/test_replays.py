import json
import zipfile

import polars as pl
import pytest

from tests.builder import deliveries, match, random_match, write, write_zip
from tests.replaying import FORECASTS, assert_same, day, files_under, replayed, stored
from tossup import InputError, cricket
from tossup.cricket import replays
from tossup.cricket.data.read import read_match
from tossup.cricket.replays import SkippedFilesWarning, replay_tables
from tossup.cricket.state.balls import CLASSES
from tossup.cricket.summaries import summarise

TEST_MATCH = match("1*6", match_type="Test")


def test_there_is_a_row_before_each_delivery_of_the_two_innings():
    frame = replayed({"m": match("4 wd W", "nb 4 W", super_overs=("6", "1"), date=day(1))}, passing=[100])
    assert frame.select("innings", "delivery", "batting", "overs", "runs", "target", "outcome").rows() == [
        (1, 1, "Reds", 0.0, 0, None, "4"),
        (1, 2, "Reds", 0.1, 4, None, "wide"),
        (1, 3, "Reds", 0.1, 5, None, "wicket"),
        (2, 1, "Blues", 0.0, 0, 6, "no_ball"),
        (2, 2, "Blues", 0.0, 1, 6, "4"),
        (2, 3, "Blues", 0.1, 5, 6, "wicket"),
    ]
    assert frame.select(
        pl.sum_horizontal(f"next_{each}" for each in CLASSES)
    ).to_series().to_list() == pytest.approx([1] * 6)
    assert frame["win_batting_first"].to_list() == [*frame["win"][:3], *(1 - frame["win"][3:])]
    assert (frame["total_p10"] <= frame["total_p50"]).all()
    assert frame["passing_100"][0] > frame["passing_100"][3] == 0


def test_brief_gives_fewer_columns_with_the_same_values():
    matches = {"m": random_match(1, date=day(1))}
    brief, full = replayed(matches, brief=True), replayed(matches)
    assert brief.width < full.width
    assert_same(brief, full.select(brief.columns))


@pytest.mark.parametrize("format_", ["t20", "hundred", "odi"])
@pytest.mark.parametrize("gender", ["male", "female"])
def test_new_teams_and_players_start_about_level(format_, gender):
    first = replayed({"m": random_match(1, date=day(1), format=format_, gender=gender)}).row(0, named=True)
    assert 0.35 < first["win"] < 0.65
    assert 0.6 < first["total_p50"] / first["balls_left"] < 1.7


def test_the_chance_does_not_jump_at_the_break():
    frame = replayed({str(n): random_match(n, date=day(n + 1)) for n in range(12)})
    step = frame.with_columns(jump=pl.col("win_batting_first").diff().abs()).filter(innings=2, delivery=1)
    assert step["jump"].mean() < 0.04


def test_ratings_move_forward_in_order_of_date_whatever_the_files_are_called():
    matches = {str(9 - n): random_match(n, date=day(n + 1), edge=0.5) for n in range(8)}
    starts = replayed(matches).filter(innings=1, delivery=1)
    assert starts["date"].to_list() == [day(n + 1) for n in range(8)]
    assert starts["ratings_date"].to_list() == [day(n) for n in range(8)]
    assert starts["win"][-1] > starts["win"][0] + 0.05


def test_replay_stores_nothing_and_is_the_same_with_its_matches_stored(home):
    matches = {str(n): random_match(n, date=day(150 * n - 300), edge=0.3) for n in range(5)}
    unstored = replayed(matches)
    assert not (home / "cricket").exists()
    stored(matches)
    before = files_under(home / "cricket")
    assert_same(replayed(matches), unstored)
    assert_same(replayed({"4": matches["4"]}), unstored.filter(match_id="4"))
    replayed({"new": random_match(9, date=day(900))})
    assert files_under(home / "cricket") == before


def test_a_given_match_takes_the_place_of_its_stored_copy():
    given = {"a": random_match(1, date=day(1)), "b": random_match(2, date=day(2))}
    alone = replayed(given)
    stored({"a": match("6*120", "W*10", date=day(1))})
    assert_same(replayed(given), alone)


def test_files_that_give_no_rows_are_named_and_stop_nothing():
    good = {"good": random_match(1, date=day(2))}
    others = {"bad": b"{", "long": TEST_MATCH, "washout": match(date=day(900))}
    with pytest.warns(SkippedFilesWarning, match="1 broken: .*bad.json.*multi-day: long.*bowled: washout"):
        frame = replayed(good | others)
    assert_same(frame, replayed(good))


def test_an_earlier_washout_leaves_later_forecasts_whole():
    with pytest.warns(SkippedFilesWarning):
        frame = replayed({"washout": match(date=day(1)), "m": random_match(1, date=day(2))}, brief=True)
    assert frame.select(FORECASTS).null_count().sum_horizontal().item() == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"{", "not_json"), (TEST_MATCH, "multi-day"), (match(), "No ball has been bowled")],
)
def test_nothing_to_replay_is_an_error_with_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        cricket.replay(write(tmp_path / "m.json", content))


def summary(game):
    tables = read_match(game)
    return summarise(replay_tables(tables, cricket.load_model(), brief=True), tables).row(0, named=True)


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        (match("4 W", "1 1 1"), ("4/1", "3/0", "Reds won by 1 run")),
        (match("4", "W RH 6"), ("4/0", "6/1", "Blues won by 9 wickets")),
        (match("4", "4", super_overs=("6", "1")), ("4/0", "4/0", "Tied, and Blues won the tie-break")),
        (match("4", "1", target=4), ("4/0", "1/0", "Reds won by 2 runs (D/L)")),
        (match("4"), ("4/0", None, "No result")),
        (match("4", "1", finished=False), ("4/0", "1/0", "Unfinished")),
    ],
)
def test_a_summary_has_the_scores_and_the_result(game, expected):
    row = summary(game)
    assert (row["first_score"], row["second_score"], row["result"]) == expected


def test_a_summary_counts_penalty_runs_awarded_after_an_innings():
    game = match("4 4", "1")
    game["innings"][0]["penalty_runs"] = {"post": 5}
    assert summary(game)["first_score"] == "13/0"


def test_the_real_awkward_matches_all_replay(real_data):
    cases = pl.read_csv(real_data / "cricket" / "awkward_matches.csv", infer_schema=False)
    with zipfile.ZipFile(real_data / "cricket" / "all_json.zip") as files:
        games = {
            each: json.loads(files.read(f"{each}.json"))
            for ids in cases["example_ids"]
            for each in ids.split()[:2]
        }
    games = {
        name: game
        for name, game in games.items()
        if game["info"]["match_type"] not in ("Test", "MDM") and any(map(deliveries, game["innings"]))
    }
    frame = replayed(games)
    assert set(frame["match_id"]) == set(games)
    assert frame["win"].is_between(0, 1, closed="none").all(ignore_nulls=False)
    assert (frame["total_p10"] >= frame["runs"]).all()


def test_a_long_replay_is_written_as_it_goes(tmp_path, monkeypatch):
    monkeypatch.setattr(replays, "LONG_REPLAY", 0)
    matches = {f"m{n}": random_match(n, date=day(400 * n)) for n in (1, 2, 3)}
    tables = replays.read_playable([write_zip(tmp_path / "matches.zip", matches)]).tables
    model, path = cricket.load_model(), tmp_path / "balls.parquet"
    whole, held = (
        replay_tables(tables, model),
        replays.replay_to(path, tables, model, brief=False, passing=()),
    )
    assert pl.read_parquet(path).equals(whole)
    assert held.width < whole.width
    assert summarise(held, tables).equals(summarise(whole, tables))
