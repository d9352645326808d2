import errno
import os

import numpy as np
import pytest

from tossup.common.cache import Shelf

ARRAYS = {"a": np.arange(1000), "b": np.ones((2, 2))}


def backdate(path):
    os.utime(path, (1e9, 1e9))


@pytest.fixture
def shelf():
    shelf = Shelf("things", keep=2)
    shelf.put("one", ARRAYS)
    for path in (shelf.path / "one", *(shelf.path / "one").iterdir()):
        backdate(path)
    return shelf


def test_what_was_put_comes_back_read_only(shelf):
    found = shelf.get("one")
    np.testing.assert_equal(found, ARRAYS)
    assert not found["a"].flags.writeable
    assert shelf.get("two") is None


@pytest.mark.parametrize("name", ["a.npy", "checksums.json"])
@pytest.mark.parametrize("keep", [0, 20, -4])
def test_a_file_that_was_cut_off_is_a_miss_until_put_again(shelf, name, keep):
    file = shelf.path / "one" / name
    file.write_bytes(file.read_bytes()[:keep])
    backdate(file)
    assert shelf.get("one") is None
    shelf.put("one", ARRAYS)
    np.testing.assert_equal(shelf.get("one"), ARRAYS)


@pytest.mark.parametrize("name", ["b.npy", "checksums.json"])
def test_no_flipped_byte_changes_what_is_read(shelf, name):
    file = shelf.path / "one" / name
    content = file.read_bytes()
    for index in range(len(content)):
        file.write_bytes(content[:index] + bytes([content[index] ^ 1]) + content[index + 1 :])
        backdate(file)
        assert shelf.get("one") is None


def test_put_removes_only_old_temporary_files(shelf):
    old, recent = (shelf.path / "one" / f".a.npy.{name}.tmp" for name in ("old", "recent"))
    old.touch()
    recent.touch()
    backdate(old)
    shelf.put("two", ARRAYS)
    assert (old.exists(), recent.exists()) == (False, True)


def test_the_least_recently_used_goes_first(shelf):
    shelf.put("two", ARRAYS)
    backdate(shelf.path / "two")
    shelf.get("one")
    shelf.put("three", ARRAYS)
    assert sorted(shelf.names()) == ["one", "three"]


def test_a_full_disk_is_no_error_and_keeps_no_half_set(shelf, monkeypatch):
    def save(file, array, save=np.save):
        if array is ARRAYS["b"]:
            raise OSError(errno.ENOSPC, "No space left on device")
        save(file, array)

    monkeypatch.setattr(np, "save", save)
    shelf.put("two", ARRAYS)
    assert shelf.names() == ["one"]
