"""Whose country a match is played in. Cricsheet names only the ground and, usually, the city."""

import tomllib
from functools import cache
from pathlib import Path

from tossup.common.names import fold
from tossup.cricket.names import canonical


def host(venue: str | None, city: str | None) -> str | None:
    """The side whose country has this ground, its city or a part of its address. None if none is listed."""
    places = (canonical.ground(venue, city), city or "", *(venue or "").split(",")[1:])
    return next(filter(None, (_hosts().get(fold(place)) for place in places)), None)


@cache
def _hosts() -> dict[str, str]:
    listed = tomllib.loads(Path(__file__).with_name("hosts.toml").read_text(encoding="utf-8"))
    return {fold(place): side for side, places in listed.items() for place in places}
