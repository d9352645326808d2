"""Six features, over by over: a published model of who wins a men's one-day international."""

from tossup.cricket.recipes.six_features.recipe import SixFeatures

__all__ = ["SixFeatures"]
