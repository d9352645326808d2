"""From what the user asks for to something that forecasts a season."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
import polars as pl

from tossup.basketball.history import History, examples, require_inputs
from tossup.basketball.models import catalogue
from tossup.basketball.models.catalogue import Fitted
from tossup.basketball.models.model import Model
from tossup.basketball.opinions import read_submission
from tossup.basketball.strength.features import FEATURES
from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.evaluation.protocol import Forecaster

_BY_REQUEST = ("massey", "own_state")  # slow to read or to work out


@dataclass(frozen=True)
class Entrant:
    name: str
    summary: str
    columns: Sequence[str]
    fresh: Callable[[int], Any]  # a forecaster for a season, ready to be fitted
    learns: bool = True
    regular: Model | None = None  # for college's regular season, if that has a model of its own

    def forecast(self, season: int, training: pl.DataFrame, rows: pl.DataFrame) -> Array:
        """A's chance in each row, or NaN."""
        model = self.fresh(season)
        if self.learns:
            model.fit(*examples(training))
        features = examples(rows).features
        made = model.forecast(features)
        try:
            win = np.asarray(made["win"], np.float64).reshape(len(rows))
        except LookupError, TypeError, ValueError, pl.exceptions.PolarsError:
            raise InputError(
                f'"{self.name}" must return a frame or dict whose "win" has a chance for each row.'
            ) from None
        if self.regular is not None and not rows["tournament"].all():
            win = np.where(rows["tournament"], win, self.regular.forecast(features)["win"])
        if catalogue.is_named(self.name):  # without its main feature a model would only say 50%
            return np.where(rows[self.columns[0]].is_null().to_numpy(), np.nan, win)
        return win

    def require(self, rows: pl.DataFrame) -> None:
        if catalogue.is_named(self.name):
            require_inputs(self.name, rows)


def entrants(
    models: Iterable[object] | Mapping[str, object], history: History, seed: int
) -> dict[str, Entrant]:
    if isinstance(models, str | os.PathLike):
        models = [models]
    if not isinstance(models, Mapping):
        models = {
            str(each) if isinstance(each, str | os.PathLike) else type(each).__name__: each for each in models
        }
    return {name: _entrant(name, model, history, seed) for name, model in models.items()}


def _entrant(name: str, model: Any, history: History, seed: int) -> Entrant:
    text = str(model) if isinstance(model, str | os.PathLike) else ""
    if text.lower().endswith(".npz") or isinstance(model, Fitted):
        saved = Fitted.load(text) if text else model
        summary = f"{saved.name}, as trained to {saved.trained_until}."
        entrant = Entrant(
            name, summary, saved.model.columns, lambda season: history.fitted(saved, season).model, False
        )
        return _all_season(entrant, saved.name, history)
    if (
        Path(text).suffix.lower() in (".csv", ".parquet")
        or isinstance(model, pl.DataFrame)
        or hasattr(model, "iloc")
    ):
        submitted = _Submitted(model)
        return Entrant(name, "A submission made elsewhere.", (), lambda _: submitted, False)
    if text and (catalogue.is_named(text) or ":" not in text):
        blank = catalogue.make(text, history.college, seed)
        entrant = Entrant(name, catalogue.summary(text), blank.columns, lambda _: deepcopy(blank))
        return _all_season(entrant, text, history)
    if catalogue.is_named(name):
        raise InputError(f'"{name}" is a built-in model. Give yours another name.')
    own = _imported(text) if text else model
    if hasattr(own, "predict_proba") and not hasattr(own, "forecast"):
        own = _Classifier(own, catalogue.make(catalogue.DEFAULT, history.college).columns)
    if not isinstance(own, Forecaster):
        raise InputError(
            f'Cannot backtest "{name}". Give an object with fit(features, labels) and forecast(features), '
            "or a scikit-learn classifier."
        )
    columns = getattr(own, "columns", [each for each in FEATURES if each not in _BY_REQUEST])
    if strange := [each for each in columns if each not in FEATURES]:
        raise InputError(f'No feature "{strange[0]}". Choose from {", ".join(FEATURES)}.')
    return Entrant(name, "The user's own model.", columns, lambda _: deepcopy(own))


def _all_season(entrant: Entrant, model: str, history: History) -> Entrant:
    if not history.college or model != catalogue.DEFAULT:
        return entrant
    regular = catalogue.regular_season()
    return replace(entrant, regular=regular, columns=[*dict.fromkeys((*entrant.columns, *regular.columns))])


def _imported(reference: str) -> object:
    sys.path.append(str(Path.cwd()))
    try:
        named = resolve_name(reference)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(
            f'Cannot load "{reference}": {error}. Give module:Class, installed or in this folder.'
        ) from error
    finally:
        sys.path.remove(str(Path.cwd()))
    return named() if callable(named) else named


@dataclass
class _Classifier:
    """A scikit-learn classifier on the default model's features, with each game both ways round."""

    estimator: Any
    columns: Sequence[str]

    def fit(self, features: pl.DataFrame, labels: pl.DataFrame) -> None:
        gaps, won = features.select(self.columns).fill_null(0).to_numpy(), labels["won"].to_numpy()
        self.estimator.fit(np.vstack([gaps, -gaps]), np.concatenate([won, 1 - won]))

    def forecast(self, features: pl.DataFrame) -> dict[str, Array]:
        return {
            "win": self.estimator.predict_proba(features.select(self.columns).fill_null(0).to_numpy())[:, 1]
        }


class _Submitted:
    """A Kaggle submission, which speaks only of tournament games."""

    def __init__(self, source: object) -> None:
        self.chances = read_submission(source)

    def forecast(self, features: pl.DataFrame) -> dict[str, list[float]]:
        games = features.select("season", "team_a", "team_b").rows()
        return {"win": [self.chances.get(season, {}).get((a, b), np.nan) for season, a, b in games]}
