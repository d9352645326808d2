"""Scores, overs and formats as people write them."""

import re
import unicodedata
from collections.abc import Iterable

from tossup.common.errors import InputError
from tossup.common.names import fold
from tossup.cricket.formats import HUNDRED, ODI, T20, Format
from tossup.cricket.state.balls import ALL_OUT

MAX_RUNS = 1000

_FORMATS = {
    **dict.fromkeys(("t20", "t20i", "it20", "wt20i", "twenty20"), T20),
    **dict.fromkeys(("hundred", "100", "100ball"), HUNDRED),
    **dict.fromkeys(("odi", "wodi", "odm", "oneday", "lista", "50over", "50overs"), ODI),
}
_GENDERS = {
    **dict.fromkeys(("men", "mens", "male", "m"), "men"),
    **dict.fromkeys(("women", "womens", "female", "w", "f"), "women"),
}
_SCORE = re.compile(r"(\d{1,9}) ?(?:(?:[/\u2013\u2014-]|for) ?(\d{1,9})|(all out|a/?o))")
_DATE = re.compile(r"\d+-[a-z]{3}$|[a-z]{3}-\d+$|\d+[-/]\d+[-/]\d+")
_OVERS = re.compile(r"(\d{1,9})(?:[.,](\d{1,9}))? ?(?:overs?|ovs?)?")
_BALLS = re.compile(r"(\d{1,9}) ?(?:balls?|b)")
_TOTAL = re.compile(r"\d{1,4}(?:\.\d+)?")
_WHOLE = re.compile(r"(\d{1,9})(?:[.,]0{1,2})?")


def _text(value: object) -> str:
    return " ".join(unicodedata.normalize("NFKC", str(value)[:60]).lower().split())


def parse_format(value: object) -> Format:
    if found := _FORMATS.get(fold(_text(value))):
        return found
    raise InputError(f'No format "{_text(value)}". Give t20, odi or hundred.')


def parse_gender(value: object) -> str:
    if found := _GENDERS.get(fold(_text(value))):
        return found
    raise InputError(f'No gender "{_text(value)}". Give men or women.')


def parse_score(value: object) -> tuple[int, int]:
    """Runs and wickets, from "120/3", "120-3", "120 for 3" or "120 all out"."""
    text = _text(value)
    if not (found := _SCORE.fullmatch(text)):
        dated = " A spreadsheet may have made it a date: use columns runs and wickets."
        raise InputError(
            f'"{text}" is not a score. Write runs and then wickets, as in 120/3.'
            + (dated if _DATE.match(text) else "")
        )
    runs, wickets = int(found[1]), ALL_OUT if found[3] else int(found[2])
    if wickets > ALL_OUT:
        remedy = (
            f"Write the runs first: {wickets}/{runs}." if runs <= ALL_OUT < wickets - 1 else "Give 0 to 10."
        )
        raise InputError(f'The score "{text}" has {wickets} wickets, and a side has only 10. {remedy}')
    if runs >= MAX_RUNS:
        raise InputError(f'The score "{text}" is past the limit of {MAX_RUNS - 1} runs. Check it.')
    return runs, wickets


def parse_target(value: object) -> int:
    text = _text(value)
    found = _WHOLE.fullmatch(text)
    if not found or not 1 <= int(found[1]) <= MAX_RUNS:
        raise InputError(
            f'"{text}" is not a target. Give the winning score, from 1 to {MAX_RUNS}, '
            "or none in a first innings."
        )
    return int(found[1])


def parse_totals(values: object) -> list[float]:
    """One or more totals to pass, each whole or a line such as 180.5."""
    listed = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    texts = [_text(each) for each in listed]
    for text in texts:
        if not _TOTAL.fullmatch(text) or float(text) > MAX_RUNS:
            raise InputError(f'"{text}" is not a total to pass. Give runs from 0 to {MAX_RUNS}, such as 180.')
    return list(map(float, texts))


def parse_overs(value: object, format_: Format) -> int:
    """Legal balls, from "15.2" (15 overs and 2 balls) or "92 balls"."""
    text, over = _text(value), format_.balls_per_over
    if found := _BALLS.fullmatch(text):
        return int(found[1])
    if not (found := _OVERS.fullmatch(text)):
        raise InputError(
            f'"{text}" is not a number of overs. Write overs and balls, as in 15.2, or "92 balls".'
        )
    part = found[2] or "0"
    if len(part) > 1 and int(part):
        raise InputError(
            f'"{text}" is not a number of overs. One digit after the point counts balls, as in 15.2.'
        )
    if int(part) > over:
        raise InputError(
            f"{text} overs cannot be: an over has {over} balls. "
            f"After {found[1]}.{over - 1} comes {int(found[1]) + 1}.0."
        )
    return int(found[1]) * over + int(part)


def parse_progress(overs: object, max_overs: object, format_: Format) -> tuple[int, int]:
    """Balls bowled and the innings' length in balls. `overs` may hold the length too: "15.2/20"."""
    text = _text(overs)
    bowled_text, _, length_text = text.partition("/") if text[:1].isdigit() else (text, "", "")
    lengths = {parse_overs(each, format_) for each in (length_text or None, max_overs) if each is not None}
    if len(lengths) > 1:
        raise InputError(
            f'The overs "{overs}" and the maximum of {max_overs} disagree. Give the length once.'
        )
    bowled, length = parse_overs(bowled_text, format_), lengths.pop() if lengths else format_.balls
    longer = (
        "For one-day cricket, give the format odi."
        if max(bowled, length) <= ODI.balls
        else "Check the overs."
    )
    if not 0 < length <= format_.balls:
        raise InputError(
            f"An innings of {overs_text(length, format_)} overs cannot be: the format {format_.name} has "
            f"from 0.1 to {format_.overs}. {longer if length else 'Check the maximum.'}"
        )
    if bowled > length:
        remedy = longer if length == format_.balls and format_ is not ODI else "Check the overs."
        if bowled_text.isdigit() and int(bowled_text) <= length:
            remedy += f' For balls, write "{bowled_text} balls".'
        raise InputError(
            f"{overs_text(bowled, format_)} overs is more than the innings' "
            f"{overs_text(length, format_)}. {remedy}"
        )
    return bowled, length


def overs_text(balls: int, format_: Format) -> str:
    overs, part = divmod(balls, format_.balls_per_over)
    return f"{overs}.{part}" if part else str(overs)
