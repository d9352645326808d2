"""Reading the ratings: a card holds all that they say about one match on its morning."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tossup.common.arrays import Array, Rows
from tossup.cricket.ratings import strength
from tossup.cricket.ratings.fixtures import Keys, Setting
from tossup.cricket.ratings.table import BATTING, NOT_GIVEN, Ratings

NEW_PLACE, NEW_SHARE = 7.0, 0.4


@dataclass(frozen=True)
class Cards(Rows):
    """Ratings are in traits. What was not given is filled with what is usual, and flagged."""

    women: Array
    international: Array
    starters: Array
    competition_known: Array
    ground_known: Array
    teams_known: Array  # by side

    era: Array
    competition: Array
    ground: Array
    sides: Array  # by side and role: what a team adds to its players
    players: Array  # by side, slot and role
    usual_eleven: Array  # by side and role

    place: Array  # by side and slot
    share: Array
    balls: Array  # by side, slot and role: how many the ratings have seen
    team_matches: Array  # by side
    ground_matches: Array
    home: Array  # from -1 to 1: whose ground this is, judging by who has played on it

    team_strength: Array  # by side
    eleven_strength: Array
    strength_doubt: Array

    @cached_property
    def derived(self) -> dict[str, Any]:
        """Where readers keep what they work out once a card rather than once a ball."""
        return {}

    @cached_property
    def eleven_known(self) -> Array:
        return np.asarray(self.starters.any(axis=2))

    @cached_property
    def workload(self) -> Array:
        """By side, slot and role: the part of the side's batting or bowling that a starter will do."""
        load = np.stack([np.exp(-0.2 * self.place), self.share + 0.01], axis=-1) * self.starters[..., None]
        return np.asarray(load / np.maximum(load.sum(axis=2, keepdims=True), 1e-09))

    @cached_property
    def eleven(self) -> Array:
        """By side and role: the average player of today's eleven, or of the usual one."""
        today = np.einsum("mspr,msprt->msrt", self.workload, self.players)
        return np.where(self.eleven_known[..., None, None], today, self.usual_eleven)


def read(ratings: Ratings, setting: Setting, keys: Keys) -> tuple[Cards, strength.Belief]:
    """The cards of some matches, whose `keys` have been located in `ratings`."""
    entries = ratings.entries
    mean, played = entries.mean, entries.played

    def rated_or(rows: Array, stand_in: Array) -> Array:
        return np.where(played[rows] > 0, rows, stand_in)

    usual_competition, usual_ground, usual_side, usual_player = rated_or(
        keys.usual_in_competition, keys.usual_in_era
    ).T
    usual_eleven = rated_or(keys.usual_eleven, usual_player[:, None])
    teams_known = keys.teams != NOT_GIVEN

    # A new player starts near the level of the starters who are known, or of the usual eleven.
    seen = played[keys.players] > 0
    known = (seen & setting.starters).astype(np.float32)
    players = mean[keys.players]
    level = (np.einsum("msp,msprt->msrt", known, players) + mean[usual_eleven]) / (
        known.sum(axis=2)[..., None, None] + 1
    )
    # A placeholder stands for any of the side's players, so it has that level in full.
    scale = np.where(keys.players == NOT_GIVEN, np.float32(1), np.float32(ratings.settings.newcomer))
    players = np.where(seen[..., None, None], players, scale[..., None, None] * level[:, :, None])

    belief = strength.believe(ratings, setting, keys, entries.strength[usual_side])
    visits = played[keys.visits].astype(np.float32)
    cards = Cards(
        women=setting.women,
        international=setting.international,
        starters=setting.starters,
        competition_known=keys.competition != NOT_GIVEN,
        ground_known=keys.ground != NOT_GIVEN,
        teams_known=teams_known,
        era=mean[keys.era, BATTING],
        competition=mean[rated_or(keys.competition, usual_competition), BATTING],
        ground=mean[rated_or(keys.ground, usual_ground), BATTING],
        sides=mean[rated_or(keys.teams, usual_side[:, None])],
        players=players,
        usual_eleven=mean[usual_eleven],
        place=np.where(seen, entries.place[keys.players], NEW_PLACE),
        share=np.where(seen, entries.share[keys.players], NEW_SHARE),
        balls=entries.balls[keys.players],
        team_matches=played[keys.teams],
        ground_matches=played[keys.ground],
        home=teams_known.all(axis=1) * (visits[:, 0] - visits[:, 1]) / (visits.sum(axis=1) + 3),
        team_strength=np.where(teams_known, belief.teams, entries.strength[usual_side, None]),
        eleven_strength=np.where(
            setting.starters.any(axis=2),
            (setting.starters * belief.players).sum(axis=2),
            entries.strength[usual_eleven],
        ),
        strength_doubt=teams_known.all(axis=1) * strength.doubt(ratings, keys, belief),
    )
    return cards, belief
