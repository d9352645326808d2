"""A backtest in the terminal."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl
from rich.console import Console
from rich.table import Table

from tossup.cli.shell import console
from tossup.evaluation import display
from tossup.evaluation.results import Results

_WIDE = 125
_IF_WIDE = ("brier", "accuracy", "auc", "bias", "rmse", "width", "crps")
_COVERAGE = display.COLUMNS["coverage"]  # its interval is the one to go when space is short


def show(results: Results, slices: Sequence[str], html: Path | None) -> None:
    out, about = console(), results.about
    until = [fold["train_until"] for fold in about["folds"]]
    out.print(f"Trained to {', '.join(until)}. Gains are over {about['baseline']}, with 95% intervals.")
    for span in about["periods"]:
        out.print(
            f"{span['period'].capitalize()}: {span['matches']:,} matches, {span['first']} to {span['last']}."
        )
    sections = results.scores.sort(
        pl.col("period").cast(pl.Enum(results.scores["period"].unique(maintain_order=True))),
        pl.col("group").cast(pl.Enum(list(about["groups"]))),
        maintain_order=True,
    ).partition_by("period", "group", "task", as_dict=True)
    for (period, group, task), scores in sections.items():
        whole = display.best_first(scores.filter(slice="all"))
        out.print(f"\n{about['groups'][group]}, {period}: {about['tasks'][task].lower()}", style="bold")
        out.print(display.size_of(whole), style="dim")
        _table(out, whole, ("level", "matches"))
        for name in slices:
            if len(some := scores.filter(slice=name)):
                out.print(f"\nBy {name.replace('_', ' ')}", style="dim")
                _table(out, some.sort(pl.col("level").str.zfill(2), maintain_order=True), ("verdict",))
    if "market" in results.tables:
        means = results.tables["market"].filter(checkpoint="mean", play="all")
        for (period,), some in means.partition_by("period", as_dict=True).items():
            out.print(f"\nAgainst the market, {period}: the mean of the checkpoints", style="bold")
            _table(out, some, ("checkpoint",))
    for name, (title, _) in about.get("appendices", {}).items():
        out.print(f"\n{title}", style="bold")
        _table(out, results.tables[name], (), narrow=False)
    out.print()
    for note in results.notes:
        out.print(note)
    out.print(display.checks_summary(results.checks), style="" if results.passed else "bold red")
    for check in results.checks:
        if check.passed is not True:
            out.print(
                f"  {display.STATUS[check.passed]}: {check.check}, {check.model or 'all'}. {check.detail}"
            )
    more = (
        f"Wrote the report to {html}."
        if html
        else "--html FILE draws the charts, and --json has every number."
    )
    out.print(f"Corpus {about['corpus']['hash']}, seed {about['seed']}. {more}", style="dim")


def _table(out: Console, rows: pl.DataFrame, leave_out: Sequence[str], narrow: bool = True) -> None:
    narrow = narrow and out.width < _WIDE
    grid = display.grid(rows, (*leave_out, "bits", *(_IF_WIDE if narrow else ())))
    table = Table(box=None, pad_edge=False, collapse_padding=True)
    for column in grid.columns:
        table.add_column(column.heading, justify="right" if column.form else "left", overflow="fold")
    for row in grid.rows:
        table.add_row(
            *(
                f"{cell.text} ({cell.interval})"
                if cell.interval and not (narrow and column == _COVERAGE)
                else cell.text
                for cell, column in zip(row, grid.columns, strict=True)
            )
        )
    out.print(table)
