"""Sharing a win chance out among the groups of inputs that it rests on.

Most groups are left out as they were in training, by hiding them. The teams are left out by making each
the average of the two, and the situation by a handicap in runs that makes the match even.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from tossup.common.arrays import Array, chunks
from tossup.common.shapley import coalitions, shapley
from tossup.cricket.engine.engine import Engine
from tossup.cricket.engine.forecasts import batches
from tossup.cricket.engine.outlook import FirstInnings, Outlook
from tossup.cricket.engine.tables import ONE, mix
from tossup.cricket.model import Model
from tossup.cricket.ratings.cards import Cards, read
from tossup.cricket.ratings.fixtures import Fixtures
from tossup.cricket.ratings.situations import Situations
from tossup.cricket.state.scoreboard import NOBODY

EVEN = 0.5
FACTORS = {
    "situation": "The situation",
    "batters": "Batters in and to come",
    "bowling": "Bowling left",
    "teams": "Team strength",
    "ground": "Ground",
    "pitch": "How the pitch has played",
    "home_and_toss": "Home and toss",
}

_CHUNK = 256


def usual_cards(model: Model, fixtures: Fixtures) -> Cards:
    """The cards of one day's fixtures with only the competition known, from the checkpoint before it."""
    every = np.ones(len(fixtures), bool)
    blank = fixtures.hiding(
        teams=np.column_stack([every, every]), ground=every, competition=~every, elevens=every
    )
    ratings = model.checkpoints.ratings(int(model.checkpoints.before(int(fixtures.setting.day.min()))))
    return read(ratings, blank.setting, ratings.locate(blank.keys))[0]


def given(situations: Situations) -> list[str]:
    """The groups, but for the situation, of which anything is known."""
    cards, crease = situations.cards, situations.crease
    known = {
        "batters": (crease.striker != NOBODY) | (crease.non_striker != NOBODY) | crease.to_bat.any(axis=1),
        "bowling": (crease.bowler != NOBODY) | crease.to_bowl.any(axis=1),
        "teams": cards.teams_known,
        "ground": cards.ground_known,
        "pitch": situations.form.pitch,
        "home_and_toss": cards.home,
    }
    return [name for name, rows in known.items() if rows.any()]


def in_play(engine: Engine, situations: Situations, usual: Cards, win: Array) -> dict[str, Array]:
    """By group and row: its part of the batting side's chance `win`, beyond an even one."""
    names = given(situations)
    values = np.concatenate(
        [
            shapley(_worths(engine, situations.take(rows), usual, names, win[rows]))
            for rows in chunks(len(situations), _CHUNK)
        ],
        axis=1,
    )
    return dict(zip([*names, "situation"], values, strict=True))


def before_match(engine: Engine, ways: Situations, usual: Cards, chances: Array) -> dict[str, float]:
    """By group: its part of A's chance. `ways` are ball zero with A and with B batting first.

    `chances` are those of each way. With the toss left out they are equal, since either side may win it.
    """
    names = [name for name in ("teams", "ground") if name in given(ways)] + ["home_and_toss"]
    shown = _coalitions(names)
    shown |= dict.fromkeys(("batters", "bowling"), shown["teams"])  # both come of the elevens
    win = np.empty((len(shown["teams"]), 2))
    for rows, batch in batches(engine, _seen(ways, usual, shown)):
        win.flat[rows] = batch.outlook.win
    win[:, 1] = 1 - win[:, 1]
    worth = np.where(shown["home_and_toss"], win @ chances, win.mean(axis=1))
    return dict(zip(names, shapley(worth).tolist(), strict=True))


def _coalitions(names: list[str]) -> dict[str, Array]:
    """By group and coalition of `names`: whether it is shown. Any other group is left as it is."""
    always = np.ones(2 ** len(names), bool)
    return dict.fromkeys(FACTORS, always) | dict(zip(names, coalitions(len(names)).T, strict=True))


def _seen(situations: Situations, usual: Cards, shown: Mapping[str, Array]) -> Situations:
    """The situations once for each coalition, with the other groups hidden."""
    rows, count, cards = len(situations), len(shown["teams"]), len(situations.cards)
    coalition, row = np.divmod(np.arange(count * rows), rows)
    of_card, card = np.divmod(np.arange(count * cards), cards)
    known = situations.cards.take(card)
    known = known.where(shown["teams"][of_card], _equally_matched(situations.cards).take(card))
    ground = {name: getattr(usual, name)[card] for name in ("ground_known", "ground", "ground_matches")}
    known = known.where(shown["ground"][of_card], replace(known, **ground))
    known = replace(known, home=known.home * shown["home_and_toss"][of_card])
    repeated = replace(situations.take(row), cards=known, card=coalition * cards + situations.card[row])
    batters, bowling, pitch = (~shown[name][coalition] for name in ("batters", "bowling", "pitch"))
    pitch &= repeated.form.pitch.any(axis=1)  # before the first ball there is nothing to hide
    return repeated.hiding(batters=batters, to_bat=batters, bowler=bowling, to_bowl=bowling, history=pitch)


def _equally_matched(cards: Cards) -> Cards:
    """Each side as good as the average of the two, and each player as far from their own side as before.

    Hiding the teams would also change how much both score, and call that one side's strength.
    """

    def average(by_side: Array) -> Array:
        return np.repeat(by_side.mean(axis=1, keepdims=True), 2, axis=1)

    eleven = average(cards.eleven)
    return replace(
        cards,
        starters=np.zeros_like(cards.starters),
        usual_eleven=eleven,
        players=cards.players + (eleven - cards.eleven)[:, :, None],
        sides=average(cards.sides),
        team_matches=average(cards.team_matches),
        team_strength=average(cards.team_strength),
        eleven_strength=average(cards.eleven_strength),
    )


def _worths(engine: Engine, situations: Situations, usual: Cards, names: list[str], win: Array) -> Array:
    """By coalition and row, the situation being the last player."""
    rows, shown = len(situations), _coalitions(names)
    seen = _seen(situations, usual, shown)
    handicap = np.empty(rows, np.intp)
    for some, batch in batches(engine, seen.take(slice(rows))):
        handicap[some] = _handicap(batch.outlook)
    actual, level = np.empty((2, len(shown["teams"]), rows))
    for some, batch in batches(engine, seen):
        actual.flat[some] = batch.outlook.win
        level.flat[some] = _handicapped(batch.outlook, handicap[some % rows])
    actual[-1] = win  # the same but for rounding, which differs with the size of a batch
    # Whole runs cannot level a match exactly, and what is left over belongs to the situation.
    return np.concatenate([EVEN + level - level[0], actual])


def _handicap(outlook: Outlook) -> Array:
    """The runs to add to the target for the match to be about even."""
    if isinstance(outlook, FirstInnings):
        return np.asarray(outlook.even_score - outlook.total.quantile(0.5))
    board, tables = outlook.board, outlook.tables
    by_needed = mix(tables.win, *tables.at(board), outlook.weights / ONE)
    return np.asarray(
        ~board.innings_over * (1 + np.abs(by_needed[:, 1:] - EVEN).argmin(axis=1) - board.needed)
    )


def _handicapped(outlook: Outlook, runs: Array) -> Array:
    """The batting side's chance were the target that many runs higher."""
    board = outlook.board
    if not isinstance(outlook, FirstInnings):
        return outlook.win_at(np.arange(len(board)), replace(board, target=board.target + runs))
    to_come, chased = outlook.runs_to_come, outlook.reply.win_by_needed
    needed = np.clip((board.runs + 1 + runs)[:, None] + np.arange(to_come.shape[1]), 0, chased.shape[1] - 1)
    return np.asarray(1 - np.einsum("nx,nx->n", to_come, np.take_along_axis(chased, needed, axis=1)))
