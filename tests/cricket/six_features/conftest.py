import pytest

from tossup.cricket.recipes.six_features import classifiers


@pytest.fixture(scope="module")
def quick():
    """Small forests, and two settings for each classifier."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(classifiers, "FOREST_TREES", 5)
        for each in classifiers.CLASSIFIERS.values():
            patch.setattr(each, "candidates", each.candidates[-2:])
        patch.setattr(classifiers, "NET_STEPS", 5)
        yield
