"""Every example in the README, the docs and `--help` runs, and the docs' links lead somewhere.

A page's examples run in order, among the files of `tests.samples`, with its matches stored.
"""

import json
import re
import shlex
import shutil
import tomllib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.__main__ import parser
from tests import examples, samples
from tests.examples import PAGES, ROOT
from tossup import cricket
from tossup.basketball import pools
from tossup.cricket.ratings.checkpoints import Checkpoints
from tossup.cricket.ratings.timeline import ledger_of
from tossup.cricket.recipes import boosters, generations, lstm, trees
from tossup.cricket.recipes.six_features import classifiers
from tossup.cricket.training import fit
from tossup.evaluation.bootstrap import Resamples

NOT_RUN = {
    "python run.py test": lambda words: not words,  # it is this run
    "python run.py benchmarks": lambda words: parser().parse_args(words),  # timing has no place in a test
    "python tools/compare.py": lambda words: (ROOT / "tools/compare.py").exists(),  # it rewrites its page
    "TOSSUP_TEST_DATA=FOLDER pytest": lambda words: any(  # it is part of this run
        words[2] in file.read_text("utf-8") for file in (ROOT / words[0]).glob("test_*.py")
    ),
}
"""By their first words, the only examples that are not run, and how the rest of each is checked."""

NOT_CODE = {"text": str, "json": json.loads, "toml": tomllib.loads}
HELP = examples.in_help()


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """The files, a store of their matches, and a folder in which pages share their fits."""
    files, home = samples.write(tmp_path_factory.mktemp("files")), tmp_path_factory.mktemp("home")
    shutil.copytree(ROOT / "docs/images", files / "docs/images")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TOSSUP_HOME", str(home))
        cricket.ingest(files / "all_json.zip")
    return files, home / "cricket", tmp_path_factory.mktemp("fits")


def builtin_as_fitted(tables, *_):
    """Its nets, with ratings that start from nothing."""
    model = cricket.load_model("builtin")
    about = replace(model.about, trained_until=str(tables.matches["end_date"].max()))
    blank = Checkpoints.of({0: model.checkpoints.ratings(0)}, ledger_of(tables.matches.clear()))
    return replace(model, about=about, checkpoints=blank).stamped()


@pytest.fixture
def _brief(monkeypatch):
    """Short fits and searches. The built-in engine stands in for a fit, which `test_upkeep` does in full."""
    monkeypatch.setattr(fit, "fit_model", builtin_as_fitted)
    monkeypatch.setattr(trees, "_MAX_ROUNDS", 2)
    monkeypatch.setattr(boosters, "_ROUNDS", 2)
    for name, member in generations.MEMBERS.items():
        first = member.candidates[0]
        first = replace(first, iterations=2) if isinstance(first, boosters.CatBoost) else first
        monkeypatch.setitem(generations.MEMBERS, name, member._replace(candidates=[first]))
    monkeypatch.setattr(lstm.Lstm, "layers", (4,))
    monkeypatch.setattr(lstm.Lstm, "max_epochs", 1)
    monkeypatch.setattr(classifiers, "FOREST_TREES", 2)
    monkeypatch.setattr(classifiers, "NET_STEPS", 1)
    for each in classifiers.CLASSIFIERS.values():
        monkeypatch.setattr(each, "candidates", each.candidates[:1])
    resample = Resamples.__init__
    monkeypatch.setattr(Resamples, "__init__", lambda self, matches, *_, **__: resample(self, matches, 40))
    monkeypatch.setattr(pools, "_FEWEST", 1000)
    monkeypatch.setattr(pools, "_MOST", 1000)


@pytest.fixture
def shell(prepared, _brief, home, server, tmp_path, monkeypatch):
    files, stored, fits = prepared
    shutil.copytree(stored, home / "cricket")
    with suppress(OSError):  # where links are not allowed, each page makes its own fits
        (home / "cache" / "backtest").symlink_to(fits, target_is_directory=True)
    monkeypatch.chdir(shutil.copytree(files, tmp_path / "files"))
    server.files |= dict.fromkeys(
        ("all_json.zip", "recently_added_2_json.zip"), (files / "ipl_json.zip").read_bytes()
    )
    with examples.Shell() as shell:
        yield shell


def run(shell, words):
    for start, check in NOT_RUN.items():
        if shlex.join(words).startswith(start):
            assert check(words[len(start.split()) :]), words
            return
    shell.run(words)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples.blocks(page)], ids=lambda page: page.name
)
def test_a_pages_examples_run_in_order(page, shell):
    for language, code, before in examples.blocks(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), {})
        elif language == "csv":
            Path(re.findall(r"`(\w+\.csv)`", before)[-1]).write_text(code, "utf-8")
        elif language in NOT_CODE:
            NOT_CODE[language](code)
        else:
            for words in examples.lines(code):
                run(shell, words)


@pytest.mark.parametrize("command", HELP)
def test_a_commands_help_has_an_example_of_it_that_runs(command, shell):
    assert shlex.join(HELP[command]).startswith(command)
    shell.run(HELP[command])


@pytest.mark.parametrize(
    "line", ["tossup cricket live --scores 1/0", "tossup cricket replay gone.json", "make"]
)
def test_a_stale_example_fails(line, shell):
    with pytest.raises(AssertionError, match=line):
        run(shell, line.split())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_local_link_has_a_target(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
