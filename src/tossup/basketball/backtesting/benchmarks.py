"""Other people's forecasts of the scored games: FiveThirtyEight's, and point spreads."""

import os
from collections.abc import Iterable, Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy.special import expit

from tossup.basketball.data.league import Data, League, gender_of
from tossup.basketball.models.model import USUAL_SCALE
from tossup.common.arrays import Array
from tossup.common.cells import Cells
from tossup.common.errors import InputError

_ROUNDS = [f"rd{number}_win" for number in range(1, 8)]
_COLUMNS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("forecast_date", "date", "line", "gender", *_ROUNDS), ()),
    "team": ("team_name",),
    "home": ("home_team",),
    "road": ("away", "away_team"),
}
_ROUNDING = 0.002
_STALE_DAYS = 14


def read_benchmarks(data: Data, paths: Iterable[str | os.PathLike[str]], notes: list[str]) -> list[Benchmark]:
    files = []
    for path in (Path(each).expanduser() for each in paths):
        entries = sorted(path.glob("[!.]*")) if path.is_dir() else [path]
        tables = [entry for entry in entries if entry == path or entry.suffix.lower() == ".csv"]
        if not tables:
            raise InputError(f'There is no CSV file in "{path}". Give a file of forecasts or spreads.')
        if unread := [entry.name for entry in entries if entry not in tables]:
            notes.append(f"Did not read {len(unread):,} non-CSV entries of {path}, such as {unread[0]}.")
        files += tables
    benchmarks = []
    for file in files:
        cells = Cells.read(file, _COLUMNS)
        usual = "women" if "women" in file.stem.lower() else "men"
        genders = cells.mapped("gender", gender_of, pl.String).fill_null(usual)
        # FiveThirtyEight's own files have both tournaments.
        for gender in genders.unique().sort().to_list() or [usual]:
            league = data.leagues.get(gender) if data.league(None).college else data.league(None)
            if league is None:
                notes.append(f"Did not use the {gender}'s rows of {file}: no {gender}'s games are scored.")
            else:
                benchmarks.append(Benchmark(league, Cells(cells.table.filter(genders == gender), file), file))
    if unknown := sorted({name for each in benchmarks for name in each.unknown}):
        notes.append(
            f"{len(unknown)} names in the benchmarks fit no one team, such as {', '.join(unknown[:3])}. "
            "Their games are not compared."
        )
    return benchmarks


class Benchmark:
    """One file, for one league."""

    def __init__(self, league: League, cells: Cells, file: Path) -> None:
        self.league, self.unknown = league, set[str]()
        self._lines: dict[tuple[Any, ...], float] = {}
        self._rounds: dict[int, dict[Any, list[float]]] = {}
        if all(map(cells.has, ("forecast_date", "team", *_ROUNDS))):
            columns = (
                self._teams(cells, "team"),
                cells.dates("forecast_date"),
                *(cells.numbers(each, 0, 1.001) for each in _ROUNDS),
            )
            for team, made, *chances in pl.DataFrame(columns).drop_nulls().rows():
                self._rounds.setdefault(team, {})[made] = chances
        elif all(map(cells.has, ("date", "home", "road", "line"))):
            cells = Cells(cells.table.drop_nulls("date"), file)
            priced = [
                cells.dates("date"),
                self._teams(cells, "home"),
                self._teams(cells, "road"),
                cells.numbers("line"),
            ]
            for day, home, road, line in pl.DataFrame(priced).drop_nulls().rows():
                self._lines[day, home, road], self._lines[day, road, home] = line, -line
        else:
            raise InputError(
                f'"{file}" is not a benchmark. Give FiveThirtyEight\'s forecast_date, team and '
                "rd1_win ... rd7_win, or spreads with date, home, road and line."
            )

    def _teams(self, cells: Cells, column: str) -> pl.Series:
        teams = cells.mapped(column, self.league.spelled, pl.Int64)
        self.unknown |= set(cells.text(column).filter(teams.is_null()).drop_nulls())
        return teams

    def chances(self, rows: pl.DataFrame) -> Iterator[tuple[str, Array]]:
        """A's chance in each row, or NaN, by name of comparison."""
        games = rows.select("date", "team_a", "team_b").rows()
        ours, tournament = (rows["league"] == self.league.name).to_numpy(), rows["tournament"].to_numpy()
        if self._lines:
            chance = np.where(
                ours, expit(USUAL_SCALE * np.array([self._line(*game) for game in games])), np.nan
            )
            yield "spreads, tournament", np.where(tournament, chance, np.nan)
            yield "spreads, season", np.where(tournament, np.nan, chance)
        else:
            chance, number = np.array([self._forecast(*game) for game in games]).T
            chance = np.where(ours & tournament, chance, np.nan)
            yield "FiveThirtyEight, round 1", np.where(number == 1, chance, np.nan)
            yield "FiveThirtyEight, later", np.where(number > 1, chance, np.nan)

    def _line(self, day: Any, a: int, b: int) -> float:
        """Dates can differ by a day between sources."""
        keys = ((day + timedelta(shift), a, b) for shift in (0, -1, 1))
        return next((self._lines[key] for key in keys if key in self._lines), np.nan)

    def _forecast(self, day: Any, a: int, b: int) -> tuple[float, float]:
        """The chance and the round, from the last earlier forecast in which the two were sure to meet.

        One that already knows the winner is passed over: those of 2015 are dated a day early.
        """
        first, second = self._rounds.get(a, {}), self._rounds.get(b, {})
        for made in (day - timedelta(back) for back in range(1, _STALE_DAYS)):
            if made in first and made in second:
                pairs = enumerate(zip(first[made], second[made], strict=True))
                number, (own, theirs) = next((each for each in pairs if min(each[1]) < 1), (0, (0, 0)))
                if own * theirs > 0 and abs(own + theirs - 1) < _ROUNDING:
                    return own / (own + theirs), number
        return np.nan, np.nan
