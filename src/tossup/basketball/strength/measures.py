"""What one game says of one side. Each rate is null without its box-score cells."""

import polars as pl

from tossup.basketball.strength.settings import Settings

FREE_THROW = 0.475  # possessions ended by each attempt


def _possessions(side: str) -> pl.Expr:
    fga, fta, orb, tov = (pl.col(f"{stat}_{side}") for stat in ("fga", "fta", "orb", "tov"))
    return fga + FREE_THROW * fta - orb + tov


def _rates(side: str, other: str) -> dict[str, pl.Expr]:
    def own(stat: str) -> pl.Expr:
        return pl.col(f"{stat}_{side}")

    possessions, theirs = pl.col("possessions"), pl.col(f"orb_{other}") + pl.col(f"drb_{other}")
    return {
        "points": own("score") / pl.col("length"),
        "efficiency": 100 * own("score") / possessions,
        "shooting": (own("fgm") + 0.5 * own("fgm3")) / own("fga"),
        "turnovers": own("tov") / possessions,
        "rebounding": own("orb") / (own("orb") + pl.col(f"drb_{other}")),
        "free_throws": own("fta") / own("fga"),
        "blocks": own("blk") / possessions,
        "steals": own("stl") / possessions,
        "threes": own("fgm3") / own("fga3"),
        "rebounds": (own("orb") + own("drb")) / (own("orb") + own("drb") + theirs),
    }


def measured(games: pl.DataFrame) -> pl.DataFrame:
    """The games with `pace`, and `<rate>_a` and `<rate>_b` for each rate."""
    possessions = (_possessions("a") + _possessions("b")) / 2
    rates = {
        f"{name}_{side}": rate for side, other in ("ab", "ba") for name, rate in _rates(side, other).items()
    }
    return games.with_columns(possessions=pl.when(possessions > 0).then(possessions)).with_columns(
        *(pl.when(rate.is_finite()).then(rate).alias(name) for name, rate in rates.items()),
        pace=pl.col("possessions") / pl.col("length"),
    )


def merit(settings: Settings) -> pl.Expr:
    """A's margin as evidence of strength, in points a game at the usual pace.

    An overtime win counts one point. Norms are the season's up to that game.
    """

    def usual(top: pl.Expr, bottom: pl.Expr) -> pl.Expr:
        both = top.is_not_null() & bottom.is_not_null()
        sums = [pl.when(both).then(each).otherwise(0).cum_sum().over("season") for each in (top, bottom)]
        return sums[0] / sums[1]

    margin = pl.col("score_a") - pl.col("score_b")
    made, tried = ([pl.col(f"{stat}_{side}") for side in "ab"] for stat in ("fgm3", "fga3"))
    hot = 3 * (made[0] - made[1] - usual(made[0] + made[1], tried[0] + tried[1]) * (tried[0] - tried[1]))
    earned = pl.when(pl.col("length") > 1).then(margin.sign()).otherwise(margin)
    earned -= settings.luck * hot.fill_nan(0).fill_null(0)
    tempo = (pl.col("pace") / usual(pl.col("pace"), pl.col("pace") * 0 + 1)).fill_null(1)
    return settings.cap * (earned / tempo / settings.cap).tanh() + settings.win_bonus * margin.sign()
