import errno
import os

import numba
import pytest
from numba.core.caching import CacheImpl

from tossup.common.kernels import kernel


def doubled(number):
    return 2 * number


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return tmp_path


def is_loaded():
    """Whether a new copy of the kernel comes from the disk. It must work either way."""
    compiled = kernel()(doubled)
    assert compiled(2) == 4
    return bool(compiled.stats.cache_hits)


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_a_damaged_kernel_is_compiled_and_kept_again(folder, pattern):
    assert [is_loaded(), is_loaded()] == [False, True]
    next(folder.rglob(pattern)).write_bytes(b"damaged")
    assert [is_loaded(), is_loaded()] == [False, True]


def test_kernel_damaged_inside_its_machine_code_is_compiled_again(folder):
    assert [is_loaded(), is_loaded()] == [False, True]
    file = next(folder.rglob("*.nbc"))
    content = bytearray(file.read_bytes())
    start = content.index(b"doubled")  # in a symbol table, so the pickle stays valid
    content[start : start + 7] = bytes(7)
    file.write_bytes(content)
    assert [is_loaded(), is_loaded()] == [False, True]


def test_a_kernel_runs_on_a_full_disk(monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", full)
    assert [is_loaded(), is_loaded()] == [False, False]


def test_a_kernel_runs_with_nowhere_to_keep_it(monkeypatch):
    monkeypatch.setattr(CacheImpl, "_locator_classes", [])
    assert [is_loaded(), is_loaded()] == [False, False]
