"""Running averages: where players bat, how much they bowl, and what is usual in each competition."""

from dataclasses import replace

import numpy as np

from tossup.common.arrays import Array
from tossup.cricket.ratings.ball_filter import Lesson
from tossup.cricket.ratings.cards import Cards
from tossup.cricket.ratings.fixtures import Keys
from tossup.cricket.ratings.recorded import Parts
from tossup.cricket.ratings.table import BOWLING, NOT_GIVEN, Entries, Ratings
from tossup.cricket.ratings.traits import QUALITY_TRAIT

# How many matches each average remembers.
PLAYER_MEMORY, ELEVEN_MEMORY, COMPETITION_MEMORY, ERA_MEMORY = 4, 2, 50, 300
LAST_PLACE = 11
MIN_REPRESENTATIVE_BALLS = 60
"""Without a team list, the players of fewer balls than this represent only a part of their side."""


def absorb(ratings: Ratings, days: Array, keys: Keys, cards: Cards, lesson: Lesson, parts: Parts) -> None:
    """Bring the averages up to date, and count the matches as played."""
    entries, tuned = ratings.entries, ratings.settings
    growth = np.array([tuned.batting_growth, -tuned.bowling_growth], np.float32)
    entries.mean[keys.players, :, QUALITY_TRAIT] += entries.learning(keys.players)[..., None] * growth
    _players(entries, keys, cards, parts)
    # A table of balls names no elevens, but by the end it shows who batted and bowled.
    named_balls = parts.balls * (keys.players != NOT_GIVEN)[..., None]
    played = np.where(cards.eleven_known[..., None], cards.starters, named_balls.any(axis=-1))
    after = replace(cards, starters=played, sides=lesson.sides, players=lesson.players)
    coverage = named_balls.sum(axis=2) / np.maximum(parts.balls.sum(axis=2), MIN_REPRESENTATIVE_BALLS)
    _usual(entries, keys, after, cards, np.where(cards.eleven_known[..., None], 1, coverage))
    rows = np.hstack([each.reshape(len(days), -1) for each in keys.columns().values()])
    np.add.at(entries.played, rows.ravel(), np.int32(1))
    np.maximum.at(entries.day, rows.ravel(), np.repeat(days, rows.shape[1]))
    for column in entries.columns().values():
        column[NOT_GIVEN] = 0


def _players(entries: Entries, keys: Keys, cards: Cards, parts: Parts) -> None:
    rate = 1 / (np.minimum(entries.played[keys.players], PLAYER_MEMORY) + 1.25)
    # Whoever did not bat was somewhere below the last who did.
    batters = parts.batters[..., None]
    below = np.where(cards.place > batters, cards.place, (batters + 1 + LAST_PLACE) / 2)
    place = np.where(parts.place > 0, parts.place, np.minimum(below, LAST_PLACE))
    entries.place[keys.players] = cards.place + rate * (place - cards.place)

    quota = parts.quota[..., None]
    share = np.minimum(parts.balls[..., BOWLING] / np.maximum(quota, 1), 1)
    entries.share[keys.players] = cards.share + rate * np.minimum(quota / 18, 1) * (share - cards.share)
    entries.balls[keys.players] += parts.balls


def _usual(entries: Entries, keys: Keys, after: Cards, before: Cards, coverage: Array) -> None:
    """`coverage`, by side and role, is the share of the eleven that `after.starters` represent."""
    uncovered = (1 - coverage[..., None]).astype(np.float32)
    eleven = after.eleven + uncovered * (before.eleven - after.eleven)
    eleven_strength = (after.starters * entries.strength[keys.players]).sum(axis=2)
    unseen = np.where(before.eleven_known, 0, np.maximum(1 - after.starters.sum(axis=2) / LAST_PLACE, 0))
    eleven_strength += (unseen * before.eleven_strength).astype(np.float32)
    conditions = np.stack([after.competition, after.ground], axis=1)[:, :, None].repeat(2, axis=2)
    mean = np.concatenate([conditions, np.stack([after.sides, eleven], axis=1).mean(axis=2)], axis=1)
    strength = np.zeros(mean.shape[:2], np.float32)
    strength[:, 2:] = np.stack([entries.strength[keys.teams], eleven_strength], axis=1).mean(axis=2)

    rows = np.hstack([keys.usual_in_era, keys.usual_in_competition, keys.usual_eleven]).ravel()
    memory = np.tile([ERA_MEMORY] * 4 + [COMPETITION_MEMORY] * 4 + [ELEVEN_MEMORY] * 2, len(mean))
    distinct, first, which = np.unique(rows, return_index=True, return_inverse=True)
    members = (which == np.arange(len(distinct))[:, None]).astype(np.float32)
    weight = np.minimum(entries.played[distinct], memory[first])[:, None]
    for column, seen in (
        (entries.mean.reshape(len(entries), -1), np.hstack([mean, mean, eleven])),
        (entries.strength[:, None], np.hstack([strength, strength, eleven_strength])),
    ):
        total = weight * column[distinct] + members @ seen.reshape(len(rows), -1)
        column[distinct] = total / (weight + members.sum(axis=1, keepdims=True))
