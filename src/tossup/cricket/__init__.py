"""Cricket forecasts: `live` for any situation, `replay` for every ball of a match, `backtest` to judge them.

Each name is imported when first used, so that a single forecast loads little more than NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tossup.cricket.backtesting.exports import export
    from tossup.cricket.backtesting.outside import Estimator
    from tossup.cricket.backtesting.run import backtest
    from tossup.cricket.data.removal import remove
    from tossup.cricket.forecast import Forecast
    from tossup.cricket.in_play import live
    from tossup.cricket.in_progress import so_far
    from tossup.cricket.match_forecast import MatchForecast
    from tossup.cricket.matches import match
    from tossup.cricket.model import load_model
    from tossup.cricket.next_bowler import next_bowlers
    from tossup.cricket.rank_history import rating_history
    from tossup.cricket.rankings import matchup, rank
    from tossup.cricket.reels.following import follow
    from tossup.cricket.reels.reel import Reel, reel
    from tossup.cricket.replays import replay
    from tossup.cricket.scoring.sheet import Scoresheet, score
    from tossup.cricket.six_study.study import six_features
    from tossup.cricket.submission import submit
    from tossup.cricket.upkeep import ingest, train, update

__all__ = [
    "Estimator",
    "Forecast",
    "MatchForecast",
    "Reel",
    "Scoresheet",
    "backtest",
    "export",
    "follow",
    "ingest",
    "live",
    "load_model",
    "match",
    "matchup",
    "next_bowlers",
    "rank",
    "rating_history",
    "reel",
    "remove",
    "replay",
    "score",
    "six_features",
    "so_far",
    "submit",
    "train",
    "update",
]

_HOMES = {
    "Estimator": "backtesting.outside",
    "Forecast": "forecast",
    "backtest": "backtesting.run",
    "export": "backtesting.exports",
    "follow": "reels.following",
    "ingest": "upkeep",
    "live": "in_play",
    "load_model": "model",
    "MatchForecast": "match_forecast",
    "match": "matches",
    "matchup": "rankings",
    "rank": "rankings",
    "Reel": "reels.reel",
    "reel": "reels.reel",
    "remove": "data.removal",
    "replay": "replays",
    "six_features": "six_study.study",
    "next_bowlers": "next_bowler",
    "rating_history": "rank_history",
    "score": "scoring.sheet",
    "Scoresheet": "scoring.sheet",
    "so_far": "in_progress",
    "submit": "submission",
    "train": "upkeep",
    "update": "upkeep",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(f"{__name__}.{_HOMES[name]}"), name))


def __dir__() -> list[str]:
    return __all__
