"""Past games as examples, and models fitted on those before a season."""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from weakref import WeakKeyDictionary

import polars as pl

from tossup.basketball.data.league import Data, League
from tossup.basketball.models import catalogue
from tossup.basketball.models.catalogue import Fitted
from tossup.basketball.strength.features import FEATURES, FIXTURE, features
from tossup.basketball.strength.settings import Settings
from tossup.basketball.strength.timeline import Timeline
from tossup.basketball.tournament.tree import placed
from tossup.common.errors import InputError
from tossup.evaluation.protocol import Examples

LABELS = ("won", "margin", "total")
ModelChoice = str | os.PathLike[str] | Fitted
_VENUES_BY_RULE = 2015  # from this season a tournament game's court is the bracket's, as it is in a forecast


class History:
    """College models learn from tournaments, men's and women's together, each forecast from its eve.

    Other leagues' learn from every game, forecast on its morning.
    """

    def __init__(self, leagues: Mapping[str, League], settings: Settings | None = None) -> None:
        self.timelines = {name: Timeline(league, settings) for name, league in leagues.items()}
        self.college = all(league.college for league in leagues.values())
        self.settings = next(iter(self.timelines.values())).settings
        self._season = cache(self._examples_of)
        self._named = cache(self._fit)

    def rows(self, seasons: Sequence[int], columns: Sequence[str], *, regular: bool = False) -> pl.DataFrame:
        """Games between rated teams, with features and labels. `regular` adds college's regular season."""
        return pl.concat(self._season(season, tuple(columns), regular) for season in seasons)

    def training(self, season: int, columns: Sequence[str]) -> pl.DataFrame:
        """The games from which to learn for a season."""
        return self.rows(range(season - self.settings.training_seasons, season), columns)

    def fitted(self, model: ModelChoice, season: int) -> Fitted:
        """A model that has seen nothing of this season."""
        if isinstance(model, str) and not model.lower().endswith(".npz"):
            return self._named(model, season)
        found = model if isinstance(model, Fitted) else Fitted.load(model)
        if found.college != self.college:
            raise InputError("That model was trained on another kind of league. Train one on these files.")
        if found.trained_until >= season:
            raise InputError(
                f"That model was trained up to {found.trained_until}, so it may have seen season {season}. "
                f"Train one with --season {season}, or give its name, {found.name}, to refit it."
            )
        return found

    def _fit(self, name: str, season: int) -> Fitted:
        model = catalogue.make(name, self.college)
        rows = self.training(season, model.columns)
        require_inputs(name, rows)
        model.fit(*examples(rows))
        return Fitted(name, model, self.college, rows[model.columns[0]].count(), season - 1)

    def _examples_of(self, season: int, columns: tuple[str, ...], regular: bool) -> pl.DataFrame:
        tables = []
        for timeline in self.timelines.values():
            games = _fixtures(timeline.league, season, regular)
            margin = pl.col("score_a") - pl.col("score_b")
            outcomes = games.select(
                "tournament",
                "play_in",
                match_id=pl.format("{}_{}_{}_{}", pl.lit(timeline.league.name), "date", "team_a", "team_b"),
                won=(margin > 0).cast(pl.Int64),
                margin=margin,
                total=pl.col("score_a") + pl.col("score_b"),
            )
            tables.append(features(timeline, games, columns).hstack(outcomes).filter("known").drop("known"))
        return pl.concat(tables)


def _fixtures(league: League, season: int, regular: bool) -> pl.DataFrame:
    games = league.games.filter(season=season).with_columns(as_of="date", play_in=False)
    if not league.college or games.is_empty():
        return games
    recorded = games.filter("tournament").with_columns(as_of=league.eve(season))
    drawn = placed(league, season, recorded) if len(recorded) else recorded
    if season < _VENUES_BY_RULE:
        drawn = drawn.with_columns(recorded["home"])
    return pl.concat([games.filter(~pl.col("tournament"), pl.lit(regular)), drawn])


def examples(rows: pl.DataFrame) -> Examples:
    """Features and labels apart. Nothing outside the list of features gets through."""
    allowed = [name for name in (*FIXTURE, *FEATURES, "expected_total") if name in rows]
    return Examples(rows.select(allowed), rows.select(LABELS))


def require_inputs(name: str, rows: pl.DataFrame) -> None:
    """Refuse an addition that the files have nothing for."""
    if missing := [each for each in catalogue.changes(name, "+") if each in rows and not rows[each].count()]:
        raise InputError(
            f'The model "{name}" needs {missing[0]} for earlier seasons\' games, and these files have none. '
            "Add the file that has it, or use the default model."
        )


_histories: WeakKeyDictionary[Data, History] = WeakKeyDictionary()


def history_of(data: Data) -> History:
    """The same each time, so that loaded data keeps its ratings and fits."""
    if data not in _histories:
        _histories[data] = History(data.leagues)
    return _histories[data]
