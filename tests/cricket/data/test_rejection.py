import json
import random

import polars as pl
import pytest

from tests.builder import match, random_match
from tossup.common.errors import InputError
from tossup.cricket.data.read import read_match
from tossup.cricket.data.rejection import BadMatchError

BALL = ("innings", 0, "overs", 0, "deliveries", 0)
OUT = {"kind": "run out", "player_out": "Reds 1"}


def edited(path, value, content=None):
    content = content or match("1*18", "1*18")
    holder = content
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return content


def without_over(innings, over):
    content = match("1*18", "1*18")
    del content["innings"][innings]["overs"][over]
    return content


FAULTS = {
    "empty": (b"", "not_json"),
    "cut off": (json.dumps(match("1")).encode()[:-20], "not_json"),
    "not UTF-8": (json.dumps(match("1")).encode().replace(b"Green", b"\xff"), "not_json"),
    "deeply nested": (b'{"x":' + b"[" * 200_000, "not_json"),
    "other JSON": (b'{"name": "package"}', "bad_field"),
    "no date": (match("1", dates=[]), "bad_field"),
    "impossible date": (match("1", date="2024-02-30"), "bad_field"),
    "negative runs": (edited((*BALL, "runs"), {"batter": -1, "extras": 0, "total": -1}), "bad_field"),
    "absurd runs": (match("400"), "bad_field"),
    "wrong total": (edited((*BALL, "runs", "total"), 2), "bad_runs"),
    "extras of no kind": (edited((*BALL, "runs", "extras"), 1), "bad_runs"),
    "uncounted extras": (edited((*BALL, "extras"), {"wides": 1}), "bad_runs"),
    "eight-ball overs": (match("1", balls_per_over=8), "unsupported_format"),
    "unknown type": (match("1", match_type="T10"), "unsupported_format"),
    "unknown batting side": (edited(("innings", 1, "team"), "Greens"), "bad_teams"),
    "unknown winner": (match("1", outcome={"winner": "Greens"}), "bad_teams"),
    "one team twice": (match("1", teams=("Reds", "Reds")), "bad_teams"),
    "huge squad": (edited(("info", "players", "Reds"), list("abcdefghijklmnopq")), "bad_squad"),
    "three innings": (
        edited(("innings", 2, "super_over"), False, match("1", "1", super_overs=["1"])),
        "bad_innings",
    ),
    "one side bats twice": (edited(("innings", 1, "team"), "Reds"), "bad_innings"),
    "21 overs": (match(".*121"), "bad_overs"),
    "long super over": (match("1", "1", super_overs=[".*7"]), "bad_overs"),
    "missing over": (without_over(0, 1), "bad_overs"),
    "missing first over": (without_over(1, 0), "bad_overs"),
    "endless over": (match("wd*41"), "bad_overs"),
    "eleven wickets": (edited((*BALL, "wickets"), [OUT] * 11), "bad_wickets"),
    "play after all out": (match("W*10 1"), "bad_wickets"),
    "target of 10.7 overs": (match("1", "1", target_overs=10.7), "bad_target"),
}


@pytest.mark.parametrize(("content", "code"), FAULTS.values(), ids=FAULTS)
def test_an_impossible_file_is_refused_with_its_code(content, code):
    with pytest.raises(BadMatchError) as refusal:
        read_match(content)
    assert refusal.value.code == code


def test_a_refusal_says_where_the_fault_is():
    with pytest.raises(InputError, match="Innings 2, delivery 7"):
        read_match(edited(("innings", 1, "overs", 1, "deliveries", 0, "runs", "total"), 9))


def paths(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from paths(value[key], (*path, key))


def mutants(rng):
    content = match("1 wd W nb4 RH lb1 4 6", "4 RO 6*3", target=23, target_overs=5.2, super_overs=("1", "2"))
    content["innings"][0]["penalty_runs"] = {"post": 5}
    edited((*BALL, "replacements"), {"match": [{"in": "Sub", "out": "Reds 9", "team": "Reds"}]}, content)
    text, places = json.dumps(content).encode(), list(paths(content))
    values = [
        None,
        True,
        -1,
        0,
        1,
        7,
        127,
        300,
        2**31,
        10**30,
        0.04,
        1e308,
        "",
        "Blues",
        "Reds 3",
        "é\0",
        [],
        {},
    ]
    for _ in range(1500):
        yield edited(rng.choice(places), rng.choice(values), json.loads(text))
        at = rng.randrange(len(text))
        yield text[:at] + rng.randbytes(rng.randrange(3)) + text[at + rng.randrange(4) :]


def test_a_mutated_file_is_refused_or_read_into_sound_tables():
    read, refused = 0, 0
    for content in mutants(random.Random(0)):
        try:
            tables = read_match(content)
        except BadMatchError:
            refused += 1
            continue
        read += 1
        batters = set(tables.deliveries.select("side", "batter").iter_rows())
        assert batters <= set(tables.squads.select("side", "slot").iter_rows())
        document = json.loads(content.decode(errors="replace")) if isinstance(content, bytes) else content
        written = [
            ball["runs"]["total"]
            for innings in document.get("innings") or ()
            for over in innings.get("overs", ())
            for ball in over.get("deliveries", ())
        ]
        runs = pl.sum_horizontal("batter_runs", "wides", "no_balls", "byes", "leg_byes", "penalty")
        assert tables.deliveries.select(runs).to_series().to_list() == written
    assert min(read, refused) > 200


@pytest.mark.parametrize("format", ["t20", "hundred", "odi"])
def test_no_lawful_match_is_refused(format):
    assert all(len(read_match(random_match(seed, format=format))) == 1 for seed in range(20))
