"""Every team, ground, competition and player that a model knows, found by the names people type."""

import json
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tossup.common.errors import InputError
from tossup.cricket.names import competitions, survey
from tossup.cricket.names.grounds import Ground, Grounds
from tossup.cricket.names.players import Player, Players, last_matches, split
from tossup.cricket.names.teams import Teams

if TYPE_CHECKING:
    import polars as pl

__all__ = ["Directory", "Ground", "Player"]


class Directory:
    """Resolves typed names, or raises `UnresolvedNameError`. It never changes once made.

    Arguments called `text`, `batting`, `bowling` and `opponent` are names as typed. Other teams and
    competitions are canonical names, as these methods return them.
    """

    def __init__(self, contents: survey.Contents) -> None:
        self._contents = contents
        self._teams = Teams(contents["teams"])
        self._grounds = Grounds(contents["grounds"])
        self._players = Players(contents["players"], self._teams.last_match)

    @classmethod
    def build(cls, matches: pl.DataFrame, squads: pl.DataFrame, register: Path | None = None) -> Directory:
        """From the matches, with spellings from a folder holding Cricsheet's people.csv and names.csv."""
        contents = survey.nothing()
        survey.add_matches(contents, matches, squads)
        if register is not None:
            survey.add_spellings(contents["players"], survey.read_register(register))
        return cls(contents)

    def extended(self, matches: pl.DataFrame, squads: pl.DataFrame) -> Directory:
        """A directory that also knows these matches."""
        contents = json.loads(self.to_json())
        survey.add_matches(contents, matches, squads)
        return Directory(contents)

    def with_spellings_of(self, other: Directory) -> Directory:
        """A directory whose players also have the spellings that `other` knows for them."""
        contents, theirs = json.loads(self.to_json()), other._contents["players"]
        rows = zip(theirs["id"], theirs["scorecard"], theirs["register"], strict=True)
        survey.add_spellings(contents["players"], {key: split(a) + split(b) for key, a, b in rows})
        return Directory(contents)

    def to_json(self) -> bytes:
        return json.dumps(self._contents, separators=(",", ":"), sort_keys=True).encode()

    @classmethod
    def from_json(cls, data: bytes) -> Directory:
        try:
            contents = json.loads(data)
            if contents["version"] == survey.VERSION:
                return cls(contents)
        except (ValueError, LookupError, TypeError) as error:
            raise InputError("The model's list of names is damaged. Train the model again.") from error
        raise InputError("The model's list of names is from another version of tossup. Train it again.")

    def team(
        self,
        text: str,
        *,
        gender: str,
        format: str | None = None,
        competition: str | None = None,
        opponent: str | None = None,
    ) -> str:
        """Today's name of a team. The other arguments settle a name that fits several."""
        texts = [text] if opponent is None else [text, opponent]
        return self._teams.resolve(texts, gender, format, competition)[0]

    def teams(
        self,
        batting: str,
        bowling: str,
        *,
        gender: str,
        format: str | None = None,
        competition: str | None = None,
    ) -> tuple[str, str]:
        """Two different teams, preferring a pair that plays in one competition."""
        first, second = self._teams.resolve([batting, bowling], gender, format, competition)
        return first, second

    def ground(self, text: str) -> Ground:
        return self._grounds.resolve(text)

    def competition(self, text: str, *, gender: str) -> str:
        return competitions.resolve(text, gender, self._formats, self._contents["international_events"])

    def player(self, text: str, *, gender: str, team: str | None = None) -> Player:
        """A player, who need not have played for `team`: it only settles a name that fits several."""
        return self._players.resolve(text, gender, team)

    def on_scorecard(self, name: str, *, gender: str, team: str) -> str | None:
        """The id of the only player whom scorecards call exactly this, or of the only one in `team`."""
        return self._players.on_scorecard(name, gender, team)

    def teams_in(self, competition: str, *, gender: str, format: str) -> dict[str, str]:
        """The teams that have played a format in a competition, and the date of each one's last match."""
        return {
            name: day
            for name, team in self._contents["teams"][gender].items()
            if (day := team["played"].get(competition, {}).get(format))
        }

    def careers(self, gender: str) -> dict[str, dict[str, str]]:
        """By player id and team: the date of the last match."""
        players = self._contents["players"]
        rows = zip(players["id"], players["gender"], players["teams"], strict=True)
        return {key: last_matches(teams) for key, each, teams in rows if each == gender}

    def grounds(self) -> list[Ground]:
        return [Ground(key, record["name"]) for key, record in self._contents["grounds"].items()]

    def player_name(self, player_id: str) -> str:
        """The fullest known spelling, or the id itself for an unknown player."""
        return self._players.name(player_id)

    def usual_competition(self, team_a: str, team_b: str | None, *, gender: str, format: str) -> str | None:
        """The latest competition in `format` that both have played in, else Internationals if they have."""
        return self._teams.usual_competition([team_a] if team_b is None else [team_a, team_b], gender, format)

    def formats(self, competition: str, gender: str) -> tuple[str, ...]:
        """The formats in which a competition has been played, in alphabetical order."""
        return tuple(sorted(self._formats[gender].get(competition, ())))

    @cached_property
    def _formats(self) -> dict[str, dict[str, set[str]]]:
        found: dict[str, dict[str, set[str]]] = {gender: {} for gender in self._contents["teams"]}
        for gender, teams in self._contents["teams"].items():
            for team in teams.values():
                for competition, formats in team["played"].items():
                    found[gender].setdefault(competition, set()).update(formats)
        return found
