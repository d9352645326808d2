"""A small stored league to backtest on, and models that are right or wrong in known ways."""

import datetime

import numpy as np

from tests.builder import random_match
from tests.replaying import stored
from tossup import cricket

TEAMS = ("Reds", "Blues", "Greens", "Golds")
DATES = {"train_until": "2022-12-31", "validate_until": "2023-03-31"}
TRAINED, VALIDATED, TESTED = 74, 18, 18


def on(number):
    """Two matches every ten days, through 2022 and the first half of 2023."""
    return datetime.date(2022, 1, 1) + datetime.timedelta(10 * (number // 2))


def league(numbers=range(TRAINED + VALIDATED + TESTED), **options):
    """The Reds are much the best side. Even-numbered matches are theirs."""
    matches = {}
    for number in numbers:
        order = 1 if number % 4 < 2 else -1
        teams = (TEAMS[2:] if number % 2 else TEAMS[:2])[::order]
        edge = 0 if number % 2 else 0.45 * order
        matches[f"m{number:03}"] = random_match(number, date=on(number), teams=teams, edge=edge, **options)
    return matches


def store_league(**changed):
    stored(league() | changed)


def backtest(models, **options):
    return cricket.backtest(
        models, **({"baseline": "marginal", "resamples": 200, "checks": False} | DATES | options)
    )


def score(results, model, task, **where):
    where = {"period": "validation", "slice": "all"} | where
    return results.scores.filter(model=model, task=task, **where).row(0, named=True)


class Constant:
    def __init__(self, **columns):
        self.columns = columns or {"win_batting_first": 0.5}

    def fit(self, features, labels):
        self.trained_on = features

    def forecast(self, features):
        return {name: np.full(len(features), value) for name, value in self.columns.items()}
