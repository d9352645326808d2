import polars as pl
import pytest

from tossup import InputError
from tossup.common.streams import through_parquet

PIECES = [
    pl.DataFrame({"n": [n, n + 1], "name": pl.Series(["a", str(n)], dtype=pl.Categorical)}) for n in range(5)
]


def test_the_pieces_pass_through_and_are_written_in_order(tmp_path):
    passed = list(through_parquet(iter(PIECES), tmp_path / "out.parquet"))
    assert pl.concat(passed).equals(pl.concat(PIECES))
    assert pl.read_parquet(tmp_path / "out.parquet").equals(pl.concat(PIECES))


def test_a_failure_midway_leaves_the_old_file_and_no_other(tmp_path):
    def pieces():
        yield from PIECES
        raise KeyboardInterrupt

    (path := tmp_path / "out.parquet").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        list(through_parquet(pieces(), path))
    assert ([*tmp_path.iterdir()], path.read_text()) == ([path], "old")


def test_a_full_disk_is_named(tmp_path, monkeypatch):
    def full(*_):
        raise pl.exceptions.ComputeError("No space left on device\nand more")

    monkeypatch.setattr(pl.LazyFrame, "sink_parquet", full)
    with pytest.raises(InputError, match=r"Cannot write .*: No space left on device\. "):
        list(through_parquet(iter(PIECES), tmp_path / "out.parquet"))
    assert not any(tmp_path.iterdir())
