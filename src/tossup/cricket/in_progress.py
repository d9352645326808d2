"""The forecast for the next ball of a match in progress, from all its balls so far.

A replay forecasts before each recorded delivery and never reads that delivery. So the match is given one
more, and the forecast before it is the forecast now.
"""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.cricket.context import Context
from tossup.cricket.data.read import read_match
from tossup.cricket.data.sources import read_file
from tossup.cricket.engine import forecasts
from tossup.cricket.forecast import Forecast
from tossup.cricket.formats import BY_NAME
from tossup.cricket.model import Model, ModelName, load_model
from tossup.cricket.names import canonical
from tossup.cricket.names.directory import Ground, Player
from tossup.cricket.next_bowler import Choice, compare
from tossup.cricket.ratings.checkpoints import BEFORE_ALL
from tossup.cricket.ratings.fixtures import date_of
from tossup.cricket.ratings.situations import Situations
from tossup.cricket.replays import Stretch, stretches_of
from tossup.cricket.scoring.innings import Bowling, Innings, Json, label
from tossup.cricket.state.balls import ALL_OUT
from tossup.cricket.state.notation import overs_text
from tossup.cricket.state.scoreboard import NOBODY, Crease, Scoreboard

_STAND_INS = {"batter": "\0striker", "non_striker": "\0non-striker", "bowler": "\0bowler"}
_ID = "\0so far"
_A_BOWLER = 0.15  # of a full quota, as a habit


@dataclass(frozen=True)
class _MatchContext(Context):
    """A match has whole squads, in which the crease's slots are places."""

    squads: tuple[list[Player], list[Player]]  # batting, then bowling

    @property
    def batters(self) -> list[Player]:
        return self.squads[0]

    @property
    def bowlers(self) -> list[Player]:
        return self.squads[1]

    def at_the_break(self) -> Self:
        return replace(super().at_the_break(), squads=(self.squads[1], self.squads[0]))


@dataclass(frozen=True, repr=False)
class SoFar:
    forecast: Forecast
    _innings: Sequence[Innings]
    _situations: Situations  # before each delivery, and then now

    def curve(self) -> list[Json]:
        """The chance of the side batting first at the start of each innings and after each delivery."""
        win = forecasts.columns(self.forecast.model.engine, self._situations, [forecasts.win])["win"]
        chances = np.where(self._situations.board.chasing, 1 - win, win).tolist()
        points: list[Json] = []
        row = 0
        for number, innings in enumerate(self._innings, 1):
            balls = [None, *(label(ball) for over in innings.overs for ball in over)]
            for at, (ball, mark) in enumerate(zip(balls, [*innings.marks, innings.mark], strict=True)):
                points.append(
                    {
                        "innings": number,
                        "balls": mark.balls,
                        "overs": overs_text(mark.balls, innings.format),
                        "score": f"{mark.runs}/{mark.wickets}",
                        "ball": ball,
                        "win_batting_first": chances[row + at],
                    }
                )
            row += len(innings.marks)
        return points

    def next_bowlers(self) -> list[Json]:
        """Before an over: those who may bowl it and have bowled today or usually do, the best first."""
        now, situation = self._innings[-1], self._situations.take(slice(-1, None))
        if now.over_open or now.ended:
            return []
        habit = situation.cards.share[situation.card[0], 1 - situation.board.side[0]]
        choices = []
        for slot, player in enumerate(self.forecast.context.bowlers):
            today = now.bowling.get(player.name, Bowling())
            likely = situation.crease.to_bowl[0, slot] > 0 and (today.balls or habit[slot] >= _A_BOWLER)
            if likely and player.name not in now.resting and (left := now.quota_left(player.name)):
                choices.append(Choice(slot, player.name, left, today.runs, today.balls, today.wickets))
        return compare(self.forecast.model.engine, situation, choices)

    def __repr__(self) -> str:
        return f"SoFar({self.forecast!r})"


def so_far(
    match: str | os.PathLike[str] | Mapping[str, Any],
    *,
    striker: str | None = None,
    non_striker: str | None = None,
    bowler: str | None = None,
    model: ModelName | Model | None = None,
) -> SoFar:
    """Forecast from a Cricsheet JSON file, or its contents, that stops at the last ball bowled.

    Who faces next follows from that ball. A new batter or bowler is unknown unless named, as the file would.
    """
    if not isinstance(match, Mapping):
        data = read_file(match)
    file = dict(match) if isinstance(match, Mapping) else None
    tables = read_match(data if file is None else file)
    file = json.loads(data.decode("utf-8-sig", "replace")) if file is None else file
    innings = _tallies(file, tables.matches.row(0, named=True))
    now = innings[-1]
    if outcome := file["info"].get("outcome"):
        lead = now.runs - (now.target - 1)
        ahead = now.team if lead > 0 else innings[0].team if lead < 0 else None
        if not now.ended or outcome.get("winner") != ahead:
            raise InputError("This match is over, and its balls did not settle it. Use `replay` instead.")
    for side, name in ((0, striker), (0, non_striker), (1, bowler)):
        squad = tables.squads.filter(side=(len(innings) - 1) ^ side)["name"].to_list()
        if name is not None and name not in squad:
            raise InputError(f'"{name}" is not among that side\'s players in the file: {", ".join(squad)}.')
        if not side and name in now.batting and now.batting[str(name)].how_out not in (None, "retired hurt"):
            raise InputError(f"{name} is out. Name another batter.")
    if striker or non_striker:
        partner = next(
            (each for each in (now.non_striker, now.striker) if each not in (None, striker or non_striker)),
            None,
        )
        now.striker, now.non_striker = striker or partner, non_striker or partner
    now.bowler = bowler or now.bowler
    return follow(file, innings, load_model(model))


def _tallies(file: Json, facts: Json) -> list[Innings]:
    format_, scheduled = BY_NAME[facts["format"]], facts["scheduled_balls"]
    written = (file.get("innings") or [])[:2]

    def tally(number: int, team: str, length: int, target: int) -> Innings:
        innings = Innings(team, format_, length, target)
        innings.penalties["pre"] = facts[f"penalty_before_{number}"]
        listed = written[number - 1].get("overs", ()) if number <= len(written) else ()
        overs = [balls for over in listed if (balls := over.get("deliveries"))]
        for over in overs:
            for ball in over[:-1]:
                innings.record(ball, False)
            innings.record(over[-1], None if over is overs[-1] else True)
        innings.penalties["post"] = facts[f"penalty_after_{number}"]
        return innings

    first = tally(1, facts["batting_first"], scheduled, 0)
    if not (first.ended or len(written) > 1):
        return [first]
    length, target = facts["target_balls"] or scheduled, facts["target_runs"] or first.runs + 1
    return [first, tally(2, facts["batting_second"], length, target)]


def follow(file: Json, innings: Sequence[Innings], model: Model, substitutions: Sequence[Json] = ()) -> SoFar:
    """Forecast the next ball of `file`. `innings` are its first two, tallied."""
    now = innings[-1]
    pending: Json | None = None
    if not (now.ended and now.overs):
        crease = zip(_STAND_INS.items(), (now.striker, now.non_striker, now.bowler), strict=True)
        pending = {role: name or stand_in for (role, stand_in), name in crease}
        pending |= {"runs": {"batter": 0, "total": 0}, "replacements": {"match": substitutions}}
    written = [each.to_file(pending if each is now else None) for each in innings]
    for rebuilt, original in zip(written, file.get("innings") or (), strict=False):
        rebuilt["powerplays"] = original.get("powerplays")
    players = dict(file["info"].get("players") or {})
    for change in substitutions:  # listed, so that the stand-ins take the last slots
        players[change["team"]] = [*players.get(change["team"], ()), change["in"]]
    info = file["info"] | {"outcome": None, "players": players}
    tables = read_match({"info": info, "innings": written, "tossup": file.get("tossup")}, _ID)
    facts = tables.matches.row(0, named=True)
    (stretch,) = stretches_of(tables, model)

    scored = stretch.recorded.scorecards
    ids, names = (
        each[scored.match[stretch.rows[0]]] for each in (scored.squads.player_id, scored.squads.name)
    )
    situations = _build_situations(stretch, names, now, has_pending=pending is not None)
    if now.closed:
        situations.board.balls_left[-1] = 0
    side, absent = len(innings) - 1, ("", *_STAND_INS.values())
    squads = [
        [Player(*each) for each in zip(ids[one], names[one], strict=True) if each[1] not in absent]
        for one in (side, 1 - side)
    ]
    through = stretch.rated_through[0]
    forecast = Forecast(
        model,
        _context(facts, side, squads),
        None if through == BEFORE_ALL else date_of(through),
        situations.take(np.array([-1])),
    )
    return SoFar(forecast, innings, situations)


def _build_situations(stretch: Stretch, names: Array, now: Innings, *, has_pending: bool) -> Situations:
    """A row before each recorded delivery, as in a replay, and then one for the present state."""
    row_count = len(stretch.rows)
    indices = np.minimum(np.arange(row_count + (not has_pending)), row_count - 1)
    rows, scored, played = (
        stretch.rows[indices],
        stretch.recorded.scorecards,
        stretch.situations.take(indices),
    )
    board, mark = played.board, now.mark
    board.runs[-1], board.wickets[-1], board.target[-1] = mark.runs, min(mark.wickets, ALL_OUT), mark.target
    board.balls_bowled[-1], board.balls_left[-1] = min(mark.balls, mark.length), now.balls_left
    board = replace(board)  # discards cached properties

    # The bowlers' remaining quotas follow the present length.
    whole = Scoreboard.concat([scored.board])
    whole.balls_bowled[rows[-1]], whole.balls_left[rows[-1]] = board.balls_bowled[-1], board.balls_left[-1]
    cards, card, side = played.cards, played.card[-1:], board.side[-1:]
    latest = replace(scored, board=whole).crease(
        rows[-1:], cards.place[card, side], cards.share[card, 1 - side]
    )
    is_stand_in = np.isin(names, list(_STAND_INS.values()))
    for slot, team in ((latest.striker, side), (latest.non_striker, side), (latest.bowler, 1 - side)):
        slot[is_stand_in[team, slot]] = NOBODY
    latest.to_bowl[is_stand_in[1 - side]] = 0
    crease = Crease.concat([played.crease.take(slice(-1)), latest])
    for end, name in ((crease.striker, now.striker), (crease.non_striker, now.non_striker)):
        if name is None and not now.ended:  # the likeliest batter comes in
            end[-1:], crease.to_bat[-1:] = crease.take(slice(-1, None)).next_in()
    return replace(played, board=board, crease=crease)


def _context(facts: Json, side: int, squads: list[list[Player]]) -> Context:
    competition = canonical.competition(facts["event"], facts["international"])
    teams = [canonical.team(facts[each], competition) for each in ("batting_first", "batting_second")]
    place = facts["venue"], facts["city"]
    return _MatchContext(
        format=BY_NAME[facts["format"]],
        gender=facts["gender"],
        date=facts["date"],
        competition=competition,
        venue=Ground(canonical.ground_key(*place), canonical.ground(*place)) if facts["venue"] else None,
        batting=teams[side],
        bowling=teams[1 - side],
        striker=None,
        non_striker=None,
        bowler=None,
        to_bat=(),
        balls_left={},
        typed_as={player: player.name for squad in squads for player in squad},
        squads=(squads[0], squads[1]),
    )
