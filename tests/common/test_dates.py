from datetime import date, datetime

import pandas as pd
import pytest

from tossup.common.dates import parse_date
from tossup.common.errors import InputError


@pytest.mark.parametrize(
    "value",
    [
        *(date(2026, 1, 25), datetime(2026, 1, 25, 23, 59), pd.Timestamp("2026-01-25 10:00")),
        *("2026-01-25", " 2026/1/25 ", "20260125", "2026-01-25T23:30:00+05:30", "2026-01-25 00:00:00.000"),
        *("25 Jan 2026", "January 25, 2026", "Sunday, 25th January 2026", "25-Jan-26"),
        *("25/01/2026", "1/25/2026 7:30 PM", "25.01.2026"),
        *("25/01/2026 7:30 PM IST", "25 Jan 2026, 7pm", "Jan 25, 2026 at 7.30pm (AEDT)", "Jan 25 2026, Sun"),
    ],
)
def test_a_date_with_one_reading_is_read(value):
    assert repr(parse_date(value)) == repr(date(2026, 1, 25))


def test_a_date_with_two_readings_names_both():
    with pytest.raises(InputError, match="2026-01-02 or 2026-02-01"):
        parse_date("01/02/2026")


def test_equal_day_and_month_are_not_ambiguous():
    assert parse_date("03/03/2026") == date(2026, 3, 3)


@pytest.mark.parametrize("value", ["", None, pd.NaT, "2026-02-30", "2026-25-01", "25/01/26", "Jan 2026"])
def test_anything_else_is_refused(value):
    with pytest.raises(InputError, match="year first"):
        parse_date(value)


def test_a_spreadsheets_day_number_is_named_as_one():
    with pytest.raises(InputError, match="number for 2026-01-25"):
        parse_date("46047")
