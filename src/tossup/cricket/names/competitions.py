"""Which competition a typed name means."""

from collections.abc import Collection, Mapping

from tossup.common import names
from tossup.common.names import contains, fold
from tossup.cricket.names import canonical, genders


def resolve(text: str, gender: str, known: Mapping[str, Collection[str]], events: Collection[str]) -> str:
    """A competition among those `known` in each gender. `events` are past international events."""
    text = names.checked("competition", text)
    other, bare = genders.other(gender), genders.unmarked(text, gender)
    name = canonical.competition(text, international=False)  # sheds a season and a sponsor
    if name == canonical.OTHER_CLUB_MATCHES:  # nothing was left, as with "2026"
        name = text
    for section in ("competitions", "womens_competitions"):
        for full, forms in canonical.short_forms(section).items():
            if not {fold(text), fold(name)}.isdisjoint(map(fold, forms)):
                if section == "womens_competitions" and gender == "men":
                    raise genders.belongs_to_other(text, gender)
                name = full

    def spellings(competition: str) -> list[str]:
        return canonical.spellings("competitions").get(competition, [competition])

    everything = sorted({*known[gender], *known[other]})
    found = [each for each in everything if fold(each) == fold(name)]
    if not found and _is_international(bare, events):
        found = [each for each in everything if each == canonical.INTERNATIONALS]
    found = found or [each for each in everything if any(contains(s, name) for s in spellings(each))]
    fitting = [each for each in found if each in known[gender]]
    if len(fitting) > 1:
        raise names.ambiguous("competition", text, [f'"{each}"' for each in fitting], "Give the full name.")
    if fitting:
        return fitting[0]
    if found:
        raise genders.belongs_to_other(text, gender)
    short = canonical.short_forms("competitions")
    pairs = ((s, each) for each in sorted(known[gender]) for s in (*spellings(each), *short.get(each, ())))
    raise names.unknown("competition", text, pairs)


def _is_international(text: str, events: Collection[str]) -> bool:
    if any(contains(text, phrase) for phrase in canonical.table("short_forms")["international_phrases"]):
        return True
    return fold(canonical.competition(text, international=False)) in events
