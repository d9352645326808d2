"""Fitting a model once for the same source, settings and rows."""

import ast
import hashlib
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from tossup.common.cache import Shelf
from tossup.evaluation.protocol import Saveable


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


@cache
def source_digest(*modules: str) -> str:
    """A hash of the code and data files of some modules and packages. Comments and layout do not count."""
    files: list[Path] = []
    for module in modules:
        spec = find_spec(module)
        assert spec is not None
        path = Path(str(spec.origin))
        files += sorted(path.parent.rglob("*")) if spec.submodule_search_locations else [path]
    return digest(
        *(
            ast.dump(ast.parse(file.read_bytes())) if file.suffix == ".py" else file.read_bytes()
            for file in files
            if file.is_file() and "__pycache__" not in file.parts
        )
    )


def fit_once(model: object, fit: Callable[[], object], shelf: Shelf | None, rows_digest: str) -> None:
    """Restore `model` from the shelf if it is there. Otherwise call `fit`, and shelve the result."""
    if shelf is None or not isinstance(model, Saveable):
        fit()
        return
    name = digest(model.signature(), rows_digest)
    if state := shelf.get(name):
        model.restore(state)
    else:
        fit()
        shelf.put(name, model.state())
