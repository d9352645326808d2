"""The limited-overs formats."""

from typing import NamedTuple


class Format(NamedTuple):
    name: str
    title: str
    overs: int
    balls_per_over: int
    powerplay_balls: int

    @property
    def balls(self) -> int:
        """Legal balls in a full innings."""
        return self.overs * self.balls_per_over


T20 = Format("t20", "T20", 20, 6, 36)
HUNDRED = Format("hundred", "The Hundred", 20, 5, 25)
ODI = Format("odi", "One-day", 50, 6, 60)

FORMATS = (T20, HUNDRED, ODI)
BY_NAME = {each.name: each for each in FORMATS}
