import pickle
import shutil

import numpy as np
import pytest

from tossup.common.block_cache import load_or_build
from tossup.common.cache import Shelf

TABLE = np.arange(1, 1 + 4 * 3 * 50, dtype=np.uint16).reshape(4, 3, 50)
ALL_BLOCKS = np.s_[:, :]


class Builder:
    def __init__(self):
        self.shelf, self.build_count = Shelf("blocks", keep=1), 0
        self.path = self.shelf.get_array_path("set", "table")

    def build(self):
        self.build_count += 1
        return {"table": TABLE, "small": np.eye(2)}

    def load(self):
        return load_or_build(self.shelf, "set", self.build)

    def zero_last_block(self):
        with self.path.open("r+b") as file:
            file.seek(-TABLE[0, 0].nbytes, 2)
            file.write(bytes(TABLE[0, 0].nbytes))


@pytest.fixture
def builder():
    builder = Builder()
    builder.load()
    return builder


def test_intact_set_is_read_without_a_build(builder):
    arrays = builder.load()
    assert arrays.keys() == {"table", "small"}
    assert arrays["table"][1, 2, 3] == TABLE[1, 2, 3]
    np.testing.assert_equal(arrays["table"][np.array([3, 0]), 1], TABLE[[3, 0], 1])
    np.testing.assert_equal(pickle.loads(pickle.dumps(arrays["table"]))[ALL_BLOCKS], TABLE)
    np.testing.assert_equal(arrays["small"], np.eye(2))
    assert builder.build_count == 1


def test_damaged_block_is_rebuilt_and_saved_when_it_is_read(builder):
    builder.zero_last_block()
    table = builder.load()["table"]
    np.testing.assert_equal(table[0, 0], TABLE[0, 0])
    assert builder.build_count == 1
    np.testing.assert_equal(table[3, 2], TABLE[3, 2])
    np.testing.assert_equal(builder.load()["table"][ALL_BLOCKS], TABLE)
    assert builder.build_count == 2


@pytest.mark.parametrize("damage", ["zero", "truncate", "delete"])
@pytest.mark.parametrize("moment", ["before opening", "before reading", "after reading"])
def test_damage_at_any_moment_changes_no_value(builder, damage, moment):
    table = None if moment == "before opening" else builder.load()["table"]
    if moment == "after reading":
        table[ALL_BLOCKS]
    if damage == "zero":
        builder.zero_last_block()
    elif damage == "truncate":
        builder.path.write_bytes(builder.path.read_bytes()[:200])
    else:
        shutil.rmtree(builder.shelf.path, ignore_errors=True)
    np.testing.assert_equal((table or builder.load()["table"])[ALL_BLOCKS], TABLE)
