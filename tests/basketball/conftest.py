import pytest

from tests import hoops
from tossup import basketball


@pytest.fixture(scope="session")
def tables():
    return hoops.kaggle_tables()


@pytest.fixture(scope="session")
def folder(tables, tmp_path_factory):
    return hoops.write(tmp_path_factory.mktemp("mania"), tables)


@pytest.fixture(scope="session")
def mania(folder):
    return basketball.load(folder)


@pytest.fixture(scope="session")
def real_mania(real_data):
    return basketball.load(real_data / "basketball" / "march-machine-learning-mania-2026.zip")


@pytest.fixture
def changed(tables, tmp_path):
    """A function that writes the files with some replaced, or left out if None."""

    def write(**changes):
        return hoops.write(
            tmp_path / "files", {name: each for name, each in (tables | changes).items() if each is not None}
        )

    return write
