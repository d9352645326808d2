"""Work on the whole of Cricsheet: storing it, adding a day, replaying it and training on it."""

import datetime
import json
import shutil
import threading
import zipfile
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import polars as pl

from benchmarks.measure import Cost, typical
from benchmarks.page import beside, comparison, judged, table
from tests import builder
from tossup import cricket

JSON_PASS = """
import json, zipfile
with zipfile.ZipFile("all_json.zip") as archive:
    for name in archive.namelist():
        if name.endswith(".json"):
            json.loads(archive.read(name))
"""
DAY_MATCHES, DAY_SECONDS = 10, 2
BALLS_A_SECOND, REPLAY_BYTES = 100_000, 4e9


@cache
def ingested(bench, name):
    """Into an empty store each time."""

    def once(_):
        shutil.rmtree(home := bench.folder / "ingested", ignore_errors=True)
        return replace(bench.empty, home=home).once(f"cricket ingest {name}")

    return typical(once, bench.enough)


@cache
def replayed(bench, name):
    """The cost, and the number of balls."""
    cost = bench.empty.once(f"cricket replay {name} --out balls.parquet")
    return cost, pl.scan_parquet(bench.folder / "balls.parquet").select(pl.len()).collect().item()


def archive(bench):
    ours, theirs = ingested(bench, "all_json.zip"), bench.empty.program(JSON_PASS)
    storing = beside(f"`ingest`, {len(bench.stored):,} matches", ours, theirs, 0.7)
    return (
        comparison("One `json.loads` pass", [storing])
        + "\n\n"
        + table(("Work", "tossup", "Target"), _against_the_clock(bench))
    )


def _against_the_clock(bench):
    yield "`ingest` again", bench.full.command("cricket ingest all_json.zip"), None
    for name, add in (("`update`", _update), ("`ingest`, then `live` with the new ratings", _ingest_and_ask)):
        cost = typical(partial(_day, bench, bench.copy(bench.full, "days"), add), 4 * bench.enough)
        yield f"A day of {DAY_MATCHES} matches: {name}", cost, judged("2 s", cost.seconds <= DAY_SECONDS)
    cost, balls = replayed(bench, "all_json.zip")
    met = balls / cost.seconds >= BALLS_A_SECOND and cost.peak < REPLAY_BYTES
    work = f"`replay`, every column: {balls:,} balls, {balls / cost.seconds:,.0f} a second"
    yield work, cost, judged(f"{BALLS_A_SECOND:,} a second, under 4 GB", met)


def _day(bench, runner, add, n):
    """The archive's latest matches are played again, on a day that no rating has seen."""
    trained = datetime.date.fromisoformat(cricket.load_model("builtin").about.trained_until)
    day = str(max(bench.stored["end_date"].max(), trained) + datetime.timedelta(n + 1))
    with zipfile.ZipFile(bench.folder / "all_json.zip") as source:
        latest = bench.stored.sort("date").tail(DAY_MATCHES)["match_id"]
        matches = {f"{day}-{each}": json.loads(source.read(f"{each}.json")) for each in latest}
    for match in matches.values():
        match["info"]["dates"] = [day]
    for name in ("all", "recently_added_2"):  # a store's first download is of everything
        builder.write_zip(bench.folder / "site" / f"{name}_json.zip", matches)
    cost, printed = add(runner)
    assert json.loads(printed)["ratings_date"] == day
    return cost


def _update(runner):
    with _site(runner.folder / "site") as address:
        return runner.process("-m", "tossup", "cricket", "update", "--url", address, "--json")


def _ingest_and_ask(runner):
    first = runner.once("cricket ingest site/all_json.zip")
    situation = ("--score", "120/3", "--overs", "15.2", "--batting", "India", "--bowling", "Australia")
    then, printed = runner.process("-m", "tossup", "cricket", "live", *situation, "--json")
    return Cost(first.seconds + then.seconds, max(first.peak, then.peak)), printed


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        """Keep requests out of the tables."""


@contextmanager
def _site(folder):
    with HTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as site:
        threading.Thread(target=site.serve_forever, args=(0.05,)).start()
        try:
            yield f"http://127.0.0.1:{site.server_port}"
        finally:
            site.shutdown()


def training(bench):
    ours = bench.full.once("cricket train --out engine.npz")
    theirs = bench.full.once("cricket train --model state-trees --out trees.recipe")
    return comparison("`state-trees`", [beside(f"`train`, {len(bench.stored):,} matches", ours, theirs, 0.5)])
