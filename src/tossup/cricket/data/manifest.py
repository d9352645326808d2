"""The one file that says what the store holds. Replacing it is what commits a change."""

import dataclasses
import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tossup.common.errors import TossupError
from tossup.common.files import atomic
from tossup.cricket.data.rejection import Rejected

FORMAT = 2
FILE_NAME = "manifest.json"
FOLDER = "parts"


class DamagedStoreError(TossupError):
    """The store's files are not as they were written."""


def damaged(folder: Path, why: str) -> DamagedStoreError:
    return DamagedStoreError(
        f'The match store is damaged: {why}. Delete the folder "{folder}", then run '
        "`tossup cricket update` or `tossup cricket ingest` to fill it again."
    )


@dataclass(frozen=True)
class Part:
    """Three Parquet files, one a table, that never change once written."""

    name: str
    matches: int  # not counting those superseded
    checksums: dict[str, int]  # each table's CRC-32
    superseded: list[str] = dataclasses.field(default_factory=list)  # ids since replaced or removed
    format: int = 1  # of its tables; manifests of format 1 do not have this field


@dataclass(frozen=True)
class Manifest:
    parts: tuple[Part, ...] = ()
    digest: str | None = None
    quarantine: tuple[Rejected, ...] = ()
    downloaded: str | None = None  # the ISO date of the last download
    deduplicated: bool = False  # whether no scored match duplicates another; earlier writers did not check


def read(folder: Path) -> Manifest:
    """The manifest in `folder`: an empty one if there is no store."""
    try:
        stored = json.loads((folder / FILE_NAME).read_bytes())
        if stored["format"] > FORMAT:
            raise TossupError(
                f'The match store "{folder}" has format {stored["format"]}, from a newer tossup; this one '
                f"reads format {FORMAT}. Upgrade tossup, or set TOSSUP_HOME to another folder."
            )
        content = stored["content"]
        if stored["checksum"] != _checksum(content):
            raise damaged(folder, f"{FILE_NAME} fails its checksum")
        return Manifest(
            tuple(Part(**part) for part in content["parts"]),
            content["digest"],
            tuple(Rejected(**record) for record in content["quarantine"]),
            content["downloaded"],
            content.get("deduplicated", False),
        )
    except FileNotFoundError, NotADirectoryError:
        # A first writer may have made the manifest, and then a part, since it was looked for.
        if any(folder.glob(f"{FOLDER}/*.parquet")) and not (folder / FILE_NAME).exists():
            raise damaged(folder, f"{FILE_NAME} is missing") from None
        return Manifest()
    except ValueError, KeyError, TypeError, RecursionError:
        raise damaged(folder, f"{FILE_NAME} is not a manifest") from None
    except OSError as error:
        raise unusable(folder, error) from None


def write(folder: Path, manifest: Manifest) -> None:
    content = dataclasses.asdict(manifest)
    stored = {"format": FORMAT, "checksum": _checksum(content), "content": content}
    with atomic(folder / FILE_NAME) as scratch:
        scratch.write_bytes(json.dumps(stored, indent=1).encode())


def unusable(folder: Path, error: OSError) -> TossupError:
    return TossupError(
        f'Cannot use the match store "{folder}": {error.strerror or error}. Check its permissions and the '
        "free space on its disk, or set TOSSUP_HOME to another folder."
    )


def _checksum(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
