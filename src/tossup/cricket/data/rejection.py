"""Why a file could not be read."""

from dataclasses import dataclass
from typing import Literal

from tossup.common.errors import InputError

Code = Literal[
    "unreadable",
    "bad_zip",
    "too_large",
    "not_json",
    "bad_field",
    "unsupported_format",
    "bad_teams",
    "bad_squad",
    "bad_innings",
    "bad_overs",
    "bad_runs",
    "bad_wickets",
    "bad_target",
]


class BadMatchError(InputError):
    """A match file that cannot be used, with a code for the kind of fault."""

    def __init__(self, code: Code, detail: str) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.detail} ({self.code}). Correct the file or download it again."


@dataclass(frozen=True)
class Rejected:
    """A file that was set aside."""

    source: str
    code: Code
    detail: str
    name: str  # the match id, or a zip's file name: what a good copy would be called
