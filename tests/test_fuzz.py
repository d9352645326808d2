"""Every reader, on seeded damage: it names a cause, or gives a sound result."""

import csv
import io
import json
import os
import random
import shutil

import numpy as np
import polars as pl
import pytest
from fastapi.testclient import TestClient

from tests import hoops, layouts
from tests.builder import match
from tests.mutants import flipped, mutated
from tossup import InputError, basketball, cricket
from tossup.basketball.backtesting.benchmarks import read_benchmarks
from tossup.basketball.lineups.players import read_players
from tossup.basketball.opinions import Scope, read_opinions, read_submission
from tossup.basketball.pick_rates import read_pick_rates
from tossup.basketball.tournament.tree import Tree
from tossup.common.saved import SavedArrays, save_arrays
from tossup.common.tables import LINE, read_table
from tossup.cricket.backtesting.duckworth_lewis import read_resources
from tossup.cricket.backtesting.market import CHECKPOINTS, read_prices
from tossup.cricket.backtesting.outside import ForecastFile
from tossup.cricket.bundle import read_bundle
from tossup.cricket.data.read import read_matches
from tossup.cricket.recipes.rows import rows_of
from tossup.cricket.scoring import events
from tossup.web.app import create_app

ROUNDS = 25 * int(os.environ.get("TOSSUP_FUZZ", "1"))
A, B, C, D = hoops.NAMES[:4]
GAME = {"7": match("1 4 wd W lb1 nb 1*4", "6 RH 1", date="2026-04-21")}
PRICES = [f"{kind}_{point}" for point in CHECKPOINTS for kind in ("BEST_BACK", "BEST_LAY", "MATCHED_VOLUME")]


def read_damaged(folder, files, read, damage=mutated, rounds=ROUNDS):
    """What `read` gives for the sound file or folder, and for each damaged copy that it accepts."""
    files = {name: each if isinstance(each, bytes) else each.encode() for name, each in files.items()}
    path = layouts.written(folder / "files", files) / (next(iter(files)) if len(files) == 1 else "")
    found = [read(path)]
    for seed in range(rounds):
        rng = random.Random(seed)
        name = rng.choice(list(files))
        content = damage(files[name], rng)
        layouts.written(folder / "files", {name: content})
        try:
            found.append(read(path))
        except InputError:
            continue
        except BaseException as error:
            error.add_note(f"Seed {seed} made {name}: {content[:1500]!r}")
            raise
        finally:
            if len(files) > 1:
                layouts.written(folder / "files", {name: files[name]})
    assert len(found) <= rounds
    return found


def are_chances(values):
    values = np.asarray(values, float)
    return bool(((values >= 0) & (values <= 1 + 1e-6)).all())


@pytest.fixture(scope="module")
def kaggle():
    tables = {name: each for name, each in hoops.kaggle_tables().items() if name[0] == "M"}
    return {
        name: each.filter(pl.col("Season") > 2022) if "Season" in each else each
        for name, each in tables.items()
    }


@pytest.fixture(scope="module")
def mania(kaggle, tmp_path_factory):
    return basketball.load(hoops.write(tmp_path_factory.mktemp("mania"), kaggle))


@pytest.fixture(scope="module")
def field(mania):
    return basketball.bracket(mania)


@pytest.mark.parametrize("note", ["plain", '"a, ""b""\nc"'])
def test_a_table_that_is_read_has_the_cells_that_pythons_own_reader_finds(tmp_path, note):
    def read(path):
        table = read_table(path, {"one": (), "two": ()}, ("one", "two"))
        lines = path.read_text(encoding="utf-8-sig").split("\n")
        header = next((each for each in csv.reader(lines, skipinitialspace=True) if "two" in each), [])
        for row in table.iter_rows(named=True) if "note" in table and "note" in header else ():
            cells = next(csv.reader(io.StringIO("\n".join(lines[row[LINE] - 1 :])), skipinitialspace=True))
            assert (row["note"] or "").strip() == cells[header.index("note")].strip()

    text = "one,note,two\n" + "".join(f"{n},{note},x{n}\n" for n in range(6))
    assert read_damaged(tmp_path, {"t.csv": text}, read, rounds=4 * ROUNDS)


def test_damaged_parquet_is_read_or_refused(tmp_path):
    pl.DataFrame({"one": range(20), "two": ["a", "b"] * 10}).write_parquet(file := io.BytesIO())
    files = {"t.parquet": file.getvalue()}
    read = read_damaged(tmp_path, files, lambda path: read_table(path, {"one": ()}), flipped, 8 * ROUNDS)
    assert all(len(each) <= 20 for each in read)


def test_a_damaged_model_file_gives_all_its_arrays_as_they_were_or_is_refused(tmp_path):
    arrays = {"net/a": np.arange(9.0), "net/b": np.ones((2, 2)), "c": np.array("text")}
    save_arrays(tmp_path / "m.npz", arrays)
    files = {"m.npz": (tmp_path / "m.npz").read_bytes()}
    for each in read_damaged(tmp_path, files, lambda path: dict(SavedArrays(path, "")), flipped, 20 * ROUNDS):
        np.testing.assert_equal(each, arrays)


def test_a_damaged_zip_of_games_gives_the_same_games_or_is_refused(tmp_path):
    games = hoops.plain_games(1).head(5)
    zipped = shutil.make_archive(tmp_path / "games", "zip", hoops.write(tmp_path / "in", {"games": games}))
    files, whole = {"games.zip": (tmp_path / zipped).read_bytes()}, basketball.load(games).league(None).games
    found = read_damaged(tmp_path, files, lambda path: basketball.load(path).league(None).games, flipped)
    assert all(each.equals(whole) for each in found)


@pytest.mark.parametrize("layout", [layouts.aipl, layouts.kaggle, layouts.csv2, layouts.cricsheet_yaml])
def test_a_damaged_match_in_any_layout_is_refused_or_can_be_scored(tmp_path, layout):
    def read(path):
        reading = read_matches(path)
        if reading.rejected or reading.tables.deliveries.is_empty():
            raise InputError
        return rows_of(reading.tables)

    for rows in read_damaged(tmp_path, layout(GAME), read):
        assert rows["runs"].ge(0).all()
        assert rows["wickets"].is_between(0, 9).all()


def test_a_damaged_match_so_far_is_refused_or_forecast(tmp_path):
    file = json.dumps(match("1 4 wd W 1*4", "6 RH 1", finished=False), indent=0)
    found = read_damaged(tmp_path, {"m.json": file}, lambda path: cricket.so_far(path).forecast.win)
    assert are_chances(found)


def test_a_damaged_scoresheet_is_refused_or_can_be_continued(tmp_path):
    sheet = cricket.score(batting="+Reds", bowling="+Blues", max_overs=2).ball(4, striker="A").ball(wides=1)
    sheet.add(events.Penalty(team="Reds"), events.Rain(overs=1))
    file = {"meta": {"revision": 3}, "tossup": sheet.to_file()["tossup"] | {"key": "k"}}

    def read(path):
        return cricket.Scoresheet.load(path).ball(1).so_far().forecast.win

    assert are_chances(
        read_damaged(tmp_path, {"m.json": json.dumps(file, indent=0)}, read, rounds=2 * ROUNDS)
    )


@pytest.mark.parametrize(
    "text",
    [
        "score,overs,target,batting,striker,date\n120/3,15.2,181,India,V Kohli,2031-03-21\n4/1,6,,,,\n",
        "runs,wickets,balls,max_overs,innings,overs_left\n120,3,92,20,1,JJ Bumrah=2\n45,1,36,18,1,\n",
    ],
)
def test_damaged_situations_are_refused_or_forecast(tmp_path, text):
    found = read_damaged(tmp_path, {"t.csv": text}, lambda path: cricket.live(path, brief=True))
    assert all(are_chances(each["win"]) for each in found)


@pytest.mark.parametrize(
    ("route", "body"),
    [
        (
            "live",
            {"score": "120/3", "overs": 15.2, "target": 181, "passing": [150], "overs_left": {"Bumrah": 2}},
        ),
        ("match", {"team_a": "India", "team_b": "England", "small_runs": 9, "date": "2031-03-21"}),
        (
            "scored",
            {"batting": "+Reds", "max_overs": 5, "g50": 200, "date": "2031-03-21", "toss_winner": "Reds"},
        ),
        (
            "scored/ID/events",
            {"events": [{"type": "rain", "overs": 9}, {"type": "ball", "runs": 0, "wides": 1}]},
        ),
    ],
)
def test_a_damaged_request_is_answered_or_refused(tmp_path, route, body):
    client = TestClient(create_app(), "http://localhost", client=("127.0.0.1", 1))
    started = client.post("/api/cricket/scored", json={}).json()["id"]
    address, headers = f"/api/cricket/{route.replace('ID', started)}", {"Content-Type": "application/json"}

    def post(path):
        answer = client.post(address, content=path.read_bytes(), headers=headers)
        if answer.is_client_error:
            raise InputError(answer.json()["detail"])
        for _ in range(answer.json().get("entries", 0)):
            client.post(address.replace("events", "undo"))
        return answer.is_success

    assert all(read_damaged(tmp_path, {"body.json": json.dumps(body, indent=0)}, post))


def test_damaged_fixtures_are_refused_or_forecast(tmp_path):
    text = "team_a,team_b,venue,date,toss_winner,decision\nIndia,England,Wankhede,2031-03-21,India,bat\n"
    assert all(
        are_chances(table["win"].drop_nulls())
        for table in read_damaged(tmp_path, {"t.csv": text}, cricket.match)
    )


def test_a_damaged_bundle_is_refused_or_has_a_fixture_for_each_row(tmp_path):
    files = layouts.aipl(GAME) | {
        "sample_submission.csv": "match_id,A_small,A_big,B_small,B_big\n1,0,0,0,1\nM2,0,0,0,1\n",
        "schedule.csv": "match_id,date,team_a,team_b\n1,2026-05-21,Reds,Blues\nM2,2026-05-22,Blues,Reds\n",
        "team_name_mapping.csv": "old,new\nPinks,Reds\n",
    }
    for bundle in read_damaged(tmp_path, files, read_bundle):
        assert len(bundle.fixtures) == len(bundle.sample)


def test_damaged_forecasts_are_refused_or_are_chances(tmp_path):
    text = "match_id,innings,delivery,win_batting_first,in_training\n7,1,1,0.52,false\n7,2,1,0.25,true\n"
    for each in read_damaged(tmp_path, {"t.csv": text}, ForecastFile):
        assert are_chances(each.table["win_batting_first"].drop_nulls())


def test_damaged_prices_are_refused_or_are_chances(tmp_path):
    rows = [
        {"EVENT_DATE": "2024-12-15", "MARKET_ID": 1, "RUNNER_NAME": team}
        | {name: 100 + at if "VOLUME" in name else 2 for at, name in enumerate(PRICES)}
        for team in ("Reds", "Blues")
    ]
    for each in read_damaged(tmp_path, {"t.csv": layouts.table(rows)}, read_prices):
        assert are_chances(each.filter(status="used")["chance"])


def test_a_damaged_resource_table_is_refused_or_never_rewards_a_wicket(tmp_path):
    rows = [{"overs": n} | {str(w): n * (10 - w) for w in range(10)} for n in range(50, 0, -10)]
    for each in read_damaged(tmp_path, {"t.csv": layouts.table(rows)}, read_resources):
        assert (np.diff(each, axis=1) <= 0).all()


@pytest.mark.parametrize(
    "text",
    [
        hoops.plain_games(1).head(4).with_columns(neutral=0, overtime=1, season=2021).write_csv(),
        hoops.plain_games(1)[::90].with_columns(venue=pl.lit("home")).write_csv(),
        "SEASON_ID,TEAM_ID,TEAM_NAME,GAME_ID,GAME_DATE,MATCHUP,MIN,PTS,FGA\n"
        "22010,1,Reds,5,2010-10-26,R vs. B,240,88,80\n22010,2,Blues,5,2010-10-26,B @ R,240,80,75\n",
    ],
    ids=["seasons", "venues", "nba"],
)
def test_damaged_games_are_refused_or_rated(tmp_path, text):
    for each in read_damaged(tmp_path, {"t.csv": text}, basketball.ratings):
        assert each["strength"].is_finite().all()


def test_a_damaged_draw_is_refused_or_is_a_knockout(tmp_path, kaggle):
    files = {
        f"{name}.csv": (each.filter(Season=2026) if "Season" in each else each).head(20).write_csv()
        for name, each in kaggle.items()
    }
    for tree in read_damaged(tmp_path, files, lambda path: Tree.of(basketball.load(path).league(None), 2026)):
        assert len(tree.games) == len(set(tree.ids)) - 1


def test_damaged_players_are_refused_or_have_each_measure(tmp_path):
    text = "Player,Year,Pos,Team,G,MP,FGA,FTA,DRB,AST,STL,BLK,TOV,PTS\n" + "".join(
        f"P {n},2025,PG-SG,LAL,70,3{n},15,5,4,{n},1,0.5,2,20\n" for n in range(3)
    )
    for each in read_damaged(tmp_path, {"t.csv": text}, lambda path: read_players(path, None)):
        assert each.table["offence"].drop_nulls().is_finite().all()


def test_damaged_results_are_refused_or_leave_one_champion(tmp_path, field):
    text = f"winner,loser,slot,season,gender\n{A},{hoops.NAMES[15]},,2026,men\n{B},,R1G4,2026,men\n"
    for each in read_damaged(tmp_path, {"t.csv": text}, field.given):
        assert each.table["champion"].sum() == pytest.approx(1)


def test_damaged_pick_rates_are_refused_or_are_shares(tmp_path, field):
    text = f"team,round_of_8,round_of_4,champion\n{A},0.95,0.8,35%\n{B},0.9,0.7,0.2\n"
    for each in read_damaged(tmp_path, {"t.csv": text}, lambda path: read_pick_rates(field, field.win, path)):
        assert are_chances(np.nan_to_num(each))


def test_a_damaged_submission_is_refused_or_has_chances(tmp_path):
    text = "ID,Pred\n2026_1101_1102,0.625\n2026_1101_1103,0.7\n"
    for each in read_damaged(tmp_path, {"t.csv": text}, read_submission):
        assert all(are_chances(list(pairs.values())) for pairs in each.values())


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("lines", f"team,opponent,spread,moneyline,opponent_moneyline\n{A},{B},-3.5,,\n{C},{D},,-150,130\n"),
        ("adjustments", f"team,points,opponent,probability,season\n{A},-2.5,,,2026\n{C},,{D},0.75,2026\n"),
    ],
    ids=["lines", "adjustments"],
)
def test_damaged_opinions_are_refused_or_are_chances(tmp_path, mania, kind, text):
    scope = Scope(mania, [mania.league("men")], [2026])
    for found in read_damaged(tmp_path, {"t.csv": text}, lambda path: read_opinions(scope, **{kind: path})):
        assert all(are_chances([*each.fixed.values(), *each.market.values()]) for each in found.values())


def test_damaged_spreads_are_refused_or_are_chances(tmp_path, mania):
    game = mania.league("men").games.tail(1).with_columns(league=pl.lit("men"))
    day, a, b = game.select("date", "team_a", "team_b").row(0)
    text = f"date,home,road,line,gender\n{day},{a},{b},3.5,men\n{day},{C},{D},-1,men\n"

    def read(path):
        return [chance for each in read_benchmarks(mania, [path], []) for _, chance in each.chances(game)]

    assert all(are_chances(np.nan_to_num(each)) for each in read_damaged(tmp_path, {"t.csv": text}, read))
