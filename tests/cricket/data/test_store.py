import errno
import itertools
import json
import random
import shutil
import subprocess
import sys

import pytest

from tests.builder import match, write, write_zip
from tossup.common.errors import TossupError
from tossup.cricket.data import manifest, parts
from tossup.cricket.data.ingest import ingest
from tossup.cricket.data.store import Store

INGEST = """
import sys
from tossup.cricket.data.ingest import ingest
from tossup.cricket.data.store import Store
{before}
for path in sys.argv[2:]:
    ingest(path, store=Store(sys.argv[1]))
"""
PAUSE_AT_STEP = """
steps = iter(range({step}, -99, -1))
def pause(event, details):
    if event in ("os.rename", "os.remove") and sys.argv[1] in str(details[0]) and next(steps) == 0:
        input("paused\\n")
sys.addaudithook(pause)
"""


@pytest.fixture
def add(tmp_path):
    """A function that ingests matches of one ball, given as {match id: runs}."""

    def add(store, runs):
        return ingest(zipped(tmp_path / "add.zip", runs), store=store)

    return add


def zipped(path, runs):
    return write_zip(path, {name: match(str(scored), venue=name) for name, scored in runs.items()})


def contents(store):
    tables = store.load()
    assert tables.matches["match_id"].to_list() == tables.deliveries["match_id"].to_list()
    assert tables.squads.height == 22 * len(tables)
    return dict(tables.deliveries.select("match_id", "batter_runs").iter_rows())


def start(store, *paths, before=""):
    command = [sys.executable, "-c", INGEST.format(before=before), store.path, *paths]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def test_reading_an_absent_store_finds_nothing_and_creates_nothing(store):
    assert (store.digest(), store.index().height, len(store.load()), store.quarantine()) == (None, 0, 0, [])
    assert not store.path.exists()


def test_the_digest_needs_no_heavy_library(store, add):
    add(store, {"a": 1})
    code = (
        "import sys; from tossup.cricket.data.store import Store;"
        "print(Store(sys.argv[1]).digest(), {'polars', 'msgspec', 'filelock'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", code, store.path], text=True)
    assert output.split() == [store.digest(), "set()"]


def test_the_digest_follows_the_matches_and_not_how_they_came(store, add, tmp_path):
    other = Store(tmp_path / "other")
    add(store, {"a": 1, "b": 2})
    add(other, {"b": 2})
    add(other, {"a": 4})
    assert other.digest() != store.digest()
    add(other, {"a": 1})
    ingest(write(tmp_path / "broken.json", b""), store=other)
    assert other.digest() == store.digest()


def test_loading_by_id_gives_only_those_stored(store, add):
    add(store, dict.fromkeys("abcde", 1))
    add(store, {"b": 4})
    assert store.load(["b", "d", "z"]).deliveries.select("match_id", "batter_runs").rows() == [
        ("d", 1),
        ("b", 4),
    ]
    assert len(store.load([])) == 0


def test_many_small_changes_stay_right_in_few_parts(store, add):
    rng, expected = random.Random(0), {}
    for _ in range(60):
        change = {f"m{rng.randrange(60)}": rng.randrange(7) for _ in range(rng.randint(1, 3))}
        add(store, change)
        expected |= change
        assert contents(store) == expected
        assert len(list(store.path.glob("parts/*"))) <= 3 * 7


def test_a_small_addition_does_not_rewrite_a_large_part(store, add):
    add(store, {f"m{n}": 1 for n in range(20)})
    large = set(store.path.glob("parts/*"))
    add(store, {"new": 1, "m3": 4})
    assert large < set(store.path.glob("parts/*"))


def test_a_run_killed_at_any_step_leaves_the_old_store_or_the_new(store, add, tmp_path):
    old, new = {"a": 1, "b": 1}, {"a": 1, "b": 4, "c": 6}
    add(store, old)
    change, survivors = zipped(tmp_path / "change.zip", new), []
    for step in itertools.count():
        copy = Store(shutil.copytree(store.path, tmp_path / f"copy{step}"))
        with start(copy, change, before=PAUSE_AT_STEP.format(step=step)) as run:
            if not run.stdout.readline():
                break
            run.kill()
        survivors.append(contents(copy))
        ingest(change, store=copy)
        assert contents(copy) == new
        assert (len(list(copy.path.glob("parts/*"))), list(copy.path.rglob("*.tmp"))) == (3, [])
    assert [state for state, _ in itertools.groupby(survivors)] == [old, new]


def test_two_runs_at_once_lose_nothing_and_a_reader_sees_whole_states(store, tmp_path):
    runs = [
        start(
            store, *(write(tmp_path / f"{name}{n}.json", match("1", venue=f"{name}{n}")) for n in range(15))
        )
        for name in "ab"
    ]
    seen = set()
    while any(run.poll() is None for run in runs):
        now = contents(store).keys()
        assert now >= seen
        seen = now
    assert [(run.communicate()[0], run.returncode) for run in runs] == [("", 0)] * 2
    assert len(contents(store)) == 30


def test_a_reader_whose_part_is_merged_away_reads_the_new_state(store, add, monkeypatch):
    add(store, {"a": 1})
    load = parts.load

    def overtaken(*arguments):
        monkeypatch.setattr(parts, "load", load)
        add(store, {"b": 2})
        return load(*arguments)

    monkeypatch.setattr(parts, "load", overtaken)
    assert contents(store) == {"a": 1, "b": 2}


def test_a_full_disk_is_named_and_changes_nothing(store, add, monkeypatch, files_of):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    add(store, {"a": 1})
    before = files_of(store)
    monkeypatch.setattr(manifest, "write", full)
    with pytest.raises(TossupError, match="No space left"):
        add(store, {"b": 1})
    assert files_of(store) == before


def test_a_store_that_cannot_be_created_is_one_clear_error(add, tmp_path):
    with pytest.raises(TossupError, match="TOSSUP_HOME"):
        add(Store(write(tmp_path / "file", b"") / "store"), {"a": 1})


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        ("manifest.json", lambda path: path.write_bytes(b"")),
        ("manifest.json", lambda path: path.write_bytes(b"[]")),
        (
            "manifest.json",
            lambda path: path.write_text(path.read_text().replace('"matches": 1,', '"matches": 2,')),
        ),
        ("manifest.json", lambda path: path.unlink()),
        ("parts/*.squads.*", lambda path: path.unlink()),
        ("parts/*.deliveries.*", lambda path: path.write_bytes(path.read_bytes()[:-1])),
    ],
)
def test_damage_is_one_error_with_the_remedy(store, add, pattern, damage):
    add(store, {"a": 1})
    damage(next(store.path.glob(pattern)))
    with pytest.raises(TossupError, match=r"damaged.*Delete the folder"):
        store.load()


def test_a_store_that_has_lost_its_manifest_keeps_its_parts(store, add, files_of):
    add(store, {"a": 1})
    (store.path / "manifest.json").unlink()
    before = files_of(store)
    with pytest.raises(TossupError, match=r"manifest\.json is missing"):
        add(store, {"b": 1})
    assert files_of(store) == before


def test_a_store_from_a_newer_version_is_refused_untouched(store, add, files_of):
    add(store, {"a": 1})
    (store.path / "manifest.json").write_text(json.dumps({"format": manifest.FORMAT + 1}))
    before = files_of(store)
    for use in (store.digest, store.load, lambda: add(store, {"b": 1})):
        with pytest.raises(TossupError, match="newer tossup"):
            use()
    assert files_of(store) == before
