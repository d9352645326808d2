"""From the differences between two teams to a forecast."""
