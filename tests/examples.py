"""Finding the examples in the docs and in `--help`, and running them as a reader would."""

import json
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path

import httpx
import typer.main
from typer.testing import CliRunner

from tossup.cli import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
_BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.M | re.S)


def blocks(page):
    """Each fenced block's language and text, and the text that comes before it."""
    text = page.read_text("utf-8")
    return [(block[1] or "sh", block[2], text[: block.start()]) for block in _BLOCK.finditer(text)]


def lines(script):
    """The words of each command in a shell block. `python run.py` and `tossup` are the same to a reader."""
    script = re.sub(r"python run\.py (?=cricket|basketball|serve)", "tossup ", script.replace("\\\n", " "))
    return [words for line in script.splitlines() if (words := shlex.split(line, comments=True))]


def in_help(command=None, name="tossup"):
    """The words of the example of every command and group, by its name."""
    command = command or typer.main.get_command(app)
    found = {name: shlex.split(command.help.partition("Example:")[2])}
    for word, each in getattr(command, "commands", {}).items():
        found |= in_help(each, f"{name} {word}")
    return found


def invoke(words):
    return CliRunner().invoke(app, words[1:], catch_exceptions=False)


def is_catboost_refusal(result):
    return result.exit_code == 2 and "CatBoost, which has no build for Python" in result.stderr


@contextmanager
def serving(words):
    """A client of a real server, which is on a free port of loopback whatever the example says."""
    line = [sys.executable, "-m", *words, "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                client.get("/").raise_for_status()
                yield client
        finally:
            server.terminate()


class Shell(ExitStack):
    """Runs `tossup`, `curl` and `python -c`. `ID` in an address is that of the last match started."""

    client, match_id = None, "ID"

    def run(self, words):
        match words:
            case ["tossup", "serve", *_]:
                self.client = self.enter_context(serving(words))
            case ["tossup", *_] if "two-stage" in words and not find_spec("catboost"):
                result = invoke(words)
                assert is_catboost_refusal(result), f"{shlex.join(words)}\n{result.output}"
            case ["tossup", *_]:
                result = invoke(words)
                assert result.exit_code == 0, f"{shlex.join(words)}\n{result.output}"
            case ["curl", address, *options] if address.startswith("localhost:8000/"):
                self._request(address.removeprefix("localhost:8000"), options)
            case ["python", "-c", code]:
                exec(code, {})
            case _:
                raise AssertionError(f"Cannot run `{shlex.join(words)}`. Mark a block of output as ```text.")

    def _request(self, path, options):
        if self.client is None:
            self.run(["tossup", "serve"])
        assert options[:1] in ([], ["--json"]), options
        path, body = path.replace("/ID", f"/{self.match_id}"), json.loads(options[1]) if options else None
        reply = self.client.request("POST" if options else "GET", path, json=body)
        assert reply.is_success, f"{path}\n{reply.text}"
        if reply.status_code == httpx.codes.CREATED:
            self.match_id = reply.json()["id"]
