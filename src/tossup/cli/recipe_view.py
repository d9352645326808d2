"""A recipe's forecasts in the terminal: whichever of the win chance, total and next ball it has."""

from pathlib import Path
from typing import Any

import polars as pl
from rich.table import Table

from tossup.cli.live_view import counted, headline, percent, total_cells
from tossup.cli.shell import console
from tossup.cricket.recipes.columns import NEXT_BALL
from tossup.cricket.state.balls import CLASSES

_ROWS = 20


def show(result: dict[str, Any]) -> None:
    out, total = console(), result["total"]
    out.print(headline(result["situation"]), style="bold")
    facts = Table.grid(padding=(0, 2))
    if result["win"] is not None:
        facts.add_row("Win", percent(result["win"]))
    if total:
        spread = "" if total["p10"] is None else f", 80% likely from {total['p10']} to {total['p90']}"
        facts.add_row("Total", f"{total['p50']}{spread}")
    if result["next_ball"] and not result["decided"]:
        chances = (
            f"{name.replace('_', ' ')}: {percent(chance)}" for name, chance in result["next_ball"].items()
        )
        facts.add_row("Next ball", "\n".join(chances))
    out.print(facts)
    out.print(_source(result["model"], result["in_training"]), style="dim")


def show_table(frame: pl.DataFrame, model: str, path: Path | None) -> None:
    """The first typed situations, or the start of the first replayed innings and of every fifth over."""
    rows = frame
    if "outcome" in frame:
        rows = frame.filter(pl.struct("match_id", "innings", pl.col("overs") // 5).is_first_distinct())
    given = [name for name in ("batting", "score", "runs", "wickets", "overs", "balls") if name in frame]
    filled = {column.name for column in frame if column.count()}
    wins, totals = "win" in filled, len(filled & {"total_p50", "total_p10"})
    balls = {
        name: column
        for name, column in zip(CLASSES, NEXT_BALL, strict=True)
        if name in ("dot", "wicket") and column in filled
    }
    table = Table(
        *given,
        *["win"] * wins,
        *["total", "80% range"][:totals],
        *balls,
        box=None,
        pad_edge=False,
    )
    for row in rows.head(_ROWS).iter_rows(named=True):
        table.add_row(
            *("" if row[name] is None else str(row[name]) for name in given),
            *([percent(row["win"])] if wins else ()),
            *total_cells(row)[:totals],
            *(percent(row[column]) for column in balls.values()),
        )
    out = console()
    out.print(table)
    size = counted(len(frame), "rows")
    out.print(f"\n{_source(model, bool(frame['in_training'].any()))}", style="dim")
    out.print(f"Wrote {size} to {path}." if path else f"--out FILE writes all {size}.", style="dim")


def _source(model: str, in_training: bool) -> str:
    return f"Recipe: {model}{', whose training covers this date' * in_training}. Data: Cricsheet."
