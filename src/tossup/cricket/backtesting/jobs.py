"""The unit of work that goes to a worker: one fold, and the models that share a fit."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from tossup.common.errors import InputError
from tossup.cricket.backtesting import checks
from tossup.cricket.backtesting.entrants import Team
from tossup.cricket.backtesting.stacks import Combination, Stacked
from tossup.cricket.backtesting.trial import Trial
from tossup.cricket.recipes import rows as gate
from tossup.cricket.recipes.catalogue import RECIPES
from tossup.cricket.recipes.columns import KEYS
from tossup.cricket.recipes.projector import Projector
from tossup.cricket.recipes.recipe import FAMILY, Recipe
from tossup.evaluation.leaks import Check
from tossup.evaluation.protocol import Arrays

_CHOSEN = ("rounds", "temperature", "strength", "epochs", "penalty")
_FITTED_OR_NOT = ("training", "held out")
_TO_BE_STACKED = (
    "A stack learns from its members' forecasts of the latest tenth of the training matches, "
    "or with --protocol published, of the validation period."
)


@dataclass
class Outcome:
    rows: int
    forecasts: dict[str, pl.DataFrame]
    checks: list[Check] = field(default_factory=list)
    settings: list[pl.DataFrame] = field(default_factory=list)  # what the recipes chose
    searches: list[pl.DataFrame] = field(default_factory=list)  # and the loss at each prior strength tried
    training: list[pl.DataFrame] = field(default_factory=list)  # or after each epoch
    rehearsed: dict[str, pl.DataFrame] = field(default_factory=dict)  # forecasts of the held-out rows

    def record(self, trial: Trial, name: str, learned: Arrays) -> None:
        for key, value in sorted(learned.items()):
            family, _, setting = key.partition(".")
            where = {"train_until": str(trial.fold.train_until), "model": name, "group": family}
            if setting == "curve":
                self.searches.append(pl.DataFrame(where | {"strength": value[0], "log_loss": value[1]}))
            elif setting == "tuned.losses":
                epoch, best = np.arange(len(value)) + 1, learned[f"{family}.tuned.epochs"]
                for on, (wins, totals) in zip(
                    _FITTED_OR_NOT, value.astype(float).transpose(1, 2, 0), strict=True
                ):
                    point = {"on": on, "epoch": epoch, "kept": (epoch == best) & (on == _FITTED_OR_NOT[1])}
                    self.training.append(pl.DataFrame(where | point | {"log_loss": wins, "rmse": totals}))
            elif setting.endswith(_CHOSEN):
                self.settings.append(pl.DataFrame(where | {"setting": setting, "value": value * 1.0}))


def run_team(
    trial: Trial, unfitted: Team, names: Sequence[str], members: Collection[str], check_seed: int | None
) -> Outcome:
    """Fit a copy of the team and forecast. With a seed, check those of its models that are in `names`.

    Those that are `members` of a stack also forecast the rows that it learns from.
    """
    team = deepcopy(unfitted)
    trial.fit(team)
    wanted = [name for name in team if name in names]
    # The controls are judged against the recipe that they rest on, whether or not it is shown.
    forecasts = {name: trial.forecast(name, team[name]) for name in team if name in wanted or name in RECIPES}
    outcome = Outcome(len(trial.scored), forecasts)
    if check_seed is not None:
        checked, shown = _forecast_only(trial, {name: forecasts[name] for name in wanted})
        outcome.checks += checks.future(checked, team, shown, check_seed)
        outcome.checks += checks.shuffled_targets(checked, unfitted, wanted, check_seed)
    if stacked := [name for name in team if name in members]:
        outcome.rehearsed = _rehearse(trial, unfitted, team, stacked)
    for name in wanted:
        if isinstance(recipe := team[name], Recipe) and not checks.is_control(name):
            outcome.record(trial, name, recipe.learned)
    return outcome


def _rehearse(trial: Trial, unfitted: Team, fitted: Team, names: Sequence[str]) -> dict[str, pl.DataFrame]:
    """Forecasts of the held-out rows, by copies of the models that were not fitted on them."""
    rehearsal = trial.rehearsal()
    if trial.tuning is not None:
        team = fitted
    else:
        team = {name: each.before_refit() for name, each in fitted.items() if isinstance(each, Projector)}
    try:
        if not all(name in team for name in names):
            team = deepcopy(unfitted)
            rehearsal.fit(team)
        return {name: rehearsal.forecast(name, team[name]) for name in names}
    except InputError as error:
        raise InputError(f'Cannot stack "{names[0]}". {_TO_BE_STACKED} For those: {error}') from None


def run_stacks(
    trial: Trial, stacks: Mapping[str, Stacked], members: Sequence[Outcome], check_seed: int | None
) -> Outcome:
    """Fit and apply the meta-learners, given the outcomes of one fold's teams."""
    outcome, held = Outcome(len(trial.scored), {}), trial.rehearsal().scored
    rehearsed, forecasts = (
        {
            name: rows.select(KEYS).hstack(columns.get_columns())
            for each in members
            for name, columns in getattr(each, part).items()
        }
        for part, rows in (("rehearsed", held), ("forecasts", trial.scored))
    )
    for name, stack in stacks.items():
        taught = Combination(stack, rehearsed)
        taught.fit(*gate.examples(held))
        if not taught.learned:
            raise InputError(
                f'The members of "{name}" have no task in common from {held["date"].min()!s} to '
                f"{held['date'].max()!s}. {_TO_BE_STACKED}"
            )
        model = replace(taught, forecasts=forecasts)
        outcome.forecasts[name] = trial.forecast(name, model)
        outcome.record(trial, name, model.learned)
        if check_seed is not None:
            checked, shown = _forecast_only(trial, {name: outcome.forecasts[name]})
            outcome.checks += checks.future(checked, {name: model}, shown, check_seed)
    return outcome


def _forecast_only(trial: Trial, forecasts: dict[str, pl.DataFrame]) -> tuple[Trial, dict[str, pl.DataFrame]]:
    """Without the matches that none of these models forecast, since a check on those could not fail."""
    given = [column.is_not_null() for each in forecasts.values() for column in each]
    marked = trial.scored.with_columns(given=pl.any_horizontal(*given, False))
    keep = marked.select(pl.col("given").any().over("match_id")).to_series()
    if not keep.any():
        return trial, forecasts
    scored = trial.scored.filter(keep)
    train = trial.train.filter(FAMILY.is_in(scored.select(FAMILY).to_series().unique().implode()))
    return replace(trial, train=train, scored=scored), {
        name: each.filter(keep) if each.width else each for name, each in forecasts.items()
    }


def joined(outcomes: Sequence[Outcome]) -> dict[str, pl.DataFrame]:
    """Each model's forecasts over all the folds, null in any fold in which it gave none."""
    by_model = defaultdict(list)
    for outcome in outcomes:
        for name, columns in outcome.forecasts.items():
            by_model[name].append(pl.select(_row=pl.int_range(outcome.rows)).hstack(columns.get_columns()))
    return {name: pl.concat(folds, how="diagonal").drop("_row") for name, folds in by_model.items()}
