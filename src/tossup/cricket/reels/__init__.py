"""The story of one match, in numbers and pictures."""
