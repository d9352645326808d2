"""Matches in the shape of Cricsheet's JSON, written in the public editions of ball tables.

Each writer takes matches by id, and returns the content of each file by name.
"""

import datetime

from tests.builder import total
from tests.layouts import EXTRAS, balls, table


def iterate_deliveries(matches):
    """Yield a dict of every value that an edition may have a column for."""
    for match_id, match in matches.items():
        info, previous_over, legal_count, previous_innings, running_total = match["info"], None, 0, None, 0
        for innings, team, over, index, ball, wicket in balls(match):
            extras = ball.get("extras", {})
            is_legal = not extras.keys() & {"wides", "noballs"}
            legal_count = legal_count if (innings, over) == previous_over else 0
            running_total = (running_total if innings == previous_innings else 0) + ball["runs"]["total"]
            yield {
                "id": match_id,
                "match": match,
                "date": datetime.date.fromisoformat(info["dates"][0]),
                "venue": info["venue"],
                "innings": innings,
                "batting": team,
                "bowling": next(name for name in info["teams"] if name != team),
                "over": over,
                "index": index,
                "legal_number": legal_count + 1,
                "is_legal": is_legal,
                **{role: ball[role] for role in ("batter", "non_striker", "bowler")},
                "runs": ball["runs"]["batter"],
                "extras": sum(extras.values()),
                **{kind: extras.get(kind, 0) for kind in EXTRAS},
                "kinds": sorted(extras),
                "dismissal": wicket.get("kind"),
                "player_out": wicket.get("player_out"),
                "running_total": running_total,
            }
            previous_over, previous_innings, legal_count = (innings, over), innings, legal_count + is_legal


def iterate_results(matches):
    for match_id, match in matches.items():
        info, outcome = match["info"], match["info"]["outcome"]
        unit, margin = next(iter(outcome.get("by", {}).items()), (None, None))
        yield {
            "id": match_id,
            "info": info,
            "date": datetime.date.fromisoformat(info["dates"][0]),
            "team1": info["teams"][0],
            "team2": info["teams"][1],
            "venue": info["venue"],
            "toss_winner": info["toss"]["winner"],
            "toss_decision": info["toss"]["decision"],
            "winner": outcome.get("winner") or outcome.get("eliminator"),
            "result": outcome.get("result"),
            "method": outcome.get("method"),
            "unit": unit,
            "margin": margin,
            "totals": [*map(total, match["innings"]), None][:2],
        }


def select(values, **columns):
    """The row with the value of `values[key]` under each `header=key`."""
    return {header: values[key] for header, key in columns.items()}


def select_listing(result):
    return {name: result[name] for name in ("team1", "team2", "venue", "toss_winner", "toss_decision")}


def write_runs_of_bat(matches, *, has_non_striker=True):
    """Fractional overs whose number repeats after a wide, flags for extras, and innings totals."""
    deliveries = [
        {
            **select(ball, match_no="id", venue="venue", batting_team="batting", bowling_team="bowling"),
            "date": f"{ball['date']:%b %d, %Y}",
            "innings": ball["innings"],
            "over": f"{ball['over']}.{ball['legal_number']}",
            **select(ball, striker="batter", bowler="bowler", runs_of_bat="runs", extras="extras"),
            **({"non_striker": ball["non_striker"]} if has_non_striker else {}),
            "wide": int(bool(ball["wides"])),
            **{kind: int(bool(ball[kind])) for kind in ("legbyes", "byes", "noballs")},
            **select(ball, wicket_type="dismissal", player_dismissed="player_out"),
        }
        for ball in iterate_deliveries(matches)
    ]
    listing = [
        {
            "match_id": result["id"],
            "date": f"{result['date']:%B %d,%Y}",
            **select_listing(result),
            "toss_decision": {"bat": "Bat", "field": "Bowl"}[result["toss_decision"]],
            **dict(zip(("first_ings_score", "second_ings_score"), result["totals"], strict=True)),
            "match_result": {"tie": "tied", None: "completed"}.get(result["result"], result["result"]),
            "match_winner": result["winner"],
            **{
                f"wb_{unit}": result["margin"] if result["unit"] == unit else None
                for unit in ("runs", "wickets")
            },
        }
        for result in iterate_results(matches)
    ]
    return {"deliveries.csv": table(deliveries), "matches.csv": table(listing)}


def write_single_table(matches):
    """IPL.csv: every fact on every ball, and a `batter_runs` that is not the runs of the ball."""
    results = {result["id"]: result for result in iterate_results(matches)}
    rows = []
    for index, ball in enumerate(iterate_deliveries(matches)):
        result, innings = results[ball["id"]], ball["match"]["innings"][ball["innings"] - 1]
        is_tie = result["result"] == "tie"
        rows.append(
            {
                "": index,
                **select(
                    ball, match_id="id", date="date", innings="innings", over="over", ball="legal_number"
                ),
                "match_type": result["info"]["match_type"],
                "event_name": "Indian Premier League",
                **select(ball, batting_team="batting", bowling_team="bowling", venue="venue"),
                "ball_no": f"{ball['over']}.{ball['legal_number']}",
                **select(ball, batter="batter", bowler="bowler", non_striker="non_striker"),
                **select(ball, runs_batter="runs", runs_extras="extras", team_runs="running_total"),
                "runs_total": ball["runs"] + ball["extras"],
                "runs_bowler": ball["runs"] + ball["wides"] + ball["noballs"],
                "valid_ball": int(ball["is_legal"]),
                "extra_type": ", ".join(ball["kinds"]),
                **select(ball, wicket_kind="dismissal", player_out="player_out"),
                "runs_target": (runs := innings.get("target", {}).get("runs")) and float(runs),
                "match_won_by": "Unknown" if result["result"] else result["winner"],
                "win_outcome": result["unit"] and f"{result['margin']} {result['unit']}",
                **select(result, toss_winner="toss_winner", toss_decision="toss_decision"),
                **select(result, result_type="result", method="method"),
                "superover_winner": result["winner"] if is_tie else None,
                **{"gender": "male", "balls_per_over": 6, "overs": 20, "match_number": "Unknown"},
                **{"batter_runs": 99, "team_balls": 0, "team_wicket": 0, "bowler_wicket": 0},
            }
        )
    return {"IPL.csv": table(rows)}


def write_column_per_extra(matches):
    """Overs from 1, two-digit years, and extras that are counted in the batter's runs too."""
    deliveries = [
        {
            **select(ball, match_id="id", inning="innings", batting_team="batting", bowling_team="bowling"),
            "over": ball["over"] + 1,
            **select(ball, ball="index", batsman="batter", non_striker="non_striker", bowler="bowler"),
            "is_super_over": int(ball["innings"] > 2),
            **select(ball, wide_runs="wides", bye_runs="byes", legbye_runs="legbyes", noball_runs="noballs"),
            **select(ball, penalty_runs="penalty", extra_runs="extras"),
            "batsman_runs": ball["runs"] + ball["extras"],
            "total_runs": ball["runs"] + 2 * ball["extras"],
            **select(ball, player_dismissed="player_out", dismissal_kind="dismissal"),
        }
        for ball in iterate_deliveries(matches)
    ]
    listing = [
        {
            "id": result["id"],
            "date": f"{result['date']:%d/%m/%y}",
            **select_listing(result),
            "result": result["result"] or "normal",
            "dl_applied": int(result["method"] == "D/L"),
            "winner": result["winner"],
            **{
                f"win_by_{unit}": result["margin"] if result["unit"] == unit else 0
                for unit in ("runs", "wickets")
            },
        }
        for result in iterate_results(matches)
    ]
    return {"deliveries.csv": table(deliveries), "matches.csv": table(listing)}


def write_camel_case(matches):
    """Team lists in the match table, and here the rows in reverse order."""
    deliveries = [
        {
            **select(ball, ID="id", innings="innings", overs="over", ballnumber="index", batter="batter"),
            "non-striker": ball["non_striker"],
            "extra_type": next(iter(ball["kinds"]), "NA"),
            **select(ball, bowler="bowler", batsman_run="runs", extras_run="extras", BattingTeam="batting"),
            "isWicketDelivery": int(bool(ball["dismissal"])),
            "player_out": ball["player_out"] or "NA",
            "kind": ball["dismissal"] or "NA",
        }
        for ball in iterate_deliveries(matches)
    ]
    listing = [
        {
            **select(result, ID="id", Date="date", Team1="team1", Team2="team2", Venue="venue"),
            **select(result, TossWinner="toss_winner", TossDecision="toss_decision", WinningTeam="winner"),
            "WonBy": {"tie": "SuperOver", "no result": "NoResults"}.get(
                result["result"], str(result["unit"]).title()
            ),
            **select(result, Margin="margin", method="method"),
            **{
                f"Team{number}Players": result["info"]["players"][result[f"team{number}"]]
                for number in (1, 2)
            },
        }
        for result in iterate_results(matches)
    ]
    return {"IPL_Ball_by_Ball.csv": table(deliveries[::-1]), "IPL_Matches.csv": table(listing)}


def write_all_matches(matches):
    """csv2's balls with no other file, saved by a spreadsheet, which writes ball 0.10 as 0.1."""
    rows = [
        {
            **select(ball, match_id="id", start_date="date", venue="venue", innings="innings"),
            "ball": float(f"{ball['over']}.{ball['index']}"),
            **select(ball, batting_team="batting", bowling_team="bowling", striker="batter", bowler="bowler"),
            **select(ball, non_striker="non_striker", runs_off_bat="runs", extras="extras"),
            **{kind: ball[kind] or None for kind in EXTRAS},
            **select(ball, wicket_type="dismissal", player_dismissed="player_out"),
        }
        for ball in iterate_deliveries(matches)
    ]
    return {"all_matches.csv": table(rows)}


def write_original_version_1(matches):
    """Cricsheet's original CSV, with no kinds of extra."""
    lines = {}
    for result in iterate_results(matches):
        facts = [
            *(("team", result[key]) for key in ("team1", "team2")),
            ("gender", result["info"]["gender"]),
            *select(result, date="date", toss_winner="toss_winner", toss_decision="toss_decision").items(),
            ("eliminator" if result["result"] else "winner", result["winner"]),
            (f"winner_{result['unit']}", result["margin"]),
            *select(result, outcome="result", method="method").items(),
        ]
        lines[result["id"]] = ["version,1", *(f"info,{key},{value}" for key, value in facts if value)]
    for ball in iterate_deliveries(matches):
        lines[ball["id"]].append(
            "ball,{innings},{over}.{index},{batting},{batter},{non_striker},{bowler},{runs},{extras},".format(
                **ball
            )
            + f"{ball['dismissal'] or ''},{ball['player_out'] or ''}"
        )
    return {f"{match_id}.csv": "\n".join(rows).encode() for match_id, rows in lines.items()}
