"""Which ground a typed name means."""

from functools import cached_property
from typing import NamedTuple, TypedDict

from tossup.common import names
from tossup.common.names import fold, words
from tossup.cricket.names import canonical

_MIN_TRUNCATED_LENGTH = 40  # characters; fixturedownload.com truncates at 50


class Ground(NamedTuple):
    key: str
    name: str


class GroundRecord(TypedDict):
    name: str
    spellings: list[str]
    places: list[str]  # its cities and the parts of its addresses
    last: str  # date of the last match


class Grounds:
    """The known grounds, by key."""

    def __init__(self, records: dict[str, GroundRecord]) -> None:
        self._records = records

    def resolve(self, text: str) -> Ground:
        """The ground with this name or short form, or the only one whose name and town have these words."""
        text = names.checked("ground", text)
        keys = (
            self._sharing_name(text)
            or self._named(text)
            or self._complete_name(text)
            or self._with_words(text)
        )
        if not keys:
            pairs = (
                (each, record["name"])
                for key, record in self._records.items()
                for each in (*self._spellings[key], *record["places"])
            )
            raise names.unknown("ground", text, pairs)
        if len(keys) > 1:
            records = sorted((self._records[key] for key in keys), key=lambda r: r["last"], reverse=True)
            listed = [f'"{record["name"]}" (last used {record["last"][:4]})' for record in records]
            raise names.ambiguous("ground", text, listed, "Give one of these names.")
        return Ground(keys[0], self._records[keys[0]]["name"])

    def _sharing_name(self, text: str) -> list[str]:
        """The grounds that only their towns tell apart, such as every County Ground."""
        key = fold(text)
        return [
            each
            for each, record in self._records.items()
            if each.startswith(key) and "," in record["name"] and fold(record["name"].split(",")[0]) == key
        ]

    def _named(self, text: str) -> list[str]:
        name, _, address = text.partition(",")
        for key in (canonical.ground_key(text, None), self._short_forms.get(fold(name), ""), fold(text)):
            if key in self._records and not self._is_elsewhere(key, address):
                return [key]
        return []

    def _complete_name(self, text: str) -> list[str]:
        """Return the grounds with a long name that was truncated to `text`."""
        if len(text) < _MIN_TRUNCATED_LENGTH:
            return []
        prefix = fold(text)
        completions = {
            folded: key
            for key, spellings in self._spellings.items()
            for folded in map(fold, spellings)
            if folded.startswith(prefix)
        }
        # A second ground that only extends the name ("... Stadium B") does not make it ambiguous.
        shortest = (name for name in completions if not name.startswith(tuple(completions.keys() - {name})))
        return sorted({completions[name] for name in shortest})

    def _is_elsewhere(self, key: str, address: str) -> bool:
        """Whether the address names another ground's town, as "Kensington Oval, Adelaide" does."""
        record = self._records[key]
        if not address or not record["places"]:
            return False
        if any(names.contains(address, place) for place in (*record["places"], record["name"])):
            return False
        towns = {fold(place) for each in self._records.values() for place in each["places"]}
        return not towns.isdisjoint(map(fold, address.split(",")))

    def _with_words(self, text: str) -> list[str]:
        typed = set(words(text))
        return [key for key, known in self._words.items() if typed <= known]

    @cached_property
    def _short_forms(self) -> dict[str, str]:
        listed = canonical.short_forms("grounds")
        return {fold(each): fold(name) for name, forms in listed.items() for each in forms}

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        former, short = canonical.spellings("grounds"), canonical.short_forms("grounds")
        return {
            key: [*former.get(each["name"], [each["name"]]), *short.get(each["name"], ()), *each["spellings"]]
            for key, each in self._records.items()
        }

    @cached_property
    def _words(self) -> dict[str, set[str]]:
        return {
            key: set(words(" ".join([*self._spellings[key], *record["places"]])))
            for key, record in self._records.items()
        }
