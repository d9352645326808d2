"""The ball-by-ball filter: a diagonal extended Kalman step after every delivery.

Each match is played on its own copy of the ratings on its card, so no match sees another of the same
day. What it learnt is folded back afterwards, in information form.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tossup.common.arrays import Array, Rows
from tossup.common.kernels import kernel
from tossup.cricket.data.limits import MAX_SQUAD
from tossup.cricket.ratings.cards import Cards
from tossup.cricket.ratings.fixtures import YEAR, Fixtures
from tossup.cricket.ratings.settings import KINDS
from tossup.cricket.ratings.situations import RECENT_BALLS, Form
from tossup.cricket.ratings.strength import strangeness
from tossup.cricket.ratings.table import BATTING, BOWLING, NOT_GIVEN, Entries, Ratings
from tossup.cricket.ratings.traits import LOADINGS, TRAITS
from tossup.cricket.state.balls import RUNS, WICKET

# A match's own copy of the ratings is a stack of these, then the sides by role, then the players by role.
_CONDITIONS = ("era", "competition", "ground", "match", "innings", "innings")
_SHARED, _INNINGS, _SIDES = 4, 4, len(_CONDITIONS)
_PLAYERS = _SIDES + 4
_KIND = np.array(
    [
        KINDS.index(kind)
        for kind in (*_CONDITIONS, *("batting", "bowling") * 2, *("batter", "bowler") * 2 * MAX_SQUAD)
    ]
)
_ROLE = np.array([BATTING] * _SIDES + [BATTING, BOWLING] * (2 + 2 * MAX_SQUAD))
_IS_SIDE = np.isin(_KIND, [KINDS.index("batting"), KINDS.index("bowling")])
_KEPT = np.exp(-1 / RECENT_BALLS).astype(np.float32)


class Deliveries(NamedTuple):
    starts: Array  # each match's first row, and then the number of rows
    side: Array
    striker: Array
    bowler: Array
    ball: Array
    baseline: Array  # logits from the state of the match alone


@dataclass(frozen=True)
class Lesson(Rows):
    """What matches taught, for each rating in their stacks."""

    rows: Array
    prior_mean: Array
    prior_variance: Array
    mean: Array
    variance: Array

    @property
    def sides(self) -> Array:
        return self.mean[:, _SIDES:_PLAYERS].reshape(-1, 2, 2, TRAITS)

    @property
    def players(self) -> Array:
        return self.mean[:, _PLAYERS:].reshape(-1, 2, MAX_SQUAD, 2, TRAITS)


def play(
    ratings: Ratings,
    today: Fixtures,
    cards: Cards,
    matches: Array,
    balls: Deliveries,
    form: Form,
    shown: Array,
) -> Lesson:
    """Filter `matches`, and for those marked `shown` write the form before each delivery."""
    setting, keys, entries, spreads = today.setting, today.keys, ratings.entries, ratings.settings
    count = len(cards)
    unrated = np.full((count, _SIDES - 3), NOT_GIVEN)
    by_role = np.repeat(np.hstack([keys.teams, keys.players.reshape(count, -1)]), 2, axis=1)
    rows = np.column_stack([keys.era, keys.competition, keys.ground, unrated, by_role])
    fresh = np.zeros((count, _SIDES - 3, TRAITS), np.float32)
    stack = (cards.era, cards.competition, cards.ground, fresh, cards.sides, cards.players)
    mean = np.concatenate([part.reshape(count, -1, TRAITS) for part in stack], axis=1, dtype=np.float32)

    years = np.maximum(setting.day[:, None] - entries.day[rows], 0)[..., None] / YEAR
    scale = np.where(_IS_SIDE & (setting.international < 0)[:, None], spreads.club**2, 1)[..., None]
    strangers = np.zeros(scale.shape)
    strangers[:, _SIDES:_PLAYERS, 0] = spreads.strangers * strangeness(entries, setting, keys).repeat(2, 1)
    variance = np.where(
        entries.played[rows][..., None] > 0,
        entries.variance[rows, _ROLE] + years * scale * spreads.drift[_KIND] ** 2,
        np.minimum(scale + strangers**2, 1) * spreads.prior[_KIND] ** 2,
    ).astype(np.float32)

    lesson = Lesson(rows, mean, variance, mean.copy(), variance.copy())
    moves = (form.pitch, form.innings, form.duel, form.first_innings)
    _play(matches, shown, balls, lesson.mean, lesson.variance, moves, form.recent)
    return lesson


def absorb(entries: Entries, lesson: Lesson) -> None:
    """Fold matches back in. Several may have taught something about the same rating."""
    _absorb(entries.mean, entries.variance, *lesson.columns().values())


@kernel(fastmath=True, nogil=True)
def _play(
    matches: Array,
    shown: Array,
    balls: Deliveries,
    means: Array,
    variances: Array,
    moves: tuple[Array, ...],
    recent: Array,
) -> None:
    classes = LOADINGS.shape[1]
    chance = np.empty(classes, np.float32)
    offset, doubt, step, shrink = np.empty((4, TRAITS), np.float32)
    moved = np.empty((len(moves), TRAITS), np.float32)
    for number, match in enumerate(matches):
        mean, variance, prior = means[number], variances[number], means[number].copy()
        lately = np.zeros((2, recent.shape[1]), np.float32)  # by side
        for row in range(balls.starts[match], balls.starts[match + 1]):
            side = np.intp(balls.side[row])
            own, bat, field = _INNINGS + side, _SIDES + 2 * side, _SIDES + 2 * (1 - side) + 1
            batter = _PLAYERS + 2 * (side * MAX_SQUAD + balls.striker[row])
            bowler = _PLAYERS + 2 * ((1 - side) * MAX_SQUAD + balls.bowler[row]) + 1
            involved: tuple[Any, ...] = (0, 1, 2, 3, own, bat, field, batter, bowler)

            offset[:] = doubt[:] = moved[:] = 0
            for position, each in enumerate(involved):
                part = 0 if position < _SHARED else 1 if each < _PLAYERS else 2
                for trait in range(TRAITS):
                    offset[trait] += mean[each, trait]
                    doubt[trait] += variance[each, trait]
                    moved[part, trait] += mean[each, trait] - prior[each, trait]
            if side == 1:
                for each in (_INNINGS, _SIDES, _SIDES + 3):
                    for trait in range(TRAITS):
                        moved[3, trait] += mean[each, trait] - prior[each, trait]
            if shown[number]:
                recent[row] = lately[side]
                for part, form in enumerate(moves):
                    for trait in range(TRAITS):
                        form[row, trait] = moved[part, trait]

            for ball in range(classes):
                logit = balls.baseline[row, ball]
                for trait in range(TRAITS):
                    logit += offset[trait] * LOADINGS[trait, ball]
                chance[ball] = np.exp(logit)
            chance /= chance.sum()
            runs, wicket = RUNS[balls.ball[row]], (balls.ball[row] == WICKET) - chance[WICKET]
            for ball in range(classes):
                runs -= chance[ball] * RUNS[ball]
            for span, kept in enumerate(_KEPT):
                lately[side, 2 * span] = kept * lately[side, 2 * span] + runs
                lately[side, 2 * span + 1] = kept * lately[side, 2 * span + 1] + wicket
            for trait in range(TRAITS):
                expected = square = np.float32(0)
                for ball in range(classes):
                    expected += chance[ball] * LOADINGS[trait, ball]
                    square += chance[ball] * LOADINGS[trait, ball] ** 2
                information = square - expected**2
                damping = 1 / (1 + information * doubt[trait])
                step[trait] = (LOADINGS[trait, balls.ball[row]] - expected) * damping
                shrink[trait] = information * damping
            for each in involved:
                for trait in range(TRAITS):
                    mean[each, trait] += variance[each, trait] * step[trait]
                    variance[each, trait] -= variance[each, trait] ** 2 * shrink[trait]


@kernel()
def _absorb(
    means: Array,
    variances: Array,
    rows: Array,
    prior: Array,
    prior_variance: Array,
    mean: Array,
    variance: Array,
) -> None:
    # First let time pass for every rating, and only then add up what the matches taught.
    for learning in (False, True):
        for match in range(rows.shape[0]):
            for each in range(rows.shape[1]):
                if rows[match, each] == NOT_GIVEN:
                    continue
                now, doubt = means[rows[match, each], _ROLE[each]], variances[rows[match, each], _ROLE[each]]
                for trait in range(TRAITS):
                    at = (match, each, trait)
                    if not learning:
                        now[trait], doubt[trait] = prior[at], prior_variance[at]
                        continue
                    gained = 1 / variance[at] - 1 / prior_variance[at]
                    doubt[trait] = 1 / (1 / doubt[trait] + gained)
                    pull = (mean[at] - prior[at]) / variance[at] - gained * (now[trait] - prior[at])
                    now[trait] += doubt[trait] * pull
