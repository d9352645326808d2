"""Forecasts before a match, and the ratings, in the terminal."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl
from rich.table import Table

from tossup.cli.live_view import counted, percent, provenance
from tossup.cli.shell import console
from tossup.cricket.formats import BY_NAME
from tossup.cricket.prematch.margins import MARGINS

if TYPE_CHECKING:
    from tossup.cricket.submission import Submission

_ROWS = 20
_LEVEL = 0.01  # a choice at the toss that is worth less than this makes no difference
_AGAINST = "For each 100 balls, against the average."
_UNITS = {
    "teams": "Margin is in runs a match, over the mean of all {count} teams. "
    "Matches are of every format. The rest are for each 100 balls, against the average.",
    "batters": _AGAINST + " Worth is the runs, less {wicket_cost:.1f} a wicket.",
    "bowlers": _AGAINST + " Worth is the runs saved, plus {wicket_cost:.1f} a wicket.",
    "grounds": _AGAINST + " Worth, to the batters, is the runs less {wicket_cost:.1f} a wicket.",
}
_RATED = {
    "rank": ("", "d"),
    "name": ("Name", ""),
    "team": ("Team", ""),
    "margin": ("Margin", "+z.1f"),
    "worth": ("Worth", "+z.1f"),
    "runs": ("Runs", "+z.0f"),
    "wickets": ("Wickets", "+z.1f"),
    "runs_scored": ("Scores", "+z.0f"),
    "wickets_lost": ("Loses", "+z.1f"),
    "runs_conceded": ("Concedes", "+z.0f"),
    "wickets_taken": ("Takes", "+z.1f"),
    "matches": ("Matches", "d"),
}


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]], left: Iterable[int]) -> Table:
    table, words = Table(box=None, pad_edge=False, collapse_padding=True), set(left)
    for at, heading in enumerate(headings):
        table.add_column(heading, justify="left" if at in words else "right", no_wrap=at not in words)
    for row in rows:
        table.add_row(*row)
    return table


def _kind(about: Mapping[str, Any]) -> str:
    kind = f"{about['gender'].capitalize()}'s {BY_NAME[about['format']].title}"
    return ", ".join(filter(None, (kind, about["competition"], about.get("venue"), about.get("date"))))


def show_match(result: dict[str, Any]) -> None:
    out, game, small = console(), result["match"], result["small"]
    out.print(f"{game['team_a']} v {game['team_b']}", style="bold")
    out.print(_kind(game), style="dim")
    first, winner = game["batting_first"], game["toss_winner"]
    out.print(
        f"{winner} won the toss and will {'bat' if first == winner else 'field'}."
        if winner
        else "Before the toss.",
        style="dim",
    )
    sides = list(zip("AB", (result["win"], 1 - result["win"]), strict=True))
    rows = [
        ["Win", *(percent(chance) for _, chance in sides)],
        [
            f"  by up to {small['runs']} runs or {small['wickets']} wkts",
            *(percent(result["classes"][f"{side}_small"]) for side in "AB"),
        ],
        ["  by more", *(percent(result["classes"][f"{side}_big"]) for side in "AB")],
    ]
    if result["totals"]:
        rows.append(
            [
                "Total (80% range)",
                *("{p50} ({p10} to {p90})".format(**result["totals"][side]) for side in "AB"),
            ]
        )
        for label, unit in (("Margin, batting first", "runs"), ("Margin, chasing", "wickets")):
            margins = (result["margins"][side][unit] for side in "AB")
            rows.append([label, *(f"about {counted(each['p50'], unit)}" if each else "" for each in margins)])
    out.print()
    out.print(_table(["", game["team_a"], game["team_b"]], rows, [0]))
    out.print()
    if toss := result["toss"]:
        edge = abs(toss["batting_edge"])
        advice = f"Better to {toss['better']} first, by {100 * edge:.1f} points of win chance"
        out.print(f"{advice}{', which is next to nothing' if edge < _LEVEL else ''}.")
        out.print(f"Captains choose to bat {toss['batting_rate']:.0%} of the time.")
        out.print(f"A tie ({percent(result['tie'])}) counts as half a win, and is left out of the margins.")
        out.print(provenance(result["model"], result["ratings_date"], result["in_training"]), style="dim")
    else:
        seen = " Its training period covers this match." * result["in_training"]
        out.print(f"The {result['model']} recipe.{seen}", style="dim")


def show_fixtures(frame: pl.DataFrame, path: Path | None) -> None:
    out = console()
    rows = (
        [
            *(row[name] or "" for name in ("team_a", "team_b")),
            *("" if row[name] is None else percent(row[name]) for name in ("win", *MARGINS)),
        ]
        for row in frame.head(_ROWS).to_dicts()
    )
    out.print(_table(["A", "B", "A wins", *MARGINS], rows, [0, 1]))
    if seen := frame["in_training"].sum():
        out.print(f"The model's training period covers {seen:,} of them.", style="dim")
    if note := describe_undecided(frame):
        out.print(note)
    rest = f"Showing {_ROWS} of {len(frame):,}. " * (len(frame) > _ROWS)
    out.print(rest + (f"Wrote them to {path}." if path else "--out FILE has every column."), style="dim")


def describe_undecided(frame: pl.DataFrame) -> str | None:
    if not (undecided_count := frame["win"].null_count()):
        return None
    return f"No forecast for {undecided_count:,} of {len(frame):,} fixtures, whose teams are undecided."


def show_ratings(kind: str, frame: pl.DataFrame, top: int | None, path: Path | None) -> None:
    out, about, shown = console(), frame.row(0, named=True), frame.head(top or _ROWS)
    names = [name for name in _RATED if name in frame and not (name == "matches" and "team" in frame)]

    def cell(row: Mapping[str, Any], name: str) -> str:
        doubt = f" ±{row[f'{name}_sd']:.1f}" if name in ("margin", "worth") else ""
        return format(row[name], _RATED[name][1]) + doubt

    out.print(f"{kind.capitalize()}: {_kind(about)}", style="bold")
    rows = ([cell(row, name) for name in names] for row in shown.to_dicts())
    out.print(
        _table(
            [_RATED[name][0] for name in names],
            rows,
            [at for at, name in enumerate(names) if not _RATED[name][1]],
        )
    )
    out.print(f"{_UNITS[kind].format(**about, count=len(frame))} {_average(about)}", style="dim")
    written = f" Wrote the table to {path}." if path else ""
    out.print(
        f"Showing {len(shown)} of {len(frame):,}. Ratings to {about['ratings_date']}.{written}", style="dim"
    )


def _average(about: Mapping[str, Any]) -> str:
    return (
        f"The average is {about['average_runs']:.0f} runs and {about['average_wickets']:.1f} wickets; "
        "± is one standard deviation."
    )


def show_matchup(result: dict[str, Any]) -> None:
    out = console()
    out.print("{batter} ({batter_team}) against {bowler} ({bowler_team})".format(**result), style="bold")
    out.print(_kind(result), style="dim")
    out.print(
        "\nIn 100 balls: {runs:.0f} ±{runs_sd:.0f} runs and {wickets:.1f} ±{wickets_sd:.1f} wickets, "
        "one every {balls_a_wicket:.0f} balls.\n".format(**result)
    )
    balls = result["next_ball"]
    out.print(
        _table(
            [name.removesuffix("_runs") for name in balls], [[percent(each) for each in balls.values()]], []
        )
    )
    out.print(
        "\n{} From {batter_balls:,} balls faced and {bowler_balls:,} bowled, to {ratings_date}.".format(
            _average(result), **result
        ),
        style="dim",
    )


def show_submission(submission: Submission, path: Path) -> None:
    out, rows = console(), submission.rows
    tossed = rows["toss_known"].sum()
    out.print(f"Wrote {len(rows):,} rows to {path}, with the {submission.model} model.", style="bold")
    out.print(
        f"In {tossed:,} the toss is known and A bats first. "
        f"In {len(rows) - tossed:,}, A is the side listed first."
    )
    for note in submission.notes:
        out.print(note)
