"""Matches for tests, in Cricsheet's JSON layout, from strings of balls.

| ball | meaning |
|---|---|
| `.` `1` `4` `6` | runs off the bat |
| `wd` `wd5` | a wide worth 1, or 5 |
| `nb` `nb4` | a no-ball, with 0 or 4 off the bat |
| `b1` `lb2` `p5` | byes, leg-byes, penalty runs |
| `W` `RO` `RH` | striker bowled, non-striker run out, striker retired hurt |
| `1*6` | any of these, six times |

A team's players are "Reds 1" to "Reds 11". They bat in that order, and 11 down to 7 bowl in turn.
"""

import json
import random
import re
import zipfile
import zlib
from pathlib import Path

FORMATS = {"t20": ("T20", 20, 6), "hundred": ("T20", 20, 5), "odi": ("ODI", 50, 6)}
EXTRAS = {"wd": "wides", "b": "byes", "lb": "legbyes", "p": "penalty"}
DISMISSALS = {"W": "bowled", "RO": "run out", "RH": "retired hurt"}
BALLS = (".", "1", "2", "3", "4", "6", "wd", "nb", "lb1", "W")
ODDS = {"t20": (33, 36, 7, 0.5, 10, 4, 3, 0.5, 1.5, 5), "odi": (50, 30, 5, 0.7, 7.5, 1.2, 2, 0.3, 1, 2.7)}


def match(
    first=None,
    second=None,
    *,
    teams=("Reds", "Blues"),
    date="2024-01-01",
    format="t20",
    target=None,
    target_overs=None,
    finished=True,
    super_overs=(),
    revision=1,
    data_version="1.1.0",
    **info,
):
    """A match in which `teams[0]` bat first. Other keywords replace fields of `info`; None removes one.

    The outcome is worked out as if play ended with the last ball given (no result without a second
    innings), unless `finished` is false. A `target` or `target_overs` makes it a D/L match.
    """
    match_type, overs, per_over = FORMATS[format]
    players = info.get("players") or {team: [f"{team} {n}" for n in range(1, 12)] for team in teams}
    innings = [
        _innings(balls, teams[side], players[teams[side]], players[teams[1 - side]], per_over)
        for side, balls in [(0, first), (1, second), *zip((1, 0, 0, 1), super_overs, strict=False)]
        if balls is not None
    ]
    for each in innings[2:]:
        each["super_over"] = True
    if second is not None:
        innings[1]["target"] = {
            "overs": target_overs or info.get("overs") or overs,
            "runs": target or total(innings[0]) + 1,
        }
    fields = {
        "balls_per_over": per_over,
        "city": "Greenville",
        "dates": [str(date)],
        "event": {"name": "Colour League"},
        "gender": "male",
        "match_type": match_type,
        "outcome": _outcome(innings, revised=bool(target or target_overs)) if finished else None,
        "overs": overs,
        "players": players,
        "registry": {"people": {name: player_id(name) for side in players.values() for name in side}},
        "season": str(date)[:4],
        "team_type": "club",
        "teams": list(teams),
        "toss": {"decision": "bat", "winner": teams[0]},
        "venue": "Green Park",
    } | info
    return {
        "meta": {"data_version": data_version, "revision": revision},
        "info": {name: value for name, value in fields.items() if value is not None},
        "innings": innings,
    }


def random_match(seed, *, format="t20", edge=0.0, **options):
    """A whole match of plausible balls. An `edge` of up to about 0.5 favours the side batting first."""
    rng = random.Random(seed)
    _, overs, per_over = FORMATS[format]
    overs = options.get("overs", overs)
    odds = ODDS.get(format, ODDS["t20"])
    first, runs = _play(rng, odds, 1 + edge, overs * per_over, float("inf"))
    chase_overs, part = divmod(round(10 * (options.get("target_overs") or overs)), 10)
    second, _ = _play(rng, odds, 1 - edge, chase_overs * per_over + part, options.get("target") or runs + 1)
    return match(first, second, format=format, **options)


def player_id(name):
    return f"{zlib.crc32(name.encode()):08x}"


def deliveries(innings):
    """An innings' deliveries in one list, to read or to edit in place."""
    return [ball for over in innings["overs"] for ball in over["deliveries"]]


def total(innings):
    return sum(ball["runs"]["total"] for ball in deliveries(innings))


def write(path, content):
    """Write one match (or any bytes) to `path`, and return the path."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(_encode(content))
    return path


def write_zip(path, matches):
    """Write `{match_id: match or bytes}` as Cricsheet would, and return the path."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("README.txt", "Matches made for a test.")
        for match_id, content in matches.items():
            archive.writestr(f"{match_id}.json", _encode(content))
    return path


def _encode(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def _score(ball):
    """The runs off the bat and the extras that a ball's text stands for."""
    if ball == "." or ball in DISMISSALS:
        return 0, {}
    kind, digits = re.fullmatch(r"(wd|nb|lb|b|p|)(\d*)", ball).groups()
    if kind in EXTRAS:
        return 0, {EXTRAS[kind]: int(digits or 1)}
    return int(digits or 0), {"noballs": 1} if kind else {}


def _innings(text, team, batters, fielders, per_over):
    striker, non_striker, *waiting = batters
    overs, legal = [], 0
    for word in text.split():
        ball, _, times = word.partition("*")
        for _ in range(int(times or 1)):
            number = legal // per_over
            if number == len(overs):
                overs.append({"over": number, "deliveries": []})
            runs, extras = _score(ball)
            conceded = sum(extras.values())
            delivery = {
                "batter": striker,
                "bowler": fielders[-1 - number % 5],
                "non_striker": non_striker,
                "runs": {"batter": runs, "extras": conceded, "total": runs + conceded},
            }
            overs[-1]["deliveries"].append(delivery)
            if extras:
                delivery["extras"] = extras
            if ball in DISMISSALS:
                out = non_striker if ball == "RO" else striker
                delivery["wickets"] = [{"kind": DISMISSALS[ball], "player_out": out}]
                if ball == "RH":
                    waiting.append(out)
                new = waiting.pop(0) if waiting else out
                striker, non_striker = (striker, new) if ball == "RO" else (new, non_striker)
            counts = not extras.keys() & {"wides", "noballs"}
            legal += counts
            crossed = (runs + conceded - extras.get("penalty", 0) - (not counts)) % 2
            if crossed != (counts and legal % per_over == 0):
                striker, non_striker = non_striker, striker
    return {"team": team, "overs": overs}


def _outcome(innings, revised):
    if len(innings) < 2:
        return {"result": "no result"}
    first, chase, *tie_break = innings
    short = chase["target"]["runs"] - 1 - total(chase)
    if short > 0:
        outcome = {"winner": first["team"], "by": {"runs": short}}
    elif short < 0:
        kinds = [out["kind"] for ball in deliveries(chase) for out in ball.get("wickets", ())]
        lost = len(kinds) - kinds.count("retired hurt")
        outcome = {"winner": chase["team"], "by": {"wickets": 10 - lost}}
    else:
        outcome = {"result": "tie"}
        if tie_break:
            outcome["eliminator"] = max(tie_break[-2:], key=total)["team"]
    return outcome | ({"method": "D/L"} if revised else {})


def _play(rng, odds, strength, balls, target):
    tilt = {"4": strength, "6": strength, "W": 1 / strength}
    weights = [weight * tilt.get(ball, 1) for ball, weight in zip(BALLS, odds, strict=True)]
    played, runs, wickets = [], 0, 0
    while balls and wickets < 10 and runs < target:
        (ball,) = rng.choices(BALLS, weights)
        off_the_bat, extras = _score(ball)
        runs += off_the_bat + sum(extras.values())
        wickets += ball == "W"
        balls -= ball not in ("wd", "nb")
        played.append(ball)
    return " ".join(played), runs
