"""Fitting the engine. Only this package needs JAX."""
