"""Exact Shapley values, from the worth of every coalition."""

from math import comb

import numpy as np

from tossup.common.arrays import Array


def coalitions(players: int) -> Array:
    """By coalition and player: whether the player is in it. The first is empty and the last is full."""
    return np.asarray((np.arange(2**players)[:, None] >> np.arange(players)) & 1, bool)


def credit(players: int) -> Array:
    """By coalition and player: the weight of that coalition's worth in the player's value."""
    members = coalitions(players)
    sizes = members.sum(axis=1, keepdims=True)
    share = np.array([*(1 / (players * comb(players - 1, size)) for size in range(players)), 0])
    return np.asarray(np.where(members, share[sizes - 1], -share[sizes]))


def shapley(worth: Array) -> Array:
    """From worths by [coalition, ...], in the order of `coalitions`, to values by [player, ...].

    A player's value is what it adds on joining, averaged over every order in which the players could join.
    """
    players = len(worth).bit_length() - 1
    values = np.zeros((players, *worth.shape[1:]))
    for player, weight in enumerate(credit(players).T):
        joined = np.flatnonzero(weight > 0)
        values[player] = weight[joined] @ (worth[joined] - worth[joined - 2**player])
    return values
