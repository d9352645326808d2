"""Scoring a match ball by ball: events go in, and a match file and a forecast come out."""
