"""What pictures share with the terminal, without loading a chart library."""

import os
from pathlib import Path

from tossup.common.errors import InputError
from tossup.common.files import require_writable, writing


def check_picture(path: str | os.PathLike[str], *kinds: str) -> Path:
    """Refuse a place where a picture could not be written, before any long work."""
    target = Path(path).expanduser()
    if target.suffix.lower() not in kinds:
        raise InputError(f'Cannot draw to "{target}". End it in {" or ".join(kinds)}.')
    with writing(target):
        require_writable(target)
    return target


def percent(chance: float, decimals: int = 0) -> str:
    """Only a certainty is shown as 0% or 100%."""
    step = 10.0**-decimals / 100
    if chance <= 0 or chance > 1 - 1e-12:
        return f"{abs(chance):.0%}"
    if not step <= chance <= 1 - step:
        return f"<{step:.{decimals}%}" if chance < step else f">{1 - step:.{decimals}%}"
    return f"{chance:.{decimals}%}"
