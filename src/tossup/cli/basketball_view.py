"""Basketball in the terminal."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Any

import polars as pl
from rich.table import Table

from tossup.cli.shell import console
from tossup.common.pictures import percent

if TYPE_CHECKING:
    from tossup.basketball.brackets import Bracket
    from tossup.basketball.lineups.selection import Lineup
    from tossup.basketball.pools import Pool
    from tossup.basketball.submission import Submission

Column = tuple[str, str | Callable[[Any], str]]
"""A heading, and a format or a function. Text has the format ""."""

_CHANCE = partial(percent, decimals=1)


def _table(rows: pl.DataFrame, columns: Mapping[str, Column]) -> None:
    """Leaves out the columns that have no values."""
    shown = {name: column for name, column in columns.items() if name in rows and rows[name].count()}
    table = Table(box=None, pad_edge=False, collapse_padding=len(shown) > 7)
    for heading, form in shown.values():
        table.add_column(heading, justify="right" if form else "left", no_wrap=bool(form), overflow="fold")
    for row in rows.iter_rows(named=True):
        table.add_row(
            *(
                "" if row[name] is None else form(row[name]) if callable(form) else format(row[name], form)
                for name, (_, form) in shown.items()
            )
        )
    console().print(table)


def _say(text: str, style: str = "") -> None:
    console().print(text, style=style)


def wrote(*paths: Path | None) -> None:
    if written := [str(path) for path in paths if path]:
        print(f"Wrote {', '.join(written)}.")


def ratings(table: pl.DataFrame, top: int) -> None:
    _say(f"Season {table['season'][0]}, from the games before {table['date'][0]}", "bold")
    rates = {"shooting": "eFG", "turnovers": "TO", "rebounding": "OReb", "free_throws": "FTR"}
    columns: dict[str, Column] = {"rank": ("", "d"), "team": ("Team", ""), "strength": ("Strength", "+.1f")}
    columns |= {name: (name.title(), ".1f") for name in ("offence", "defence", "pace")}
    _table(table.head(top or len(table)), columns | {name: (short, ".1%") for name, short in rates.items()})
    unit = "per 100 possessions" if table["pace"].count() else "a game"
    _say(f"Offence and defence are points {unit}. --out writes all {len(table)} teams.", "dim")


def match(game: Mapping[str, Any]) -> None:
    a, b, spread, total = game["team_a"], game["team_b"], game["spread"], game["total"]
    _say(f"{a} {_CHANCE(game['win'])}, {b} {_CHANCE(1 - game['win'])}", "bold")
    _say(f"{a if spread >= 0 else b} by {abs(spread):.1f}, with {total:.1f} points in all.")
    court = f"At {game['home']}" if game["home"] else "Neutral court"
    _say(f"{court}; {game['league']}; {game['model']}, from the games before {game['date']}.", "dim")
    if why := game.get("explanation"):
        _say(f"\nFrom 50%, in percentage points for {a}:")
        for name, change in sorted(why["factors"].items(), key=lambda factor: -abs(factor[1])):
            if round(change, 3):
                _say(f"  {name.replace('_', ' '):<24}{100 * change:+6.1f}")


def submission(made: Submission, out: Path, top: int) -> None:
    seasons = ", ".join(map(str, made.games["season"].unique().sort()))
    print(
        f"Wrote {len(made.games):,} pairings of {seasons} to {out}{', as in the sample' * made.from_sample}."
    )
    if top:
        _say("\nThe most one-sided games", "bold")
        columns: dict[str, Column] = {
            name: (name.title(), "") for name in ("season", "gender", "favourite", "underdog")
        }
        _table(made.one_sided(top), columns | {"win": ("Chance", partial(percent, decimals=4))})


def _stage(stage: str) -> str:
    return stage.replace("round_of_", "Last ").replace("champion", "Title")


def bracket(field: Bracket, top: int) -> None:
    played = f", after {len(field.winners)} of {len(field.tree.games)} games" if field.winners else ""
    _say(f"{field.title}{played}: the chance of reaching each round", "bold")
    stages = {stage: (_stage(stage), _CHANCE) for stage in field.tree.stages}
    alive = field.table.filter(pl.col("champion") > 0)
    _table(alive.head(top or len(alive)), {"team": ("Team", ""), "seed": ("Seed", "d"), **stages})


def pool(made: Pool, *, assumed: bool) -> None:
    _say(made.bracket.title + (f", a pool of {made.size:,}" if made.size else ""), "bold")
    _table(
        made.summary,
        {"entry": ("", ""), "champion": ("Champion", ""), "expected_score": ("Expected score", ".1f")}
        | {"win": ("Wins", ".2%"), "win_low": ("95% from", ".2%"), "win_high": ("to", ".2%")},
    )
    if made.size:
        rivals = "are assumed to pick by seed and form" if assumed else "pick at the rates given"
        _say(f"On fresh simulations. A fair share is {1 / made.size:.2%} an entry. Rivals {rivals}.", "dim")
    own = list(made.entries)[: max(len(made.entries) - 1, 1)]
    for name in own:
        _say(f"\n{name.capitalize()}", "bold")
        picks = made.picks.filter(entry=name)
        stages = made.bracket.tree.stages
        for played, reached in reversed(list(zip(["play_in", *stages], stages, strict=False))):
            if winners := picks.filter(round=played)["pick"].to_list():
                label = "Play-ins" if played == "play_in" else _stage(reached)
                _say(
                    fill(
                        ", ".join(winners),
                        console().width,
                        initial_indent=f"{label:<10}",
                        subsequent_indent=" " * 10,
                    )
                )


def lineup(chosen: Lineup) -> None:
    how = "By the published rules" if chosen.method == "rules" else "The best line-up"
    _say(f"{how}, from {chosen.candidates:,} players", "bold")
    sums: dict[str, Column] = {
        "salary": ("Salary", ",.0f"),
        "attack": ("Attack", "+.1f"),
        "defend": ("Defend", "+.1f"),
    }
    totals = pl.DataFrame([{"player": "Total", **chosen.to_dict()["totals"]}])
    names: dict[str, Column] = {
        "role": ("", ""),
        "player": ("Player", ""),
        "team": ("Team", ""),
        "minutes": ("Min", ".0f"),
    }
    if chosen.method == "rules":
        measures = {"rebounds": "Reb", "turnover_rate": "TO%", "pace": "Pace", "shooting": "eFG"}
        measures |= {"offence": "Offence", "defence": "Defence"}
        _table(
            chosen.players,
            names
            | {
                name: (heading, "#.4g" if name.endswith("ence") else "#.3g")
                for name, heading in measures.items()
            },
        )
    else:
        _table(pl.concat([chosen.players, totals], how="diagonal_relaxed"), names | sums)
    if chosen.trade_off is not None:
        _say("\nFrom defence to offence", "bold")
        _table(chosen.trade_off, {"weight": ("Weight", ".2f"), **sums, "players": ("Players", "")})
    if chosen.method != "rules":
        _say("\nAttack and defend are points added per 100 team possessions.", "dim")
    for name, basis in chosen.estimated.items():
        _say(f"The file has no {name.replace('_', ' ')}: estimated from {basis}.", "dim")
