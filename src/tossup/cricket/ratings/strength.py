"""Team strength from the margins of matches: a Kalman filter over teams and the players in them.

A side's strength is its team's plus the sum of its starters'. Teams share a full covariance, so that
one match between two regions moves every team in both.
"""

from typing import NamedTuple

import numpy as np

from tossup.common.arrays import Array
from tossup.cricket.formats import FORMATS, ODI
from tossup.cricket.ratings.fixtures import YEAR, Keys, Setting
from tossup.cricket.ratings.table import Entries, Ratings

CUSHION = 15.0  # runs added to both totals, so that tiny ones do not dominate
SOFTENING = 0.6  # margins beyond this count for less and less
LONGEST_GAP = 3.0  # years; a team away for longer is no less known than that
SIDES = np.array([1.0, -1.0])


class Belief(NamedTuple):
    """The strengths of the teams (by side) and players (by side and slot) of some matches."""

    teams: Array
    team_drift: Array  # variance gained since the last match; all of it, for a new team
    players: Array
    player_variance: Array


def strangeness(entries: Entries, setting: Setting, keys: Keys) -> Array:
    """By side: 1 for an eleven of debutants, and near 0 once most have played a few matches.

    A new club of strangers may be any strength. One drafted from known players is little more than they are.
    """
    new = (setting.starters / (1 + entries.played[keys.players])).sum(axis=2)
    return np.asarray(((new + 0.5) / (setting.starters.sum(axis=2) + 1)) ** 2)


def believe(ratings: Ratings, setting: Setting, keys: Keys, usual_team: Array) -> Belief:
    """The strengths on the day of each match. A new team starts from `usual_team`."""
    entries, tuned = ratings.entries, ratings.settings.strength
    nation = (setting.international > 0)[:, None]
    team_years = np.clip((setting.day[:, None] - entries.day[keys.teams]) / YEAR, 0, LONGEST_GAP)
    player_years = np.maximum(setting.day[:, None, None] - entries.day[keys.players], 0) / YEAR
    team_seen, player_seen = entries.played[keys.teams] > 0, entries.played[keys.players] > 0
    club_prior = np.hypot(tuned.club_prior, tuned.strangers_prior * strangeness(entries, setting, keys))
    return Belief(
        teams=np.where(
            team_seen, entries.strength[keys.teams], usual_team[:, None] + nation * tuned.nation_start
        ),
        team_drift=np.where(
            team_seen,
            team_years * np.where(nation, tuned.nation_drift, tuned.club_drift) ** 2,
            np.where(nation, tuned.nation_prior, club_prior) ** 2,
        ),
        players=np.where(player_seen, entries.strength[keys.players], tuned.player_start),
        player_variance=np.where(
            player_seen,
            entries.strength_variance[keys.players] + player_years * tuned.player_drift**2,
            tuned.player_prior**2,
        ),
    )


def doubt(ratings: Ratings, keys: Keys, belief: Belief) -> Array:
    """The standard deviation of the difference between the two teams."""
    first, second = ratings.team_numbers(keys.teams).T
    covariance = ratings.covariance
    variance = covariance[first, first] + covariance[second, second] - 2 * covariance[first, second]
    return np.asarray(np.sqrt(np.maximum(variance + belief.team_drift.sum(axis=1), 0)))


def margins(target: Array, runs: Array, wickets: Array, balls: Array, balls_left: Array) -> Array:
    """How far ahead the side batting first was: its total against what the chase was heading for."""
    used = 1 - _resources(balls_left, wickets) / _resources(balls + balls_left, np.zeros_like(wickets))
    ratio = (target - 1 + CUSHION) / (runs / np.maximum(used, 0.05) + CUSHION)
    return np.asarray(SOFTENING * np.arcsinh(np.log(ratio) / SOFTENING))


def _resources(balls_left: Array, wickets: Array) -> Array:
    """Runs to come, up to scale: they saturate with balls, and sooner with fewer wickets in hand."""
    depth = np.maximum(1 - wickets / 10, 1e-3) ** 1.45
    return np.multiply(depth, -np.expm1(-balls_left / (175 * depth)))


def absorb(
    ratings: Ratings, setting: Setting, keys: Keys, belief: Belief, margin: Array, home: Array
) -> None:
    """Take one joint Kalman step on some matches. A margin of NaN only lets time pass."""
    entries, covariance, tuned = ratings.entries, ratings.covariance, ratings.settings.strength
    teams = ratings.team_numbers(keys.teams)
    entries.strength[keys.teams] = belief.teams
    covariance[teams, teams] += belief.team_drift
    entries.strength[keys.players] = belief.players + tuned.experience * entries.learning(keys.players)
    entries.strength_variance[keys.players] = belief.player_variance

    seen = ~np.isnan(margin)
    teams, players = teams[seen], keys.players[seen]
    signs = setting.starters[seen] * SIDES[:, None]
    variance = belief.player_variance[seen]
    expected = belief.teams[seen] @ SIDES + (signs * belief.players[seen]).sum(axis=(1, 2))
    stretch = np.where(setting.format[seen] == FORMATS.index(ODI), tuned.one_day, 1)
    nation = setting.international[seen] > 0
    expected += np.where(nation, tuned.nation_home, tuned.club_home) * home[seen]
    surprise = margin[seen] / stretch - expected

    cross = covariance[teams[:, 0]] - covariance[teams[:, 1]]
    noise = np.where(nation, tuned.nation_noise, tuned.club_noise) ** 2
    noise += (signs**2 * variance).sum(axis=(1, 2))
    precision = np.linalg.inv(cross[:, teams[:, 0]] - cross[:, teams[:, 1]] + np.diag(noise))
    pull = precision @ surprise
    linked = np.flatnonzero(cross.any(axis=0))
    cross = cross[:, linked]
    entries.strength[ratings.teams[linked]] += pull @ cross
    covariance[np.ix_(linked, linked)] -= cross.T @ precision @ cross
    gain = signs * variance
    np.add.at(entries.strength, players, (gain * pull[:, None, None]).astype(np.float32))
    entries.strength_variance[players] -= gain**2 * np.diag(precision)[:, None, None]
