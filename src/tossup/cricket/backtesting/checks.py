"""Setting up the leak checks on cricket's tables."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import polars as pl

from tossup.cricket.backtesting.engine_model import FollowsHistory, aligned
from tossup.cricket.backtesting.entrants import Team
from tossup.cricket.backtesting.outside import ForecastFile
from tossup.cricket.backtesting.questions import BALL_TASK, WIN_TASK
from tossup.cricket.backtesting.trial import Trial
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.prematch.margins import Small
from tossup.cricket.recipes import rows as gate
from tossup.cricket.recipes.catalogue import RECIPES, TREES
from tossup.cricket.recipes.columns import KEYS, NEXT_BALL, WIN
from tossup.cricket.recipes.rung import frequencies
from tossup.cricket.recipes.specialist import Specialist
from tossup.evaluation import leaks
from tossup.evaluation.bootstrap import Estimate, mean_of
from tossup.evaluation.comparison import Comparison
from tossup.evaluation.leaks import Check
from tossup.evaluation.tasks import Task

_SAMPLE = 300  # matches, for refitting on shuffled targets
_RESAMPLES = 2_000
_BORROWED_GAIN = 0.0005  # any match says a little about how fast the game now scores
_LATER = timedelta(2)
_BALLS_KEPT = 3
_ROW = pl.row_index().over("match_id")


def rewrite_history(
    history: MatchTables, day: date, seed: int, cut_innings: int | None
) -> tuple[MatchTables, pl.DataFrame]:
    """Replace the play and results of the matches on `day`, and of all later matches.

    A match on `day` is cut at a random delivery of innings `cut_innings` (1 or 2), or at its first
    delivery if that is None. Later matches are cut at their first delivery. Each continues with a few
    different deliveries, and gets the other winner and the other margin size.

    Returns the new tables, and each rewritten match's `cut`: the index of its first changed delivery.
    """
    history = history.filter(pl.col("date") <= day + _LATER)
    lengths = history.deliveries.group_by("match_id").agg(
        first=(pl.col("innings") == 1).sum(), second=(pl.col("innings") == 2).sum()
    )
    changed = history.matches.filter(pl.col("date") >= day).join(lengths, "match_id").sort("match_id")
    fraction = pl.lit(pl.Series(np.random.default_rng(seed).random(len(changed))))
    cut = {
        None: pl.lit(0),
        1: fraction * pl.col("first"),
        2: pl.col("first") + fraction * pl.col("second"),
    }[cut_innings]
    cuts = changed.select("match_id", "first", cut=(cut * (pl.col("date") == day)).cast(pl.Int64))

    after = pl.col("cut") <= _ROW
    other: dict[str, pl.Expr | int | None] = {
        "batter_runs": 4 * (pl.col("batter_runs") != 4),
        "player_out": None,
        "dismissal": None,
    }
    other |= dict.fromkeys(("wides", "no_balls", "byes", "leg_byes", "penalty", "wickets"), 0)
    deliveries = (
        history.deliveries.join(cuts, "match_id", "left", maintain_order="left")
        .with_columns(pl.when(after).then(value).otherwise(name).alias(name) for name, value in other.items())
        .filter((_ROW - pl.col("cut") <= _BALLS_KEPT).fill_null(True))
    )
    loser = (
        pl.when(pl.col("winner") == pl.col("batting_first")).then("batting_second").otherwise("batting_first")
    )
    small = Small()
    other_result = {
        "winner": loser,
        "by_runs": 1 + small.runs * (pl.col("by_wickets") <= small.wickets),
        "by_wickets": 1 + small.wickets * (pl.col("by_runs") <= small.runs),
    }
    matches = history.matches.join(cuts, "match_id", "left", maintain_order="left").with_columns(
        pl.when(pl.col("cut") < pl.col("first"))
        .then(None)
        .otherwise(pl.col("target_runs", "target_balls"))
        .name.keep(),
        *(
            pl.when(pl.col("cut").is_null()).then(name).otherwise(value).alias(name)
            for name, value in other_result.items()
        ),
    )
    tables = (
        table.select(old.columns).cast(old.schema)
        for table, old in (
            (matches, history.matches),
            (history.squads, history.squads),
            (deliveries, history.deliveries),
        )
    )
    return MatchTables(*tables), cuts


def future(trial: Trial, team: Team, forecasts: Mapping[str, pl.DataFrame], seed: int) -> Iterator[Check]:
    """On the busiest scored day, forecasts up to a cut in each innings must not depend on later play."""
    if (within := _within_scope(trial, team)).scored.is_empty():
        return
    day = trial.matches_of(within.scored)["date"].mode().sort().last()
    assert isinstance(day, date)
    rewrites = [_rewrite_trial(trial, day, seed, cut_innings) for cut_innings in (1, 2)]
    unchanged_rows = pl.concat(rewrite.scored.filter(unchanged) for rewrite, unchanged in rewrites)
    for name, scored in forecasts.items():
        if isinstance(model := team[name], ForecastFile):
            yield _file_check(name, model, trial)
        elif scored.width and not is_control(name):
            before = aligned(unchanged_rows, trial.scored.select(KEYS).hstack(scored))
            after = pl.concat(
                (
                    rewrite.scored.select(KEYS)
                    .hstack(rewrite.forecast(name, model).get_columns())
                    .filter(unchanged)
                    for rewrite, unchanged in rewrites
                ),
                how="diagonal",
            )
            yield leaks.future_changes_nothing(name, before, after)


def _rewrite_trial(trial: Trial, day: date, seed: int, cut_innings: int) -> tuple[Trial, pl.Series]:
    """Return `trial` on a rewritten history, and a mask of the scored rows on `day` up to each cut."""
    history, cuts = rewrite_history(trial.history, day, seed, cut_innings)
    match_ids = trial.scored.filter(pl.col("date") >= day)["match_id"].unique()
    rows = gate.rows_of(history.filter(pl.col("match_id").is_in(match_ids.implode())))
    unchanged = (
        rows.join(cuts, "match_id", "left", maintain_order="left")
        .select((pl.col("date") == day) & (pl.col("cut") >= _ROW))
        .to_series()
    )
    return replace(trial, history=history, scored=rows), unchanged


def _file_check(name: str, model: ForecastFile, trial: Trial) -> Check:
    seen = int(model.forecast(trial.scored)["in_training"].cast(pl.Boolean).sum())
    detail = (
        f"The file says that {seen:,} scored rows are in its model's training period."
        if seen
        else "Finished forecasts cannot be checked."
    )
    return Check("no sight of the future", name, False if seen else None, seen or None, detail)


def shuffled_targets(trial: Trial, unfitted: Team, names: list[str], seed: int) -> Iterator[Check]:
    """Refit on the latest training matches with shuffled labels: nothing should beat the frequencies.

    The frequencies are those of the scored rows, which no constant forecast can beat. Those of a few
    training matches are noisy enough to lose to a coin.
    """
    names = [name for name in names if name != "marginal" and not is_control(name)]
    others = (model for model in unfitted.values() if not isinstance(model, Specialist))
    if not names or any(isinstance(model, FollowsHistory | ForecastFile) for model in others):
        return
    if (trial := _within_scope(trial, unfitted)).scored.is_empty():
        return
    train, scored = _latest(trial.train), _latest(trial.scored)
    labels = leaks.shuffled(train.select(gate.LABELS), seed)
    trial = replace(trial, train=train.with_columns(labels), scored=scored, tuning=None, shelf=None)
    team = deepcopy(unfitted)
    trial.fit(team)
    constants = dict(zip(NEXT_BALL, frequencies(scored["ball"].to_numpy(), len(NEXT_BALL)), strict=True))
    constants[WIN] = frequencies(scored["batting_first_won"].drop_nulls().to_numpy(), 2)[1]
    marginal = scored.with_columns(**constants).select(*constants)
    limit = leaks.compute_gain_limit(min(rows["match_id"].n_unique() for rows in (train, scored)))
    for name in names:
        forecast = trial.forecast(name, team[name])
        for task in (WIN_TASK, BALL_TASK):
            if gain := _gain(task, scored, forecast, marginal, seed):
                yield leaks.gains_nothing(
                    f"shuffled targets: {task.name}", name, gain, "the frequencies", limit
                )


def controls(
    rows: pl.DataFrame, forecasts: Mapping[str, pl.DataFrame], training_match_count: int, seed: int
) -> Iterator[Check]:
    """Compare the enrichments' controls with the trees, on the scored `rows`."""
    match_count = min(training_match_count, rows["match_id"].n_unique())

    def gain(name: str) -> Estimate | None:
        return _gain(BALL_TASK, rows, forecasts[name], forecasts[TREES], seed) if name in forecasts else None

    if estimate := gain("identity:shuffled"):
        limit = leaks.compute_gain_limit(match_count)
        yield leaks.stays_level("shuffled identities", "identity", estimate, TREES, limit)
    if estimate := gain("conditions:borrowed"):
        limit = leaks.compute_gain_limit(match_count, _BORROWED_GAIN)
        yield leaks.gains_nothing("another match's conditions", "conditions", estimate, TREES, limit)


def _gain(
    task: Task, rows: pl.DataFrame, model: pl.DataFrame, base: pl.DataFrame, seed: int
) -> Estimate | None:
    read = {name: task.read(frame) for name, frame in (("model", model), ("base", base))}
    both = Comparison.of(task, rows, {name: each for name, each in read.items() if each is not None}, "base")
    if len(both.forecasts) < 2 or both.rows.is_empty():
        return None
    return mean_of(
        both.by_row["base"]["log_loss"] - both.by_row["model"]["log_loss"], both.match, _RESAMPLES, seed
    )


def _within_scope(trial: Trial, team: Team) -> Trial:
    """Only the matches that all of the team forecast, since a check on the rest could not fail."""
    for model in team.values():
        if isinstance(model, Specialist):
            ours = pl.col("match_id").is_in(trial.history.matches.filter(model.scope)["match_id"].implode())
            trial = replace(trial, train=trial.train.filter(ours), scored=trial.scored.filter(ours))
    return trial


def _latest(rows: pl.DataFrame) -> pl.DataFrame:
    match = pl.col("match_id").rle_id().cast(pl.Int64)
    return rows.filter(match > match.max() - _SAMPLE)


def is_control(name: str) -> bool:
    return name in RECIPES and RECIPES[name].control_of is not None
