"""Before the match: fixtures, the toss, margin classes, and the engine at ball zero."""
