"""Stores of format 1, whose writer did not check for future dates or for scored duplicates."""

import json

from tossup.cricket.data import manifest, parts
from tossup.cricket.data.read import read_match
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.data.store import Store


def write_legacy_store(matches):
    """Write `{match_id: match}` as the store of the current data directory."""
    path = Store().path
    tables = MatchTables.concat(
        [read_match(json.dumps(match).encode(), match_id) for match_id, match in matches.items()]
    )
    index = tables.matches.drop("powerplay_balls_1", "powerplay_balls_2", "revisions")
    written = parts.add(path, (), MatchTables(index, tables.squads, tables.deliveries))
    manifest.write(path, manifest.Manifest(written, parts.digest(index)))
    content = json.loads((path / manifest.FILE_NAME).read_bytes())["content"]
    del content["deduplicated"], content["parts"][0]["format"]
    stored = {"format": 1, "checksum": manifest._checksum(content), "content": content}
    (path / manifest.FILE_NAME).write_text(json.dumps(stored), "utf-8")
