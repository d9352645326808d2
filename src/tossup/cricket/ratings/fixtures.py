"""Who plays whom, where and when: the keys under which a match's ratings are found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import NamedTuple, Self

import numpy as np

from tossup.common.arrays import Array, Rows
from tossup.cricket.data.limits import MAX_SQUAD
from tossup.cricket.formats import FORMATS
from tossup.cricket.names.canonical import INTERNATIONALS

UNKNOWN = ""
EPOCH = date(1970, 1, 1)
YEAR = 365.25
USUAL = ("competition", "ground", "side", "player")


def day_number(day: date) -> int:
    return (day - EPOCH).days


def date_of(day: int) -> date:
    return EPOCH + timedelta(int(day))


class Fixture(NamedTuple):
    """One match in canonical names, with None for what is not known. Side 0 bats first."""

    date: date
    format: int
    gender: str
    competition: str | None = None
    ground: str | None = None
    teams: Sequence[str | None] = (None, None)


@dataclass(frozen=True)
class Keys(Rows):
    """Where each match's ratings are: as text, or as rows of one set of ratings once located."""

    era: Array
    competition: Array
    ground: Array
    teams: Array  # by side
    visits: Array  # by side: that team at this ground
    players: Array  # by side and slot
    usual_eleven: Array  # by side: the average of the team's recent players
    usual_in_era: Array  # as in USUAL: the averages that stand in for whatever is unknown
    usual_in_competition: Array


@dataclass(frozen=True)
class Setting(Rows):
    day: Array
    format: Array
    women: Array
    international: Array  # 1, -1 for a club match, 0 if unknown
    starters: Array  # by side and slot; none when the eleven is unknown


@dataclass(frozen=True)
class Fixtures:
    setting: Setting
    keys: Keys

    def __len__(self) -> int:
        return len(self.setting)

    def take(self, rows: Array | slice) -> Self:
        return type(self)(self.setting.take(rows), self.keys.take(rows))

    @classmethod
    def concat(cls, parts: Sequence[Self]) -> Self:
        return cls(
            Setting.concat([part.setting for part in parts]), Keys.concat([part.keys for part in parts])
        )

    @classmethod
    def of(cls, matches: Sequence[Fixture], players: Array, starters: Array) -> Self:
        """`players` holds ids by match, side and slot, with UNKNOWN in empty slots."""
        setting = Setting(
            day=np.array([day_number(each.date) for each in matches], np.int32),
            format=np.array([each.format for each in matches], np.int8),
            women=np.array([each.gender == "women" for each in matches], bool),
            international=np.array([_level(each.competition) for each in matches], np.int8),
            starters=starters,
        )
        named = [_keys(each) for each in matches]
        keys = {name: np.array([each[name] for each in named], object) for name in named[0]}
        return cls(setting, Keys(players=players.reshape(-1, 2, MAX_SQUAD), **keys))

    def hiding(self, *, teams: Array, ground: Array, competition: Array, elevens: Array) -> Self:
        """The same fixtures as a user who knew less would give them. `teams` is by side."""

        def hide(keys: Array, hidden: Array) -> Array:
            return np.where(hidden.reshape(*hidden.shape, *[1] * (keys.ndim - hidden.ndim)), UNKNOWN, keys)

        keys, setting = self.keys, self.setting
        return type(self)(
            replace(
                setting,
                international=setting.international * ~competition,
                starters=setting.starters & ~elevens[:, None, None],
            ),
            replace(
                keys,
                competition=hide(keys.competition, competition),
                usual_in_competition=hide(keys.usual_in_competition, competition),
                ground=hide(keys.ground, ground),
                teams=hide(keys.teams, teams),
                usual_eleven=hide(keys.usual_eleven, teams),
                visits=hide(keys.visits, teams | ground[:, None]),
            ),
        )


def _level(competition: str | None) -> int:
    return 0 if competition is None else 1 if competition == INTERNATIONALS else -1


def _keys(match: Fixture) -> dict[str, str | list[str]]:
    def key(*parts: str | None) -> str:
        return UNKNOWN if None in parts else "|".join(map(str, parts))

    era = key(match.gender, FORMATS[match.format].name)
    return {
        "era": key("era", era),
        "competition": key("competition", era, match.competition),
        "ground": key("ground", match.ground),
        "teams": [key("team", match.gender, team) for team in match.teams],
        "visits": [key("visits", team, match.ground) for team in match.teams],
        "usual_eleven": [key("eleven", match.gender, team) for team in match.teams],
        "usual_in_era": [key("usual", part, era) for part in USUAL],
        "usual_in_competition": [key("usual", part, era, match.competition) for part in USUAL],
    }
