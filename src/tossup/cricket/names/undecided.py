"""Placeholders that schedules use for a team, ground or date that is not decided yet."""

import re
from functools import lru_cache

from tossup.common.names import fold, words

_TO_BE_ANNOUNCED = re.compile(r"(tb[acd]|tobe(announced|advised|confirmed|decided|determined))\d*|undecided|")
_RESULT_WORD = re.compile(r"winners?|losers?")
_SLOT_WORD = re.compile(
    r"tb[acd]|qualifier|eliminator|challenger|knockout|playoff|(semi|quarter)?final(s|ist)?|runners?|seed"
    r"|group|pool|rank(ed)?|position|first|second|third|fourth|\d+(st|nd|rd|th)|([a-z]|[sq]f)\d|\d[a-h]|[wl]\d+"
)
_FILLER_WORD = re.compile(
    r"of|the|in|on|from|team|match|game|place[ds]?|table|semi|quarter|super|up|\d+|[a-h]"
)


def is_unannounced(value: object) -> bool:
    """Whether a cell is "TBC", "To be announced" or punctuation alone, such as "?"."""
    return isinstance(value, str) and _TO_BE_ANNOUNCED.fullmatch(fold(value)) is not None


@lru_cache(maxsize=1024)
def is_undecided_team(name: str) -> bool:
    """Whether `name` is a slot in a draw, such as "TBA", "Winner of Qualifier 1", "2nd" or "A1".

    Any other word makes it a real name ("India A", "2nd XI"), except after "Winner of" or "Loser of".
    """
    name_words = words(name)
    if is_unannounced(name):
        return True
    if _RESULT_WORD.fullmatch(name_words[0]) and name_words[1:2] == ["of"]:
        return True
    if any(character.isalnum() and not character.isascii() for character in name):
        return False  # `words` removes accents, which could turn a name into a slot
    significant = [word for word in name_words if not _FILLER_WORD.fullmatch(word)]
    return bool(significant) and all(
        _SLOT_WORD.fullmatch(word) or _RESULT_WORD.fullmatch(word) for word in significant
    )
