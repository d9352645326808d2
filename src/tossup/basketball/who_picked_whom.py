"""ESPN's Who Picked Whom: a column for each round, each sorted separately, with cells like "1Duke-96.4%"."""

import numpy as np
import polars as pl

from tossup.basketball.abbreviations import resolve_abbreviations
from tossup.basketball.brackets import Bracket
from tossup.common.cells import Cells
from tossup.common.names import fold
from tossup.common.tables import LINE

# A column has the share that picks a team to win that round, and so to reach the next.
ESPN_COLUMNS = {
    "R64": "round_of_32",
    "R32": "round_of_16",
    "S16": "round_of_8",
    "E8": "round_of_4",
    "F4": "round_of_2",
    "NCG": "champion",
}
_CELL = r"^(?<seed>\d\d?)\s*(?<name>\D.*?)\s*[-\u2013]\s*(?<share>\d+(?:[.,]\d+)?)\s*%$"


def convert_who_picked_whom(field: Bracket, cells: Cells) -> Cells:
    """Convert `cells` to a row for each bracket line: a `team` id, and a percentage for each stage."""
    picks = pl.concat(_parse_column(cells, header) for header in ESPN_COLUMNS if cells.has(header))
    name_keys = pl.Series([fold(name) for name in picks["name"]])
    picks = picks.with_columns(pl.col("name").first().over(name_keys))  # one spelling in all columns
    entries = picks.unique(["seed", "name"], keep="first", maintain_order=True).select(
        "seed", "name", "row", LINE
    )
    table = entries.with_columns(team=pl.Series(_identify_teams(field, cells, entries)))
    shares = picks.pivot("stage", index=["seed", "name"], values="share")
    return Cells(table.join(shares, on=["seed", "name"], maintain_order="left"), cells.source)


def _parse_column(cells: Cells, header: str) -> pl.DataFrame:
    texts = cells.text(header)
    picks = texts.str.extract_groups(_CELL).struct.unnest()
    cells.refuse(
        picks["name"].is_null() & texts.is_not_null(),
        f'{header} is not a seed, a team and a share. Write it as in "1Duke-96.4%", or add a "team" column.',
    )
    cells.refuse(
        ~pl.Series([name and fold(name) for name in picks["name"]]).is_first_distinct() & texts.is_not_null(),
        f"this team is in the column {header} twice. Keep one cell for each.",
    )
    return (
        picks.with_row_index("row")
        .with_columns(
            pl.col("seed").cast(pl.Int64),
            pl.col("share") + "%",
            cells.table[LINE],
            stage=pl.lit(ESPN_COLUMNS[header]),
        )
        .drop_nulls("name")
    )


def _identify_teams(field: Bracket, cells: Cells, entries: pl.DataFrame) -> list[int]:
    """The id of one team on each entry's line. A play-in pair, "A/B", shares a line."""
    tree = field.tree
    lines = np.arange(tree.size)  # by team index: the index of the first team on its line
    for game in tree.games:
        if game.depth == tree.rounds:
            lines[game.teams] = game.teams.start
    indices = {team_id: index for index, team_id in enumerate(tree.ids.tolist())}
    lines_by_name = {}
    for name in entries["name"]:
        team_ids = map(field.league.spelled, (name, *name.split("/")))
        if known_indices := [indices[team_id] for team_id in team_ids if team_id in indices]:
            lines_by_name[name] = int(lines[known_indices[0]])
    unmatched_lines = sorted(set(lines.tolist()) - set(lines_by_name.values()))
    candidates = {
        name: [line for line in unmatched_lines if tree.seeds[line] == seed]
        for seed, name in entries.select("seed", "name").rows()
        if name not in lines_by_name and field.league.spelled(name) is None
    }
    if len(entries) == 2**tree.rounds:
        lines_by_name |= resolve_abbreviations(candidates, field.names)
    for seed, name, row, _ in entries.rows():
        if name in lines_by_name:
            if (actual_seed := tree.seeds[lines_by_name[name]]) == seed:
                continue
            problem = f"has seed {seed}, but {actual_seed} in the {field.title}"
        elif name in candidates:
            team_names = ", ".join(field.names[line] for line in candidates[name]) or "none"
            problem = f"is not a known spelling. The unmatched {seed} seeds are: {team_names}"
        else:
            problem = f"is not in the {field.title}"
        raise cells.error(
            row, f'"{name[:60]}" {problem}. Check the season, or use Kaggle\'s name in each column.'
        )
    return [int(tree.ids[lines_by_name[name]]) for name in entries["name"]]
