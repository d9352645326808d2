"""Replaying built matches and comparing the forecasts."""

import copy
import datetime
import tempfile
from pathlib import Path

import polars as pl
from polars.testing import assert_frame_equal

from tests.builder import write_zip
from tossup import cricket

FORECASTS = pl.col("^(win.*|tie|total_.*|next_.*|chase_.*|margin_.*|wickets_mean)$")


def day(number):
    """So many days after the built-in model's ratings end."""
    until = datetime.date.fromisoformat(cricket.load_model("builtin").about.trained_until)
    return until + datetime.timedelta(number)


def replayed(matches, only=None, **options):
    """The replay of `{match_id: match}`, or the rows of one of them."""
    with tempfile.TemporaryDirectory() as folder:
        frame = cricket.replay(write_zip(Path(folder) / "matches.zip", matches), **options)
    return frame if only is None else frame.filter(match_id=only)


def stored(matches):
    with tempfile.TemporaryDirectory() as folder:
        return cricket.ingest(write_zip(Path(folder) / "matches.zip", matches))


def assert_same(one, other, tolerance=1e-5):
    """Equal but for single-precision rounding, which varies with how rows are batched."""
    smooth = FORECASTS.exclude(pl.Int32)
    assert len(one) > 0
    assert_frame_equal(one.select(smooth), other.select(smooth), rel_tol=tolerance, abs_tol=tolerance)


def gap(one, other):
    """The most by which two replays' win chances differ."""
    return (one["win"] - other["win"]).abs().max()


def truncated(match, balls):
    """The file as it stood after so many deliveries: no result, and no substitute who was yet to come."""
    match = copy.deepcopy(match)
    info = match["info"]
    info.pop("outcome", None)
    info.pop("player_of_match", None)
    info["dates"] = info["dates"][:1]
    for innings in match["innings"]:
        for over in innings["overs"]:
            for ball in over["deliveries"][balls:]:
                for change in ball.get("replacements", {}).get("match", ()):
                    info["players"][change["team"]].remove(change["in"])
            over["deliveries"] = over["deliveries"][:balls]
            balls -= len(over["deliveries"])
        innings["overs"] = [over for over in innings["overs"] if over["deliveries"]]
    match["innings"] = [innings for innings in match["innings"] if innings["overs"]]
    return match


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
