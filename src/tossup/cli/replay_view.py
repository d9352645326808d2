"""Replayed matches in the terminal."""

from itertools import pairwise, takewhile
from operator import eq
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from rich.console import Console
from rich.table import Table

from tossup.cli.live_view import counted, footer, percent, provenance, total_cells
from tossup.cli.shell import console
from tossup.cricket.model import Model
from tossup.cricket.recipes.catalogue import is_recipe
from tossup.cricket.summaries import swings

if TYPE_CHECKING:
    from tossup.cricket.reels.reel import Reel

_IN_FULL, _LISTED, _SWINGS, _CURVE = 3, 10, 3, 72
_LEVELS, _ASCII_LEVELS = "▁▂▃▄▅▆▇█", "_.,-~+*^"
_OUTCOMES = {"dot": "a dot ball", "wicket": "a wicket", "4": "four", "6": "six"}


def show(frame: pl.DataFrame, matches: pl.DataFrame, model: Model, path: Path | None) -> None:
    out = console()
    if len(matches) <= _IN_FULL:
        for match in matches.iter_rows(named=True):
            _story(out, match, frame.filter(pl.col("match_id") == match["match_id"]))
    else:
        _list(out, matches)
    if revised := matches["revised_target"].sum():
        out.print(f"Rain revised the target or overs in {revised:,} of {len(matches):,}.", style="dim")
    if uncertain := matches["uncertain_target"].sum():
        out.print(
            f"In {uncertain:,} of {len(matches):,}, the file does not show which target was in force at "
            "every ball. Those rows have uncertain_target set.",
            style="dim",
        )
    out.print(footer(frame, model.name, path), style="dim")


def show_reel(reel: Reel, path: Path | None, pictures: list[Path], *, explain: bool) -> None:
    from tossup.cricket.reels import captions

    out = console()
    out.print(captions.headline(reel), style="bold")
    out.print(captions.setting(reel), style="dim")
    board = Table.grid(padding=(0, 2))
    for line in captions.scoreboard(reel):
        board.add_row(*line)
    out.print(board)
    if reel.turning_points:
        out.print("\nTurning points", style="bold")
        for number, point in enumerate(reel.turning_points, 1):
            out.print(f"{number}  {point['text']}")
            out.print(f"   {captions.effect(reel, point)}", style="dim")
    if explain and reel.account:
        out.print("\nWin chance added, in points", style="bold")
        out.print(_players(reel))
        out.print(captions.account(reel))
    if explain and len(reel.reasons):
        out.print(f"\nThe reasons, in points for {reel.teams[0]}", style="bold")
        out.print(_reasons(reel))
    out.print()
    if caveat := captions.caveat(reel):
        out.print(caveat, style="dim")
    if is_recipe(reel.model):
        out.print(captions.credit(reel), style="dim")
    else:
        out.print(provenance(reel.model, reel.match["ratings_date"], reel.match["in_training"]), style="dim")
    for written in filter(None, (path, *pictures)):
        out.print(f"Wrote {written}.", style="dim")


def show_new_balls(reel: Reel, said: list[str] | None) -> list[str]:
    """Print a line for each ball not yet `said`, or at first for the latest. Returns every ball's line."""
    from tossup.cricket.reels import captions, story

    out, lines = console(), []
    for ball, now in pairwise(reel.moments.to_dicts()):
        if ball["outcome"]:
            state = f"{story.ball_name(ball['bowled'], reel.format):>4}  {now['batting']} {story.score(now)}"
            win = now["win_batting_first"]
            chance = "" if win is None else f"  {percent(win if now['innings'] == 1 else 1 - win)} to win"
            lines.append((f"{state}  {story.commentary(ball)}", chance))
    # A chance is revised a little once the next bowler is known, which makes its ball no news.
    balls = [text for text, _ in lines]
    same = sum(1 for _ in takewhile(bool, map(eq, balls[:-1] if said is None else said, balls, strict=False)))
    for line in lines[min(same, len(lines) - (said != balls)) :]:  # after a ball is undone, the one before it
        out.print("".join(line), soft_wrap=True)
    if reel.match["finished"]:
        out.print(captions.headline(reel), style="bold")
    return balls


def _players(reel: Reel) -> Table:
    table = Table("Player", "Side", box=None, pad_edge=False)
    for name in ("batting", "bowling", "added"):
        table.add_column(name, justify="right")
    for player, team, *parts in reel.players.rows():
        table.add_row(player, team, *(f"{100 * part:+z.1f}" if part else "" for part in parts))
    return table


def _reasons(reel: Reel) -> Table:
    from tossup.cricket.reasons.factors import FACTORS

    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0))
    for name in ("innings", "overs", "win", *(name.removesuffix("_and_toss") for name in FACTORS)):
        table.add_column(name, justify="right")
    for row in reel.reasons.filter(_marks(reel.match)).to_dicts():
        parts = (f"{100 * row[name]:+z.1f}" for name in FACTORS)
        table.add_row(str(row["innings"]), f"{row['overs']:.1f}", percent(row["win_batting_first"]), *parts)
    return table


def _marks(match: dict[str, Any]) -> pl.Expr:
    """The rows at every fifth over, or tenth in one-day cricket, and the last."""
    every = 10 if match["format"] == "odi" else 5
    return pl.struct("innings", pl.col("overs") // every).is_first_distinct() | (
        pl.row_index() == pl.len() - 1
    )


def _story(out: Console, match: dict[str, Any], balls: pl.DataFrame) -> None:
    first, second = match["batting_first"], match["batting_second"]
    out.print(f"{first} v {second}, {match['date']}", style="bold")
    if where := ", ".join(each for each in (match["event"], match["venue"]) if each):
        out.print(where, style="dim")
    width = max(len(first), len(second))
    for team, score in ((first, match["first_score"]), (second, match["second_score"])):
        out.print(f"{team:<{width}}  {score or ''}")
    out.print(f"{match['result']}.\n")

    levels = _ASCII_LEVELS if out.options.ascii_only else _LEVELS
    step = -(-len(balls) // _CURVE)
    curves = [
        "".join(
            levels[level]
            for level in np.minimum(innings["win_batting_first"][::step].to_numpy() * 8, 7).astype(int)
        )
        for innings in balls.partition_by("innings")
    ]
    out.print(f"Win chance of {first}\n{' | '.join(curves)}\n")

    table = Table("Batting", box=None, pad_edge=False)
    for name in ("overs", "score", "total", "80% range", "they win"):
        table.add_column(name, justify="right")
    for row in balls.filter(_marks(match)).iter_rows(named=True):
        table.add_row(
            row["batting"] if row["delivery"] == 1 else "",
            f"{row['overs']:.1f}",
            f"{row['runs']}/{row['wickets']}",
            *total_cells(row),
            percent(row["win"]),
        )
    out.print(table)

    biggest = swings(balls, match["final"]).sort(pl.col("swing").abs(), descending=True).head(_SWINGS)
    for innings in biggest.sort("innings", "delivery").partition_by("innings"):
        out.print(f"\nBiggest swings in the innings of {innings['batting'][0]}", style="bold")
        out.print(_swings(innings))
    out.print()


def _swings(balls: pl.DataFrame) -> Table:
    table = Table.grid(padding=(0, 2))
    for row in balls.iter_rows(named=True):
        what = _OUTCOMES.get(row["outcome"]) or (
            counted(row["outcome_runs"], "runs")
            if row["outcome"][0].isdigit()
            else row["outcome"].replace("_", "-")
        )
        before, gain = row["win"], row["swing"] if row["innings"] == 1 else -row["swing"]
        table.add_row(
            f"{row['overs'] + 0.1:4.1f}",
            f"{row['runs']}/{row['wickets']}",
            f"{row['bowler']} to {row['striker']}, {what}",
            f"{percent(before)} to {percent(round(before + gain, 9))}",
        )
    return table


def _list(out: Console, matches: pl.DataFrame) -> None:
    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0))
    table.add_column("Date", no_wrap=True)
    table.add_column("Side")
    for name in ("Score", "Start", "Break"):
        table.add_column(name, justify="right", no_wrap=True)
    table.add_column("Result")
    for match in matches.tail(_LISTED).iter_rows(named=True):
        winner, result = match["winner"], match["result"]
        chances = [
            "" if match[name] is None else f"{match[name]:.0%}" for name in ("win_at_start", "win_at_break")
        ]
        first, second = match["batting_first"], match["batting_second"]
        results = {winner: result.partition(f"{winner} ")[2]} if winner else {first: result.lower()}
        table.add_row(str(match["date"]), first, match["first_score"], *chances, results.get(first))
        table.add_row("", second, match["second_score"], "", "", results.get(second))
    out.print(table)
    shown = f"The last {_LISTED} of " if len(matches) > _LISTED else ""
    out.print(f"\n{shown}{len(matches):,} matches. Chances are for the side batting first.")
    if (decided := matches.drop_nulls("log_loss")).height:
        loss = np.average(decided["log_loss"], weights=decided["deliveries"])
        out.print(f"Log loss a ball over the {len(decided):,} with a winner: {loss:.3f} (a coin: 0.693).")
