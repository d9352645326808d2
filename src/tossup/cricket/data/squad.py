"""One side's players in one match: their slots, and when substitutes came and went."""

from collections.abc import Iterable, Mapping

from tossup.cricket.data.limits import MAX_SQUAD
from tossup.cricket.data.rejection import BadMatchError
from tossup.cricket.placeholders import is_placeholder

SquadRow = tuple[int, int, str | None, str, int | None, int | None]


class Squad:
    def __init__(self, team: str, listed: Iterable[str], ids: Mapping[str, str]) -> None:
        self.team = team
        self.slots: dict[str, int] = {}
        self._ids = ids
        self._joined: dict[str, int | None] = {}
        self._left: dict[str, int] = {}
        for _, name in sorted({(ids.get(name, name), name) for name in listed}):
            self._add(name)

    def enrol(self, name: str, delivery: int) -> int:
        """The slot of a player who takes part in `delivery`. One who is not listed joins then."""
        if name not in self.slots:
            self._add(name)
            self._joined[name] = delivery
        return self.slots[name]

    def replace(self, outgoing: str, incoming: str, delivery: int) -> None:
        """Record a substitution. A player who returns keeps their first arrival and has not left."""
        self.enrol(outgoing, delivery)
        self.enrol(incoming, delivery)
        self._joined.setdefault(outgoing, None)
        self._joined.setdefault(incoming, delivery)
        self.seen(incoming, delivery)
        self._left[outgoing] = delivery
        self._left.pop(incoming, None)

    def seen(self, name: str, delivery: int) -> None:
        """Bring a substitute's arrival forward to `delivery`, if it stands later."""
        if (joined := self._joined[name]) is not None:
            self._joined[name] = min(joined, delivery)

    def rows(self, side: int) -> list[SquadRow]:
        """The columns of `squads` that follow `match_id`."""
        return [
            (side, slot, self._get_id(name), name, self._joined.get(name), self._left.get(name))
            for name, slot in self.slots.items()
        ]

    def _get_id(self, name: str) -> str | None:
        """None for a placeholder, which is never in a team list."""
        if name in self._joined and is_placeholder(name, self.team):
            return None
        return self._ids.get(name, name)

    def _add(self, name: str) -> None:
        if len(self.slots) == MAX_SQUAD:
            raise BadMatchError("bad_squad", f"{self.team} has more than {MAX_SQUAD} players")
        self.slots[name] = len(self.slots)
