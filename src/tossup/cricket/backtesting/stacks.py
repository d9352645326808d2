"""Any models stacked: `stack:engine+lstm`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.cricket.backtesting.engine_model import aligned
from tossup.cricket.backtesting.questions import BALL_TASK, WIN_TASK
from tossup.cricket.recipes import meta
from tossup.cricket.recipes.columns import NEXT_BALL, WIN
from tossup.cricket.recipes.match_state import batting_side
from tossup.cricket.recipes.recipe import FAMILIES, FAMILY
from tossup.evaluation.protocol import Arrays, Examples, prefixed, under

PREFIX, MOMENTUM = "stack:", "momentum"


def is_stack(model: object) -> bool:
    return isinstance(model, str) and model.startswith(PREFIX)


@dataclass(frozen=True)
class Stacked:
    members: tuple[str, ...]
    momentum: bool = False

    @classmethod
    def parse(cls, text: str) -> Self:
        names = [name.strip() for name in text.removeprefix(PREFIX).split("+")]
        members = tuple(name for name in names if name != MOMENTUM)
        if not (members and all(names)) or len(set(names)) < len(names) or any(map(is_stack, names)):
            raise InputError(f'Cannot read "{text}". List each model once, as in {PREFIX}engine+lstm.')
        return cls(members, MOMENTUM in names)

    @property
    def summary(self) -> str:
        if len(self.members) == 1 and not self.momentum:
            return f"Control: {self.members[0]} stacked alone, which only recalibrates it."
        read = [*self.members, *["the order of recent balls"] * self.momentum]
        return f"Meta-learners on {', '.join(read[:-1])} and {read[-1]}."


@dataclass
class Combination:
    """A stack's meta-learners, which look its members' finished forecasts up by delivery."""

    stack: Stacked
    forecasts: Mapping[str, pl.DataFrame]  # by member, with the keys of their rows
    learned: Arrays = field(default_factory=dict)

    def fit(self, features: pl.DataFrame, labels: pl.DataFrame) -> None:
        """The members must not have been fitted on these rows."""
        for family, rows in _families(features).items():
            held = Examples(features, labels).filter(rows)
            self.learned |= prefixed(family, meta.learn(held, *self._read(held.features)))

    def forecast(self, features: pl.DataFrame) -> Arrays:
        columns: Arrays = {}
        for family, rows in _families(features).items():
            some = features.filter(rows)
            opinion = meta.combine(under(family, self.learned), some, *self._read(some))
            for name, values in _columns(opinion, some).items():
                columns.setdefault(name, np.full(len(features), np.nan))[rows.to_numpy()] = values
        return columns

    def _read(self, features: pl.DataFrame) -> tuple[list[Arrays], Array | None]:
        given = (aligned(features, self.forecasts[name]) for name in self.stack.members)
        signals = meta.momentum(features).to_numpy() if self.stack.momentum else None
        return [_opinion(each, features) for each in given], signals


def _families(rows: pl.DataFrame) -> dict[str, pl.Series]:
    family = rows.select(FAMILY).to_series()
    return {each: family == each for each in FAMILIES if each in family}


def _opinion(forecast: pl.DataFrame, features: pl.DataFrame) -> Arrays:
    opinion = {}
    if (win := WIN_TASK.read(forecast)) is not None:
        opinion["win"] = batting_side(win[:, 0], features)
    if (next_ball := BALL_TASK.read(forecast)) is not None:
        opinion["next_ball"] = next_ball
    if "total_p50" in forecast:
        opinion["to_come"] = (forecast["total_p50"] - features["runs"]).to_numpy()
    return opinion


def _columns(opinion: Arrays, features: pl.DataFrame) -> Arrays:
    columns = dict(zip(NEXT_BALL, opinion["next_ball"].T, strict=True)) if "next_ball" in opinion else {}
    if "win" in opinion:
        columns[WIN] = batting_side(opinion["win"], features)
    if "to_come" in opinion:
        columns["total_p50"] = features["runs"].to_numpy() + np.rint(np.maximum(opinion["to_come"], 0))
    return columns
