"""Built matches written out in the layouts other than JSON."""

import csv
import io

import yaml

from tests.builder import total

EXTRAS = ("wides", "noballs", "byes", "legbyes", "penalty")


def table(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()


def balls(match):
    """Each delivery with its innings' number and team, its over, its place in that, and who was out."""
    for number, innings in enumerate(match["innings"], 1):
        for over in innings["overs"]:
            for place, ball in enumerate(over["deliveries"], 1):
                yield number, innings["team"], over["over"], place, ball, ball.get("wickets", [{}])[0]


def aipl(matches):
    rows = [
        {
            "Match ID": match_id,
            "Date": info["dates"][0],
            "Venue": info["venue"],
            "Bat First": info["teams"][0],
            "Bat Second": info["teams"][1],
            "Innings": number,
            "Over": over + 1,
            "Batter": ball["batter"],
            "Non Striker": ball["non_striker"],
            "Bowler": ball["bowler"],
            "Batter Runs": ball["runs"]["batter"],
            "Extra Runs": ball["runs"]["extras"],
            "Extra Type": sorted(ball.get("extras", ())),
            "Dismissal Method": out.get("kind"),
            "Player Out": out.get("player_out"),
            "Target Score": total(match["innings"][0]) + 1,
            "toss_winner": info["toss"]["winner"],
            "toss_decision": info["toss"]["decision"],
            "result_type": info["outcome"].get("result"),
            "match_won_by": info["outcome"].get("winner"),
        }
        for match_id, match in matches.items()
        for info in [match["info"]]
        for number, _, over, _, ball, out in balls(match)
    ]
    return {"train_IPL.csv": table(rows)}


def kaggle(matches):
    listed, deliveries = [], []
    for match_id, match in matches.items():
        info, outcome, target = (
            match["info"],
            match["info"]["outcome"],
            match["innings"][-1].get("target", {}),
        )
        ((unit, margin),) = outcome.get("by", {outcome.get("result"): "NA"}).items()
        listed.append(
            {
                "id": match_id,
                "date": info["dates"][0],
                "venue": info["venue"],
                "team1": info["teams"][1],
                "team2": info["teams"][0],
                "toss_winner": info["toss"]["winner"],
                "toss_decision": info["toss"]["decision"],
                "winner": outcome.get("winner") or outcome.get("eliminator", "NA"),
                "result": unit,
                "result_margin": margin,
                "target_runs": target.get("runs", "NA"),
                "target_overs": target.get("overs", "NA"),
                "method": outcome.get("method", "NA"),
            }
        )
        deliveries += [
            {
                "match_id": match_id,
                "inning": number,
                "batting_team": team,
                "over": over,
                **{role: ball[role] for role in ("batter", "bowler", "non_striker")},
                "batsman_runs": ball["runs"]["batter"],
                "extra_runs": ball["runs"]["extras"],
                "extras_type": " ".join(ball.get("extras", ())),
                "player_dismissed": out.get("player_out", "NA"),
                "dismissal_kind": out.get("kind", "NA"),
            }
            for number, team, over, _, ball, out in balls(match)
        ]
    return {"matches.csv": table(listed), "deliveries.csv": table(deliveries)}


def csv2(matches):
    files = {}
    for match_id, match in matches.items():
        info, outcome = match["info"], dict(match["info"]["outcome"])
        facts = [
            *(("team", team) for team in info["teams"]),
            *((name, info[name]) for name in ("gender", "venue")),
            ("date", info["dates"][0].replace("-", "/")),
            *((f"toss_{name}", value) for name, value in info["toss"].items()),
            *((f"winner_{unit}", margin) for unit, margin in outcome.pop("by", {}).items()),
            *((name.replace("result", "outcome"), value) for name, value in outcome.items()),
            *(("player", team, name) for team, names in info["players"].items() for name in names),
            *(("registry", "people", *pair) for pair in info["registry"]["people"].items()),
        ]
        files[f"{match_id}_info.csv"] = "".join(
            f"info,{','.join(map(str, each))}\n" for each in facts
        ).encode()
        files[f"{match_id}.csv"] = table(
            [
                {
                    "innings": number,
                    "ball": f"{over}.{place}",
                    "batting_team": team,
                    "striker": ball["batter"],
                    **{role: ball[role] for role in ("bowler", "non_striker")},
                    "runs_off_bat": ball["runs"]["batter"],
                    **{kind: ball.get("extras", {}).get(kind) for kind in EXTRAS},
                    "wicket_type": out.get("kind"),
                    "player_dismissed": out.get("player_out"),
                }
                for number, team, over, place, ball, out in balls(match)
            ]
        )
    return files


def cricsheet_yaml(matches):
    files = {}
    for match_id, match in matches.items():
        innings = [{"team": each["team"], "deliveries": []} for each in match["innings"]]
        for number, _, over, place, ball, out in balls(match):
            runs = {name.replace("batter", "batsman"): value for name, value in ball["runs"].items()}
            written = {
                name.replace("batter", "batsman"): value for name, value in ball.items() if name != "wickets"
            }
            innings[number - 1]["deliveries"].append(
                {f"{over}.{place}": written | {"runs": runs} | ({"wicket": out} if out else {})}
            )
        info = {
            name: value
            for name, value in match["info"].items()
            if name not in ("registry", "players", "event")
        }
        content = {"info": info, "innings": [{f"innings {at}": each} for at, each in enumerate(innings)]}
        files[f"{match_id}.yaml"] = yaml.safe_dump(content).encode()
    return files


def written(folder, files):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder
