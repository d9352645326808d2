"""Dates as people and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta

from tossup.common.errors import InputError

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MAX_LENGTH = 64
_TIME = re.compile(
    r"(t|,? +(at +|- +)?)(\d\d?:\d\d(:\d\d([.,]\d+)?)? *([ap]m)?|\d\d?(\.\d\d)? *[ap]m)"
    r" *\(?(z|utc|local|[a-z]{2,3}t)? *([+-]\d\d?(:?\d\d)?)?\)?$"  # the zone: GMT, IST, AEDT, +05:30
)
_DAY_NAME = "(mon|tue|wed|thu|fri|sat|sun)[a-z]*"
_WEEKDAY = re.compile(rf"^{_DAY_NAME}[.,]? +|,? +\(?{_DAY_NAME}\)?$")
_ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th)\b( of\b)?")
_COMPACT = re.compile(r"^(\d{4})(\d\d)(\d\d)$")
_SERIAL, _SERIAL_ZERO = re.compile(r"([345]\d{4})(\.\d{1,20})?"), date(1899, 12, 30)


def parse_date(value: object) -> date:
    """The calendar day that `value` names. A time of day and its zone are ignored."""
    if isinstance(value, date) and value == value:  # pandas' missing date is not equal to itself
        return value.date() if isinstance(value, datetime) else value
    text = str(value).strip()
    readings = sorted(_readings(text)) if len(text) <= _MAX_LENGTH else []
    if not readings and (serial := _SERIAL.fullmatch(text)):
        raise InputError(
            f'"{text}" is not a date, but may be a spreadsheet\'s number for '
            f"{_SERIAL_ZERO + timedelta(int(serial[1]))}. Format the column as dates, and save it again."
        )
    if not readings:
        raise InputError(f'"{text[:_MAX_LENGTH]}" is not a date. Write it year first, as in 2026-01-25.')
    if len(readings) > 1:
        raise InputError(
            f'The date "{text}" could have its day or its month first. '
            f"Write it year first: {readings[0]} or {readings[1]}."
        )
    return readings[0]


def _readings(text: str) -> set[date]:
    """Every real day that the text could mean."""
    text = _ORDINAL.sub("", _WEEKDAY.sub("", _TIME.sub("", " ".join(text.lower().split()))))
    parts = re.split(r"[-/., ]+", _COMPACT.sub(r"\1-\2-\3", text))
    if len(parts) != 3:
        return set()
    first, second, third = parts
    if len(first) == 4 and first.isdigit():
        orders = [(first, second, third)]
    else:
        if len(third) == 2 and (first.isalpha() or second.isalpha()):  # a spreadsheet's 2-Jan-26
            third = ("20" if third < "69" else "19") + third
        orders = [(third, second, first), (third, first, second)]
    days = set()
    for year, month, day in orders:
        if len(year) == 4:
            with suppress(ValueError, OverflowError):
                days.add(date(int(year), _month(month), int(day)))
    return days


def _month(text: str) -> int:
    named = (number for number, name in enumerate(_MONTHS, 1) if len(text) >= 3 and name.startswith(text))
    return next(named, None) or int(text)
