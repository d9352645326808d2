"""What the nets read. Each function returns a matrix with a row a situation."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from tossup.common.arrays import Array
from tossup.cricket.data.limits import MAX_SQUAD
from tossup.cricket.formats import FORMATS, HUNDRED, ODI
from tossup.cricket.ratings.cards import Cards
from tossup.cricket.ratings.situations import Situations
from tossup.cricket.ratings.table import BATTING, BOWLING
from tossup.cricket.ratings.traits import EFFECTS, LOADINGS, TRAITS
from tossup.cricket.state import balls
from tossup.cricket.state.scoreboard import BALLS_PER_OVER, FULL_BALLS, NOBODY, POWERPLAY_BALLS, Scoreboard

_IS_ODI = np.array([each is ODI for each in FORMATS])
_IS_HUNDRED = np.array([each is HUNDRED for each in FORMATS])
_EVEN_PRESSURE = np.where(_IS_ODI, -0.15, 0.2)

INNINGS_INPUTS = 3
"""The last steering inputs say which innings it is. They bypass the hidden layer, so that what first
innings' totals teach about ratings and conditions holds for chases too."""

_LAST_BALLS = np.array([balls.DOT, balls.ONE, balls.FOUR, balls.SIX, balls.WIDE, balls.WICKET])


def _kept[Source: (Cards, Situations)](work: Callable[[Source], Array]) -> Callable[[Source], Array]:
    """Work a thing out once for the same cards or situations. It must not depend on the score."""

    @wraps(work)
    def recall(source: Source) -> Array:
        if work.__name__ not in source.derived:
            source.derived[work.__name__] = work(source)
        return np.asarray(source.derived[work.__name__])

    return recall


def state(board: Scoreboard, pace: Array | float = 0.0, dtype: Any = np.float32) -> Array:
    """What the laws and the scoreboard say about the next ball, as if in an innings of full length.

    Pressure is the log of the required rate, less `pace`: the log of how fast this side scores.
    """
    left = np.maximum(board.balls_left, 1).astype(dtype)
    needed = np.maximum(board.needed, 1).astype(dtype)
    in_hand = np.maximum(balls.ALL_OUT - board.wickets, 1).astype(dtype)
    format_, chasing = board.format.astype(np.intp), board.chasing
    full, odi = FULL_BALLS[format_].astype(dtype), _IS_ODI[format_]
    gone = full - left
    since_powerplay = gone - POWERPLAY_BALLS[format_].astype(dtype)
    pressure = np.log(needed / left) - pace - _EVEN_PRESSURE[format_]
    pressure = chasing * np.minimum(np.maximum(pressure, -2.5), 1.5)
    return _matrix(
        dtype,
        odi,
        _IS_HUNDRED[format_],
        left / full,
        np.log(left),
        since_powerplay < 0,
        np.exp(gone / -8),
        np.exp(since_powerplay / -10) * (since_powerplay >= 0),
        odi & (left <= 60),
        board.wickets,
        board.wickets == 0,
        np.log(in_hand),
        np.log(left / in_hand),
        chasing,
        pressure,
        np.maximum(pressure, 0),
        chasing / needed,
        chasing * np.log(needed),
    )


def conditions(situations: Situations) -> Array:
    """In traits: all that bears on this innings except who is batting and bowling just now."""
    form = situations.form
    return np.asarray(
        _pick(_surroundings(situations.cards), _batting(situations)) + (form.pitch + form.innings)
    )


def duel(situations: Situations) -> tuple[Array, Array]:
    """In traits: the striker and the bowler, or their elevens' averages where they are unknown."""
    cards, crease, batting = situations.cards, situations.crease, _batting(situations)

    def player(side: Array, slot: Array, role: int) -> Array:
        named = _pick(cards.players, (side * MAX_SQUAD + slot) * 2 + role)
        return np.where((slot == NOBODY)[:, None], _pick(cards.eleven, side * 2 + role), named)

    return player(batting, crease.striker, BATTING), player(batting ^ 1, crease.bowler, BOWLING)


def elevens(situations: Situations) -> Array:
    """In traits: the average batter against the average bowler."""
    cards, (batting, bowling) = situations.cards, _sides(situations)
    return np.asarray(cards.eleven[*batting, BATTING] + cards.eleven[*bowling, BOWLING])


def next_ball(situations: Situations, dtype: Any = np.float32) -> tuple[Array, Array]:
    """The inputs of the next-ball net, and the filter's offset to the logits."""
    board, ratings = situations.board, _ratings(situations)
    offset, format_ = ratings[:, :TRAITS], board.format.astype(np.intp)
    over = BALLS_PER_OVER[format_]
    share_bowled, this_over = board.balls_bowled / board.innings_balls, board.balls_bowled % over
    inputs = _matrix(
        dtype,
        state(board, offset @ EFFECTS[:, 0], dtype),
        ratings,
        share_bowled,
        share_bowled * FULL_BALLS[format_] < POWERPLAY_BALLS[format_],
        this_over == 0,
        this_over / over,
        np.log((board.runs + 12) / (board.balls_bowled + 12)),
        _scorecard(situations),
    )
    return inputs, offset @ LOADINGS


@_kept
def _ratings(situations: Situations) -> Array:
    """The filter's whole offset in traits, and then its parts."""
    cards, card, form = situations.cards, situations.card, situations.form
    striker, bowler = duel(situations)
    return _matrix(
        np.float32,
        conditions(situations) + striker + bowler + form.duel,
        striker,
        bowler,
        form.duel,
        form.pitch + form.innings,
        cards.ground.take(card, 0) @ EFFECTS,
        _players(situations),
        _kind(cards).take(card, 0),
    )


@_kept
def _scorecard(situations: Situations) -> Array:
    """What those now involved have done, before this match and in it."""
    cards, crease, figures, form = situations.cards, situations.crease, situations.figures, situations.form
    batting, bowling = _sides(situations)
    striker_known, bowler_known = crease.striker != NOBODY, crease.bowler != NOBODY
    return _matrix(
        np.float32,
        striker_known,
        bowler_known,
        striker_known * np.log1p(cards.balls[*batting, crease.striker, BATTING]),
        bowler_known * np.log1p(cards.balls[*bowling, crease.bowler, BOWLING]),
        striker_known * cards.place[*batting, crease.striker],
        bowler_known * cards.share[*bowling, crease.bowler],
        form.known,
        np.log1p(figures.striker_balls),
        form.known & (figures.striker_balls == 0),
        np.log((figures.striker_runs + 6) / (figures.striker_balls + 6)),
        np.log1p(figures.non_striker_balls),
        np.log1p(figures.partnership_balls),
        np.log((figures.partnership_runs + 6) / (figures.partnership_balls + 6)),
        np.log1p(figures.bowler_balls),
        np.log((figures.bowler_runs + 6) / (figures.bowler_balls + 6)),
        np.minimum(figures.bowler_wickets, 4),
        np.log1p(figures.over_runs),
        figures.free_hit,
        form.recent,
        figures.last_ball[:, None] == _LAST_BALLS,
    )


def steering(situations: Situations, dtype: Any = np.float32) -> Array:
    """The inputs of the steering net. The score, the balls, the wickets and the target are not here:
    they reach the forecast only through terms whose signs obey the laws."""
    cards, card, figures, form = situations.cards, situations.card, situations.figures, situations.form
    side, format_ = situations.board.side, situations.board.format
    gone = figures.innings_balls / FULL_BALLS[format_]
    return _matrix(
        dtype,
        _pick(_matchups(cards), _batting(situations)),
        _players(situations),
        _IS_ODI[format_],
        _IS_HUNDRED[format_],
        form.known,
        form.pitch @ EFFECTS,
        form.innings @ EFFECTS,
        form.first_innings @ EFFECTS,
        form.pitch[:, [balls.DOT, balls.WIDE]],
        (form.innings - form.first_innings)[:, [balls.DOT, balls.WIDE]],
        np.sqrt(gone),
        form.recent,
        # Momentum lasts a few balls, which late in an innings are most of what is left.
        form.recent / (1.15 - np.minimum(gone, 1))[:, None],
        np.log1p(figures.striker_balls) + np.log1p(figures.non_striker_balls),
        side,
        side * ~cards.teams_known[card].any(axis=1),
        np.sqrt(figures.first_innings_balls / FULL_BALLS[format_]),
    )


@_kept
def _batting(situations: Situations) -> Array:
    """The batting side's number among all sides on the cards. Its last bit tells it from its opponent."""
    return np.asarray(2 * situations.card + situations.board.side)


def _pick(table: Array, places: Array) -> Array:
    """Rows of `table`, with all its other axes counted as one: far quicker than an index for each."""
    return table.reshape(-1, table.shape[-1]).take(places, 0)


def _sides(situations: Situations) -> tuple[tuple[Array, Array], tuple[Array, Array]]:
    """Indices into the cards of the batting and of the bowling side."""
    side = situations.board.side
    return (situations.card, side), (situations.card, 1 - side)


@_kept
def _kind(cards: Cards) -> Array:
    """By card: what sort of match it is, and how much of it was given."""
    return _matrix(
        np.float32,
        cards.women,
        cards.international,
        cards.competition_known,
        cards.ground_known,
        cards.teams_known.sum(axis=1),
        cards.eleven_known.sum(axis=1) == 2,
    )


@_kept
def _surroundings(cards: Cards) -> Array:
    """By card and batting side, in traits: the era, competition, ground and both sides."""
    sides = cards.sides[:, :, BATTING] + cards.sides[:, ::-1, BOWLING]
    return np.asarray((cards.era + cards.competition + cards.ground)[:, None] + sides)


@_kept
def _matchups(cards: Cards) -> Array:
    """By card and batting side: the ratings that hold for the whole innings."""
    ground = cards.ground @ EFFECTS
    level = (cards.era + cards.competition) @ EFFECTS + ground
    sides, eleven = cards.sides @ EFFECTS, cards.eleven @ EFFECTS
    both = sides + eleven
    novelty = (cards.workload / (1 + cards.balls / 150)).sum(axis=2)
    nation = cards.international > 0

    def view(us: int, them: int) -> Array:
        ours, theirs = (
            both[:, us, BATTING] + both[:, them, BOWLING],
            both[:, them, BATTING] + both[:, us, BOWLING],
        )
        team = cards.team_strength[:, us] - cards.team_strength[:, them]
        players = cards.eleven_strength[:, us] - cards.eleven_strength[:, them]
        return _matrix(
            np.float32,
            _kind(cards),
            level + (ours + theirs) / 2,
            ground,
            ours - theirs,
            (ours - theirs) * nation[:, None],
            eleven[:, us, BATTING],
            eleven[:, them, BOWLING],
            sides[:, us, BATTING] + sides[:, them, BOWLING],
            team + players,
            (team + players) * nation,
            players,
            cards.strength_doubt,
            novelty[:, us],
            novelty[:, them],
            cards.teams_known[:, us] / (1 + cards.team_matches[:, us] / 5),
            cards.teams_known[:, them] / (1 + cards.team_matches[:, them] / 5),
            cards.ground_known / (1 + cards.ground_matches / 5),
            (them - us) * cards.home,
        )

    return np.stack([view(0, 1), view(1, 0)], axis=1)


@_kept
def _edges(cards: Cards) -> Array:
    """By role, effect, side's number and slot: a player against their eleven. A last slot of 0 is nobody."""
    edges = np.zeros((2, EFFECTS.shape[1], len(cards), 2, MAX_SQUAD + 1), np.float32)
    edges[..., :-1] = ((cards.players - cards.eleven[:, :, None]) @ EFFECTS).transpose(3, 4, 0, 1, 2)
    return edges.reshape(*edges.shape[:2], -1, MAX_SQUAD + 1)


@_kept
def _players(situations: Situations) -> Array:
    """How those in, to come, bowling and yet to bowl compare with their elevens; zero if unknown."""
    edges, crease, batting = _edges(situations.cards), situations.crease, _batting(situations)
    bowling = batting ^ 1

    def one(side: Array, slot: Array, role: int) -> Array:
        place = side * (MAX_SQUAD + 1) + slot  # for NOBODY, the last slot of the side before
        return np.asarray(edges[role].reshape(EFFECTS.shape[1], -1).take(place, 1).T)

    def average(side: Array, weights: Array, role: int, doubt: Array | float) -> Array:
        total = np.einsum("enp,np->en", edges[role].take(side, 1)[..., :-1], weights)
        return np.asarray((total / (np.einsum("np->n", weights) + doubt)).T)

    soon = np.exp(-0.35 * crease.to_bat) * (crease.to_bat > 0)
    soonest = soon[np.arange(len(soon)), soon.argmax(axis=1)]
    striker = one(batting, crease.striker, BATTING)
    return _matrix(
        np.float32,
        striker + one(batting, crease.non_striker, BATTING),
        striker,
        average(batting, soon, BATTING, 0.5 * np.maximum(soonest, 1e-9)),
        one(bowling, crease.bowler, BOWLING),
        average(bowling, crease.to_bowl, BOWLING, 3.0),
    )


def _matrix(dtype: Any, *columns: Array) -> Array:
    blocks = [each[:, None] if each.ndim == 1 else each for each in columns]
    return np.concatenate(blocks, axis=1, dtype=dtype, casting="unsafe")
