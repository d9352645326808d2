"""Judging models season by season."""
