"""The entry point for every source of games."""

import os
from pathlib import Path, PurePosixPath

import polars as pl

from tossup.basketball.data.bundle import Bundle
from tossup.basketball.data.games.assembly import build_league
from tossup.basketball.data.games.rows import read_game_rows
from tossup.basketball.data.games.skipped import SkippedRows
from tossup.basketball.data.kaggle import is_kaggle, read_kaggle
from tossup.basketball.data.league import Data, League
from tossup.common.errors import InputError
from tossup.common.progress import counter

_MAX_GAME_FILES = 2_000


def load(source: object) -> Data:
    """Read March Mania's directory or zip, a file or frame of games, or a directory or zip of such files.

    The `notes` of each league in the result count the rows that were skipped because they are not games.
    """
    if isinstance(source, Data):
        return source
    if not isinstance(source, str | os.PathLike):
        league = _read_games(source, "the table")
    elif not (path := Path(source).expanduser()).exists():
        raise InputError(
            f'There is nothing at "{path}". Give a folder or zip of Kaggle\'s files, or a file of games.'
        )
    elif not path.is_dir() and path.suffix.lower() != ".zip":
        league = _read_games(path, path.stem)
    elif is_kaggle(bundle := Bundle(path)):
        return read_kaggle(bundle)
    else:
        league = _read_bundled_games(bundle)
    return Data({league.name: league})


def _read_games(source: object, name: str) -> League:
    skipped = SkippedRows()
    return build_league(read_game_rows(source, skipped), name, skipped)


def _read_bundled_games(bundle: Bundle) -> League:
    """Read every table as games. Kaggle's NBA datasets have `games.csv` or `game.csv` among other tables."""
    members = [member for member in bundle.tables if PurePosixPath(member).stem.lower() in ("game", "games")]
    members = members or bundle.tables
    not_kaggle = (
        f'"{bundle.path}" has neither MRegularSeasonCompactResults.csv nor WRegularSeasonCompactResults.csv'
    )
    if not 1 <= len(members) <= _MAX_GAME_FILES:
        raise InputError(
            f"{not_kaggle}. Give Kaggle's files, with any inner zip extracted, or from 1 to "
            f"{_MAX_GAME_FILES:,} CSV or Parquet files of games."
        )
    skipped, tables, advance = SkippedRows(), [], counter("Reading the games", len(members))
    for member in members:
        label = f"{bundle.path}/{member}"
        try:
            with bundle.open_member(member) as path:
                tables.append(read_game_rows(path, skipped).with_columns(source=pl.lit(label)))
                skipped.relabel_source(str(path), label)
        except InputError as error:
            if len(members) == 1:
                raise
            raise InputError(
                f"{not_kaggle}, so each of its files must be a table of games. {error}"
            ) from None
        advance(1)
    name = PurePosixPath(members[0]).stem if len(members) == 1 else bundle.path.resolve().stem
    league = build_league(pl.concat(tables, how="diagonal"), name, skipped)
    if unread := [member for member in (*bundle.tables, *bundle.other_files) if member not in members]:
        league.notes.append(
            f"Did not read {len(unread):,} of the files in {bundle.path}, such as {unread[0]}."
        )
    return league
