"""Run tossup from a clone, first installing it into `.venv` beside this file if necessary.

python run.py cricket live --score 120/3 --overs 15.2
python run.py test
"""

import hashlib
import os
import platform
import re
import subprocess
import sys
import venv
from pathlib import Path

MIN_PYTHON = (3, 14)
ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = {"test": "test", "lint": "lint", "benchmarks": "benchmarks"}
EXTRAS.update(dict.fromkeys(("train", "backtest", "six-features"), "train,recipes"))
LINTERS = (("ruff", "check"), ("ruff", "format", "--check"), ("mypy",), ("lint-imports",))


def create_environment() -> None:
    """Create `.venv` with pip, replacing one that another version of Python made."""
    configuration = ENVIRONMENT / "pyvenv.cfg"
    version = re.compile(rf"^version(_info)? = {sys.version_info.major}\.{sys.version_info.minor}\b", re.M)
    is_current = configuration.exists() and version.search(configuration.read_text("utf-8"))
    if not (is_current and PYTHON.exists() and any(ENVIRONMENT.glob("installed-*"))):
        venv.create(ENVIRONMENT, clear=not is_current, with_pip=True, symlinks=os.name != "nt")


def install_package(extra: str) -> None:
    """Install tossup with `extra`, unless that was done since the dependencies last changed."""
    constraints = ROOT / "constraints.txt"
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + constraints.read_bytes() + bytes(ROOT))
    prefix = f"installed-{digest.hexdigest()[:12]}-"
    if (ENVIRONMENT / (prefix + extra)).exists():
        return
    print(f"Setting up {ENVIRONMENT} (once)...", file=sys.stderr)
    requirement = f".[{extra}]" if extra else "."
    command = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "-c", constraints.name]
    result = subprocess.run(
        [*command, "-e", requirement], cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    if result.returncode:
        sys.stderr.buffer.write(result.stdout)
        sys.exit(
            f'pip could not install "{requirement}" on Python {platform.python_version()} '
            f"(exit status {result.returncode}). Its output above gives the cause."
        )
    (ENVIRONMENT / (prefix + extra)).touch()
    (ENVIRONMENT / prefix).touch()


def main(arguments: "list[str]") -> int:  # noqa: UP037 (an old Python must get as far as the version check)
    if sys.version_info < MIN_PYTHON:
        sys.exit(
            f"tossup needs Python {MIN_PYTHON[0]}.{MIN_PYTHON[1]} or newer, not {platform.python_version()}."
        )
    create_environment()
    install_package(next((EXTRAS[word] for word in arguments[:2] if word in EXTRAS), ""))
    if arguments[:1] == ["test"]:
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    if arguments[:1] == ["benchmarks"]:
        return subprocess.call([PYTHON, "-m", *arguments], env=os.environ | {"PYTHONPATH": str(ROOT)})
    if arguments == ["lint"]:
        return max(subprocess.call([PYTHON.with_name(tool), *rest], cwd=ROOT) for tool, *rest in LINTERS)
    return subprocess.call([PYTHON, "-m", "tossup", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
