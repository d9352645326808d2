"""Size limits of an input table."""

from pathlib import Path

from tossup.common.errors import InputError

MAX_BYTES = 500_000_000
MAX_ROWS = 20_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 150_000_000


def check_limit(limit: int, size: int, unit: str, path: Path) -> None:
    if size > limit:
        raise InputError(f'"{path}" has {size:,} {unit}, and the limit is {limit:,}. Split it into parts.')
