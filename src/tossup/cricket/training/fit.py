"""From recorded matches to a model."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import polars as pl

from tossup import __version__
from tossup.common.errors import InputError
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.engine import induction
from tossup.cricket.engine.engine import Engine, baseline_logits
from tossup.cricket.formats import FORMATS, HUNDRED, T20
from tossup.cricket.model import About, Model
from tossup.cricket.names.directory import Directory
from tossup.cricket.prematch import lessons
from tossup.cricket.ratings.advance import advance
from tossup.cricket.ratings.checkpoints import Checkpoints
from tossup.cricket.ratings.recorded import Recorded
from tossup.cricket.ratings.settings import Settings
from tossup.cricket.ratings.table import Ratings
from tossup.cricket.ratings.timeline import ledger_of
from tossup.cricket.training import ball_nets
from tossup.cricket.training.samples import Sampler, views
from tossup.cricket.training.steering import Choices, fit_steering

MIN_MATCHES = 30
"""Uninterrupted matches of a gender and format, below which a model will not forecast it."""

MONTHLY_CHECKPOINTS = 24
"""The last so many months each get a checkpoint, and earlier years one each."""


@dataclass(frozen=True)
class Plan:
    """The choices behind a model. The defaults were made on the validation period."""

    seed: int = 0
    ratings: Settings = field(default_factory=Settings.tuned)
    steering: Choices = field(default_factory=Choices)


def fit_model(tables: MatchTables, names: Directory, plan: Plan) -> Model:
    """The same matches and plan give the same model, whatever the order of the matches."""
    rng = np.random.default_rng(plan.seed)
    recorded = Recorded.of(tables)
    covers = _covered(recorded)
    neutral = Ratings.neutral(plan.ratings)

    # Weak sides are the ones most often found eight down, so a baseline fitted with no ratings credits
    # the state with part of their weakness. A second fit, beside the first ratings, takes that back.
    baseline = ball_nets.fit_first_baseline(recorded, rng)
    passage = advance(neutral, recorded, partial(baseline_logits, baseline), recorded.fixtures)
    baseline = ball_nets.fit_baseline(Sampler.of(recorded, passage, rng))
    del passage
    keep = _checkpoint_days(recorded.last_day)
    passage = advance(
        neutral, recorded, partial(baseline_logits, baseline), views(recorded.fixtures, rng), keep
    )
    checkpoints = Checkpoints.of(passage.kept, ledger_of(tables.matches))
    sampler = Sampler.of(recorded, passage, rng)
    del passage

    next_ball = ball_nets.fit_next_ball(sampler, baseline)
    planner = ball_nets.fit_planner(sampler)
    built = {
        int(each): induction.build(planner, each) for each in np.unique(recorded.fixtures.setting.format)
    }
    engine = Engine(
        baseline,
        planner.net,
        next_ball,
        fit_steering(sampler, built, plan.steering),
        planner.runs_within,
        built,
    )
    first, last = tables.matches.select(pl.col("date").min(), pl.col("end_date").max()).row(0)
    about = About("", str(first), str(last), len(tables), covers, plan.seed, __version__)
    before_match = lessons.learn(engine, recorded, sampler.cards)
    return Model(about, engine, checkpoints, names.to_json(), before_match=before_match).stamped()


def _covered(recorded: Recorded) -> list[str]:
    usable = recorded.scorecards.matches.filter(~recorded.results.interrupted)
    counts = Counter(usable.select("gender", "format").iter_rows())
    covers = [
        f"{gender} {each.name}"
        for gender in ("men", "women")
        for each in FORMATS
        # The Hundred is close enough to T20 to be forecast before any has been played.
        if counts[gender, each.name] + (each is HUNDRED) * counts[gender, T20.name] >= MIN_MATCHES
    ]
    if not covers:
        raise InputError(
            f"Training needs at least {MIN_MATCHES} finished, uninterrupted matches of one gender "
            f"and format, and found {max(counts.values(), default=0)}. Ingest more, or give a later date."
        )
    return covers


def _checkpoint_days(last_days: np.ndarray) -> set[int]:
    """The last day with a match in each year, and in each recent month."""
    days = np.unique(last_days)
    month = days.astype("datetime64[D]").astype("datetime64[M]").astype(np.intp)
    period = np.where(month > month[-1] - MONTHLY_CHECKPOINTS, month, month // 12)
    return set(days[np.diff(period, append=-1) != 0].tolist())
