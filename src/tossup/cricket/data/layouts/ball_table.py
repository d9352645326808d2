"""The one reader of ball tables: a match's rows as innings, with the conventions inferred from the cells."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any

from tossup.common.names import fold
from tossup.common.tables import LINE
from tossup.cricket.data.layouts import extras
from tossup.cricket.data.layouts.columns import Columns
from tossup.cricket.data.layouts.shapes import Ball, Shape, group_innings, is_legal, parse_count
from tossup.cricket.data.rejection import BadMatchError
from tossup.cricket.data.scorebook import NOT_OUT
from tossup.cricket.formats import HUNDRED, T20
from tossup.cricket.placeholders import format_placeholder

_NOT_NULL_COLUMNS = ("innings", "batting_team", "batter", "bowler", "runs_off_bat")
_WICKET_COLUMNS = (("player_dismissed", "wicket_type"), ("other_player_dismissed", "other_wicket_type"))
_NO_WICKET_KEYS = {"", "0", "na", "nil", "none", "notout", "notapplicable", "nowicket", "false"}
_STRIKER_DISMISSALS = ("bowled", "caught", "caught and bowled", "lbw", "stumped", "hit wicket")
_DISMISSALS_BY_KEY = {
    fold(kind): kind
    for kind in (*_STRIKER_DISMISSALS, *NOT_OUT, "run out", "retired out", "obstructing the field")
} | {"retdhurt": "retired hurt", "retdout": "retired out", "legbeforewicket": "lbw"}
_SUPER_OVER_OFFSET = 100  # sorts super overs last in a table that numbers them from innings 1 again
_MIN_OVERS_TO_INFER_LENGTH = 10


def read_innings(columns: Columns, balls_per_over: int | None) -> tuple[list[Shape], int]:
    """Read the rows of one match, in any order.

    Returns:
        The innings in the shape of Cricsheet's JSON, and `balls_per_over`, which is inferred if None.

    Raises:
        BadMatchError: If a cell is invalid, a ball is missing or repeated, or the columns disagree.
    """
    if not columns[LINE]:
        return [], balls_per_over or T20.balls_per_over
    for name in _NOT_NULL_COLUMNS:
        _require_values(columns, name)
    innings_numbers = _parse_column(columns, "innings", lambda text: parse_count(text, "innings"))
    for index, text in enumerate(columns.get("is_super_over", ())):
        innings_numbers[index] += _SUPER_OVER_OFFSET * extras.parse_flag(text, "is_super_over")
    has_kinds = "extras_type" in columns or "wides" in columns
    deliveries = _build_deliveries(columns, has_kinds)
    balls = map(
        Ball, innings_numbers, columns["batting_team"], *_parse_positions(columns), deliveries, strict=True
    )
    innings = group_innings(_sort_balls(list(balls), has_kinds))
    balls_per_over = balls_per_over or _infer_balls_per_over(innings)
    has_one_kind_a_ball = has_kinds and not columns.keys() & {"wides", "valid_ball"}
    for one_innings in innings:
        overs = [over["deliveries"] for over in one_innings["overs"]]
        for over in overs:
            if not has_kinds:
                extras.infer_extra_kinds(over, balls_per_over, over is overs[-1])
            elif has_one_kind_a_ball:
                extras.restore_no_ball(over, balls_per_over)
        ordered = [delivery for over in overs for delivery in over]
        if "non_striker" not in columns:
            _infer_non_strikers(ordered, format_placeholder(one_innings["team"], 11))
        if "innings_runs" in columns and not one_innings["super_over"]:
            _check_running_total(ordered)
    return innings, balls_per_over


def _require_values(columns: Columns, name: str) -> None:
    if None in columns[name]:
        raise BadMatchError(
            "bad_field", f"Line {columns[LINE][columns[name].index(None)]} has a blank for {name}"
        )


def _parse_column[Value](columns: Columns, name: str, parse: Callable[[str], Value]) -> list[Value]:
    """Apply `parse` to each cell, adding the line number to its error."""
    values: list[Value] = []
    try:
        values.extend(map(parse, columns[name]))
    except BadMatchError as error:
        raise BadMatchError(error.code, f"Line {columns[LINE][len(values)]}: {error.detail}") from None
    return values


def _get_cells(columns: Columns, name: str) -> list[Any]:
    return columns.get(name) or [None] * len(columns[LINE])


def _build_deliveries(columns: Columns, has_kinds: bool) -> list[Shape]:
    if "non_striker" in columns:
        _require_values(columns, "non_striker")
    runs = _parse_run_columns(columns, has_kinds)
    people = (_get_cells(columns, name) for name in ("batter", "non_striker", "bowler"))
    deliveries = [
        {
            "batter": batter,
            "non_striker": non_striker,
            "bowler": bowler,
            "runs": ball_runs.runs,
            "extras": ball_runs.extras,
            "wickets": (),
            LINE: line,
        }
        for batter, non_striker, bowler, ball_runs, line in zip(*people, runs, columns[LINE], strict=True)
    ]
    for names in _WICKET_COLUMNS:
        for delivery, player, kind in zip(
            deliveries, *(_get_cells(columns, name) for name in names), strict=True
        ):
            if player or kind:
                delivery["wickets"] += _parse_wicket(delivery, player, kind)
    for delivery, text in zip(deliveries, columns.get("is_wicket", ()), strict=False):
        if text and text.lower() in ("1", "1.0", "true") and not delivery["wickets"]:
            raise BadMatchError(
                "bad_wickets", f"Line {delivery[LINE]} marks a wicket, but has no wicket_type"
            )
    for delivery, text in zip(deliveries, columns.get("innings_runs", ()), strict=False):
        delivery["innings_runs"] = text
    return deliveries


def _parse_run_columns(columns: Columns, has_kinds: bool) -> list[extras.BallRuns]:
    rows = list(zip(*(_get_cells(columns, name) for name in extras.RUN_COLUMNS), strict=True))

    def parse_rows(includes_extras: bool) -> dict[tuple[str | None, ...], extras.BallRuns]:
        parsed = {}
        for cells in dict.fromkeys(rows):
            try:
                parsed[cells] = extras.parse_runs(cells, has_kinds, includes_extras)
            except BadMatchError as error:
                raise BadMatchError(
                    error.code, f"Line {columns[LINE][rows.index(cells)]}: {error.detail}"
                ) from None
        return parsed

    parsed = parse_rows(includes_extras=False)
    if extras.batter_runs_include_extras(list(parsed.values())):
        parsed = parse_rows(includes_extras=True)
    for cells, (runs, kinds) in parsed.items():
        if runs["batter"] and "wides" in (kinds or ()):
            raise BadMatchError(
                "bad_runs", f"Line {columns[LINE][rows.index(cells)]} has runs_off_bat from a wide"
            )
    return [parsed[cells] for cells in rows]


@lru_cache(maxsize=4096)
def _get_wicket_key(text: str | None) -> str | None:
    """The folded text, or None if it is one of the ways to write that no wicket fell."""
    key = fold(text or "")
    return None if key in _NO_WICKET_KEYS else key


def _parse_wicket(delivery: Shape, player: str | None, kind_text: str | None) -> tuple[Shape, ...]:
    player, kind_key = player if _get_wicket_key(player) else None, _get_wicket_key(kind_text)
    if not (player or kind_key):
        return ()
    kind = kind_key and _DISMISSALS_BY_KEY.get(kind_key, str(kind_text).lower())
    player = player or (delivery["batter"] if kind in (*_STRIKER_DISMISSALS, *NOT_OUT) else None)
    if not (player and kind):
        blank_column = "wicket_type" if player else "player_dismissed"
        raise BadMatchError(
            "bad_wickets", f"Line {delivery[LINE]} has a wicket with a blank for {blank_column}"
        )
    return ({"player_out": player, "kind": kind},)


@lru_cache(maxsize=4096)
def _split_position(text: str) -> tuple[int, int]:
    """Split "4.10" into over 4 and ball 10. An integer has ball 0."""
    over, _, ball = text.replace(",", ".").partition(".")
    return parse_count(over, "over"), parse_count(ball, "ball")


def _parse_positions(columns: Columns) -> tuple[Sequence[int], Sequence[int]]:
    """Each row's over and ball number, from one fractional column or from two integer columns."""
    integers = {}
    for name in filter(columns.__contains__, ("over", "ball")):
        _require_values(columns, name)
        overs, numbers = zip(*_parse_column(columns, name, _split_position), strict=True)
        if any(numbers):
            if max(numbers) < T20.balls_per_over and 0 in numbers:  # a scoreboard writes 0.6 as 1.0
                return (
                    [over - (not number) for over, number in zip(overs, numbers, strict=True)],
                    [number or max(numbers) + 1 for number in numbers],
                )
            return overs, numbers
        integers[name] = overs
    if "over" not in integers:
        raise BadMatchError("bad_overs", 'There is no over column, and ball is not written as in "0.1"')
    return integers["over"], integers.get("ball") or [0] * len(integers["over"])


def _sort_balls(balls: list[Ball], has_kinds: bool) -> Iterator[Ball]:
    """Sort by innings, over and ball number, and check that no ball of an over is missing or repeated."""
    get_over = attrgetter("innings", "over")
    for _, group in groupby(sorted(balls, key=get_over), get_over):
        over = list(group)
        numbers = [ball.number for ball in over]
        if any(numbers) and numbers != list(range(1, len(over) + 1)):
            over = _sort_over(over, numbers)
            _check_ball_numbers(over, has_kinds)
        yield from over


def _sort_over(over: list[Ball], numbers: list[int]) -> list[Ball]:
    if 9 in numbers and 10 not in numbers and numbers.count(1) == 2:  # 0.10 was saved as the number 0.1
        index = numbers.index(1, numbers.index(1) + 1)
        over[index], numbers[index] = over[index]._replace(number=10), 10
    if numbers == sorted(numbers):
        return over
    # A re-bowled ball can repeat its number, and then the legal one is last.
    return sorted(over, key=lambda ball: (ball.number, is_legal(ball.delivery)))


def _check_ball_numbers(over: list[Ball], has_kinds: bool) -> None:
    def can_be_rebowled(ball: Ball) -> bool:
        return bool(ball.delivery["extras"]) and not (has_kinds and is_legal(ball.delivery))

    for previous, ball in pairwise(over):
        if ball.number == previous.number and not (can_be_rebowled(previous) or can_be_rebowled(ball)):
            raise BadMatchError(
                "bad_overs",
                f"Lines {previous.delivery[LINE]} and {ball.delivery[LINE]} are both ball {ball.number} "
                f"of over {ball.over}",
            )
    numbers = {ball.number for ball in over}
    # Numbers that start above the length of an over count the balls of the innings.
    first_number = over[0].number if over[0].number > T20.balls_per_over else 1
    is_short = sum(is_legal(ball.delivery) for ball in over) < T20.balls_per_over
    missing = next(
        number for number in range(first_number, first_number + len(over) + 1) if number not in numbers
    )
    if is_short and missing < over[-1].number:
        raise BadMatchError(
            "bad_overs", f"Over {over[0].over} at line {over[0].delivery[LINE]} has no ball {missing}"
        )


def _infer_balls_per_over(innings: Sequence[Shape]) -> int:
    """Five if most overs have five deliveries, as in the Hundred."""
    lengths = Counter(len(over["deliveries"]) for one_innings in innings for over in one_innings["overs"])
    five_count = lengths[HUNDRED.balls_per_over]
    is_hundred = lengths.total() >= _MIN_OVERS_TO_INFER_LENGTH and five_count > lengths.total() / 2
    return (HUNDRED if is_hundred else T20).balls_per_over


def _infer_non_strikers(deliveries: Sequence[Shape], placeholder: str) -> None:
    """The non-striker is the other batter who is in, or else the next one whom the innings names.

    A batter who neither faces nor is dismissed is never named. `placeholder` is used instead.
    """
    at_crease: list[str] = []
    unresolved: list[Shape] = []
    for delivery in deliveries:
        dismissed = [wicket["player_out"] for wicket in delivery["wickets"]]
        for name in (delivery["batter"], *dismissed):
            if name not in at_crease:
                at_crease = [*at_crease[-1:], name]
                for earlier in unresolved:
                    earlier["non_striker"] = name
                unresolved = []
        partner = next((name for name in at_crease if name != delivery["batter"]), None)
        delivery["non_striker"] = partner or placeholder
        if partner is None:
            unresolved.append(delivery)
        at_crease = [name for name in at_crease if name not in dismissed]


def _check_running_total(deliveries: Sequence[Shape]) -> None:
    """Compare an innings' sum with its last running total, which may or may not include the last ball."""
    last = deliveries[-1]
    runs = sum(delivery["runs"]["total"] for delivery in deliveries)
    if last["innings_runs"]:
        stated = parse_count(last["innings_runs"], "innings_runs")
        if stated not in (runs, runs - last["runs"]["total"]):
            raise BadMatchError(
                "bad_runs", f"Line {last[LINE]} has an innings total of {stated}, but the balls sum to {runs}"
            )
