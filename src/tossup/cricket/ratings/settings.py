"""How uncertain each kind of rating is, and how fast it changes. A model carries its own copy."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from tossup.common.arrays import Array

KINDS = ("era", "competition", "ground", "match", "innings", "batting", "bowling", "batter", "bowler")
TUNED = Path(__file__).with_name("settings.json")


@dataclass(frozen=True)
class StrengthSettings:
    """In the unit of a margin, a log ratio of totals. Priors, drifts and noise are standard deviations."""

    club_noise: float  # of one match
    nation_noise: float
    one_day: float  # how many times further a gap in strength shows over fifty overs
    nation_prior: float
    nation_drift: float  # in a year
    nation_start: float  # a new nation, against the usual one
    club_prior: float  # of a new club whose players are known
    strangers_prior: float  # and what an eleven of debutants adds to that
    club_drift: float
    player_prior: float
    player_drift: float
    player_start: float
    experience: float  # what a player gains with each unit of ln(1 + matches played)
    nation_home: float
    club_home: float


@dataclass(frozen=True)
class Settings:
    prior: Array  # by kind (as in KINDS) and trait: the standard deviation of a rating never seen before
    drift: Array  # and of a year's change
    club: float  # club sides differ less than nations: the part of both that applies to them
    strangers: float  # what an eleven of debutants adds to that part, for a new club
    newcomer: float  # how much of their team-mates' level a new player starts with
    batting_growth: float  # the quality that a player gains with each unit of ln(1 + matches played)
    bowling_growth: float
    strength: StrengthSettings

    @classmethod
    def tuned(cls) -> Self:
        """The settings that a new model is trained with."""
        return cls.from_dict(json.loads(TUNED.read_bytes()))

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        parts: dict[str, Any] = {
            name: np.array([saved[name][kind] for kind in KINDS], np.float32) for name in ("prior", "drift")
        }
        parts["strength"] = StrengthSettings(**saved["strength"])
        return cls(**saved | parts)

    def to_dict(self) -> dict[str, Any]:
        by_kind = {
            name: dict(zip(KINDS, table.astype(float).round(5).tolist(), strict=True))
            for name, table in (("prior", self.prior), ("drift", self.drift))
        }
        return asdict(self) | by_kind
