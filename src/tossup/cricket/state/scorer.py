"""Scoring recorded matches ball by ball, to find how each stood before every delivery."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from tossup.common.arrays import Array, Rows
from tossup.common.kernels import kernel
from tossup.cricket.data.limits import MAX_SQUAD
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.formats import FORMATS
from tossup.cricket.state import balls
from tossup.cricket.state.scoreboard import BALLS_PER_OVER, NOBODY, Crease, Figures, Scoreboard, likely_share
from tossup.cricket.state.terms import Progress, Terms, compute_terms

NEVER = np.iinfo(np.int16).max


@dataclass(frozen=True)
class Outcomes(Rows):
    """What each delivery turned out to be. Forecasts never read their own row of this."""

    ball: Array  # class
    runs: Array
    wickets: Array
    legal: Array


@dataclass(frozen=True)
class Squads(Rows):
    """By match, side and slot. Times are deliveries from the start of the match."""

    player_id: Array  # "" in an empty slot, and for a placeholder
    name: Array
    joined: Array  # -1 for a starter
    left: Array
    came_in: Array  # first seen at the crease

    @property
    def starters(self) -> Array:
        return np.less(self.joined, 0)

    @cached_property
    def listed(self) -> Array:
        """By match and side: whether the file has a team list."""
        return np.asarray(self.starters.any(axis=2))

    @cached_property
    def named(self) -> Array:
        """False in an empty slot and for a placeholder."""
        return np.not_equal(self.player_id, "")


@dataclass(frozen=True)
class Scorecards:
    """Matches in order of date, with a row for each delivery of their first two innings."""

    matches: pl.DataFrame
    squads: Squads
    starts: Array  # each match's first row, and then the number of rows
    match: Array  # each row's match
    board: Scoreboard
    terms: Terms
    figures: Figures
    striker: Array
    non_striker: Array
    bowler: Array
    bowled: Array  # by slot: legal balls bowled so far in this innings
    outcomes: Outcomes

    def crease(self, rows: Array, usual_place: Array, usual_share: Array) -> Crease:
        """Who is in and to come at `rows`. The order to come and who will bowl are not yet known,
        so they are taken from each slot's usual batting place and usual share of a full quota."""
        match, side = self.match[rows], self.board.side[rows]
        now = (rows - self.starts[match])[:, None]
        on_field = [
            (self.squads.joined[match, each] <= now) & (now < self.squads.left[match, each])
            for each in (side, 1 - side)
        ]
        waiting = on_field[0] & (now < self.squads.came_in[match, side])
        allowed = np.maximum(self.board.take(rows).quota[:, None] - self.bowled[rows], 0)
        share = np.where(self.bowled[rows] > 0, likely_share(usual_share), usual_share)
        listed, named = self.squads.listed, self.squads.named

        def hide_placeholder(team: Array, slot: Array) -> Array:
            return np.where(named[match, team, slot], slot, np.int8(NOBODY))

        # Without a team list, the players seen so far say nothing of who is to come.
        return Crease(
            hide_placeholder(side, self.striker[rows]),
            hide_placeholder(side, self.non_striker[rows]),
            hide_placeholder(1 - side, self.bowler[rows]),
            to_bat=(waiting & listed[match, side, None]) * usual_place,
            to_bowl=((on_field[1] & listed[match, 1 - side, None]) * allowed * share).astype(np.float32),
        )


def score(tables: MatchTables) -> Scorecards:
    """Replay the deliveries. Each row depends on earlier deliveries, the schedule and the target."""
    matches = tables.matches.sort("date", "match_id")
    numbers = matches.select("match_id").with_row_index("match")
    played = _in_match_order(tables.deliveries.filter(pl.col("innings") <= 2), numbers)
    match = played["match"].to_numpy().astype(np.int32)
    starts = np.searchsorted(match, np.arange(len(matches) + 1))
    squads = _squads(_in_match_order(tables.squads, numbers), len(matches))
    log = _Log(**{name: column.to_numpy() for name, column in _log(played).to_dict().items()})

    rows = len(match)
    tally = _Tally(*(np.zeros(rows, np.int16) for _ in _Tally._fields))
    bowled = np.zeros((rows, MAX_SQUAD), np.uint8)
    _keep_score(starts, log, tally, bowled, squads.came_in)
    formats = format_codes(matches)[match]
    progress = _compute_progress(formats, log, tally)
    terms = compute_terms(matches, starts, progress)
    penalties = matches.select("penalty_before_1", "penalty_before_2").to_numpy()[match, log.side]
    return Scorecards(
        matches=matches,
        squads=squads,
        starts=starts,
        match=match,
        board=_build_scoreboard(formats, tally.runs + penalties, tally.wickets, progress, terms),
        terms=terms,
        figures=Figures(**{name: getattr(tally, name) for name in Figures.__dataclass_fields__}),
        striker=log.batter,
        non_striker=log.non_striker,
        bowler=log.bowler,
        bowled=bowled,
        outcomes=Outcomes(log.ball, log.runs, log.wickets, log.legal),
    )


def format_codes(matches: pl.DataFrame) -> Array:
    """Each match's index into FORMATS."""
    return matches["format"].cast(pl.Enum([each.name for each in FORMATS])).to_physical().to_numpy()


def _in_match_order(table: pl.DataFrame, numbers: pl.DataFrame) -> pl.DataFrame:
    match = pl.col("match_id").replace_strict(numbers["match_id"], numbers["match"], return_dtype=pl.UInt32)
    return table.with_columns(match=match).drop("match_id").sort("match", maintain_order=True)


def _squads(table: pl.DataFrame, matches: int) -> Squads:
    shape = (matches, 2, MAX_SQUAD)
    never = [np.full(shape, NEVER, np.int16) for _ in range(3)]
    squads = Squads(np.full(shape, "", object), np.full(shape, "", object), *never)
    at = tuple(table[name].to_numpy() for name in ("match", "side", "slot"))
    squads.player_id[at] = table["player_id"].fill_null("").to_numpy()
    squads.name[at] = table["name"].to_numpy()
    squads.joined[at] = table["joined"].fill_null(-1).to_numpy()
    squads.left[at] = table["left"].fill_null(NEVER).to_numpy()
    return squads


class _Log(NamedTuple):
    side: Array
    over: Array
    batter: Array
    non_striker: Array
    bowler: Array
    batter_runs: Array
    wickets: Array
    runs: Array
    conceded: Array
    legal: Array
    no_ball: Array
    ball: Array


def _log(deliveries: pl.DataFrame) -> pl.DataFrame:
    wide, no_ball = pl.col("wides") > 0, pl.col("no_balls") > 0
    off_bat = pl.col("batter_runs")
    ball = (
        pl.when(pl.col("wickets") > 0)
        .then(balls.WICKET)
        .when(wide)
        .then(balls.WIDE)
        .when(no_ball)
        .then(balls.NO_BALL)
        .when(pl.col("byes") + pl.col("leg_byes") > 0)
        .then(balls.BYE)
        .when(off_bat <= 4)
        .then(off_bat)
        .when(off_bat == 6)
        .then(balls.SIX)
        .otherwise(balls.OTHER_RUNS)
    )
    conceded = off_bat.cast(pl.Int16) + pl.col("wides") + pl.col("no_balls")
    return deliveries.with_columns(
        runs=conceded + pl.col("byes") + pl.col("leg_byes") + pl.col("penalty"),
        conceded=conceded,
        legal=~(wide | no_ball),
        no_ball=no_ball,
        ball=ball.cast(pl.Int8),
    ).select(_Log._fields)


class _Tally(NamedTuple):
    runs: Array
    wickets: Array
    over_balls: Array
    first_innings_runs: Array
    striker_runs: Array
    striker_balls: Array
    non_striker_runs: Array
    non_striker_balls: Array
    partnership_runs: Array
    partnership_balls: Array
    bowler_runs: Array
    bowler_balls: Array
    bowler_wickets: Array
    over_runs: Array
    last_ball: Array
    free_hit: Array
    innings_balls: Array
    first_innings_balls: Array


@kernel(nogil=True)
def _keep_score(starts: Array, log: _Log, before: _Tally, bowled: Array, came_in: Array) -> None:
    for match in range(len(starts) - 1):
        row, first_runs, first_balls = starts[match], 0, 0
        for side in range(2):
            scored, faced, conceded, legal, taken = np.zeros((5, MAX_SQUAD), np.int16)
            runs = wickets = seen = stand_runs = stand_balls = over = over_balls = over_runs = 0
            last_ball, free_hit = -1, False
            while row < starts[match + 1] and log.side[row] == side:
                batter, partner, bowler = log.batter[row], log.non_striker[row], log.bowler[row]
                if log.over[row] != over:
                    over, over_balls, over_runs = log.over[row], 0, 0
                for slot in (batter, partner):
                    came_in[match, side, slot] = min(came_in[match, side, slot], row - starts[match])

                before.runs[row], before.wickets[row] = runs, wickets
                before.over_balls[row], before.over_runs[row] = over_balls, over_runs
                before.striker_runs[row], before.striker_balls[row] = scored[batter], faced[batter]
                before.non_striker_runs[row], before.non_striker_balls[row] = scored[partner], faced[partner]
                before.partnership_runs[row], before.partnership_balls[row] = stand_runs, stand_balls
                before.bowler_runs[row], before.bowler_balls[row] = conceded[bowler], legal[bowler]
                before.bowler_wickets[row] = taken[bowler]
                before.last_ball[row], before.free_hit[row] = last_ball, free_hit
                before.first_innings_runs[row], before.first_innings_balls[row] = first_runs, first_balls
                before.innings_balls[row] = seen
                for slot in range(MAX_SQUAD):
                    bowled[row, slot] = legal[slot]

                runs += log.runs[row]
                wickets += log.wickets[row]
                seen += 1
                over_balls += log.legal[row]
                over_runs += log.runs[row]
                scored[batter] += log.batter_runs[row]
                faced[batter] += log.legal[row] or log.no_ball[row]
                conceded[bowler] += log.conceded[row]
                legal[bowler] += log.legal[row]
                taken[bowler] += log.wickets[row]
                stand_runs = 0 if log.wickets[row] else stand_runs + log.runs[row]
                stand_balls = 0 if log.wickets[row] else stand_balls + log.legal[row]
                last_ball, free_hit = log.ball[row], log.no_ball[row] or (free_hit and not log.legal[row])
                row += 1
            first_runs, first_balls = runs, seen


def _compute_progress(formats: Array, log: _Log, tally: _Tally) -> Progress:
    over = BALLS_PER_OVER[formats].astype(np.int16)
    balls_before = log.over * over + np.minimum(tally.over_balls, over - 1)
    return Progress(
        chasing=log.side == 1,
        first_innings_runs=tally.first_innings_runs,
        balls_before=balls_before,
        balls_after=balls_before + log.legal,
        runs_after=tally.runs + log.runs,
        wickets_after=tally.wickets + log.wickets,
    )


def _build_scoreboard(
    formats: Array, runs: Array, wickets: Array, progress: Progress, terms: Terms
) -> Scoreboard:
    # A ball is about to be bowled, so the innings is in progress even if the umpire has miscounted an
    # over or the target is one that rain brought in later.
    balls_bowled = np.minimum(progress.balls_before, terms.length - 1)
    return Scoreboard(
        format=formats,
        runs=runs,
        wickets=np.minimum(wickets, balls.ALL_OUT - 1),
        balls_bowled=balls_bowled,
        balls_left=terms.length - balls_bowled,
        target=np.maximum(terms.target, runs + 1) * progress.chasing,
    )
