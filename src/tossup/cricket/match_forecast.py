"""The forecast of one match before its first ball."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from tossup.common.arrays import Array
from tossup.common.distribution import Distribution, Distributions
from tossup.common.errors import InputError
from tossup.cricket.knowledge import Knowledge
from tossup.cricket.prematch.entry import Game
from tossup.cricket.prematch.margins import MARGINS, Small
from tossup.cricket.prematch.prospects import Prospects
from tossup.cricket.reasons.explanation import Explanation
from tossup.cricket.reasons.fixture import explain_match

_SHOWN = 1e-5  # a margin less likely than this is left out of the listing
_OUTCOMES = ("A_bats", "A_fields", "B_bats", "B_fields")


@dataclass(frozen=True, repr=False)
class MatchForecast:
    """A is the team named first. What a recipe does not forecast is None."""

    game: Game
    small: Small
    model: str
    _row: dict[str, Any]
    _prospects: Prospects | None
    _known: Knowledge

    @property
    def win(self) -> float:
        """A's chance, a tie counting half."""
        return float(self._row["win"])

    @property
    def tie(self) -> float | None:
        return None if self._prospects is None else float(self._prospects.tie[0])

    @property
    def classes(self) -> dict[str, float]:
        """Given that there is no tie."""
        return {name: self._row[name] for name in MARGINS}

    @property
    def totals(self) -> dict[str, Distribution] | None:
        """Each side's total, whether it bats first or chases."""
        if self._prospects is None:
            return None
        return dict(zip("AB", map(_distribution, self._prospects.total[0]), strict=True))

    @property
    def margins(self) -> dict[str, dict[str, dict[int, float]]] | None:
        """By side, then runs or wickets, then margin: its chance. With `tie` they sum to 1."""
        return self._by_margin(
            lambda chances: {int(at): float(chances[at]) for at in np.flatnonzero(chances)}
        )

    @property
    def toss(self) -> dict[str, Any] | None:
        """The better choice and its worth, how often captains bat, and A's chance after each outcome."""
        if (found := self._prospects) is None:
            return None
        edge = float(found.batting_edge[0])
        return {
            "better": "bat" if edge > 0 else "field",
            "batting_edge": edge,
            "batting_rate": float(found.batting_rate[0]),
            "win_after": dict(zip(_OUTCOMES, found.win_after_toss[0].tolist(), strict=True)),
        }

    def explain(self) -> Explanation:
        """What each group of inputs adds to `win`."""
        if self._prospects is None:
            raise InputError(f'The recipe "{self.model}" gives no reasons. Use the engine.')
        return explain_match(self._known, self.game, self.win)

    def to_dict(self) -> dict[str, Any]:
        """As `match --json` prints it."""
        game, totals = self.game, self.totals
        tossed = game["a_won_toss"] is not None
        return {
            "win": self.win,
            "tie": self.tie,
            "classes": self.classes,
            "small": self.small._asdict(),
            "totals": totals and {side: each.summary() for side, each in totals.items()},
            "margins": self._by_margin(_summary),
            "toss": self.toss,
            "match": {
                **{
                    name: game[name]
                    for name in ("team_a", "team_b", "format", "gender", "competition", "venue")
                },
                "date": str(game["date"]),
                "toss_winner": game["team_a" if game["a_won_toss"] else "team_b"] if tossed else None,
                "batting_first": game["team_a" if game["a_bats_first"] else "team_b"] if tossed else None,
                **{name: game[name] for name in ("eleven_a", "eleven_b")},
            },
            "model": self.model,
            "ratings_date": self._row["ratings_date"] and str(self._row["ratings_date"]),
            "in_training": self._row["in_training"],
        }

    def _by_margin(self, describe: Callable[[Array], Any]) -> dict[str, dict[str, Any]] | None:
        if (found := self._prospects) is None:
            return None
        return {
            name: {"runs": describe(found.by_runs[0, side]), "wickets": describe(found.by_wickets[0, side])}
            for side, name in enumerate("AB")
        }

    def __repr__(self) -> str:
        return (
            f"MatchForecast({self.game['team_a']} {self.win:.1%}, {self.game['team_b']} {1 - self.win:.1%})"
        )


def _distribution(chances: Array) -> Distribution:
    return Distribution(Distributions(np.zeros(1, int), chances[None] / chances.sum()))


def _summary(chances: Array) -> dict[str, Any] | None:
    """The chance of winning this way, and the margin if so. None if the toss has ruled it out."""
    if not chances.any():
        return None
    listed = {int(at): float(chances[at]) for at in np.flatnonzero(chances >= _SHOWN)}
    return {"chance": float(chances.sum()), **_distribution(chances).summary(), "chances": listed}
