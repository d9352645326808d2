"""A match being scored, and the file that holds it."""

import copy
import json
import os
import uuid
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any, Self, get_args

import msgspec

from tossup.common.errors import InputError
from tossup.common.files import atomic, writing
from tossup.cricket.data.flatten import flatten
from tossup.cricket.data.sources import read_file
from tossup.cricket.formats import ODI
from tossup.cricket.in_progress import SoFar, follow
from tossup.cricket.knowledge import knowledge
from tossup.cricket.model import Model, ModelName, load_model
from tossup.cricket.scoring import events
from tossup.cricket.scoring.events import Event, Setup
from tossup.cricket.scoring.heading import Heading, resolve
from tossup.cricket.scoring.innings import Json, list_revisions
from tossup.cricket.scoring.play import Play

FORMAT_VERSION = 1
MAX_EVENTS = 5000

_KINDS = {kind.type: kind for kind in get_args(Event)}
_BATTERS = ("striker", "non_striker", "player_out", "player")


class Scoresheet:
    """Every change is checked against the laws, and one that is refused leaves the sheet as it was."""

    def __init__(self, heading: Heading, model: Model, key: str) -> None:
        self.heading, self.model, self.key = heading, model, key
        self.revision = 1  # counts every change, undoing included
        self._restart([])

    def add(self, *entries: Event) -> Self:
        """Write down all the entries, or none."""
        if len(self.events) + len(entries) > MAX_EVENTS:
            raise InputError(f"A match can have at most {MAX_EVENTS:,} entries. Start another.")
        heading, before = copy.deepcopy(self.heading), list(self.events)
        for number, entry in enumerate(entries, 1):
            try:
                self.events.append(self._resolved(entry))
                self.play.apply(self.events[-1])
            except Exception as error:
                self.heading = heading
                self._restart(before)
                if isinstance(error, InputError) and len(entries) > 1:
                    raise InputError(f"Entry {number}: {error}") from None
                raise
        self.revision += bool(entries)
        return self

    def ball(self, runs: int = 0, **rest: Any) -> Self:
        """Short for adding one `Ball`."""
        return self.add(events.Ball(runs=runs, **rest))

    def undo(self) -> Self:
        """Take back the last entry."""
        if not self.events:
            raise InputError("There is nothing to undo.")
        self._restart(self.events[:-1])
        self.revision += 1
        return self

    def so_far(self) -> SoFar:
        """The forecast now and before each ball, of the first two innings."""
        play = self.play
        return follow(self.to_file(), play.innings[:2], self.model, play.substitutions)

    def to_file(self) -> Json:
        """The match in Cricsheet's layout. The entries ride along under `tossup`, which readers ignore."""
        heading, play = self.heading, self.play
        first, toss, odi = heading.teams[0], heading.toss_winner, play.format is ODI
        named = [name for side in play.sides for name in side.players if name not in side.unnamed]
        coming = {change["in"] for change in play.substitutions}
        info = {
            "balls_per_over": play.format.balls_per_over,
            "dates": [heading.date],
            "event": {"name": heading.competition} if heading.competition else None,
            "gender": "male" if heading.gender == "men" else "female",
            "match_type": "T20" if not odi else "ODI" if heading.international else "ODM",
            "outcome": play.outcome,
            "overs": play.scheduled // play.format.balls_per_over,
            "players": {
                side.team: [name for name in side.players if name not in coming]
                for side in play.sides
                if side.listed
            },
            "registry": {"people": {name: heading.ids[name] for name in named}},
            "season": heading.date[:4],
            "team_type": "international" if heading.international else "club",
            "teams": heading.teams,
            "toss": toss and {"winner": toss, "decision": "bat" if toss == first else "field"},
            "venue": heading.venue,
        }
        innings = [each.to_file() for each in play.innings]
        if play.awaiting_target:  # an estimate is never written down as the target
            del innings[1]["target"]["runs"]
        entries = [
            {"type": each.type}
            | {f.name: v for f in fields(each) if (v := getattr(each, f.name)) != f.default}
            for each in self.events
        ]
        return {
            "meta": {"data_version": "1.1.0", "revision": self.revision},
            "info": {name: value for name, value in info.items() if value},
            "innings": innings,
            "tossup": {
                "format": FORMAT_VERSION,
                "key": self.key,
                "heading": asdict(heading),
                "events": entries,
                "revisions": list_revisions(play.innings[:2]),
            },
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        with writing(Path(path)), atomic(Path(path)) as scratch:
            scratch.write_bytes(msgspec.json.encode(self.to_file()))

    @classmethod
    def load(cls, path: str | os.PathLike[str], model: ModelName | Model | None = None) -> Self:
        """Go on with a match that `save` wrote."""
        loaded, name = load_model(model), Path(path).name
        try:
            file = json.loads(read_file(path))
            ours = file["tossup"]
            if ours["format"] != FORMAT_VERSION:
                raise InputError(f'"{name}" was scored by another version of tossup. Use that version.')
            sheet = cls(msgspec.convert(ours["heading"], Heading), loaded, ours["key"])
            sheet._restart([msgspec.convert(each, _KINDS[each["type"]]) for each in ours["events"]])
            sheet.revision = msgspec.convert(file["meta"]["revision"], int)
            flatten(name, msgspec.json.encode(sheet.to_file()))  # refuses a heading that no match could have
        except InputError:
            raise
        except ValueError, LookupError, TypeError, RecursionError:
            raise InputError(f'"{name}" is not a match that tossup scored, or is damaged.') from None
        return sheet

    def _restart(self, entries: list[Event]) -> None:
        self.events, self.play = entries, Play(self.heading)
        for each in entries:
            self.play.apply(each)

    def _resolved(self, event: Event) -> Event:
        play, heading = self.play, self.heading
        sides = dict.fromkeys(_BATTERS, play.side) | {"bowler": 1 - play.side}
        found = {}
        if isinstance(event, events.Substitute | events.Penalty):
            side = heading.side(event.team, knowledge(self.model).names)
            found["team"] = heading.teams[side]
            sides = {"incoming": side, "outgoing": side}
        here = {play.side: (play.now.striker, play.now.non_striker), 1 - play.side: (play.now.bowler,)}
        for role, side in sides.items():
            if text := getattr(event, role, None):
                squad = [*play.sides[side].players, *filter(None, here[side])]
                if text not in (*squad, *play.sides[side].unnamed):
                    among = [] if role == "incoming" else list(dict.fromkeys(squad))
                    text = heading.player(text, side, among, knowledge(self.model).names)
                found[role] = text
        return replace(event, **found)  # type: ignore[arg-type]


def score(*, model: ModelName | Model | None = None, **setup: Any) -> Scoresheet:
    """Start scoring a match. The keywords are the fields of `Setup`, and none is needed."""
    loaded = load_model(model)
    return Scoresheet(resolve(Setup(**setup), knowledge(loaded)), loaded, uuid.uuid4().hex)
