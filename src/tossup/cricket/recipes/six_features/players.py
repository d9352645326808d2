"""What each player is worth with bat and ball, and what an eleven adds up to."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.ratings.checkpoints import pack_texts, unpack_texts

AVERAGE, STRIKE_RATE, ECONOMY, BALLS_A_WICKET = 25, 80, 5, 45
"""An unseen player's figures, which also cap those of a player who has been seen little."""

TAIL_AVERAGE, TAIL_STRIKE_RATE = 8, 60
FEW_DISMISSALS, FEW_BALLS_FACED, FEW_BALLS_BOWLED = 4, 50, 36

BATTER, ALL_ROUNDER, BOWLER = ROLES = range(3)
_BOWLS, _BATS = 18, 15  # balls a match that make a player a bowler, and a bowler an all-rounder
_UNSEEN = np.array(
    [
        (AVERAGE * STRIKE_RATE, 0),
        (AVERAGE * STRIKE_RATE, 1 / (ECONOMY * BALLS_A_WICKET)),
        (TAIL_AVERAGE * TAIL_STRIKE_RATE, 1 / (ECONOMY * BALLS_A_WICKET)),
    ]
)
"""By role and skill."""

_BOWLERS_WICKETS = ("bowled", "caught", "caught and bowled", "lbw", "stumped", "hit wicket")


def careers(tables: MatchTables) -> pl.DataFrame:
    """Each player's totals over these matches, without super overs."""
    balls = tables.deliveries.filter(pl.col("innings") <= 2)
    batting, fielding = pl.col("side"), 1 - pl.col("side")

    def totals(side: pl.Expr, slot: str, **counts: pl.Expr) -> pl.DataFrame:
        return balls.group_by("match_id", side=side, slot=slot).agg(
            count.cast(pl.Int64).sum().alias(name) for name, count in counts.items()
        )

    appearances = tables.squads.select("match_id", "side", "slot", "player_id", matches=1).drop_nulls()
    for part in (
        totals(batting, "batter", runs=pl.col("batter_runs"), faced=pl.col("wides") == 0),
        totals(batting, "player_out", dismissals=pl.col("wickets") > 0),
        totals(
            fielding,
            "bowler",
            bowled=(pl.col("wides") == 0) & (pl.col("no_balls") == 0),
            conceded=pl.sum_horizontal("batter_runs", "wides", "no_balls"),
            wickets=pl.col("dismissal").is_in(_BOWLERS_WICKETS),
        ),
    ):
        appearances = appearances.join(part, ["match_id", "side", "slot"], "left")
    return appearances.drop("match_id", "side", "slot").group_by("player_id").sum().sort("player_id")


def valued(totals: pl.DataFrame) -> pl.DataFrame:
    """Add `batting`, average x strike rate; `bowling`, 1 / (economy x strike rate); and `role`."""
    runs, faced, dismissals, bowled = map(pl.col, ("runs", "faced", "dismissals", "bowled"))
    average = (runs / dismissals.clip(1)).clip(upper_bound=pl.when(dismissals < FEW_DISMISSALS).then(AVERAGE))
    strike_rate = (100 * runs / faced.clip(1)).clip(
        upper_bound=pl.when(faced <= FEW_BALLS_FACED).then(STRIKE_RATE)
    )
    little = pl.when(bowled < FEW_BALLS_BOWLED)
    economy = (6 * pl.col("conceded").clip(1) / bowled.clip(1)).clip(little.then(ECONOMY))
    balls_a_wicket = (bowled.clip(1) / pl.col("wickets")).clip(little.then(BALLS_A_WICKET))
    return totals.with_columns(
        batting=average * strike_rate,
        bowling=1 / (economy * balls_a_wicket),
        role=pl.when(bowled < _BOWLS * pl.col("matches"))
        .then(BATTER)
        .when(faced >= _BATS * pl.col("matches"))
        .then(ALL_ROUNDER)
        .otherwise(BOWLER),
    )


@dataclass(frozen=True)
class Players:
    """A player's worth is batting plus bowling, each as a share of the best player's."""

    ids: Array  # packed
    worth: Array
    role: Array
    unseen_worth: Array  # by role
    usual_roles: Array  # how many of each an eleven has

    @classmethod
    def of(cls, tables: MatchTables) -> Self:
        table = valued(careers(tables))
        skills, role = table.select("batting", "bowling").to_numpy(), table["role"].to_numpy()
        best = np.vstack([skills, _UNSEEN]).max(axis=0)
        usual = np.bincount(role, table["matches"].to_numpy(), len(ROLES)) / (2 * len(tables))
        ids = pack_texts(table["player_id"].to_list())
        return cls(ids, (skills / best).sum(axis=1), role, (_UNSEEN / best).sum(axis=1), usual)

    def strength(self, elevens: pl.Series) -> Array:
        """The sum of each eleven's worth.

        Unseen players share out the roles that their eleven is short of, so the match itself is not read.
        """
        place = {name: number for number, name in enumerate(unpack_texts(self.ids))}
        sums = []
        for eleven in elevens.to_list():
            seen = [place[name] for name in eleven if name in place]
            gaps = np.maximum(self.usual_roles - np.bincount(self.role[seen], minlength=len(ROLES)), 0)
            newcomer = np.average(self.unseen_worth, weights=gaps if gaps.any() else self.usual_roles)
            sums.append(self.worth[seen].sum() + (len(eleven) - len(seen)) * newcomer)
        return np.array(sums)
