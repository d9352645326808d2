"""The time and peak memory of a command, a Python statement or a request."""

import os
import re
import shlex
import statistics
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

from benchmarks import child

_SAMPLE_SECONDS, _SAMPLES_A_CENSUS = 0.02, 10


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak: int  # bytes


class Watch:
    """Samples the resident memory of a process and its workers while the block runs."""

    def __init__(self, pid):
        self.peak, self._process, self._done = 0, psutil.Process(pid), threading.Event()
        self._thread = threading.Thread(target=self._sample)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._done.set()
        self._thread.join()

    def _sample(self):
        while True:
            family = [self._process]
            with suppress(psutil.Error):
                family += self._process.children(recursive=True)
            for _ in range(_SAMPLES_A_CENSUS):
                with suppress(psutil.Error):
                    self.peak = max(self.peak, sum(each.memory_info().rss for each in family))
                if self._done.wait(_SAMPLE_SECONDS):
                    return


def typical(once, enough):
    """The median time and the highest peak of the costs `once(n)`, over runs that add up to `enough`."""
    costs = [once(0)]
    while sum(cost.seconds for cost in costs) < enough:
        costs.append(once(len(costs)))
    return Cost(statistics.median(cost.seconds for cost in costs), max(cost.peak for cost in costs))


@dataclass(frozen=True)
class Runner:
    """Starts processes in a folder of inputs, with a data directory and compiled code of their own."""

    folder: Path
    home: Path
    enough: float  # seconds, for which each job is repeated
    python: str = sys.executable

    def start(self, *words, **pipes):
        own = {"TOSSUP_HOME": str(self.home), "NUMBA_CACHE_DIR": str(self.folder / "compiled")}
        return subprocess.Popen(
            [self.python, *words], cwd=self.folder, env=os.environ | own, encoding="utf-8", **pipes
        )

    def process(self, *words):
        """The cost of one run of Python, and what it printed."""
        start = time.perf_counter()
        with (
            self.start(*words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run,
            Watch(run.pid) as watch,
        ):
            out, errors = run.communicate()
            seconds = time.perf_counter() - start
        if run.returncode:
            raise RuntimeError(f"{shlex.join(words)} failed:\n{errors}")
        return Cost(seconds, watch.peak), out

    def once(self, line):
        return self.process("-m", "tossup", *shlex.split(line))[0]

    def command(self, line):
        return typical(lambda _: self.once(line), self.enough)

    def program(self, code):
        """A whole process, imports and all."""
        return typical(lambda _: self.process("-P", child.__file__, code)[0], self.enough)

    def statement(self, statement, setup, each=""):
        cost, out = self.process("-P", child.__file__, setup, each, statement, str(self.enough))
        return Cost(float(out.split()[-1]), cost.peak)

    @contextmanager
    def serving(self, options=""):
        words = ("-m", "tossup", "serve", "--port", "0", *shlex.split(options))
        with self.start(*words, stdout=subprocess.PIPE) as process:
            try:
                address = re.search(r"http://\S+", process.stdout.readline())[0]
                with httpx.Client(base_url=f"{address}/api", timeout=120, trust_env=False) as client:
                    client.get("/cricket/record").raise_for_status()  # waits for the server to start
                    yield Server(process.pid, client, self.enough)
            finally:
                process.terminate()


@dataclass(frozen=True)
class Server:
    pid: int
    client: httpx.Client
    enough: float

    def request(self, path, body=None):
        """A POST if there is a body. The memory is the server's."""

        def once(_):
            request = self.client.build_request("GET" if body is None else "POST", path, json=body)
            start = time.perf_counter()
            self.client.send(request).raise_for_status()
            return time.perf_counter() - start

        with Watch(self.pid) as watch:
            seconds = child.repeated(once, self.enough)
        return Cost(seconds, watch.peak)
