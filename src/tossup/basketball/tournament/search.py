"""The entry most likely to win a pool, by local search."""

from collections.abc import Callable

import numpy as np

from tossup.basketball.tournament.contest import Contest
from tossup.basketball.tournament.odds import best_picks
from tossup.basketball.tournament.tree import Tree
from tossup.common.arrays import Array

STARTS = 4
_CHAMPIONS = 16
_SWEEPS = 4
_LONG_SHOT = 0.01  # a pick less likely than this is not tried
_EVIDENCE = 1.5  # standard errors by which a change must help, so that the search does not chase noise
_FINAL_EVIDENCE = 2.5


def best_entry(
    tree: Tree, contest: Contest, value: Array, chances: Array, held: Array, done: Callable[[int], None]
) -> Array:
    """Climb from the best-scoring brackets of the most promising champions.

    `held` is the best score of one's other entries in each tournament: a new one gains where they lose.
    """

    def share(picks: Array) -> Array:
        return contest.share(np.maximum(contest.scores(picks), held))

    def wins(picks: Array) -> float:
        return float(share(picks).mean())

    champions = [team for team in np.argsort(-chances[-1])[:_CHAMPIONS] if chances[-1, team] > 0]
    starts = sorted((best_picks(tree, value, team) for team in champions), key=wins, reverse=True)[:STARTS]
    done(STARTS - len(starts))
    climbed = []
    for picks in starts:
        climbed.append(_climb(tree, contest, picks, chances, held))
        done(1)
    found, usual = max(climbed, key=wins), best_picks(tree, value)
    # The best of many tries is partly luck, so a first entry must clearly beat the best expected score.
    return found if held.any() or _helps(share(found) - share(usual), _FINAL_EVIDENCE) else usual


def _helps(gain: Array, errors: float) -> bool:
    return bool(gain.sum() > errors * np.sqrt(gain @ gain))


def _climb(tree: Tree, contest: Contest, picks: Array, chances: Array, held: Array) -> Array:
    paths = [np.array(tree.path(team)) for team in range(tree.size)]
    moves = np.argwhere(chances >= _LONG_SHOT)
    moves = moves[np.argsort(tree.depths[moves[:, 0]], kind="stable")]
    scores = contest.scores(picks)
    share = contest.share(np.maximum(scores, held))
    for _ in range(_SWEEPS):
        before = picks
        for game, team in moves:
            if picks[game] == team:
                continue
            # The team wins its way to this game, and goes as far as the pick that it displaces did.
            path, tried = paths[team], picks.copy()
            tried[path[(path <= game) | (picks[path] == picks[game])]] = team
            changed = np.flatnonzero(tried != picks)
            new_scores = scores + contest.scores(tried, changed) - contest.scores(picks, changed)
            new_share = contest.share(np.maximum(new_scores, held))
            if _helps(new_share - share, _EVIDENCE):
                picks, scores, share = tried, new_scores, new_share
        if picks is before:
            break
    return picks
