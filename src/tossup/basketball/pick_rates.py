"""The public's pick rates, from a table of teams, FiveThirtyEight's forecasts or ESPN's Who Picked Whom."""

import numpy as np
import polars as pl

from tossup.basketball.abbreviations import resolve_abbreviations
from tossup.basketball.brackets import Bracket
from tossup.basketball.opinions import of_seasons
from tossup.basketball.tournament.odds import survival
from tossup.basketball.who_picked_whom import ESPN_COLUMNS, convert_who_picked_whom
from tossup.common.arrays import Array
from tossup.common.cells import Cells
from tossup.common.errors import InputError

# FiveThirtyEight's rdN_win is the chance of winning round N, and its round 1 is the First Four.
_SYNONYMS = {
    "round_of_64": ("rd1_win",),
    "round_of_32": ("rd2_win",),
    "round_of_16": ("rd3_win", "sweet_16", "sweet_sixteen"),
    "round_of_8": ("rd4_win", "elite_8", "elite_eight"),
    "round_of_4": ("rd5_win", "final_4", "final_four"),
    "round_of_2": ("rd6_win", "final"),
    "champion": ("rd7_win", "title"),
}
_ROUNDING = 1e-6
_MOST = 1.05  # published rates are rounded, so a game's may sum to a little over 1


def read_pick_rates(field: Bracket, crowd: Array, source: object) -> Array:
    """By game and team, or NaN, from a table like the bracket's own. `crowd` picks the play-in games."""
    tree = field.tree
    cells = _read_team_rows(field, source)
    if not (stages := [stage for stage in tree.stages if cells.has(stage)]):
        raise InputError(
            f"The pick rates have none of the columns {', '.join(tree.stages[1:])}. Give at least one."
        )
    cells.text("team", needed=True)
    teams = cells.mapped("team", lambda text: _place(field, text), pl.Int64)
    cells.refuse(~teams.is_first_distinct(), "this team is there twice. Keep one row for each.")
    rates, given = np.full(field.by_game.shape, np.nan), _shares(cells, stages)
    for number, game in enumerate(tree.games):
        if tree.prize(game) in stages:
            rates[number, teams.to_numpy()] = given[:, stages.index(tree.prize(game))]
            if (total := np.nansum(rates[number, game.teams])) > _MOST:
                raise InputError(
                    f"The pick rates for the winner of {game.slot} sum to {total:.0%}. Keep them within 100%."
                )
    # Pools list a play-in as one line, so a team without its partner stands for whichever gets through.
    through = survival(tree, crowd)[tree.size :]
    for number in np.flatnonzero(tree.depths == tree.rounds).tolist():
        line = tree.games[number].teams
        named = np.isfinite(rates[:, line]).any(axis=0)
        if named.sum() == 1 and np.isnan(rates[number, line]).all():
            rates[:, line] = rates[:, line][:, named] * through[number, line]
    return rates


def _read_team_rows(field: Bracket, source: object) -> Cells:
    """One row for each team of this tournament, with a column for each stage that `source` gives."""
    columns: dict[str, tuple[str, ...]] = {"team": ("name", "team_name")}
    columns |= dict.fromkeys(("season", "gender", "forecast_date", *ESPN_COLUMNS), ())
    columns |= {
        stage: (stage.replace("round_of", "last"), *_SYNONYMS.get(stage, ())) for stage in field.tree.stages
    }
    cells = Cells.read(source, columns)
    if "team" not in cells.table:
        if any(map(cells.has, ESPN_COLUMNS)):
            return convert_who_picked_whom(field, cells)
        Cells.read(source, columns, "team")  # raises the error for a missing column
    own_cells = field.own_rows(cells)
    if len(cells.table) and own_cells.table.is_empty():
        raise cells.error(0, f"no row is of the {field.title}. Check the gender column, or --gender.")
    if not cells.has("forecast_date"):
        return own_cells
    return _expand_abbreviations(field, _select_first_forecast(own_cells, field.season))


def _select_first_forecast(cells: Cells, season: int) -> Cells:
    """The rows of the earliest `forecast_date` in `season`. Later forecasts depend on results."""
    dates = cells.dates("forecast_date")
    cells = of_seasons(Cells(cells.table.with_columns(dates, season=dates.dt.year()), cells.source), [season])
    return Cells(cells.table.filter(pl.col("forecast_date") == pl.col("forecast_date").min()), cells.source)


def _expand_abbreviations(field: Bracket, cells: Cells) -> Cells:
    """If `cells` has a row for every team, replace each abbreviation that fits one of them with its id."""
    names = cells.text("team", needed=True)
    if len(names) != field.tree.size:
        return cells
    team_ids = {name: field.league.spelled(name) for name in names}
    unmatched = [index for index, team_id in enumerate(field.tree.ids) if team_id not in team_ids.values()]
    candidates = {name: unmatched for name, team_id in team_ids.items() if team_id is None}
    resolved = resolve_abbreviations(candidates, field.names)
    names = names.replace({name: str(field.tree.ids[index]) for name, index in resolved.items()})
    return Cells(cells.table.with_columns(names), cells.source)


def _place(field: Bracket, text: str) -> int:
    """A team, or the first of a play-in pair written as "A/B"."""
    if field.league.spelled(text) is not None:
        return field.place(text)
    first, *others = map(field.place, text.split("/"))
    if any(field.tree.depths[field.tree.meeting[first, each]] < field.tree.rounds for each in others):
        raise InputError(f'"{text[:60]}" is not a play-in game. Give each team a row.')
    return first


def _shares(cells: Cells, stages: list[str]) -> Array:
    """By row and stage. If any bare number is above 1, all bare numbers are percentages."""
    given = np.column_stack([cells.numbers(stage, 0, 100).to_numpy() for stage in stages])
    bare = np.column_stack([~cells.text(stage).str.ends_with("%").fill_null(True) for stage in stages])
    if (given[bare] > 1 + _ROUNDING).any():
        given[bare] /= 100
    rising = given > np.fmin.accumulate(given, axis=1) + _ROUNDING
    cells.refuse(
        pl.Series(np.asarray(rising.any(axis=1))),
        "a later round has a higher rate. Give the share picking the team to reach each.",
    )
    return given
