"""Input past the limits in docs/limits.md is refused, in a process with little memory."""

import io
import json
import subprocess
import sys
import zipfile

import numpy as np
import polars as pl
import pytest
from fastapi.testclient import TestClient

from tests import hoops
from tests.builder import write
from tossup.web.app import create_app

CAPPED = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
from typer.testing import CliRunner
from tossup.cli import app
results = [CliRunner().invoke(app, line.split(), catch_exceptions=False) for line in sys.argv[1:]]
print(json.dumps([(each.exit_code, each.stderr) for each in results]))
"""
LIVE = "cricket live --score 1/0 --overs 1"
CAUSES = {
    "cricket replay large.json": "limit of 16,777,216 bytes",
    "cricket replay deep.json": "not_json",
    "cricket replay deep.yaml": "limit of 32 levels",
    "cricket replay aliases.yaml": "alias",
    "cricket ingest bomb.zip": "times its size",
    "cricket submit bomb.zip --out out.csv": "times its size",
    "basketball ratings bomb.zip": "times its size",
    "basketball ratings bzip.zip": "not Deflate",
    "cricket live large.csv": "limit is 500,000,000",
    "cricket live wide.csv": "limit is 150,000,000",
    "cricket live repeats.parquet": "bytes expanded",
    f"{LIVE} --model large.npz": "limit of 1,073,741,824 bytes",
    f"{LIVE} --model large.recipe": "limit of 1,073,741,824 bytes",
    f"{LIVE} --model claims.npz": "not a whole",
    f"{LIVE} --model deep.npz": "not a whole",
    "basketball ratings games.csv --top 10000000000000000000000": "--top",
    "basketball pool games.csv --size 9 --simulations 1000000000": "200,000",
    "basketball backtest games.csv --resamples 1000000000": "100,000",
    "cricket backtest --resamples 1000000000": "100,000",
    "cricket backtest --jobs 1000000000": "--jobs",
    "cricket train --seed 10000000000": "--seed",
}


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for suffix in ("json", "csv", "npz", "recipe"):
        with (tmp_path / f"large.{suffix}").open("wb") as file:
            file.truncate(2**31)  # takes no room
    write("deep.json", b'{"x":' + b"[" * 10**6)
    write("deep.yaml", b"- " * 10**6)
    write("aliases.yaml", "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(60)).encode())
    write("wide.csv", ",".join(["score", "overs", *map(str, range(990))]).encode() + b"\n1" * 200_000)
    hoops.plain_games(1).write_csv("games.csv")
    pl.select(score=pl.repeat("x" * 10**5, 20_000).cast(pl.Categorical)).write_parquet("repeats.parquet")
    for name, method, size in (("bomb", zipfile.ZIP_DEFLATED, 70_000_000), ("bzip", zipfile.ZIP_BZIP2, 9)):
        with zipfile.ZipFile(f"{name}.zip", "w", method) as archive:
            archive.writestr("games.csv", bytes(size))
    np.savez_compressed("deep.npz", header=np.frombuffer(b"[" * 10**6, np.uint8))
    header = {"descr": "|u1", "fortran_order": False, "shape": (10**12,)}
    np.lib.format.write_array_header_1_0(claim := io.BytesIO(), header)
    with zipfile.ZipFile("claims.npz", "w") as archive:
        archive.writestr("header.npy", claim.getvalue())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_input_past_a_limit_is_refused_within_a_gigabyte(files, monkeypatch):
    for threads in ("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS"):  # each thread reserves memory
        monkeypatch.setenv(threads, "1")
    results = json.loads(subprocess.check_output([sys.executable, "-c", CAPPED, *CAUSES], timeout=120))
    for (line, cause), (status, message) in zip(CAUSES.items(), results, strict=True):
        assert (status, cause in message) == (2, True), (line, message)


@pytest.mark.parametrize("route", ["live", "replay"])
def test_a_request_nested_to_any_depth_is_bad_input(route):
    client = TestClient(create_app(), "http://localhost", headers={"Content-Type": "application/json"})
    for depth in (100, 300, *range(880, 1000, 10), 10**5):
        body = '{"match": {"x": ' + "[" * depth + "]" * depth + "}}"
        assert client.post(f"/api/cricket/{route}", content=body).status_code in (400, 422)
