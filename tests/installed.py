"""Run by .ci/wheel, where tossup has no extras: each command works, or says how to install what it needs."""

import os
import shlex
import sys
import warnings
from importlib.metadata import distribution
from pathlib import Path

import tossup
from tests import examples, samples
from tossup.cricket.recipes.catalogue import RECIPES

NEEDS = {
    "cricket train": "train",
    "cricket backtest": "train",
    "cricket six-features": "recipes",
    "basketball train": "recipes",
}
"""The commands whose example in `--help` needs an extra."""

OPTIONS_THAT_NEED = {
    "cricket submit aipl.zip --out out.csv --refit": "train",
    "cricket backtest --model marginal --baseline marginal --cluster inproc://none": "cluster",
}

NEED_CATBOOST = (
    "cricket submit aipl.zip --out out.csv --model two-stage",
    "cricket backtest --pre-match --model two-stage",
    "cricket train --model two-stage",
)


def names_the_command(result, extra=""):
    return (
        result.exit_code == 2 and f'{extra}` extra. Run: {sys.executable} -m pip install "' in result.stderr
    )


def main():
    warnings.filterwarnings("error", category=EncodingWarning, module="tossup")
    installed = Path(tossup.__file__).parent
    assert installed.samefile(distribution("tossup").locate_file("tossup"))
    source = examples.ROOT / "src" / "tossup"
    shipped = (each for each in source.rglob("*.*") if "__pycache__" not in each.parts)
    assert [each for each in shipped if not (installed / each.relative_to(source)).exists()] == []

    os.chdir(samples.write(Path("files").absolute()))
    tried = {name.removeprefix("tossup "): words for name, words in examples.in_help().items()}
    del tried["cricket update"]  # its example would reach Cricsheet
    with examples.Shell() as shell:
        shell.run(tried["cricket ingest"])
        for name, words in tried.items():
            if name in NEEDS:
                assert names_the_command(result := examples.invoke(words), NEEDS[name]), (name, result.output)
            else:
                shell.run(words)
    for line, extra in OPTIONS_THAT_NEED.items():
        result = examples.invoke(["tossup", *shlex.split(line)])
        assert names_the_command(result, extra), (line, result.output)
    for line in NEED_CATBOOST:
        result = examples.invoke(["tossup", *shlex.split(line)])
        if sys.version_info >= (3, 15):
            assert examples.is_catboost_refusal(result), (line, result.output)
        else:
            assert names_the_command(result, "recipes"), (line, result.output)
    for recipe in RECIPES.keys() - {"two-stage"}:
        result = examples.invoke(["tossup", "cricket", "train", "--model", recipe])
        assert result.exit_code == 0 or names_the_command(result), (recipe, result.output)
    print(f"The installed tossup works on Python {sys.version.split()[0]}.")


if __name__ == "__main__":
    main()
