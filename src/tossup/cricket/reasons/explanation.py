"""One forecast's reasons, in numbers, words and a chart."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from tossup.common.pictures import percent
from tossup.cricket.context import Context
from tossup.cricket.data.limits import MAX_SQUAD
from tossup.cricket.formats import FORMATS
from tossup.cricket.model import Model
from tossup.cricket.ratings.fixtures import UNKNOWN, Fixture, Fixtures
from tossup.cricket.ratings.situations import Situations
from tossup.cricket.reasons import factors
from tossup.cricket.reasons.factors import EVEN, FACTORS

if TYPE_CHECKING:
    import altair as alt

_SPOKEN = 3
_IN_A_SENTENCE = {name: label.lower() for name, label in FACTORS.items()} | {
    "batters": "the batters in and to come",
    "bowling": "the bowling left",
    "ground": "the ground",
}


@dataclass(frozen=True, repr=False)
class Explanation:
    """`base` and the `factors` sum to `win`, the chance of `side` against `other`."""

    side: str
    other: str
    win: float
    given: dict[str, float]  # the factors of which anything was known

    @property
    def base(self) -> float:
        """An even match between equal sides."""
        return EVEN

    @property
    def factors(self) -> dict[str, float]:
        """Every group's Shapley value, as a fraction. It is 0 for a group that was not given."""
        return {name: self.given.get(name, 0.0) for name in FACTORS}

    @property
    def ranked(self) -> list[tuple[str, float]]:
        """The label and value of each given factor, the largest first."""
        return [(FACTORS[name], self.given[name]) for name in self._by_size()]

    @property
    def sentence(self) -> str:
        side = self.side[0].upper() + self.side[1:]
        if self.win in (0, 1):
            return f"{side} have {'won' if self.win else 'lost'}."
        spoken = [name for name in self._by_size() if abs(self.given[name]) > 0.005][:_SPOKEN]
        start = f"{side} are {percent(self.win)} to win"
        if not spoken:
            return f"{start}: nothing moves the match by as much as a point."
        clauses: dict[str, list[str]] = {}
        for name in spoken:
            points = round(100 * abs(self.given[name]))
            unit = "" if clauses else " point" if points == 1 else " points"
            way = "up" if self.given[name] > 0 else "down"
            clauses.setdefault(way, []).append(f"{points}{unit} for {_IN_A_SENTENCE[name]}")
        return (
            f"{start}: from even, {', but '.join(f'{way} {_listed(each)}' for way, each in clauses.items())}."
        )

    def to_dict(self) -> dict[str, Any]:
        """As `--explain --json` prints it."""
        labels = {name: FACTORS[name] for name in self._by_size()}
        return {"base": self.base, "factors": self.factors, "labels": labels, "sentence": self.sentence}

    def chart(self, width: int = 420) -> alt.LayerChart:
        """A bar for each given factor, pointing to the side that it favours."""
        from tossup.cricket.reasons.bars import bars

        return bars(self, width)

    def _by_size(self) -> list[str]:
        return sorted(self.given, key=lambda name: -abs(self.given[name]))

    def __repr__(self) -> str:
        return f"Explanation({self.sentence})"


def explain(model: Model, context: Context, situation: Situations, win: float) -> Explanation:
    """The reasons for the forecast `win` of one typed situation."""
    fixture = Fixture(context.date, FORMATS.index(context.format), context.gender, context.competition)
    nobody = np.full((1, 2, MAX_SQUAD), UNKNOWN, object)
    usual = factors.usual_cards(model, Fixtures.of([fixture], nobody, nobody != UNKNOWN))
    values = factors.in_play(model.engine, situation, usual, np.array([win]))
    return Explanation(
        context.batting or "the batting side",
        context.bowling or "the bowling side",
        win,
        {name: float(value[0]) for name, value in values.items()},
    )


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
