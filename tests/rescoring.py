"""A recorded match, as its scorer would have entered it."""

from tossup import cricket
from tossup.cricket.scoring import events as e

_BETWEEN_BALLS = ("retired hurt", "retired not out", "retired out", "timed out")


def rescored(file):
    """A scoresheet with all that a Cricsheet file records, as far as its last ball."""
    info, innings = file["info"], file["innings"]
    teams = [each["team"] for each in innings[:2]]
    format_ = "odi" if "OD" in info["match_type"] else "hundred" if info["balls_per_over"] == 5 else "t20"
    sheet = cricket.score(batting=f"+{teams[0]}", bowling=f"+{teams[1]}", format=format_)
    target, revised = innings[1].get("target", {}), "method" in info["outcome"]
    rain = e.Rain(overs=target.get("overs"), target=target.get("runs"))
    # When rain ends a chase, its file gives the balls bowled as the length, and par plus one as the target.
    rained_off = revised and "runs" in info["outcome"].get("by", {}) and info["outcome"]["winner"] == teams[1]
    shorter = target.get("overs", 50) < sheet.play.format.overs
    from_the_start = shorter and not revised and len(innings[0]["overs"]) <= target["overs"]
    if from_the_start:
        sheet.add(e.Rain(overs=target["overs"]))
    for number, each in enumerate(innings):
        if number >= 2 and number % 2 == 0:
            sheet.add(e.SuperOver())
        if number == 1:
            _take_the_break(sheet, innings)
            if target and (revised or shorter) and not (from_the_start or rained_off):
                sheet.add(rain)
        for over in each["overs"]:
            for place, ball in enumerate(over["deliveries"], 1):
                last = place == len(over["deliveries"])
                _enter(sheet, ball, ends_over=last and (over is not each["overs"][-1] or None))
    if rained_off:
        sheet.add(rain)
    if not sheet.play.finished and (innings[-1].get("absent_hurt") or sheet.play.now.wickets == 9):
        sheet.add(e.Close())
    if not sheet.play.finished and info["outcome"].get("result") == "no result":
        sheet.add(e.Abandon())
    return sheet


def _take_the_break(sheet, innings):
    if len(sheet.play.innings) == 1:
        sheet.add(e.Close())
    for each in innings[:2]:
        for runs in each.get("penalty_runs", {}).values():
            sheet.add(e.Penalty(team=each["team"], runs=runs))


def _enter(sheet, ball, ends_over):
    now, extras, wickets = sheet.play.now, ball.get("extras", {}), ball.get("wickets", [])
    for batter in (now.striker, now.non_striker):  # some files leave out that a batter retired
        if batter in now.batting and batter not in (ball["batter"], ball["non_striker"]):
            sheet.add(e.Retire(player=batter))
    out = next((each for each in wickets if each["kind"] not in _BETWEEN_BALLS), {})
    sheet.ball(
        ball["runs"]["batter"],
        wides=extras.get("wides", 0),
        no_balls=extras.get("noballs", 0),
        byes=extras.get("byes", 0),
        leg_byes=extras.get("legbyes", 0),
        striker=ball["batter"],
        non_striker=ball["non_striker"],
        bowler=ball["bowler"],
        wicket=out.get("kind"),
        player_out=out.get("player_out"),
        ends_over=ends_over,
    )
    if "penalty" in extras:
        sheet.add(e.Penalty(team=now.team, runs=extras["penalty"]))
    for each in wickets:
        if each is not out and not now.ended:
            sheet.add(e.Retire(player=each["player_out"], out=each["kind"] in _BETWEEN_BALLS[2:]))
