"""Sports forecasts that can be trusted."""

from tossup import basketball, cricket
from tossup.common.errors import InputError, TossupError

__version__ = "0.1.0"
__all__ = ["InputError", "TossupError", "__version__", "basketball", "cricket"]
