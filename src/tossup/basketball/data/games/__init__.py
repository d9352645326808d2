"""The reader for tables of games in any league: `columns`, then `rows`, then `assembly`."""
