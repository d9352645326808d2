"""A knockout as a tree: exact odds, simulation and picks."""
