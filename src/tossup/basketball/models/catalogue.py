"""Models by name, and as files."""

import json
import os
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tossup.basketball.models.linear import Linear
from tossup.basketball.models.model import Model
from tossup.common.errors import InputError
from tossup.common.saved import SavedArrays, save_arrays

DEFAULT, ENSEMBLE = "ratings", "efficiency-ensemble"
FORMAT = 1
SUMMARIES = {
    DEFAULT: "Opponent-adjusted strength and home court, with the additions that the backtest supports.",
    "strength": "Opponent-adjusted strength and home court alone.",
    "seeds": "The difference in seeds, and home court.",
    "elo": "Plain Elo from wins and losses, and home court.",
    ENSEMBLE: "The published blend of logistic regression, XGBoost and a random forest, on season averages.",
    f"{ENSEMBLE}:learned": "The same members, with weights learned on held-out seasons.",
    "stack": "The ratings and efficiency-ensemble, joined by a logistic regression on held-out seasons.",
}
ADDITIONS = {
    "seeds": ("seed",),
    "massey": ("massey",),
    "conference": ("conference",),
    "coach": ("coach",),
    "travel": ("own_state",),
    "style": ("rebounding_clash", "turnover_clash", "tempo"),
    **{name: (name,) for name in ("form", "preseason", "turnovers", "blocks")},
}
_COLLEGE = ("strength", "home_men", "home_women", "turnovers", "blocks", "form", "seed")
_PROFESSIONAL = (
    "strength",
    "home_court",
    "home_side",
    "early_season",
    "form",
    "blocks",
    "back_to_back",
    "busy_week",
    "overtime",
)
_SIMPLE = {"strength": "strength", "seeds": "seed", "elo": "elo"}
_REGULAR_POINTS, _REGULAR_SCALE = 0.93, 0.15  # fitted on the regular season of 2019, men's and women's


def is_named(name: str) -> bool:
    return name in SUMMARIES or bool(re.fullmatch(f"{DEFAULT}([+-]({'|'.join(ADDITIONS)}))+", name))


def changes(name: str, sign: str) -> list[str]:
    """The features that a name such as ratings+coach-seeds adds (+) or takes away (-)."""
    found = re.findall(rf"\{sign}(\w+)", name) if name.startswith(DEFAULT) else []
    return [column for each in found for column in ADDITIONS[each]]


def summary(name: str) -> str:
    return SUMMARIES.get(name) or "The " + name.replace("+", ", with ").replace("-", ", without ") + "."


def make(name: str, college: bool, seed: int = 0) -> Model:
    if not is_named(name):
        raise InputError(
            f'No model "{name[:60]}". Choose from {", ".join(SUMMARIES)}; {DEFAULT}+NAME or -NAME with '
            f"{', '.join(ADDITIONS)}; or a saved .npz file."
        )
    if name in _SIMPLE:
        return Linear((_SIMPLE[name], "home_court"))
    if name.startswith(DEFAULT):
        columns = dict.fromkeys((*(_COLLEGE if college else _PROFESSIONAL), *changes(name, "+")))
        return Linear([each for each in columns if each not in changes(name, "-")])
    from tossup.basketball.models.ensemble import Ensemble, Stack

    if name == "stack":
        return Stack(make(DEFAULT, college), Ensemble(seed=seed))
    return Ensemble(learned=name != ENSEMBLE, seed=seed)


def regular_season() -> Model:
    """The default for college before the tournament's eve, where weights learned on tournaments do harm."""
    plain = Linear(("strength", "home_court"))
    plain.points, plain.scale = _REGULAR_POINTS * plain.points, _REGULAR_SCALE
    return plain


class Fitted(NamedTuple):
    name: str
    model: Model
    college: bool
    games: int
    trained_until: int  # the last season that it may have seen

    def save(self, path: str | os.PathLike[str]) -> None:
        about = self._asdict() | {"model": list(self.model.columns), "format": FORMAT}
        save_arrays(Path(path).expanduser(), {"about": np.array(json.dumps(about)), **self.model.state()})

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Fitted:
        remedy = "Make one with `tossup basketball train`."
        try:
            arrays = SavedArrays(Path(path).expanduser(), remedy)
            about = json.loads(str(arrays["about"]))
            if about.pop("format") != FORMAT:
                raise ValueError(f"it is not of format {FORMAT}")
            model = make(about["name"], about["college"])
            if about["model"] != list(model.columns):
                raise ValueError("it has other features")
            model.restore(dict(arrays))
            return cls(**about | {"model": model})
        except InputError:
            raise
        except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
            raise InputError(
                f'Cannot load the model "{path}": {str(error).partition(". ")[0]}. {remedy}'
            ) from error
