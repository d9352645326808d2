import random
import subprocess
import sys
import zipfile
import zlib

import pytest

from tests.builder import match, random_match, write, write_zip
from tossup.common import zips
from tossup.common.errors import InputError
from tossup.common.progress import watching
from tossup.cricket.data import batches, limits
from tossup.cricket.data.read import read_matches

POOLED = """
import sys
from tossup.common.progress import watching
from tossup.cricket.data import batches
from tossup.cricket.data.read import read_matches
batches.BATCH_MATCHES = batches.BYTES_A_WORKER = 1
"""


def ids(reading):
    return reading.tables.matches["match_id"].to_list()


def codes(reading):
    return [(each.source, each.code) for each in reading.rejected]


@pytest.fixture
def archive(tmp_path):
    return write_zip(tmp_path / "some.zip", {f"m{seed}": random_match(seed) for seed in range(6)})


def test_a_folder_is_searched_through_its_folders_and_zips(tmp_path):
    write(tmp_path / "a.json", match("1"))
    write(tmp_path / "deep" / "wi_2.JSON", match("2"))
    write(tmp_path / "notes.txt", b"hello")
    write_zip(tmp_path / "deep" / "z.zip", {"inner/c": match("4"), "__MACOSX/inner/._c": b"\0"})
    reading = read_matches([tmp_path])
    assert (ids(reading), reading.rejected) == (["a", "wi_2", "c"], [])


def test_a_file_and_its_zipped_copy_have_one_fingerprint(tmp_path):
    data = write(tmp_path / "a.json", match("1")).read_bytes()
    for path in (tmp_path / "a.json", write_zip(tmp_path / "a.zip", {"a": data})):
        assert read_matches(path).tables.matches["fingerprint"].item() == len(data) << 32 | zlib.crc32(data)


def test_multi_day_matches_are_skipped_whatever_their_innings_hold(tmp_path):
    test = match("1", match_type="Test", outcome={"result": "draw"}) | {"innings": [{"forfeited": True}] * 4}
    reading = read_matches([write_zip(tmp_path / "a.zip", {"t": test, "m": match(match_type="MDM")})])
    assert (ids(reading), reading.multi_day, reading.rejected) == ([], ["t", "m"], [])


@pytest.mark.parametrize(
    ("first", "second", "kept"),
    [
        (("1.1.0", 2), ("1.1.0", 1), "first"),
        (("1.1.0", 1), ("1.1.0", 1), "second"),
        (("1.10.0", 1), ("1.2.0", 5), "first"),
        (("1.0.0", 3), ("1.2.0", 1), "second"),
    ],
)
def test_of_two_copies_the_later_edition_is_kept_else_the_later_given(tmp_path, first, second, kept):
    paths = [
        write(tmp_path / venue / "a.json", match("1", venue=venue, data_version=version, revision=revision))
        for venue, (version, revision) in {"first": first, "second": second}.items()
    ]
    assert read_matches(paths).tables.matches["venue"].to_list() == [kept]


def test_a_missing_path_and_one_without_matches_are_errors(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*absent"):
        read_matches([tmp_path / "absent"])
    for empty in (tmp_path, write_zip(tmp_path / "empty.zip", {})):
        with pytest.raises(InputError, match="No match files"):
            read_matches([empty])


def test_a_broken_zip_stops_nothing_else(tmp_path, archive):
    write(tmp_path / "cut.zip", archive.read_bytes()[:-30])
    reading = read_matches([tmp_path])
    assert (len(reading.tables), codes(reading)) == (6, [("cut.zip", "bad_zip")])


def test_a_damaged_zip_never_gives_wrong_balls(tmp_path):
    path = write_zip(tmp_path / "a.zip", {"a": match("1 2 3")})
    good, rng, refused = path.read_bytes(), random.Random(0), 0
    for _ in range(600):
        data = bytearray(good)
        data[rng.choice([rng.randrange(len(good)), -rng.randrange(1, 140)])] = rng.randrange(256)
        path.write_bytes(data)
        try:
            reading = read_matches([path])
        except InputError:
            continue
        refused += len(reading.rejected)
        assert reading.tables.deliveries["batter_runs"].to_list() == ([] if reading.rejected else [1, 2, 3])
    assert refused > 100


def test_an_oversized_file_is_set_aside(tmp_path):
    path = write_zip(tmp_path / "a.zip", {"big": b" " * (limits.MAX_FILE_BYTES + 1), "a": match("1")})
    reading = read_matches([path])
    assert (ids(reading), codes(reading)) == (["a"], [("a.zip/big.json", "too_large")])


def test_a_compression_method_that_cannot_be_bounded_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.write(write(tmp_path / "a.json", match("1")), "a.json")
    assert codes(read_matches([tmp_path / "a.zip"])) == [("a.zip/a.json", "bad_zip")]


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_MEMBERS", "MAX_DIRECTORY_BYTES", "MAX_EXPANDED_BYTES"])
def test_a_zip_past_a_limit_is_refused(archive, monkeypatch, limit):
    monkeypatch.setattr(zips, limit, 5)
    with pytest.raises(InputError, match="past the limit of 5"):
        read_matches([archive])


def test_workers_read_what_one_process_reads_and_report_progress(archive, monkeypatch):
    alone = read_matches([archive]).tables
    monkeypatch.setattr(batches, "BYTES_A_WORKER", 1)
    monkeypatch.setattr(batches, "BATCH_MATCHES", 4)
    progress = []
    with watching(lambda _, done, total: progress.append((done, total))):
        pooled = read_matches([archive]).tables
    assert all(getattr(pooled, name).equals(frame) for name, frame in vars(alone).items())
    assert progress == [(4, 6), (6, 6)]


@pytest.mark.parametrize("from_stdin", [False, True])
def test_workers_need_no_main_guard(archive, tmp_path, from_stdin):
    code = POOLED + "print(len(read_matches(sys.argv[1]).tables), 'loky' in sys.modules)"
    script = "-" if from_stdin else write(tmp_path / "script.py", code.encode())
    run = subprocess.run([sys.executable, script, archive], input=code, capture_output=True, text=True)
    assert (run.stdout.strip(), run.stderr) == ("6 True", "")


def test_workers_do_not_outlive_a_killed_parent(archive):
    code = POOLED + "with watching(lambda *_: input('reading\\n')): read_matches(sys.argv[1])"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", code, archive], text=True, **pipes) as parent:
        assert parent.stdout.readline() == "reading\n"
        parent.kill()
        # The workers share the parent's output, which closes only when the last of them has gone.
        assert parent.communicate(timeout=120)[0] == ""
