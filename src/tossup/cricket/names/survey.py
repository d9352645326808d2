"""Gathering the names in matches, and in Cricsheet's register, into a directory's contents."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from tossup.common.names import fold
from tossup.cricket.names import canonical
from tossup.cricket.names.genders import GENDERS
from tossup.cricket.names.grounds import GroundRecord
from tossup.cricket.names.players import Name, PlayerColumns, last_matches, split
from tossup.cricket.names.teams import TeamRecord
from tossup.cricket.placeholders import PLACEHOLDER_TEAMS

if TYPE_CHECKING:
    import polars as pl

VERSION = 1


class Contents(TypedDict):
    """Everything that a directory knows, as it is saved."""

    version: int
    teams: dict[str, dict[str, TeamRecord]]
    grounds: dict[str, GroundRecord]
    international_events: list[str]  # folded
    players: PlayerColumns


def nothing() -> Contents:
    return Contents(
        version=VERSION,
        teams={gender: {} for gender in GENDERS},
        grounds={},
        international_events=[],
        players=PlayerColumns(id=[], gender=[], scorecard=[], register=[], teams=[]),
    )


def add_matches(contents: Contents, matches: pl.DataFrame, squads: pl.DataFrame) -> None:
    """Add the matches' names. Only latest dates are kept, so a match added twice counts once."""
    import polars as pl

    events = set(contents["international_events"])
    sides = []
    for match in matches.sort("date", "match_id").iter_rows(named=True):
        day, gender = match["date"].isoformat(), match["gender"]
        competition = canonical.competition(match["event"], match["international"])
        if match["international"] and match["event"]:
            events.add(fold(canonical.competition(match["event"], international=False)))
        if match["venue"]:
            _add_ground(contents["grounds"], match["venue"], match["city"], day)
        for side, written in enumerate((match["batting_first"], match["batting_second"])):
            if written in PLACEHOLDER_TEAMS:
                continue
            team = canonical.team(written, competition)
            record = contents["teams"][gender].setdefault(team, TeamRecord(spellings=[], played={}))
            record["spellings"] = sorted({*record["spellings"], written} - {team})
            formats = record["played"].setdefault(competition, {})
            formats[match["format"]] = max(day, formats.get(match["format"], ""))
            sides.append((match["match_id"], side, gender, team, day))
    contents["international_events"] = sorted(events)

    schema = dict.fromkeys(("match_id", "side", "gender", "team", "day"), pl.String()) | {"side": pl.Int8()}
    appearances = (
        squads.join(pl.DataFrame(sides, schema, orient="row"), on=["match_id", "side"])
        .group_by("player_id", "gender", "name", "team")
        .agg(pl.col("day").max())
        .drop_nulls()
        .sort("day", "player_id", "gender", "name", "team")
    )
    _add_players(contents["players"], appearances.iter_rows())


def add_spellings(players: PlayerColumns, spellings: Mapping[str, Iterable[str]]) -> None:
    """Add other spellings, by id, of the players who are already there."""
    for row, player_id in enumerate(players["id"]):
        if player_id in spellings:
            on_scorecards = set(map(fold, split(players["scorecard"][row])))
            offered = (" ".join(each.split()) for each in spellings[player_id])
            # A lone word in the register is a surname or a slip, not a name.
            kept = {fold(each): each for each in (*offered, *split(players["register"][row])) if " " in each}
            players["register"][row] = "\t".join(sorted(kept[key] for key in kept.keys() - on_scorecards))


def read_register(folder: Path) -> dict[str, list[str]]:
    """The spellings in Cricsheet's people.csv and names.csv, by id.

    A few are filed under a namesake: "Craig Overton" under J Overton. A spelling is left out when
    it does not start with one of its owner's initials, and does start and end like someone else.
    """
    from tossup.common.tables import read_table

    def read(file: str) -> list[tuple[str, str, Name]]:
        columns: dict[str, list[str]] = {"identifier": [], "name": []}
        rows = read_table(folder / file, columns, columns).select(*columns).drop_nulls().rows()
        return [(player_id, spelling, Name.of(spelling)) for player_id, spelling in rows if fold(spelling)]

    people = read("people.csv")
    letters = {player_id: name.letters for player_id, _, name in people}
    taken = {(name.letters[0], *name.words[-1:]) for _, _, name in people}
    spellings: dict[str, list[str]] = {}
    for player_id, spelling, name in people + read("names.csv"):
        if name.letters[0] in letters.get(player_id, "") or (name.letters[0], *name.words[-1:]) not in taken:
            spellings.setdefault(player_id, []).append(spelling)
    return spellings


def _add_ground(grounds: dict[str, GroundRecord], venue: str, city: str | None, day: str) -> None:
    new = GroundRecord(name=canonical.ground(venue, city), spellings=[], places=[], last=day)
    record = grounds.setdefault(canonical.ground_key(venue, city), new)
    name, *address = (" ".join(part.split()) for part in f"{venue},{city or ''}".split(","))
    record["spellings"] = sorted({*record["spellings"], name} - {record["name"]})
    record["places"] = sorted({*record["places"], *address} - {""})
    record["last"] = max(day, record["last"])


def _add_players(players: PlayerColumns, appearances: Iterable[tuple[str, ...]]) -> None:
    rows = {key: row for row, key in enumerate(zip(players["id"], players["gender"], strict=True))}
    for player_id, gender, written, team, day in appearances:
        row = rows.setdefault((player_id, gender), len(rows))
        if row == len(players["id"]):
            players["id"].append(player_id)
            players["gender"].append(gender)
            for column in (players["scorecard"], players["register"], players["teams"]):
                column.append("")
        name, known = " ".join(written.split()), split(players["scorecard"][row])
        teams = last_matches(players["teams"][row])
        is_latest = day >= max(teams.values(), default="")
        players["scorecard"][row] = "\t".join(dict.fromkeys([name, *known] if is_latest else [*known, name]))
        teams[team] = max(day, teams.get(team, ""))
        players["teams"][row] = "\t".join(f"{teams[each]} {each}" for each in sorted(teams))
