"""Comparing names as people type them, and saying what was meant when one is not found."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from tossup.common.errors import InputError

MAX_NAME = 200  # characters
_LISTED = 8  # candidates that one message shows
_DROPPED = re.compile("['`\u2018\u2019\u0300-\u036f]")  # apostrophes and accents
_WORD = re.compile(r"[^\W_]+")


class UnresolvedNameError(InputError):
    """A name that fits nothing known, or more than one thing."""


def plain(text: str) -> str:
    """Text without case, accents or apostrophes."""
    return _DROPPED.sub("", unicodedata.normalize("NFKD", text).casefold()).replace("&", " and ")


def words(text: str) -> list[str]:
    """The words of a name, without case, accents, punctuation or a leading "The"."""
    found = _WORD.findall(plain(text))
    return found[1:] if len(found) > 1 and found[0] == "the" else found


def fold(text: str) -> str:
    """What two spellings of one name share: "M.A. Aziz" and "MA Aziz" both give "maaziz"."""
    return "".join(words(text))


def contains(text: str, phrase: str) -> bool:
    """Whether the words of `phrase` stand together in `text`."""
    return _spaced(phrase) in _spaced(text)


@lru_cache(maxsize=8192)
def _spaced(text: str) -> str:
    """Remembered, since every typed name is sought in every known one."""
    return f" {' '.join(words(text))} "


def checked(kind: str, text: object) -> str:
    """`text` with its spaces tidied, provided that it could be a name at all."""
    if isinstance(text, str) and len(text) > MAX_NAME:
        raise UnresolvedNameError(
            f'The {kind} "{text[:30]}..." is over {MAX_NAME} characters long. Give only its name.'
        )
    if not isinstance(text, str) or not words(text):
        raise UnresolvedNameError(f"{text!r} is not the name of a {kind}. Give a name, or leave it out.")
    return " ".join(text.split())


def prefer[T](candidates: Sequence[T], test: Callable[[T], object]) -> Sequence[T]:
    """The candidates that pass the test, or all of them if none does."""
    return [each for each in candidates if test(each)] or candidates


def suggestions(text: str, spellings: Iterable[tuple[str, str]]) -> list[str]:
    """Up to three names with a spelling, or part of one, like `text`. Takes (spelling, name) pairs."""
    from rapidfuzz.fuzz import ratio

    typed = words(text)
    wanted, size = " ".join(typed), len(typed)
    scores: dict[str, float] = {}
    for spelling, name in spellings:
        known = words(spelling)
        parts = (" ".join(known[start : start + size]) for start in range(len(known)))
        score = max([ratio(wanted, " ".join(known)), *(0.95 * ratio(wanted, part) for part in parts)])
        scores[name] = max(score, scores.get(name, 0))
    floor = max(75, max(scores.values(), default=0) - 6)
    return sorted((name for name in scores if scores[name] >= floor), key=lambda name: -scores[name])[:3]


def unknown(kind: str, text: str, spellings: Iterable[tuple[str, str]]) -> UnresolvedNameError:
    """The error for a name that fits nothing, with the nearest names."""
    near = " or ".join(f'"{name}"' for name in suggestions(text, spellings))
    remedy = f"Did you mean {near}?" if near else f"Check the spelling, or leave the {kind} out."
    return UnresolvedNameError(f'No {kind} "{text}". {remedy}')


def ambiguous(kind: str, text: str, candidates: Sequence[str], remedy: str) -> UnresolvedNameError:
    """The error for a name that fits several things, each described in `candidates`."""
    more = f"; and {len(candidates) - _LISTED} more" if len(candidates) > _LISTED else ""
    listed = "; ".join(candidates[:_LISTED])
    return UnresolvedNameError(f'"{text}" fits more than one {kind}: {listed}{more}. {remedy}')
