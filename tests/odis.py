"""Short men's ODIs among four of the published teams, of which India are much the best."""

import datetime

from tests.builder import random_match

TEAMS = ("India", "England", "Australia", "Zimbabwe")
DATES = {"train_until": "2019-12-31", "validate_until": "2020-12-31"}
TRAINED, SCORED = 37, 23


def odi(number, **options):
    """One every ten days from the start of 2019."""
    order = 1 if number % 4 < 2 else -1
    usual = {
        "date": datetime.date(2019, 1, 1) + datetime.timedelta(10 * number),
        "teams": (TEAMS[2:] if number % 2 else TEAMS[:2])[::order],
        "overs": 20,
        "edge": 0 if number % 2 else 0.6 * order,
        "city": ("Mumbai", "Perth", "Sharjah")[number % 3],
    }
    return random_match(number, format="odi", team_type="international", **usual | options)


def odis(numbers=range(TRAINED + SCORED)):
    return {f"o{number:03}": odi(number) for number in numbers}
