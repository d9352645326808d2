"""The eleven things that a delivery can be."""

import numpy as np

CLASSES = ("dot", "1", "2", "3", "4", "6", "other_runs", "bye", "no_ball", "wide", "wicket")
DOT, ONE, TWO, THREE, FOUR, SIX, OTHER_RUNS, BYE, NO_BALL, WIDE, WICKET = range(len(CLASSES))

RUNS = np.array([0, 1, 2, 3, 4, 6, 5, 1, 1, 1, 0])
"""What each class most often adds to the score."""

LEGAL = ~np.isin(np.arange(len(CLASSES)), (NO_BALL, WIDE))
"""Whether a class uses up a ball of the innings."""

CHANGES_ENDS = np.isin(np.arange(len(CLASSES)), (ONE, THREE, OTHER_RUNS, BYE))

ALL_OUT = 10
BIGGEST_HIT = 6
BOWLERS = 5
"""No bowler may bowl more than a fifth of the innings."""
