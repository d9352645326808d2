"""The three tables that every match file becomes.

Side 0 bats first. A player is a `slot` in a side's squad, since two players can share a name.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from tossup.cricket.data.limits import MAX_SQUAD as MAX_SQUAD

MATCHES = pl.Schema(
    {
        "match_id": pl.String,
        "date": pl.Date,
        "end_date": pl.Date,  # later than `date` when play ran into a reserve day
        "format": pl.String,  # t20, hundred or odi (all one-day cricket)
        "match_type": pl.String,  # as the file has it: T20, IT20, ODI, ODM
        "gender": pl.String,  # men or women
        "international": pl.Boolean,
        "event": pl.String,
        "season": pl.String,
        "venue": pl.String,
        "city": pl.String,
        "batting_first": pl.String,
        "batting_second": pl.String,
        "toss_winner": pl.String,
        "toss_decision": pl.String,  # bat or field
        "scheduled_balls": pl.Int16,  # an innings, before any rain
        "target_runs": pl.Int16,  # as recorded; null when the file has none
        "target_balls": pl.Int16,
        # Of each innings' opening powerplay: 0 if the file has none, and null if stored in format 1.
        "powerplay_balls_1": pl.Int16,
        "powerplay_balls_2": pl.Int16,
        # Null unless the match is from the scorer. JSON: [delivery, length, target] for each change of terms.
        "revisions": pl.String,
        "penalty_before_1": pl.Int16,  # runs awarded outside any delivery, by innings
        "penalty_after_1": pl.Int16,
        "penalty_before_2": pl.Int16,
        "penalty_after_2": pl.Int16,
        "result": pl.String,  # win, tie or no result; null while unfinished
        "winner": pl.String,  # of the match, or of a tie's tie-break
        "by_runs": pl.Int16,
        "by_wickets": pl.Int16,
        "method": pl.String,  # D/L, VJD, Awarded...
        "data_version": pl.String,
        "revision": pl.Int32,
        "fingerprint": pl.Int64,  # of the file's bytes
    }
)

SQUADS = pl.Schema(
    {
        "match_id": pl.String,
        "side": pl.Int8,
        "slot": pl.Int8,  # in order of player_id: a file's own order can be the batting order
        "player_id": pl.String,  # null for a placeholder
        "name": pl.String,
        "joined": pl.Int16,  # a substitute's first delivery of the match, from 0; null for a starter
        "left": pl.Int16,  # the first delivery after being replaced; null if never
    }
)

DELIVERIES = pl.Schema(
    {
        "match_id": pl.String,
        "innings": pl.Int8,  # 1 and 2; super overs count on from 3
        "side": pl.Int8,  # batting
        "over": pl.Int8,  # from 0
        "batter": pl.Int8,
        "non_striker": pl.Int8,
        "bowler": pl.Int8,
        "batter_runs": pl.Int8,
        "wides": pl.Int8,
        "no_balls": pl.Int8,
        "byes": pl.Int8,
        "leg_byes": pl.Int8,
        "penalty": pl.Int8,
        "wickets": pl.Int8,  # retired hurt and retired not out are none
        "player_out": pl.Int8,  # who left the crease, retirements too; null if nobody
        "dismissal": pl.String,
    }
)

RUNS = ("batter_runs", "wides", "no_balls", "byes", "leg_byes", "penalty")


@dataclass(frozen=True)
class MatchTables:
    """Any number of matches. A match's squad rows and deliveries are adjacent and in order."""

    matches: pl.DataFrame
    squads: pl.DataFrame
    deliveries: pl.DataFrame

    def __len__(self) -> int:
        return self.matches.height

    @classmethod
    def concat(cls, parts: Sequence[MatchTables]) -> MatchTables:
        return cls(
            pl.concat([MATCHES.to_frame(), *(part.matches for part in parts)]),
            pl.concat([SQUADS.to_frame(), *(part.squads for part in parts)]),
            pl.concat([DELIVERIES.to_frame(), *(part.deliveries for part in parts)]),
        )

    def filter(self, predicate: pl.Expr) -> MatchTables:
        """The matches whose row in `matches` satisfies `predicate`."""
        matches = self.matches.filter(predicate)
        if matches.height == len(self):
            return self
        kept = pl.col("match_id").is_in(matches["match_id"].implode())
        return MatchTables(matches, self.squads.filter(kept), self.deliveries.filter(kept))
