"""A forecast in the terminal."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from tossup.cli.shell import console
from tossup.common import pictures

if TYPE_CHECKING:
    import polars as pl
    from rich.console import Console
    from rich.table import Table

_BAR = 30
_ROWS = 20
_BALLS = {"other_runs": "other", "no_ball": "no-ball"}


def percent(chance: float) -> str:
    return pictures.percent(chance, decimals=1)


def show(result: dict[str, Any]) -> None:
    now, out = result["situation"], console()
    out.print(headline(now), style="bold")
    for line in _setting(now):
        out.print(line, style="dim")
    for table in [_facts(result, out)] + ([] if result["decided"] else [_next_ball(result)]):
        out.print()
        out.print(table)
    if "explanation" in result:
        show_explanation(result["explanation"], out)
    out.print()
    out.print(provenance(result["model"], result["ratings_date"], result["in_training"]), style="dim")


def _facts(result: dict[str, Any], out: Console) -> Table:
    from rich.columns import Columns
    from rich.table import Table

    now, open_ = result["situation"], not result["decided"]
    batting, bowling = now["batting"] or "Batting side", now["bowling"] or "Bowling side"
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="bold", no_wrap=True)
    width = max(len(batting), len(bowling))
    room = min(_BAR, out.width - width - len("More than    100.0%  "))
    for label, side, chance in (("Win", batting, result["win"]), ("", bowling, 1 - result["win"])):
        bar = ("#" if out.options.ascii_only else "█") * round(chance * room)
        facts.add_row(label, f"{side:<{width}}  {percent(chance):>6}  {bar}")
    if result["tie"]:
        facts.add_row("Tie", f"{percent(result['tie'])}, counted as half a win for each")
    facts.add_row("Total", _projection(result["total"], result["wickets"]))
    if passing := result["passing"]:
        lines = [f"{line}: {percent(chance)}" for line, chance in passing.items()]
        facts.add_row("More than", Columns(lines, padding=(0, 2)))
    if now["innings"] == 1:
        facts.add_row("Reply", _projection(result["chase_total"], result["chase_wickets"]))
    first, second = (batting, bowling) if now["innings"] == 1 else (bowling, batting)
    label = "Margin"
    for side, unit in ((first, "runs"), (second, "wickets")):
        if margin := result["margin"][unit]:
            by = counted(margin["p50"], unit)
            facts.add_row(label, f"{side} by about {by}, if they win" if open_ else f"{side} by {by}")
            label = ""
    if open_:
        even, wickets = result["even_score"], now["score"].partition("/")[2]
        facts.add_row("Even at", f"a total of {even}" if now["innings"] == 1 else f"{even}/{wickets} now")
    return facts


def _next_ball(result: dict[str, Any]) -> Table:
    from rich.table import Table

    table = Table(
        "Reply's first ball" if _is_over(result["situation"]) else "Next ball", box=None, pad_edge=False
    )
    for name in ("chance", "win after", "change"):
        table.add_column(name, justify="right")
    for name, chance in result["next_ball"].items():
        after = result["win_after"][name]
        change = f"{100 * (after - result['win']):+z.1f}"
        table.add_row(_BALLS.get(name, name), percent(chance), percent(after), change)
    return table


def show_explanation(explanation: dict[str, Any], out: Console) -> None:
    from rich.table import Table

    values, block = explanation["factors"], "#" if out.options.ascii_only else "█"
    table = Table.grid()
    for justify in ("left", "right", "right", "left"):
        table.add_column(justify=justify, no_wrap=True)
    table.add_row("An even match", f"{percent(explanation['base'])} ")
    longest = max(0.1, *map(abs, values.values()))
    for name, label in explanation["labels"].items():
        bar = block * round(abs(values[name]) / longest * _BAR / 2)
        against = values[name] < 0
        table.add_row(label, f"{100 * values[name]:+z7.1f} ", f" {bar * against}|", bar * (not against))
    out.print(f"\n{explanation['sentence']}", style="bold")
    out.print(table)


def show_table(frame: pl.DataFrame, model: str, path: Path | None) -> None:
    from rich.table import Table

    given = [
        name for name in ("batting", "score", "runs", "wickets", "overs", "balls", "target") if name in frame
    ]
    table = Table(*given, box=None, pad_edge=False)
    totals = "total_p50" in frame
    for name in ("win", "total", "80% range") if totals else ("win",):
        table.add_column(name, justify="right", no_wrap=True)
    for row in frame.head(_ROWS).iter_rows(named=True):
        cells = ("" if row[name] is None else str(row[name]) for name in given)
        table.add_row(*cells, percent(row["win"]), *(total_cells(row) if totals else ()))
    out = console()
    out.print(table)
    if len(frame) > _ROWS:
        out.print(f"and {len(frame) - _ROWS:,} more")
    out.print()
    out.print(footer(frame, model, path), style="dim")


def total_cells(row: dict[str, Any]) -> tuple[str, str]:
    return str(row["total_p50"]), f"{row['total_p10']}-{row['total_p90']}"


def footer(frame: pl.DataFrame, model: str, path: Path | None) -> str:
    """What a table of forecasts rests on, and where it went."""
    written = f"Wrote {counted(len(frame), 'rows')} to {path}." if path else "--out FILE writes every column."
    return f"{provenance(model, frame['ratings_date'].max(), bool(frame['in_training'].any()))}\n{written}"


def counted(number: int, units: str) -> str:
    return f"{number:,} {units.removesuffix('s') if number == 1 else units}"


def provenance(model: str, ratings_date: object, in_training: bool) -> str:
    ratings = f"Ratings to {ratings_date}" if ratings_date else "No ratings are that old, so all start level"
    seen = "\nThe model was trained on matches of this period." if in_training else ""
    return f"{ratings}. Model: {model}. Data: Cricsheet.{seen}"


def _is_over(now: dict[str, Any]) -> bool:
    return not now["balls_left"] or now["score"].endswith("/10") or now["needed"] == 0


def headline(now: dict[str, Any]) -> str:
    text = (
        f"{now['batting'] or 'Batting side'} {now['score']} after {now['overs']} of {now['max_overs']} overs"
    )
    if now["target"] is None:
        return f"{text}, {'innings over' if _is_over(now) else 'batting first'}"
    if not _is_over(now):
        return f"{text}, need {now['needed']} from {counted(now['balls_left'], 'balls')}"
    return f"{text}, chasing {now['target']}"


def _setting(now: dict[str, Any]) -> list[str]:
    from tossup.cricket.formats import BY_NAME

    kind = f"{BY_NAME[now['format']].title}, {now['gender']}"
    lines = [", ".join(each for each in (kind, now["competition"], now["venue"]) if each)]
    roles = {
        "On strike": [now["striker"]],
        "Other end": [now["non_striker"]],
        "To bat": now["to_bat"],
        "Bowling": [now["bowler"]],
        "To bowl": now["bowlers_left"],
    }

    def called(name: str) -> str:
        """A full name that was matched by its initials is shown beside the scorecard's."""
        typed = now["typed_as"][name]
        return f"{typed} ({name})" if name.split()[0].isupper() and len(typed) > len(name) else name

    return lines + [f"{role}: {', '.join(map(called, names))}" for role, names in roles.items() if any(names)]


def _projection(total: dict[str, float], wickets: dict[str, float]) -> str:
    score = f"{total['p50']}/{wickets['p50']}"
    return (
        score
        if total["p10"] == total["p90"]
        else f"{score}, 80% likely from {total['p10']} to {total['p90']}"
    )
