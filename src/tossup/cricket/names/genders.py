"""Men's and women's cricket share names, so every name is looked up within one of them."""

import re

from tossup.common.errors import InputError
from tossup.common.names import UnresolvedNameError

GENDERS = ("men", "women")
_MARK = re.compile(r"\b(?:(wo)?men(?:['\u2019]?s)?\b|(?<=[ (-])(?:(w)|m)\)?$)", re.IGNORECASE)


def other(gender: str) -> str:
    """The other gender."""
    if gender not in GENDERS:
        raise InputError(f'No gender "{gender}". Choose men or women.')
    return "women" if gender == "men" else "men"


def unmarked(text: str, gender: str) -> str:
    """The name without a mark such as "Women" or a final "W", provided that the mark agrees with `gender`."""
    for mark in _MARK.finditer(text):
        if ("women" if any(mark.groups()) else "men") == other(gender):
            raise belongs_to_other(text, gender)
    return _MARK.sub("", text).strip(" (-").replace("()", "") or text


def belongs_to_other(text: str, gender: str) -> UnresolvedNameError:
    """The error for a name that only the other gender has."""
    return UnresolvedNameError(
        f"\"{text}\" is known in {other(gender)}'s cricket, not {gender}'s. Pass --gender {other(gender)}."
    )
