"""Five players from a table of player seasons."""
