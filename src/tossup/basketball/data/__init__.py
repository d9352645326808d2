"""Every source of games, read into one table."""
