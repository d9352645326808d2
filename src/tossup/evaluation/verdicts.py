"""Whether an addition earns its place."""

import math

JUSTIFIED, AMBIGUOUS, KILL = "JUSTIFIED", "AMBIGUOUS", "KILL"
JUSTIFIED_GAIN, AMBIGUOUS_GAIN = 0.01, 0.003


def verdict(gain: float, low: float) -> str | None:
    """Judge a gain, as a fraction of the baseline's loss, given the low end of its interval."""
    if math.isnan(low):
        return None
    if low <= 0 or gain < AMBIGUOUS_GAIN:
        return KILL
    return JUSTIFIED if gain >= JUSTIFIED_GAIN else AMBIGUOUS
