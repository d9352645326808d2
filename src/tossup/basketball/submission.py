"""A Kaggle submission: the lower id's chance in every pairing."""

import os
from dataclasses import dataclass

import numpy as np
import polars as pl

from tossup.basketball.data.kaggle import read_pairings
from tossup.basketball.data.league import Data, League
from tossup.basketball.data.read import load
from tossup.basketball.history import ModelChoice
from tossup.basketball.models.catalogue import DEFAULT
from tossup.basketball.opinions import MARKET_WEIGHT, Scope, read_opinions
from tossup.basketball.outlook import Outlook
from tossup.basketball.tournament.tree import placed
from tossup.common.errors import InputError
from tossup.common.tables import check_output, write_table

_DECIMALS = 6


@dataclass(frozen=True)
class Submission:
    games: pl.DataFrame  # ID, Pred, gender, season, and both teams' ids and names
    from_sample: bool

    @property
    def table(self) -> pl.DataFrame:
        """What Kaggle takes."""
        return self.games.select("ID", "Pred")

    def one_sided(self, count: int = 10) -> pl.DataFrame:
        first = pl.col("Pred") >= 0.5
        return (
            self.games.select(
                "gender",
                "season",
                favourite=pl.when(first).then("name_a").otherwise("name_b"),
                underdog=pl.when(first).then("name_b").otherwise("name_a"),
                win=pl.when(first).then("Pred").otherwise(1 - pl.col("Pred")),
            )
            .sort("win", descending=True, maintain_order=True)
            .head(count)
        )


def submit(
    source: object,
    out: str | os.PathLike[str] | None = None,
    *,
    sample: object = None,
    season: int | None = None,
    model: ModelChoice = DEFAULT,
    adjustments: object = None,
    lines: object = None,
    market_weight: float = MARKET_WEIGHT,
) -> Submission:
    """Forecast the pairings of `sample`, or of the files' own sample, or else all of the latest season's.

    With `season`, all of that season's. Each season is forecast from the eve of its own tournament.
    """
    if out is not None:
        check_output(out)
    if sample is not None and season is not None:
        raise InputError("A sample names its own seasons. Give a sample or a season, not both.")
    data = load(source)
    leagues = list(data.leagues.values())
    pairs = read_pairings(sample)[0] if sample is not None else data.sample() if season is None else None
    from_sample = pairs is not None
    if pairs is None:
        season = max(league.seasons[-1] for league in leagues) if season is None else season
        playing = [league for league in leagues if season in league.seasons] or leagues
        pairs = pl.concat(_every_pairing(league, season) for league in playing)
    if pairs.is_empty():
        raise InputError("The sample has no pairings. Give one with rows, or --season to generate them.")
    pairs = _with_genders(data, pairs).with_row_index("row")
    scope = Scope(
        data,
        [data.leagues[name] for name in pairs["gender"].unique()],
        pairs["season"].unique().sort().to_list(),
    )
    opinions = read_opinions(scope, adjustments, lines, market_weight)
    parts = []
    for (name, year), some in pairs.partition_by("gender", "season", as_dict=True).items():
        league = data.leagues[name]
        outlook = Outlook.of(data, league, year, league.eve(year), model, opinions.get((name, year)))
        names = {f"name_{side}": pl.Series(league.names(some[f"team_{side}"])) for side in "ab"}
        parts.append(some.with_columns(Pred=outlook.forecast(placed(league, year, some)).win, **names))
    result = Submission(pl.concat(parts).sort("row").drop("row"), from_sample)
    if out is not None:
        write_table(result.table.with_columns(pl.col("Pred").round(_DECIMALS)), out)
    return result


def _every_pairing(league: League, season: int) -> pl.DataFrame:
    league.eve(season)
    teams = np.unique(league.games.filter(season=season).select("team_a", "team_b").to_numpy())
    a, b = np.triu_indices(len(teams), 1)
    pairs = pl.DataFrame({"season": season, "team_a": teams[a], "team_b": teams[b]})
    return pairs.with_columns(ID=pl.format("{}_{}_{}", "season", "team_a", "team_b"))


def _with_genders(data: Data, pairs: pl.DataFrame) -> pl.DataFrame:
    genders = {team: name for name, league in data.leagues.items() for team in league.teams}
    a, b = (
        pairs[f"team_{side}"].replace_strict(genders, default=None, return_dtype=pl.String) for side in "ab"
    )
    if len(wrong := pairs.filter((a != b).fill_null(True))):
        raise InputError(
            f"The pairing {wrong['ID'][0]} is not of two teams in the same league's files "
            f"({', '.join(data.leagues)}), and {len(wrong) - 1:,} more are not. "
            "Add the missing files, or give --season to generate the pairings."
        )
    return pairs.with_columns(gender=a)
