import pytest
from fastapi.testclient import TestClient

from tests import hoops
from tossup.web.app import create_app
from tossup.web.site import Settings


@pytest.fixture
def connect():
    """A function that gives a client of a new app, in this process."""

    def connect(peer="127.0.0.1", host="localhost", **settings):
        return TestClient(create_app(Settings(**settings)), f"http://{host}", client=(peer, 50000))

    return connect


@pytest.fixture
def client(connect):
    return connect()


@pytest.fixture(scope="session")
def kaggle(tmp_path_factory):
    return str(hoops.write(tmp_path_factory.mktemp("kaggle"), hoops.kaggle_tables()))
