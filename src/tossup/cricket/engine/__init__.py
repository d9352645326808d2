"""The forecasting engine: one distribution over how the match ends."""
