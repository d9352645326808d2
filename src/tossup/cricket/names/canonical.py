"""From what a match file says to one name for each team, ground and competition.

The renames are in the TOML files beside this one. A name that they do not list passes through.
"""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from tossup.common.names import contains, fold

INTERNATIONALS = "Internationals"
OTHER_CLUB_MATCHES = "Other club matches"
UNKNOWN_GROUND = "Unknown ground"

_SEASON = re.compile(r"\b(19|20)\d\d([/-]\d{2,4})?\b")
_GENDER = re.compile(r"\b(wo)?men(['\u2019]?s)?\b", re.IGNORECASE)
_remembered = lru_cache(maxsize=8192)


@cache
def table(name: str) -> dict[str, Any]:
    """One of the TOML files of names."""
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


@_remembered
def team(name: str, competition: str | None) -> str:
    """Today's name of a team that played in `competition`, a canonical name or a file's event."""
    within = table("teams")["within"].get(_club_competition(competition or ""), {})
    for current, phrases in within.items():
        if any(contains(name, phrase) for phrase in phrases):
            return str(current)
    return _renames("teams").get(fold(name), _tidy(name))


def competition(event: str | None, international: bool) -> str:
    """One name for a competition across its sponsors, seasons and genders."""
    return INTERNATIONALS if international else _club_competition(event or "")


@_remembered
def ground(venue: str | None, city: str | None) -> str:
    """Today's name of a ground, followed by its town only if other grounds share the name."""
    name, _, suffix = (venue or "").partition(",")
    towns = _grounds().get(fold(name))
    if towns is None:
        return _tidy(name) or UNKNOWN_GROUND
    for town, current in towns.items():
        if not town or contains(f"{suffix} {city or ''}", town):
            return current
    return f"{_tidy(name)}, {_tidy(city or suffix.rpartition(',')[2]) or 'town unknown'}"


@_remembered
def ground_key(venue: str | None, city: str | None) -> str:
    """A ground's identity, which case, spacing and punctuation do not change."""
    return fold(ground(venue, city))


@_remembered
def _club_competition(event: str) -> str:
    name = _tidy(_SEASON.sub("", event)).strip(" ,-")
    for sponsor in table("competitions")["sponsors"]:
        if name.lower().startswith(f"{sponsor.lower()} ") and fold(name) not in _renames("competitions"):
            name = name[len(sponsor) + 1 :]
    genderless = _tidy(_GENDER.sub("", name).replace("()", ""))
    known = _renames("competitions")
    return known.get(fold(name)) or known.get(fold(genderless)) or genderless or OTHER_CLUB_MATCHES


def spellings(name: str) -> dict[str, list[str]]:
    """Every listed name in one of the tables, today's first, by today's name."""
    return {current: [current, *former] for current, former in table(name)["renamed"].items()}


def short_forms(section: str) -> dict[str, list[str]]:
    """What people type for a name, by today's name."""
    forms: dict[str, list[str]] = table("short_forms")[section]
    return forms


@cache
def _renames(name: str) -> dict[str, str]:
    return {fold(each): current for current, names in spellings(name).items() for each in names}


@cache
def _grounds() -> dict[str, dict[str, str]]:
    """Folded name -> town -> today's name. Longer towns come first, and "" for any town last."""
    listed = [
        (*each.partition(",")[::2], current)
        for current, names in spellings("grounds").items()
        for each in names
    ]
    found: dict[str, dict[str, str]] = {}
    for name, town, current in sorted(listed, key=lambda entry: -len(entry[1])):
        found.setdefault(fold(name), {})[town] = current
    return found


def _tidy(text: str) -> str:
    return " ".join(text.split())
