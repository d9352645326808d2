import pytest

from tossup.cricket.data.store import Store


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store")


@pytest.fixture
def files_of():
    """A function giving the bytes of every file in a store, but for its lock."""
    return lambda store: {
        path: path.read_bytes() for path in store.path.rglob("*") if path.is_file() and path.name != "lock"
    }
