"""The traits in which a rating is measured.

A rating is an offset to the logits of the ball classes. It has one trait for each class, and two more
for the ways in which classes move together, which a filter with no covariances could not learn.
"""

import numpy as np

from tossup.cricket.state.balls import CLASSES, RUNS, WICKET

#                   dot     1     2     3     4     6  other  bye  no-ball wide wicket
PACE = np.array([-0.45, 0.05, 0.20, 0.15, 0.60, 1.25, 0.20, 0.0, 0.0, 0.0, 0.15])
QUALITY = np.array([-0.35, 0.20, 0.25, 0.25, 0.45, 0.45, 0.20, 0.0, 0.10, 0.10, -0.85])

LOADINGS = np.vstack([np.eye(len(CLASSES)), PACE, QUALITY]).astype(np.float32)
"""Traits to logits."""

TRAITS = len(LOADINGS)
QUALITY_TRAIT = TRAITS - 1

_TYPICAL_BALL = np.array([0.37, 0.33, 0.06, 0.005, 0.09, 0.032, 0.001, 0.017, 0.005, 0.04, 0.05])
_RUNS_EFFECT = _TYPICAL_BALL * (RUNS / (_TYPICAL_BALL @ RUNS) - 1)
_WICKET_EFFECT = (np.arange(len(CLASSES)) == WICKET) - _TYPICAL_BALL

EFFECTS = (LOADINGS @ np.column_stack([_RUNS_EFFECT, _WICKET_EFFECT])).astype(np.float32)
"""Traits to the change in the log of the run rate and of the wicket rate, to first order."""
