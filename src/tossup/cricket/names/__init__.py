"""Teams, grounds, competitions and players: one name for each, and the names people type."""
