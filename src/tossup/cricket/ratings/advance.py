"""Moving the ratings forward through recorded matches, one day at a time."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from tossup.common.arrays import Array, groups
from tossup.common.progress import report
from tossup.cricket.ratings import ball_filter, habits, strength
from tossup.cricket.ratings.cards import Cards, read
from tossup.cricket.ratings.fixtures import Fixtures
from tossup.cricket.ratings.recorded import Baseline, Recorded
from tossup.cricket.ratings.situations import RECENT_BALLS, Form
from tossup.cricket.ratings.table import NOT_GIVEN, Ratings
from tossup.cricket.ratings.traits import TRAITS


@dataclass(frozen=True)
class Passage:
    ratings: Ratings  # after the last match
    cards: Cards | None  # of the fixtures asked about, each from its own morning
    kept: dict[int, Ratings]
    form: Form  # before each recorded delivery


def advance(
    ratings: Ratings,
    recorded: Recorded,
    baseline: Baseline,
    asked: Fixtures | None = None,
    keep: Collection[int] = (),
) -> Passage:
    """Absorb every match on the evening of its last day, and read `asked` on the mornings.

    A copy of the ratings is kept from the evening of each day in `keep`.
    """
    scored, setting = recorded.scorecards, recorded.fixtures.setting
    ratings = ratings.with_room_for(recorded.fixtures.keys)
    keys = ratings.locate(recorded.fixtures.keys)
    deliveries = ball_filter.Deliveries(
        scored.starts,
        scored.board.side,
        scored.striker,
        scored.bowler,
        scored.outcomes.ball,
        baseline(scored.board),
    )
    rows = len(scored.match)
    recent = np.empty((rows, 2 * len(RECENT_BALLS)), np.float32)
    pitch, innings, first_innings, duel = np.empty((4, rows, TRAITS), np.float32)
    form = Form(np.ones(rows, bool), pitch, innings, first_innings, duel, recent)

    # A match that ran into another day is played twice: for its form on the first, to learn on the last.
    # A match with a placeholder team is played for its form alone.
    identified = (keys.teams != NOT_GIVEN).all(axis=1)
    beginning = _group_by_day(setting.day, (recorded.last_day > setting.day) | ~identified)
    ending = _group_by_day(recorded.last_day, identified)
    questions = _group_by_day(asked.setting.day, np.ones(len(asked), bool)) if asked else {}
    asked = asked and Fixtures(asked.setting, ratings.locate(asked.keys))
    answers, kept = [], {}

    days = sorted(beginning.keys() | ending.keys() | questions.keys())
    for done, day in enumerate(days, 1):
        if asked and day in questions:
            today = asked.take(questions[day])
            answers.append(read(ratings, today.setting, today.keys)[0])
        for matches, learn in ((beginning.get(day), False), (ending.get(day), True)):
            if matches is not None:
                today = Fixtures(setting.take(matches), keys.take(matches))
                cards, belief = read(ratings, today.setting, today.keys)
                shown = today.setting.day == day
                lesson = ball_filter.play(ratings, today, cards, matches, deliveries, form, shown)
                if learn:
                    parts = recorded.parts.take(matches)
                    ball_filter.absorb(ratings.entries, lesson)
                    strength.absorb(ratings, today.setting, today.keys, belief, parts.margin, cards.home)
                    habits.absorb(ratings, today.setting.day, today.keys, cards, lesson, parts)
        if day in keep:
            kept[day] = ratings.with_room_for(recorded.fixtures.keys.take(slice(0)))
        report("Rating players and teams", done, len(days))

    order = np.argsort(np.concatenate(list(questions.values()))) if questions else None
    return Passage(ratings, None if order is None else Cards.concat(answers).take(order), kept, form)


def _group_by_day(days: Array, mask: Array) -> dict[int, Array]:
    """The indices at which `mask` is true, by day."""
    indices = np.flatnonzero(mask)
    return {int(days[indices[rows[0]]]): indices[rows] for rows in groups(days[indices])}
