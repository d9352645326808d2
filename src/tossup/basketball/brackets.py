"""A tournament's odds, before it or given some results."""

import datetime
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from tossup.basketball.data.league import League, gender_of
from tossup.basketball.data.read import load
from tossup.basketball.history import ModelChoice
from tossup.basketball.models.catalogue import DEFAULT
from tossup.basketball.opinions import (
    MARKET_WEIGHT,
    Opinions,
    Scope,
    of_seasons,
    read_opinions,
    read_submission,
)
from tossup.basketball.outlook import Outlook
from tossup.basketball.tournament import odds
from tossup.basketball.tournament.tree import Tree, hosts
from tossup.common.arrays import Array
from tossup.common.cells import Cells
from tossup.common.dates import parse_date
from tossup.common.errors import InputError
from tossup.common.names import fold

MAX_SIMULATIONS = 5_000_000
_RESULTS: dict[str, tuple[str, ...]] = {"winner": ("WTeamID", "team"), "loser": ("LTeamID",)}
_RESULTS |= dict.fromkeys(("slot", "season", "gender"), ())
_GAMES = {0: "the final", 1: "a semi-final"}


@dataclass(frozen=True, eq=False, repr=False)
class Bracket:
    league: League
    season: int
    tree: Tree
    unplayed: Array  # the chance that the row's team beats the column's, before any result
    winners: Mapping[int, int] = field(default_factory=dict)  # by game: a place in the tree

    @cached_property
    def win(self) -> Array:
        return odds.settled(self.tree, self.unplayed, self.winners)

    @cached_property
    def survival(self) -> Array:
        return odds.survival(self.tree, self.win)

    @property
    def by_game(self) -> Array:
        """By game and team: the chance of winning it."""
        return self.survival[self.tree.size :]

    @cached_property
    def names(self) -> list[str]:
        return self.league.names(self.tree.ids)

    @cached_property
    def table(self) -> pl.DataFrame:
        """Each team's exact chance of reaching each round, the likeliest champion first."""
        return self._table(self.by_game)

    def simulated(self, count: int, seed: int = 0) -> pl.DataFrame:
        """The same table, as frequencies in `count` simulated tournaments."""
        from tossup.basketball.tournament.simulation import frequencies, simulate

        if not 1 <= count <= MAX_SIMULATIONS or seed < 0:
            raise InputError(f"Give from 1 to {MAX_SIMULATIONS:,} simulations, and a seed of 0 or more.")
        return self._table(
            frequencies(self.tree, simulate(self.tree, self.win, count, np.random.default_rng(seed)))
        )

    def simulation_gap(self, count: int) -> float:
        """The furthest that any simulated frequency falls from its exact chance."""
        exact, played = (
            each.sort("team_id").select(self.tree.stages) for each in (self.table, self.simulated(count))
        )
        return float(np.abs((exact - played).to_numpy()).max())

    def games(self, picks: Array | None = None) -> pl.DataFrame:
        """A row a game: a `pick` and its `chance` of winning there. By default, the most right picks."""
        tree = self.tree
        picks = odds.best_picks(tree, self.by_game) if picks is None else picks
        slots = [*tree.labels, *(game.slot for game in tree.games)]
        return pl.DataFrame(
            {
                "slot": game.slot,
                "round": tree.prize(game._replace(depth=game.depth + 1))
                if game.depth < tree.rounds
                else "play_in",
                "upper": slots[game.feeders[0]],
                "lower": slots[game.feeders[1]],
                "team_id": int(tree.ids[team]),
                "pick": self.names[team],
                "seed": int(tree.seeds[team]),
                "chance": float(self.by_game[number, team]),
                "decided": number in self.winners,
            }
            for number, (game, team) in enumerate(zip(tree.games, picks.tolist(), strict=True))
        )

    def after(self, winner: object, loser: object = None, *, slot: str | None = None) -> Bracket:
        """The bracket once `winner` has beaten `loser`, or won the game in `slot`, or else won its next game.

        Both teams are taken to have won whatever got them there. Nothing is refitted.
        """
        tree, team = self.tree, self.place(winner)
        path = tree.path(team)
        wins, meeting = [], ""
        if loser is not None:
            if (other := self.place(loser)) == team:
                raise InputError(f"{self.names[team]} cannot beat itself. Name the loser.")
            last, meeting = int(tree.meeting[team, other]), self._where(team, other)
            wins = [(number, other) for number in tree.path(other) if number < last]
            if slot is not None and fold(slot) != fold(tree.games[last].slot):
                raise InputError(f'{meeting}That is not "{slot[:40]}". Check the teams and the slot.')
        elif slot is not None:
            slots = {fold(tree.games[number].slot): number for number in path}
            if fold(slot) not in slots:
                listed = ", ".join(tree.games[number].slot for number in path)
                raise InputError(f'{self.names[team]} cannot play in "{slot[:40]}". Its slots are {listed}.')
            last = slots[fold(slot)]
        else:
            last = next((number for number in path if self.winners.get(number) != team), path[-1])
        winners = dict(self.winners)
        for number, each in (*wins, *((number, team) for number in path if number <= last)):
            if winners.setdefault(number, each) != each:
                raise InputError(
                    f"{meeting}{self.names[each]} cannot have won {tree.games[number].slot}, which "
                    f"{self.names[winners[number]]} won. Remove one of the two results."
                )
        return replace(self, winners=winners)

    def given(self, results: object) -> Bracket:
        """`after` for each row of a table of `winner` and, optionally, `loser` or `slot`.

        Rows of another `season` or `gender` are passed over.
        """
        if isinstance(results, list | tuple) and not results:
            return self
        cells, found = self.own_rows(Cells.read(results, _RESULTS, "winner")), self
        met: dict[int, tuple[int, int]] = {}  # by row
        rows = zip(cells.text("winner", needed=True), cells.text("loser"), cells.text("slot"), strict=True)
        for number, (winner, loser, slot) in enumerate(rows):
            try:
                found = found.after(winner, loser, slot=slot)
            except InputError as error:
                raise cells.error(number, str(error)) from None
            if loser is not None:
                met[number] = self.place(winner), self.place(loser)
        # Results that lead up to a game and then jump it have paired the wrong teams.
        tree = self.tree
        listed = {*self.winners, *(int(tree.meeting[pair]) for pair in met.values())}
        for number, pair in met.items():
            for node in tree.games[tree.meeting[pair]].feeders:
                if node >= tree.size and node - tree.size not in listed:
                    jumped = tree.games[node - tree.size]
                    if {each - tree.size for each in jumped.feeders} <= listed:
                        a, b = (self.names[found.winners[each - tree.size]] for each in jumped.feeders)
                        raise cells.error(
                            number,
                            f"{self._where(*pair)}No row has the game before it, {a} against {b}. "
                            "Add that result, or correct this one.",
                        )
        return found

    def own_rows(self, cells: Cells) -> Cells:
        """Without the rows whose `season` or `gender` is another tournament's."""
        cells = of_seasons(cells, [self.season])
        ours = (cells.mapped("gender", gender_of, pl.String) == self.league.name).fill_null(True)
        return Cells(cells.table.filter(ours), cells.source)

    def _where(self, team: int, other: int) -> str:
        game = self.tree.games[self.tree.meeting[team, other]]
        name = _GAMES.get(game.depth, f"the round of {2 ** (game.depth + 1)}")
        name = "a play-in" if game.depth >= self.tree.rounds else name
        return f"{self.names[team]} and {self.names[other]} can meet only in {name} ({game.slot}). "

    def played(self, before: datetime.date) -> Bracket:
        """With the files' own results of this tournament, up to a day."""
        games, found = (
            self.league.games.filter("tournament", pl.col("date") < before, season=self.season),
            self,
        )
        for a, b, won in games.select("team_a", "team_b", pl.col("score_a") > pl.col("score_b")).rows():
            found = found.after(a, b) if won else found.after(b, a)
        return found

    def place(self, team: object) -> int:
        """Where a team is in the tree."""
        found = self.league.team(team)
        if found not in self.tree.ids:
            raise InputError(
                f"{self.league.teams[found]} is not in the {self.season} field. Check the name and season."
            )
        return int(np.argmax(self.tree.ids == found))

    @property
    def title(self) -> str:
        return f"{self.season} {self.league.name}'s tournament"

    def draw(self, path: str | os.PathLike[str]) -> None:
        """Write the bracket as .html, .png or .svg."""
        from tossup.basketball.drawing import draw_bracket

        draw_bracket(self, path)

    def to_dict(self) -> dict[str, Any]:
        about = {"season": self.season, "gender": self.league.name, "rounds": self.tree.stages}
        return about | {"teams": self.table.to_dicts(), "games": self.games().to_dicts()}

    def _table(self, by_game: Array) -> pl.DataFrame:
        tree = self.tree
        teams = {"team_id": tree.ids, "team": self.names, "seed": tree.seeds, "slot": tree.labels}
        table = pl.DataFrame(teams | odds.by_stage(tree, by_game))
        return table.sort(tree.stages[::-1], descending=True, maintain_order=True)

    def __repr__(self) -> str:
        return f"{self.title}\n{self.table!r}"


def bracket(
    source: object,
    *,
    season: int | None = None,
    gender: str | None = None,
    results: object = None,
    date: object = None,
    model: ModelChoice = DEFAULT,
    submission: object = None,
    adjustments: object = None,
    lines: object = None,
    market_weight: float = MARKET_WEIGHT,
) -> Bracket:
    """The tournament from its eve. With `date`, the files' games before that day are played and rated.

    A Kaggle `submission` takes the place of the model's chances.
    """
    data = load(source)
    league = data.league(gender)
    season = league.seasons[-1] if season is None else season
    tree = Tree.of(league, season)
    day = league.eve(season) if date is None else parse_date(date)
    if league.season_on(day) != season:
        raise InputError(f"{day} is not in season {season}. Give a day of that season, or the other season.")
    every = read_opinions(Scope(data, [league], [season]), adjustments, lines, market_weight)
    opinions = every.get((league.name, season), Opinions())
    if submission is not None:
        if season not in (submitted := read_submission(submission)):
            raise InputError(
                f"The submission has no game of {season}, the bracket's season. Its seasons are "
                f"{', '.join(map(str, sorted(submitted))) or 'none'}. Give one of those, or another file."
            )
        opinions.submitted = submitted[season]
    outlook = Outlook.of(data, league, season, day, model, opinions)
    a, b = np.triu_indices(tree.size, 1)
    pairs = pl.DataFrame(
        {"team_a": tree.ids[a], "team_b": tree.ids[b], "home": hosts(league, season, tree)[a, b]}
    )
    win = np.full((tree.size, tree.size), 0.5)
    win[a, b] = outlook.forecast(pairs).win
    win[b, a] = 1 - win[a, b]
    found = Bracket(league, season, tree, win).played(day)
    return found if results is None else found.given(results)
