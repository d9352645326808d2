"""The recipe: six classifiers for each innings, of which the best on held-out matches forecasts."""

import warnings
from collections.abc import Iterator, Mapping
from typing import ClassVar, NamedTuple

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.common.progress import counter
from tossup.common.trees import Trees
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.recipes.columns import WIN
from tossup.cricket.recipes.recipe import MIN_MATCHES, Lesson, Recipe
from tossup.cricket.recipes.six_features.classifiers import CLASSIFIERS, FOREST
from tossup.cricket.recipes.six_features.inputs import (
    LEAD,
    MENS_ODI,
    SAME_OVER_LEAD,
    SIX,
    STARTS_OVER,
    fixtures,
    six,
    unknown_places,
)
from tossup.cricket.recipes.six_features.players import Players
from tossup.evaluation.caching import digest, source_digest
from tossup.evaluation.protocol import Arrays, Examples, prefixed, under
from tossup.evaluation.scores import log_loss
from tossup.evaluation.shapley import tree_shap

INNINGS = {1: "first", 2: "second"}
_FAMILY = "odi"
_TUNING_ROWS = 4_000  # an even spread of the held-out overs, since one over is much like the next
_SOURCE = (__package__, "tossup.common.trees", "tossup.cricket.prematch.games", "tossup.cricket.names")


class _Sample(NamedTuple):
    inputs: Array
    won: Array  # by B


class SixFeatures(Recipe):
    """It reads elevens, cities and players' figures from the matches that it is given to `follow`."""

    libraries: ClassVar[Mapping[str, str]] = {"sklearn": "scikit-learn"}
    scope: ClassVar[pl.Expr] = MENS_ODI
    scope_title: ClassVar[str] = "men's ODIs"
    lead: ClassVar[pl.Expr] = LEAD

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self.follow(MatchTables.concat([]))

    def follow(self, history: MatchTables) -> None:
        self.history = history.filter(MENS_ODI)
        self.games = fixtures(self.history)

    def fit(self, features: pl.DataFrame, labels: pl.DataFrame, tuning: Examples | None = None) -> None:
        taught = self._overs(Examples(features, labels))
        if (count := taught.features["match_id"].n_unique()) < MIN_MATCHES:
            raise InputError(
                f"The six-features recipe needs at least {MIN_MATCHES} men's ODIs with a winner and team "
                f"lists to train on, and has {count}. Ingest more, or train to a later date."
            )
        super().fit(*taught, tuning and self._overs(tuning))

    def learn(self, lesson: Lesson) -> Arrays:
        done = counter("Tuning six classifiers", len(INNINGS) * len(CLASSIFIERS))
        early = self._players(lesson.head)
        players = self._players(lesson.whole) if lesson.whole else early
        learned = prefixed("players", vars(players))
        for innings, title in INNINGS.items():
            head, held = (self._sample(part, early, innings) for part in (lesson.head, lesson.held))
            if len(np.unique(head.won)) < 2 or not len(held.won):
                raise InputError(
                    "The six-features recipe needs wins by both the first and the second side, and both "
                    "innings of its latest matches. Give it more men's ODIs."
                )
            held = _Sample(*(each[:: 1 + len(each) // _TUNING_ROWS] for each in held))
            whole = lesson.whole and self._sample(lesson.whole, players, innings)
            varies = np.ptp(head.inputs, axis=0) > 0
            own = {"centre": head.inputs.mean(axis=0), "spread": np.where(varies, head.inputs.std(axis=0), 1)}
            for name in CLASSIFIERS:
                own |= prefixed(name, self._tuned(name, own, head, held, whole))
                done(1)
            learned |= prefixed(title, own)
        return learned

    def forecast(self, features: pl.DataFrame) -> Arrays:
        """NaN but in men's ODIs with team lists. Within an over, the features are those of that ball."""
        covered, win = self._covered(features), np.full(len(features), np.nan)
        if covered.any():
            win[covered.to_numpy()] = super().forecast(features.filter(covered))[WIN]
        return {WIN: win}

    def apply(self, learned: Arrays, features: pl.DataFrame) -> Arrays:
        return {WIN: 1 - self._b_wins(learned, features, None)}

    def require(self, features: pl.DataFrame) -> None:
        """Refuse rows that it cannot forecast, and warn of any ground whose country it does not know."""
        if "batting_first_won_toss" not in features:
            raise InputError(
                "The six-features recipe needs both elevens and the toss, which a typed situation lacks. "
                "Use `replay` on the match's file, finished or not, or use the engine."
            )
        if len(others := features["match_id"].filter(~self._covered(features))):
            raise InputError(
                f"The six-features recipe forecasts only men's ODIs whose files list both elevens, and "
                f"{others[0]} is not one. Leave it out, or use the engine."
            )
        if places := unknown_places(self.games):
            note = f"The country is not known, so neither side is at home: {'; '.join(places)}."
            warnings.warn(note, stacklevel=2)

    def inputs(self, features: pl.DataFrame) -> pl.DataFrame:
        """The six features of each row."""
        return six(features, self.games, Players(**under(f"{_FAMILY}.players", self.learned)), self.lead)

    def by_classifier(self, features: pl.DataFrame) -> Arrays:
        """Each classifier's chance that the side batting first wins."""
        return {name: 1 - self._b_wins(under(_FAMILY, self.learned), features, name) for name in CLASSIFIERS}

    def shap(self, features: pl.DataFrame) -> pl.DataFrame:
        """What each feature adds to the forest's chance that B wins, against the innings' training overs."""
        found = np.zeros((len(features), len(SIX)))
        for rows, own, inputs in self._innings(under(_FAMILY, self.learned), features):
            forest = Trees(**under(f"{FOREST}.fitted", own))
            found[rows] = tree_shap(forest, own["nearest neighbours.fitted.inputs"], inputs)
        return pl.DataFrame(found, SIX, orient="row")

    def settings(self) -> pl.DataFrame:
        """What tuning chose for each innings and classifier, its held-out loss, and whether it forecasts."""
        return pl.DataFrame(
            {
                "innings": innings,
                "classifier": name,
                "setting": classifier.setting,
                "value": float(own[f"{name}.setting"][0]),
                "log_loss": float(own[f"{name}.loss"][0]),
                "chosen": name == _best(own),
            }
            for innings, title in INNINGS.items()
            for own in [under(f"{_FAMILY}.{title}", self.learned)]
            for name, classifier in CLASSIFIERS.items()
        )

    def signature(self) -> str:
        return digest(super().signature(), source_digest(*_SOURCE))

    def _covered(self, features: pl.DataFrame) -> pl.Series:
        return features["match_id"].is_in(self.games["match_id"].implode())

    def _overs(self, examples: Examples) -> Examples:
        """The row before each over of the matches that it can learn from."""
        some = examples.filter(
            self._covered(examples.features) & examples.labels["batting_first_won"].is_not_null()
        )
        return some.filter(some.features.select(STARTS_OVER).to_series())

    def _players(self, examples: Examples) -> Players:
        among = pl.col("match_id").is_in(examples.features["match_id"].unique().implode())
        return Players.of(self.history.filter(among))

    def _sample(self, examples: Examples, players: Players, innings: int) -> _Sample:
        inputs = six(examples.features, self.games, players, self.lead)
        inputs, labels = Examples(inputs, examples.labels).filter(examples.features["innings"] == innings)
        return _Sample(inputs.to_numpy(), 1 - labels["batting_first_won"].to_numpy())

    def _tuned(self, name: str, scale: Arrays, head: _Sample, held: _Sample, whole: _Sample | None) -> Arrays:
        classifier = CLASSIFIERS[name]

        def fit(sample: _Sample, setting: float) -> Arrays:
            return classifier.fit(_standard(sample.inputs, scale), sample.won, setting, self.seed)

        fits = [fit(head, each) for each in classifier.candidates]
        asked = _standard(held.inputs, scale)
        losses = np.array([log_loss(classifier.chance(each, asked), held.won).mean() for each in fits])
        best = int(losses.argmin())
        setting = classifier.candidates[best]
        fitted = fit(whole, setting) if whole else fits[best]
        return {"setting": np.array([setting]), "loss": losses[[best]], **prefixed("fitted", fitted)}

    def _innings(self, learned: Arrays, features: pl.DataFrame) -> Iterator[tuple[Array, Arrays, Array]]:
        """For each innings that has rows: which they are, its classifiers and their inputs."""
        inputs = six(features, self.games, Players(**under("players", learned)), self.lead).to_numpy()
        for innings, title in INNINGS.items():
            rows, own = features["innings"].to_numpy() == innings, under(title, learned)
            if rows.any():
                yield rows, own, _standard(inputs[rows], own)

    def _b_wins(self, learned: Arrays, features: pl.DataFrame, classifier: str | None) -> Array:
        chance = np.zeros(len(features))
        for rows, own, inputs in self._innings(learned, features):
            name = classifier or _best(own)
            chance[rows] = CLASSIFIERS[name].chance(under(f"{name}.fitted", own), inputs)
        return chance


class SameOver(SixFeatures):
    """The other reading of "A's lead", which hides the target. The published accuracies fit it better."""

    lead = SAME_OVER_LEAD


def _standard(inputs: Array, scale: Arrays) -> Array:
    return np.asarray((inputs - scale["centre"]) / scale["spread"])


def _best(own: Arrays) -> str:
    return min(CLASSIFIERS, key=lambda name: own[f"{name}.loss"][0])
