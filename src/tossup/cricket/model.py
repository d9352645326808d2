"""A trained model: the engine, its ratings through time and the names it knows, in one file.

The file is of arrays, with the descriptions as JSON.
"""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.common.files import home, require_writable, writing
from tossup.common.saved import SavedArrays, save_arrays
from tossup.cricket.engine.engine import Engine
from tossup.cricket.formats import BY_NAME
from tossup.cricket.names.directory import Directory
from tossup.cricket.ratings.checkpoints import Checkpoints
from tossup.cricket.ratings.settings import Settings

FORMAT_VERSION = 2
BUILT_IN = Path(__file__).with_name("builtin") / "model.npz"

ModelName = str | os.PathLike[str]


def trained_path() -> Path:
    """Where `train` puts a model by default. One that is there is used in place of the built-in."""
    return home() / "cricket" / "model.npz"


@dataclass(frozen=True)
class About:
    id: str  # a hash of everything in the model
    trained_from: str
    trained_until: str
    matches: int
    covers: list[str]  # "men t20", "women odi"...
    seed: int
    tossup: str


@dataclass(frozen=True)
class Model:
    about: About
    engine: Engine
    checkpoints: Checkpoints
    names_json: bytes
    name: str = "trained"
    before_match: Mapping[str, Array] = field(default_factory=dict)  # from `prematch.lessons`

    @cached_property
    def names(self) -> Directory:
        return Directory.from_json(self.names_json)

    def require(self, gender: str, format_: str) -> None:
        """Refuse a kind of cricket of which the model has seen too little."""
        if f"{gender} {format_}" not in self.about.covers:
            raise InputError(
                f"The {self.name} model has seen too few {gender}'s {BY_NAME[format_].title} matches "
                "to forecast one. Use --model builtin, or ingest some and train again."
            )

    def stamped(self) -> Self:
        """The same model with its id worked out."""
        digest = hashlib.sha256()
        for array in self._arrays().values():
            digest.update(array.tobytes())
        return replace(self, about=replace(self.about, id=digest.hexdigest()[:16]))

    def save(self, path: Path) -> None:
        save_arrays(path, self._arrays())

    def _arrays(self) -> dict[str, Array]:
        header = {
            "format": FORMAT_VERSION,
            "about": asdict(self.about),
            "settings": self.checkpoints.settings.to_dict(),
        }
        texts = {"header": json.dumps(header).encode(), "names": self.names_json}
        return {
            **{name: np.frombuffer(text, np.uint8) for name, text in texts.items()},
            **{f"engine/{name}": array for name, array in sorted(self.engine.arrays().items())},
            **{f"ratings/{name}": array for name, array in self.checkpoints.arrays.items()},
            **{f"before_match/{name}": array for name, array in self.before_match.items()},
        }


def check_destination(path: Path) -> None:
    """Refuse a place where a model could not be saved, before it is trained."""
    with writing(path):
        require_writable(path)


def load_model(name: ModelName | Model | None = None) -> Model:
    """`builtin`, `trained` or a model file. By default the trained one if there is one, else the built-in."""
    if isinstance(name, Model):
        return name
    try:
        return _find(name)
    except OSError as error:
        raise InputError(
            f'Cannot read "{error.filename}": {error.strerror}. Check its name and its permissions.'
        ) from error


def _find(name: ModelName | None) -> Model:
    trained = trained_path()
    if name in (None, "engine"):
        name = "trained" if trained.exists() else "builtin"
    label = str(name)
    path = {"builtin": BUILT_IN, "trained": trained}.get(label) or Path(label).expanduser()
    if not path.is_file():
        remedy = (
            "Run `tossup cricket train`." if label == "trained" else "Give builtin, trained or a model file."
        )
        raise InputError(f'There is no model "{label}". {remedy}')
    stat = path.stat()
    return _load(path.absolute(), label, (stat.st_mtime_ns, stat.st_size, stat.st_ino))


@lru_cache(maxsize=4)
def _load(path: Path, label: str, _version: object) -> Model:
    arrays = SavedArrays(path, "Train it again, or use --model builtin.")
    try:
        header = json.loads(arrays["header"].tobytes())
        if header["format"] != FORMAT_VERSION:
            age, remedy = (
                ("a newer", "Upgrade")
                if header["format"] > FORMAT_VERSION
                else ("an older", "Train it again")
            )
            raise InputError(
                f'The model "{path}" was saved by {age} tossup. {remedy}, or use --model builtin.'
            )
        about, settings = About(**header["about"]), Settings.from_dict(header["settings"])
    except (json.JSONDecodeError, UnicodeError, KeyError, TypeError, RecursionError) as error:
        raise arrays.damaged() from error
    checkpoints = Checkpoints(arrays.under("ratings/"), settings)
    engine = Engine.from_arrays(arrays.under("engine/"))
    return Model(about, engine, checkpoints, arrays["names"].tobytes(), label, arrays.under("before_match/"))
