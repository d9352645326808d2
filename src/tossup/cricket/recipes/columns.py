"""The names of the forecast columns, which are those of `replay --out`."""

from tossup.cricket.state.balls import CLASSES

KEYS = ("match_id", "innings", "delivery")
WIN = "win_batting_first"
NEXT_BALL = tuple(f"next_{name}" for name in CLASSES)
TOTAL = {f"total_p{level}": level / 100 for level in range(5, 100, 5)}
"""Quantiles of this innings' total, and their levels."""
