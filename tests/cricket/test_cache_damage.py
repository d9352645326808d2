"""Cached files that are zeroed in place, with their size, header and time intact, change no forecast."""

import os
from dataclasses import replace

import numpy as np

from tests.builder import random_match
from tests.replaying import day, stored
from tossup import cricket


def compute_forecasts():
    """With a model that has nothing in memory, as in a new process."""
    model = cricket.load_model("builtin")
    model = replace(model, engine=replace(model.engine, built={}))
    return [
        cricket.live(
            score="120/3", overs="15.2", target=181, batting="India", date=date, model=model
        ).to_dict()
        for date in (None, day(2))
    ]


def zero_in_place(path):
    status = path.stat()
    with path.open("r+b") as file:
        file.seek(-np.load(path, mmap_mode="r").nbytes, os.SEEK_END)
        file.write(bytes(status.st_size - file.tell()))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_zeroed_tables_and_ratings_change_no_forecast(tmp_path, monkeypatch):
    monkeypatch.setenv("TOSSUP_HOME", str(tmp_path))  # other tests share the tables of the usual home
    teams = ("India", "Australia")
    stored({f"{index}": random_match(index, overs=5, teams=teams, date=day(index)) for index in (1, 3)})
    expected = compute_forecasts()
    for pattern in ("tables/*/win.npy", "newest/*/*.npy", "mornings/*/*.npy", "ratings/*/*.npy"):
        paths = list((tmp_path / "cache").glob(pattern))
        assert paths
        for path in paths:
            zero_in_place(path)
    assert compute_forecasts() == expected
