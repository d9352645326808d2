"""The two-stage recipe's features: recent form, the ground and head to head, from earlier dates only.

Each is kept within one competition, gender and length of game.
"""

import polars as pl

from tossup.cricket.data.schema import MatchTables
from tossup.cricket.formats import FORMATS
from tossup.cricket.prematch import tosses
from tossup.cricket.prematch.games import GAMES, ONE_DAY, as_of, played

WINDOWS = (5, 10, 20)
PHASES = ("all", "powerplay", "middle", "death")
RATES = {
    "run_rate": ("runs", "legal"),
    "boundary_rate": ("boundaries", "faced"),
    "strike_rate": ("hit", "faced"),
}
FORM = tuple(f"{rate}_{phase}_{window}" for rate in RATES for phase in PHASES for window in WINDOWS)
CATEGORIES = ("team_a", "team_b", "ground", "city", "competition")
NUMBERS = (
    *(f"{name}_{side}" for name in (*FORM, "head_to_head") for side in "ab"),
    *("first_innings_average", "chase_success", "a_won_toss", "a_bats_first"),
)
DEATH = 0.75
"""The death overs are the last quarter of the scheduled ones."""

_WITHIN = ("competition", "gender", "one_day")


def with_form(games: pl.DataFrame, history: MatchTables) -> pl.DataFrame:
    """The games with their features, and `batting_rate` for weighing the toss. Null where unknown."""
    past = played(history).with_columns(ONE_DAY).sort("end_date", "match_id")
    innings = _innings(history.deliveries, past)
    games = games.select(*GAMES, ONE_DAY)
    form, meetings = _form(innings), _meetings(past)
    found = [games, as_of(games, _grounds(past, innings), (*_WITHIN, "ground"))]
    for ours, theirs in ("ab", "ba"):
        seen = games.with_columns(team=f"team_{ours}", opponent=f"team_{theirs}")
        sides = (as_of(seen, form, (*_WITHIN, "team")), as_of(seen, meetings, (*_WITHIN, "team", "opponent")))
        found += [each.select(pl.all().name.suffix(f"_{ours}")) for each in sides]
    rate = tosses.batting_rate(games, tosses.of(history.matches))
    return pl.DataFrame([column for each in found for column in each]).with_columns(batting_rate=rate)


def _innings(deliveries: pl.DataFrame, past: pl.DataFrame) -> pl.DataFrame:
    """A row for each side's innings, with its counts in each phase."""

    def by_format(values: list[float]) -> pl.Expr:
        return pl.col("format").replace_strict([each.name for each in FORMATS], values)

    lengths = past.select(
        "match_id",
        powerplay=by_format([each.powerplay_balls / each.balls_per_over for each in FORMATS]),
        death=by_format([DEATH * each.overs for each in FORMATS]),
    )
    early, late = pl.col("over") < pl.col("powerplay"), pl.col("over") >= pl.col("death")
    counts = {
        "runs": pl.sum_horizontal("batter_runs", "wides", "no_balls", "byes", "leg_byes", "penalty"),
        "hit": pl.col("batter_runs"),
        "boundaries": pl.col("batter_runs").is_in([4, 6]),
        "faced": pl.col("wides") == 0,
        "legal": (pl.col("wides") == 0) & (pl.col("no_balls") == 0),
    }
    summed = (
        deliveries.filter(pl.col("innings") <= 2)
        .join(lengths, "match_id")
        .group_by("match_id", "side")
        .agg(
            (count.cast(pl.Int32) * inside).sum().alias(f"{name}_{phase}")
            for name, count in counts.items()
            for phase, inside in zip(PHASES, (pl.lit(1), early, ~early & ~late, late), strict=True)
        )
    )
    return past.join(summed, "match_id", maintain_order="left").with_columns(
        team=pl.when(pl.col("side") == 0).then("team_a").otherwise("team_b")
    )


def _form(innings: pl.DataFrame) -> pl.DataFrame:
    def recent(count: str, phase: str, window: int) -> pl.Expr:
        return pl.col(f"{count}_{phase}").rolling_sum(window, min_samples=1).over(*_WITHIN, "team")

    return innings.select(
        *_WITHIN,
        "team",
        "end_date",
        *(
            (recent(top, phase, window) / recent(bottom, phase, window).replace(0, None)).alias(
                f"{rate}_{phase}_{window}"
            )
            for rate, (top, bottom) in RATES.items()
            for phase in PHASES
            for window in WINDOWS
        ),
    )


def _so_far(value: pl.Expr, *by: str) -> pl.Expr:
    return (value.cum_sum() / value.cum_count()).forward_fill().over(*_WITHIN, *by)


def _grounds(past: pl.DataFrame, innings: pl.DataFrame) -> pl.DataFrame:
    first = innings.filter(side=0).select("match_id", "runs_all")
    return past.join(first, "match_id", maintain_order="left").select(
        *_WITHIN,
        "ground",
        "end_date",
        pl.col("city").forward_fill().over("ground"),
        first_innings_average=_so_far(pl.when(pl.col("a_won").is_not_null()).then("runs_all"), "ground"),
        chase_success=_so_far(1 - pl.col("a_won").cast(pl.Int32), "ground"),
    )


def _meetings(past: pl.DataFrame) -> pl.DataFrame:
    both = pl.concat(
        past.select(*_WITHIN, "end_date", "match_id", team=ours, opponent=theirs, won=pl.col("a_won") == won)
        for ours, theirs, won in (("team_a", "team_b", 1), ("team_b", "team_a", 0))
    ).sort("end_date", "match_id")
    share = _so_far(pl.col("won"), "team", "opponent")
    return both.select(*_WITHIN, "team", "opponent", "end_date", head_to_head=share)
