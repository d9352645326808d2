"""Matches dated in the future, which would move the present of every forecast."""

import datetime


def get_max_match_date() -> datetime.date:
    """The latest day on which a stored match can end: tomorrow, which is today in some time zones."""
    return datetime.date.today() + datetime.timedelta(days=1)


def describe_future_date(end_date: datetime.date) -> str:
    return f"The match is dated {end_date}, which is after tomorrow ({get_max_match_date()})"
