"""What the groups share: inputs, data directories, the peers, and costs that two of them report."""

import json
import os
import shutil
import subprocess
import venv
import zipfile
from dataclasses import replace
from functools import cached_property

from benchmarks.measure import Runner
from tests import builder, samples
from tossup.cricket.data.store import Store

PEERS = ("sportsdataverse==0.1.4",)
IMPORTS = "import polars as pl\nfrom tossup import basketball, cricket\n"
REAL = {
    "all_json.zip": "all_json.zip",
    "ipl_json.zip": "ipl_json.zip",
    "mania.zip": "*mania*.zip",
    "aipl": "aipl",
}
FINALS = {"t20": "1415755", "odi": "1144530"}  # of the World Cups of 2024 and 2019
_TRIAL_SHARE = 100


class Bench:
    """With no `data` it is a trial: small made-up files, which show only that everything runs."""

    def __init__(self, folder, data, peers):
        self.folder, self.trial, self._peers = samples.write(folder, short=False), data is None, peers
        self.enough = 0 if self.trial else 1
        self._new = Runner(folder, folder / "new", self.enough)
        if self.trial:
            shutil.unpack_archive(folder / "aipl.zip", folder / "aipl")
            for format_ in FINALS:
                match = builder.random_match(0, format=format_, overs=5, date="2025-12-30")
                builder.write(folder / f"{format_}.json", match)
            return
        for name, pattern in REAL.items():
            if not (found := sorted(data.rglob(pattern))):
                raise SystemExit(f'There is no {pattern} under "{data}". docs/speed.md lists the inputs.')
            (shutil.copytree if found[-1].is_dir() else shutil.copyfile)(found[-1], folder / name)
        with zipfile.ZipFile(folder / "all_json.zip") as archive:
            for format_, match_id in FINALS.items():
                builder.write(folder / f"{format_}.json", archive.read(f"{match_id}.json"))

    def size(self, rows):
        return max(rows // _TRIAL_SHARE, 10) if self.trial else rows

    def table(self, name, frame):
        """Write an input, and return its name."""
        (frame.write_csv if name.endswith(".csv") else frame.write_parquet)(self.folder / name)
        return name

    def match(self, name):
        return json.loads((self.folder / name).read_bytes())

    @cached_property
    def first_uses(self):
        """What a new user waits for once. Everything else is timed after these."""
        new = self._new
        return {
            "`cricket live`, which builds the T20 tables": new.once("cricket live --score 0/0 --overs 0"),
            "`cricket replay`, which compiles the filter": new.once("cricket replay t20.json"),
            "The first one-day forecast": new.once("cricket live --score 0/0 --overs 0 --format odi"),
            "The first in the Hundred": new.once("cricket live --score 0/0 --overs 0 --format hundred"),
        }

    @cached_property
    def empty(self):
        """With nothing stored."""
        assert self.first_uses
        return self._new

    def copy(self, runner, name):
        shutil.rmtree(self.folder / name, ignore_errors=True)
        return replace(runner, home=shutil.copytree(runner.home, self.folder / name))

    @cached_property
    def full(self):
        """With the archive stored."""
        runner = self.copy(self.empty, "full")
        runner.once("cricket ingest all_json.zip")
        runner.once("cricket live --score 0/0 --overs 0 --batting India")
        return runner

    @cached_property
    def stored(self):
        return Store(self.full.home / "cricket" / "store").index()

    @cached_property
    def peer(self):
        environment = self._peers or self.folder / "peers"
        python = str(environment.absolute() / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
        if self._peers is None:
            venv.create(environment, with_pip=True)
            subprocess.run([python, "-m", "pip", "install", "--quiet", *PEERS], check=True)
        return replace(self._new, python=python)
