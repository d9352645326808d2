"""What moved a match: its turning points, and each player's part."""

from typing import Any

import polars as pl

from tossup.cricket.formats import HUNDRED, Format
from tossup.cricket.reels.moments import WIN
from tossup.cricket.state.balls import ALL_OUT

TURNING_POINTS = 5
LEAST_SWING = 0.02
ONE_BALL = 0.7
"""A ball that makes this much of its over's swing is the turning point, rather than the over."""

_OUT = {
    "bowled": "{bowler} bowls {out}",
    "caught": "{out} caught off {bowler}",
    "caught and bowled": "{out} caught and bowled by {bowler}",
    "lbw": "{out} lbw to {bowler}",
    "stumped": "{out} stumped off {bowler}",
    "run out": "{out} run out",
}
_EXTRAS = {"wide": "wide", "no_ball": "no-ball"}
_HITS = {"4": "four", "6": "six"}


def counted(number: int, unit: str) -> str:
    return f"{number} {unit}{'s' * (number != 1)}"


def score(moment: dict[str, Any]) -> str:
    """As on a scorecard, where a side that is all out has no wickets beside its runs."""
    return f"{moment['runs']}/{moment['wickets']}".removesuffix(f"/{ALL_OUT}")


def commentary(ball: dict[str, Any]) -> str:
    outcome, runs = ball["outcome"], ball["outcome_runs"]
    if outcome == "wicket":
        return _OUT.get(ball["dismissal"], "{out} out, {dismissal}").format_map(ball)
    if outcome in _HITS:
        return f"{ball['striker']} scores {_HITS[outcome]} off {ball['bowler']}"
    if outcome in _EXTRAS:
        what = _EXTRAS[outcome] + (f", {runs} runs" if runs > 1 else "")
    else:
        what = counted(runs, "bye" if outcome == "bye" else "run") if runs else "no run"
    return f"{ball['bowler']} to {ball['striker']}, {what}"


def ball_name(bowled: int, format_: Format) -> str:
    """What the delivery after `bowled` legal ones is called."""
    over, ball = divmod(bowled, format_.balls_per_over)
    return f"Ball {bowled + 1}" if format_ is HUNDRED else f"{over}.{ball + 1}"


def turning_points(moments: pl.DataFrame, format_: Format) -> list[dict[str, Any]]:
    """The balls and overs that moved the match most, at most one an over, in the order of play."""
    balls = moments.with_row_index("moment").drop_nulls("swing")
    passages = []
    for over in balls.with_columns(over=pl.col("bowled") // format_.balls_per_over).partition_by(
        "innings", "over"
    ):
        rows = over.to_dicts()
        biggest = max(rows, key=lambda ball: abs(ball["swing"]))
        passages.append([biggest] if abs(biggest["swing"]) >= ONE_BALL * abs(_swing(rows)) else rows)
    passages.sort(key=lambda rows: -abs(_swing(rows)))
    chosen = [rows for rows in passages[:TURNING_POINTS] if abs(_swing(rows)) >= LEAST_SWING]
    return [
        _turning_point(rows, moments, format_) for rows in sorted(chosen, key=lambda rows: rows[0]["moment"])
    ]


def _swing(balls: list[dict[str, Any]]) -> float:
    return float(sum(ball["swing"] for ball in balls))


def _turning_point(balls: list[dict[str, Any]], moments: pl.DataFrame, format_: Format) -> dict[str, Any]:
    first, last, swing = balls[0], balls[-1], _swing(balls)
    after = moments.row(last["moment"] + 1, named=True)
    for_batters = (swing > 0) == (first["innings"] == 1)
    if len(balls) == 1:
        when, text = ball_name(first["bowled"], format_), commentary(first)
    else:
        start, size = first["over"] * format_.balls_per_over, format_.balls_per_over
        when = f"Balls {start + 1}-{start + size}" if format_ is HUNDRED else f"Over {first['over'] + 1}"
        text = _over_in_words(balls, for_batters, format_)
    return {
        "innings": first["innings"],
        "first_delivery": first["delivery"],
        "delivery": last["delivery"],
        "when": when,
        "text": text,
        "score": score(after),
        "favours": first["batting" if for_batters else "bowling"],
        "before": first[WIN],
        "after": last[WIN] + last["swing"],  # without the effect of any revision that follows
        "swing": swing,
    }


def _over_in_words(balls: list[dict[str, Any]], for_batters: bool, format_: Format) -> str:
    """The wickets may be run-outs and the runs byes, so they are not given as the bowler's figures."""
    runs, fell = (sum(ball[name] for ball in balls) for name in ("outcome_runs", "fell"))
    scored, bowler = counted(runs, "run") if runs else "no run", balls[-1]["bowler"]
    if fell:
        both = " and ".join([scored, counted(fell, "wicket")][:: 1 if for_batters else -1])
        return f"{both.capitalize()} in {bowler}'s {'set' if format_ is HUNDRED else 'over'}"
    return f"{f'Only {scored}' if runs and not for_batters else scored.capitalize()} off {bowler}"


def players(moments: pl.DataFrame, squads: pl.DataFrame, teams: tuple[str, str]) -> pl.DataFrame:
    """Each player's win probability added, the most first.

    A ball's swing goes to the batter, or to whoever it dismissed, and the opposite to the bowler.
    """
    side = (pl.col("innings") - 1).cast(pl.Int8)
    gain = pl.when(side == 0).then("swing").otherwise(-pl.col("swing"))
    balls = moments.drop_nulls("swing")
    parts = pl.concat(
        [
            balls.select(side=side, slot="batter_slot", batting=gain, bowling=0.0),
            balls.select(side=1 - side, slot="bowler_slot", batting=0.0, bowling=-gain),
        ]
    )
    return (
        parts.group_by("side", "slot", maintain_order=True)
        .sum()
        .join(squads, ["side", "slot"], maintain_order="left")
        .select(
            pl.col("name").alias("player"),
            pl.col("side").replace_strict([0, 1], teams, return_dtype=pl.String).alias("team"),
            "batting",
            "bowling",
            added=pl.col("batting") + pl.col("bowling"),
        )
        .sort("added", descending=True, maintain_order=True)
    )
