"""Libraries that only some commands need."""

import sys
from importlib.util import find_spec

from tossup.common.errors import TossupError

LAST_SUPPORTED_PYTHON = {"catboost": ("CatBoost", (3, 14))}
"""By module: its library, and the newest Python with a build. pyproject.toml has the matching markers."""


class UnsupportedPythonError(TossupError):
    """A required library has no build for the running version of Python."""


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Raise `TossupError`, with the cause and the remedy, unless every one of `modules` can be imported."""
    missing = [module for module in modules if not find_spec(module)]
    running = sys.version_info[:2]
    for module in missing:
        library, supported = LAST_SUPPORTED_PYTHON.get(module, (module, running))
        if running > supported:
            raise UnsupportedPythonError(
                f"{purpose} needs {library}, which has no build for Python {running[0]}.{running[1]}. "
                f"Use Python {supported[0]}.{supported[1]} with the `{extra}` extra."
            )
    if missing:
        raise TossupError(f"{purpose} needs the `{extra}` extra. Run: {_format_install_command(extra)}")


def _format_install_command(extra: str) -> str:
    """The command names this interpreter and the libraries, so it works however tossup was installed."""
    from importlib.metadata import requires

    from packaging.requirements import Requirement

    arguments = []
    for requirement in map(Requirement, requires("tossup") or ()):
        marker = requirement.marker
        if marker and marker.evaluate({"extra": extra}) and not marker.evaluate({"extra": ""}):
            requirement.marker = None
            arguments.append(f'"{requirement}"')
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"{python} -m pip install {' '.join(arguments)}"
