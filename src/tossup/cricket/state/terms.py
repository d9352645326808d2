"""The innings length and the target in force before each delivery of recorded matches."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from tossup.common.arrays import Array, Rows
from tossup.cricket.formats import BY_NAME
from tossup.cricket.state.par import G50
from tossup.cricket.state.revisions import ChaseTerms, InningsSummary, RevisedChase

RAIN_RULES = ("D/L", "VJD")


@dataclass(frozen=True)
class Terms(Rows):
    """A row a delivery."""

    length: Array  # of the innings, in legal balls
    target: Array  # the winning score; 0 in a first innings
    revised: Array  # a chase whose terms are not the first-innings total plus one in the scheduled length
    uncertain: Array  # the file does not show which terms were in force


@dataclass(frozen=True)
class Progress(Rows):
    """A row a delivery. Runs are those of the innings' deliveries alone."""

    chasing: Array
    first_innings_runs: Array  # 0 in a first innings
    balls_before: Array  # legal balls, with each completed over counted in full
    balls_after: Array
    runs_after: Array
    wickets_after: Array


def compute_terms(matches: pl.DataFrame, starts: Array, progress: Progress) -> Terms:
    """`starts` holds each match's first row of `progress`, and then the row count."""
    row_counts, chasing = np.diff(starts), progress.chasing
    columns = matches.select(
        "scheduled_balls",
        chase_length=pl.min_horizontal("target_balls", "scheduled_balls"),
        target=pl.col("target_runs").fill_null(0),
        penalties=pl.col("penalty_before_1") + pl.col("penalty_after_1"),
    ).cast(pl.Int16)
    scheduled, chase_length, recorded, penalties = (
        np.repeat(column.to_numpy(), row_counts) for column in columns
    )
    original = (progress.first_innings_runs + penalties + 1) * chasing
    length = np.where(chasing, chase_length, scheduled)
    target = np.where(recorded > 0, recorded, original) * chasing
    differs = (length != scheduled) | (target != original)
    terms = Terms(length, target, differs, np.zeros(len(length), bool))

    annotated = matches.select(pl.col("revisions").is_not_null() | pl.col("method").is_not_null()).to_series()
    has_revision = np.diff(np.concatenate([[0], np.cumsum(differs)])[starts]) > 0
    for index in np.flatnonzero((has_revision | annotated.to_numpy()) & (row_counts > 0)).tolist():
        rows, match = slice(starts[index], starts[index + 1]), matches.row(index, named=True)
        if stated := json.loads(match["revisions"] or "[]"):
            _apply_stated_revisions(terms.take(rows), stated, match["scheduled_balls"], chasing[rows])
        elif has_revision[index]:
            _apply_inferred_revision(terms.take(rows), match, progress.take(rows))
        elif match["method"] in RAIN_RULES:  # rain decided the match, and no revision is recorded
            terms.uncertain[rows] = chasing[rows]
        terms.revised[rows] &= (length[rows] != scheduled[rows]) | (target[rows] != original[rows])
    return terms


def _apply_stated_revisions(
    terms: Terms, revisions: list[list[int]], max_length: int, chasing: Array
) -> None:
    """Overwrite one match's `terms` with those that its scorer entered."""
    revisions = sorted(revisions)
    stops = [delivery for delivery, _, _ in revisions[1:]]
    for (start, length, target), stop in zip(revisions, [*stops, None], strict=True):
        terms.length[start:stop] = min(length, max_length)
        terms.target[start:stop] = target * chasing[start:stop]


def _apply_inferred_revision(terms: Terms, match: dict[str, Any], progress: Progress) -> None:
    """Overwrite one match's `terms`, which hold the recorded ones, with those in force at each ball."""
    chasing = progress.chasing
    if chasing[0]:  # the file has no first innings
        terms.uncertain[:] = True
        return

    def summarise_innings(number: int, row: int) -> InningsSummary:
        penalties = match[f"penalty_before_{number}"] + match[f"penalty_after_{number}"]
        return InningsSummary(
            int(progress.runs_after[row]) + penalties,
            int(progress.wickets_after[row]),
            int(progress.balls_after[row]),
            match[f"powerplay_balls_{number}"] or 0,
        )

    revision = RevisedChase(
        format=BY_NAME[match["format"]],
        scheduled_balls=match["scheduled_balls"],
        g50=G50[match["gender"]],
        first=summarise_innings(1, int(chasing.argmax()) - 1),
        chase=summarise_innings(2, -1),
        recorded=ChaseTerms(int(terms.length[-1]), int(terms.target[-1])),
        decided_by_runs=bool(match["method"]) and (match["result"] == "tie" or bool(match["by_runs"])),
    ).infer_revision()
    balls = progress.balls_before
    before = chasing & (balls < revision.start)
    if match["result"] is None:  # the recorded terms are the current ones
        before[-1] = False
    terms.length[before], terms.target[before] = revision.initial
    terms.uncertain[:] = chasing & (balls >= revision.uncertain.start) & (balls < revision.uncertain.stop)
