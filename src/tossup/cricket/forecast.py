"""The forecast of one situation."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from tossup.common.arrays import Array
from tossup.common.distribution import Distribution, Distributions
from tossup.common.errors import InputError
from tossup.cricket.context import Context
from tossup.cricket.engine.forecasts import Batch
from tossup.cricket.model import Model
from tossup.cricket.names.directory import Ground, Player
from tossup.cricket.ratings.situations import Situations
from tossup.cricket.state.balls import CLASSES
from tossup.cricket.state.notation import overs_text, parse_totals

if TYPE_CHECKING:
    from tossup.cricket.reasons.explanation import Explanation


@dataclass(frozen=True)
class Margin:
    """The two ways to win. With the chance of a tie, their chances sum to 1."""

    defended: float  # the side batting first wins
    runs: Distribution | None  # and by how many, if it does
    chased: float  # the chasing side wins
    wickets: Distribution | None


@dataclass(frozen=True, repr=False)
class Forecast:
    """Every field comes from one distribution over how the match ends, and is worked out when read."""

    model: Model
    context: Context
    ratings_date: datetime.date | None  # the last day that the ratings have seen; None if neutral
    _situation: Situations
    _among: Batch | None = None  # one that shares work with other forecasts
    _row: int = 0

    @cached_property
    def _batch(self) -> Batch:
        return self._among or Batch.of(self.model.engine, self._situation)

    @property
    def win(self) -> float:
        """The batting side's chance, a tie counting half."""
        return float(self._batch.outlook.win[self._row])

    @property
    def tie(self) -> float:
        return float(self._batch.outlook.finish.tie[self._row])

    @cached_property
    def total(self) -> Distribution:
        """This innings' total."""
        return self._batch.outlook.total.row(self._row)

    @cached_property
    def wickets(self) -> Distribution:
        """The wickets lost when this innings ends."""
        return self._batch.outlook.wickets.row(self._row)

    @cached_property
    def chase_total(self) -> Distribution:
        """The second innings' total: in a chase, the same as `total`."""
        return self._batch.outlook.finish.chase_total.row(self._row)

    @cached_property
    def chase_wickets(self) -> Distribution:
        return self._batch.outlook.finish.chase_wickets.row(self._row)

    @cached_property
    def margin(self) -> Margin:
        def given(joint: Array) -> Distribution | None:
            joint = joint[self._row, None]
            return Distribution(Distributions(np.zeros(1, int), joint / joint.sum())) if joint.any() else None

        finish = self._batch.outlook.finish
        return Margin(
            float(finish.defended[self._row]),
            given(finish.margin_runs),
            float(finish.chased[self._row]),
            given(finish.margin_wickets),
        )

    @property
    def next_ball(self) -> dict[str, float]:
        """The chance of each class of delivery. At the break, that is the first ball of the chase."""
        return dict(zip(CLASSES, self._batch.next_ball[self._row].tolist(), strict=True))

    @property
    def win_after(self) -> dict[str, float]:
        """The chance of the side batting now, after each class of delivery."""
        return dict(zip(CLASSES, self._batch.win_after[self._row].tolist(), strict=True))

    @property
    def even_score(self) -> int:
        """In a first innings, the total that makes the match even. In a chase, the score that would now."""
        return int(self._batch.outlook.even_score[self._row])

    @property
    def innings(self) -> int:
        return 1 if self._batch.first_innings else 2

    @property
    def decided(self) -> bool:
        return self.innings == 2 and bool(self._situation.board.innings_over[0])

    @property
    def in_training(self) -> bool:
        """Whether the nets were trained on matches of this date. The ratings never see it."""
        return self.context.date.isoformat() <= self.model.about.trained_until

    def after(self, ball: str | int) -> Forecast:
        """The forecast one delivery on. From the break that is a chase, and `win` is the chasing side's."""
        name = {"0": "dot"}.get(str(ball), str(ball).lower().replace("-", "_").replace(" ", "_"))
        if name not in CLASSES:
            raise InputError(f'No ball "{ball}". Give one of {", ".join(CLASSES)}.')
        if self.decided:
            return self
        context = self.context.at_the_break() if self._batch.at_the_break else self.context
        now = self._situation.at_the_break() if self._batch.at_the_break else self._situation
        return Forecast(self.model, context, self.ratings_date, now.after(CLASSES.index(name)))

    def explain(self) -> Explanation:
        """What each group of inputs adds to `win`."""
        from tossup.cricket.reasons.explanation import explain

        return explain(self.model, self.context, self._situation, self.win)

    def situation(self) -> dict[str, Any]:
        """What was forecast, with every name as it was understood."""
        context, crease = self.context, self._situation.crease
        board = {name: int(column[0]) for name, column in self._situation.board.columns().items()}
        batters, bowlers, format_ = context.batters, context.bowlers, context.format

        def name(named: Player | Ground | None) -> str | None:
            return named.name if named else None

        def at(slot: Array, players: list[Player]) -> str | None:
            return players[slot[0]].name if slot[0] >= 0 else None

        return {
            "format": format_.name,
            "gender": context.gender,
            "date": context.date.isoformat(),
            "innings": self.innings,
            "score": f"{board['runs']}/{board['wickets']}",
            "overs": overs_text(board["balls_bowled"], format_),
            "max_overs": overs_text(board["balls_bowled"] + board["balls_left"], format_),
            "balls_left": board["balls_left"],
            "target": board["target"] or None,
            "needed": int(self._situation.board.needed[0]) if board["target"] else None,
            "batting": context.batting,
            "bowling": context.bowling,
            "competition": context.competition,
            "venue": name(context.venue),
            "striker": at(crease.striker, batters),
            "non_striker": at(crease.non_striker, batters),
            "bowler": at(crease.bowler, bowlers),
            "to_bat": [player.name for slot, player in enumerate(batters) if crease.to_bat[0, slot]],
            "bowlers_left": [player.name for slot, player in enumerate(bowlers) if crease.to_bowl[0, slot]],
            "typed_as": {player.name: context.typed_as[player] for player in (*batters, *bowlers)},
        }

    def to_dict(self, passing: Sequence[float] = ()) -> dict[str, Any]:
        """As `live --json` prints it. `passing` lists totals to pass; by default, round ones in reach."""
        margin = self.margin
        lines = parse_totals(passing) or self._round_totals()
        return {
            "win": self.win,
            "tie": self.tie,
            "decided": self.decided,
            "total": self.total.summary(),
            "wickets": self.wickets.summary(),
            "passing": {f"{line:g}": self.total.passing(line) for line in lines},
            "chase_total": self.chase_total.summary(),
            "chase_wickets": self.chase_wickets.summary(),
            "margin": {
                "defended": margin.defended,
                "runs": margin.runs.summary() if margin.runs else None,
                "chased": margin.chased,
                "wickets": margin.wickets.summary() if margin.wickets else None,
            },
            "even_score": self.even_score,
            "next_ball": self.next_ball,
            "win_after": self.win_after,
            "situation": self.situation(),
            "ratings_date": self.ratings_date.isoformat() if self.ratings_date else None,
            "model": self.model.name,
            "trained_until": self.model.about.trained_until,
            "in_training": self.in_training,
        }

    def _round_totals(self) -> list[float]:
        low, high = self.total.quantile(0.05), self.total.quantile(0.95)
        step = next(step for step in (5, 10, 20, 25, 50, 100, 1000) if high - low <= 6 * step)
        return [float(line) for line in range(-(-low // step) * step, high, step)]

    def __repr__(self) -> str:
        now = self.situation()
        chasing = f" chasing {now['target']}" if now["target"] else ""
        state = f"{now['score']} after {now['overs']}{chasing}"
        return f"Forecast({state}: win {self.win:.1%}, total {self.total.mean:.0f})"
