"""What a half-typed name could become: teams, grounds, players, a side's eleven, a stored match."""

import json
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from tossup.common.names import MAX_NAME, words
from tossup.cricket.context import Context, Typed
from tossup.cricket.data.store import Store
from tossup.cricket.knowledge import Knowledge
from tossup.cricket.names import canonical
from tossup.cricket.names.players import last_matches, split
from tossup.cricket.prematch.entry import ELEVEN
from tossup.cricket.prematch.standing import Standing

Kind = Literal["team", "ground", "competition", "player"]


class _Entry(NamedTuple):
    name: str
    note: str
    text: str  # the words of every spelling, each after a space
    short: frozenset[str]
    last: dict[str, str]  # the date of its last match, by team for a player


class Completer:
    def __init__(self, known: Knowledge) -> None:
        self._names, self._contents = known.names, json.loads(known.names.to_json())
        self._entries: dict[tuple[str, str], list[_Entry]] = {}

    def complete(
        self, kind: Kind, text: str, *, gender: str, team: str | None = None, most: int = 8
    ) -> list[dict[str, str]]:
        """Names in which each typed word starts a word: short forms, the team's own and the recent first."""
        if (kind, gender) not in self._entries:
            self._entries[kind, gender] = getattr(self, f"_{kind}s")(gender)
        typed = words(text[:MAX_NAME])
        starts, key = [f" {word}" for word in typed], "".join(typed)
        found = [
            each
            for each in self._entries[kind, gender]
            if key in each.short or all(start in each.text for start in starts)
        ]
        found.sort(
            key=lambda each: (
                key in each.short or key == "".join(words(each.name)),
                each.last.get(team or "", ""),
                max(each.last.values())[:4],
                len(each.last),
                -len(each.name),
            ),
            reverse=True,
        )
        return [{"name": each.name, "note": each.note} for each in found[:most]]

    def _teams(self, gender: str) -> list[_Entry]:
        entries = []
        for name, team in self._contents["teams"][gender].items():
            last = {event: max(formats.values()) for event, formats in team["played"].items()}
            entries.append(_entry(name, max(last, key=last.__getitem__), team["spellings"], "teams", last))
        return entries

    def _grounds(self, _: str) -> list[_Entry]:
        return [
            _entry(
                each["name"],
                "".join(each["places"][:1]),
                each["spellings"] + each["places"],
                "grounds",
                {"": each["last"]},
            )
            for each in self._contents["grounds"].values()
        ]

    def _competitions(self, gender: str) -> list[_Entry]:
        last: dict[str, dict[str, str]] = {}
        for name, team in self._contents["teams"][gender].items():
            for event, formats in team["played"].items():
                last.setdefault(event, {})[name] = max(formats.values())
        return [_entry(event, "", [], "competitions", days) for event, days in last.items()]

    def _players(self, gender: str) -> list[_Entry]:
        columns, entries = self._contents["players"], []
        for row, key in enumerate(columns["id"]):
            if columns["gender"][row] == gender:
                last = last_matches(columns["teams"][row])
                spellings = split(columns["scorecard"][row]) + split(columns["register"][row])
                entries.append(
                    _entry(
                        self._names.player_name(key), max(last, key=last.__getitem__), spellings, None, last
                    )
                )
        return entries


def _entry(name: str, note: str, spellings: list[str], section: str | None, last: dict[str, str]) -> _Entry:
    short = canonical.short_forms(section).get(name, []) if section else []
    text = "".join(f" {word}" for word in words(" ".join([name, *spellings, *short])))
    return _Entry(name, note, text, frozenset("".join(words(each)) for each in short), last)


def latest_eleven(
    known: Knowledge, team: str, *, gender: str | None = None, format: str | None = None
) -> list[str]:
    """The eleven who played for a team most recently, in any format, in their usual batting order."""
    now = Standing(known, Context.resolve(Typed(format, gender, batting=team), known))
    name = str(now.context.batting)
    last = {key: career[name] for key, career in now.careers.items() if name in career}
    ids = sorted(last, key=lambda key: (last[key], len(now.careers[key])), reverse=True)[:ELEVEN]
    place = now.read([name] * len(ids), [None] * len(ids), ids)[0].place[:, 0, 0]
    return [known.names.player_name(ids[at]) for at in np.argsort(place, kind="stable")]


def stored_matches(text: str, most: int = 30) -> pl.DataFrame:
    """The latest stored matches that have every typed word in their teams, event, ground, date or id.

    A short form, such as IPL or RCB, stands for its full name.
    """
    about = ("match_id", "date", "batting_first", "batting_second", "event", "venue", "gender", "format")
    line = pl.concat_str(about, separator=" ", ignore_nulls=True).str.to_lowercase()
    full: dict[str, list[str]] = {}
    for section in ("teams", "grounds", "competitions", "womens_competitions"):
        for name, forms in canonical.short_forms(section).items():
            for form in forms:
                full.setdefault(form.lower(), []).append(name.lower())
    typed = [word for word in text.lower().split() if word not in ("v", "vs")]
    found = Store().index().filter(True, *(line.str.contains_any(full.get(word, [word])) for word in typed))
    return found.sort("date", "match_id", descending=True).select(about).head(most)
