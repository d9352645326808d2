"""Judging forecasts. Nothing here knows a sport."""
