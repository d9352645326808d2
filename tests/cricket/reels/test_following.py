import json

import pytest
from typer.testing import CliRunner

from tests.builder import match, write
from tossup import InputError, cricket
from tossup.cli import app
from tossup.cricket.reels import following

DAY = {"date": "2026-03-01", "overs": 1}
WHOLE = match("1 4 W 1 1 1", "6 6", **DAY)


def so_far(balls):
    return match(balls, finished=False, **DAY)


@pytest.fixture
def scorer(tmp_path, monkeypatch):
    """A function that writes the first version of a file, and each later one while the follower sleeps."""

    def start(first, *later):
        path, versions = write(tmp_path / "live.json", first), iter(later)

        def sleep(seconds):
            version = next(versions)
            if version is KeyboardInterrupt:
                raise version
            if version == "gone":
                path.unlink()
            elif version != "same":
                write(path, version)

        monkeypatch.setattr(following, "time", type("Clock", (), {"sleep": staticmethod(sleep)}))
        return path

    return start


def follow(*arguments):
    return CliRunner().invoke(app, ["cricket", "replay", "--follow", *map(str, arguments)])


def test_following_outlasts_a_file_that_is_empty_half_written_or_gone(scorer):
    half, causes = json.dumps(WHOLE).encode()[:900], []
    path = scorer(b"", so_far("1"), half, "same", "same", "gone", so_far("1"), so_far("1 4 W"), half, WHOLE)
    reels = list(cricket.follow(path, waiting=causes.append))
    assert [len(reel.balls) for reel in reels] == [1, 3, 8]
    assert len(causes) == 1
    assert "live.json" in causes[0]


def test_the_command_prints_each_new_ball_once_and_ends_with_the_result(scorer):
    result = follow(scorer(so_far("1 4"), so_far("1 4 W 1"), so_far("1 4 W"), WHOLE))
    lines = result.stdout.splitlines()
    balls = ["0.2", "0.3", "0.4", "0.3", "0.4", "0.5", "0.6", "0.1", "0.2"]
    assert [line.split()[0] for line in lines[:-1]] == balls
    assert lines[-1] == "Blues won by 10 wickets"


def test_stopping_leaves_a_page_that_no_longer_reloads(scorer, tmp_path):
    result = follow(scorer(so_far("1 4"), KeyboardInterrupt), "--html", tmp_path / "live.html", "--json")
    assert result.exit_code == 0
    assert json.loads(result.stdout)["runs"] == 5
    assert 'http-equiv="refresh"' not in (tmp_path / "live.html").read_text(encoding="utf-8")
    assert 'http-equiv="refresh"' in cricket.reel(so_far("1")).html(refresh=True)


def test_only_a_file_that_exists_can_be_followed(tmp_path):
    with pytest.raises(InputError, match="Cannot follow"):
        next(cricket.follow(tmp_path / "typo.json"))
