import pytest

from tossup.cli import shell
from tossup.common.progress import report


@pytest.fixture
def logged(monkeypatch, capsys):
    """A function giving the log of a task that reports each `(second, percent)`."""

    def log(steps):
        with shell.working(), monkeypatch.context() as patch:
            for second, done in steps:
                patch.setattr(shell.time, "monotonic", lambda second=second: second)
                report("Rating", done, 100)
        return capsys.readouterr().err.splitlines()

    return log


def test_a_short_task_is_not_logged_however_often_it_comes(logged):
    assert logged([step for second in range(60) for step in ((second, 50), (second + 0.1, 100))]) == []


def test_a_long_task_is_logged_at_once_and_then_seldom(logged):
    assert logged([(done / 4, done) for done in range(101)]) == ["Rating...", "Rating: 42%", "Rating: 82%"]
