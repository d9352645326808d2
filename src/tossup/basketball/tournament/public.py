"""How the other entrants pick."""

import numpy as np
from scipy.special import expit

from tossup.basketball.models.model import log_odds
from tossup.basketball.tournament.tree import Tree
from tossup.common.arrays import Array

_LOGITS_A_SEED, _BOLDNESS = 0.17, 1.3
_STEPS, _RARE = 200, 1e-4


def usual_picks(tree: Tree, win: Array) -> Array:
    """An assumption: people go half by seeds and half by form, and back favourites too often."""
    by_seed = _LOGITS_A_SEED * (tree.seeds - tree.seeds[:, None])
    return np.asarray(expit(_BOLDNESS * (log_odds(win) + by_seed) / 2))


def matching(tree: Tree, picks: Array, rates: Array) -> Array:
    """Tilt each team's appeal until it is picked at its rate, which is by game and team, or NaN."""
    picks = picks.copy()
    alive = list(np.eye(tree.size))
    for game, wanted in zip(tree.games, rates, strict=True):
        upper, lower = (alive[node] for node in game.feeders)
        meet = np.outer(upper, lower)[game.teams, game.teams]
        meet = meet + meet.T
        arrive = np.maximum(meet.sum(axis=1), _RARE**3)
        target = np.clip(wanted[game.teams] / arrive, _RARE, 1 - _RARE)
        logits, appeal = log_odds(picks[game.teams, game.teams]), np.zeros(len(meet))
        for _ in range(_STEPS if np.isfinite(target).any() else 1):
            tilted = expit(logits + appeal[:, None] - appeal)
            chosen = (meet * tilted).sum(axis=1)
            appeal += np.nan_to_num(log_odds(target) - log_odds(chosen / arrive)) / 2
        here = tree.meeting[game.teams, game.teams] == len(alive) - tree.size
        picks[game.teams, game.teams][here] = tilted[here]
        alive.append(np.zeros(tree.size))
        alive[-1][game.teams] = chosen
    return picks
