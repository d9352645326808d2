"""Games: a table of what is known about matches before their first ball, in canonical names."""

from collections.abc import Sequence

import polars as pl

from tossup.common.errors import InputError
from tossup.cricket.data.schema import SQUADS, MatchTables
from tossup.cricket.names import canonical
from tossup.cricket.names.directory import Directory
from tossup.cricket.prematch.margins import Small

_COLUMNS: dict[str, pl.DataType | type[pl.DataType]] = {
    "match_id": pl.String,
    "date": pl.Date,
    "format": pl.String,
    "gender": pl.String,
    "competition": pl.String,
    "ground": pl.String,  # its key
    "team_a": pl.String,
    "team_b": pl.String,
    "a_won_toss": pl.Boolean,  # null before the toss
    "a_bats_first": pl.Boolean,
    "eleven_a": pl.List(pl.String),  # players' ids; null when not known
    "eleven_b": pl.List(pl.String),
}
GAMES = pl.Schema(_COLUMNS)
LABELS = ("a_won", "margin")
ONE_DAY = (pl.col("format") == "odi").alias("one_day")


def named(matches: pl.DataFrame) -> pl.DataFrame:
    """The matches with one name for each competition, ground and team."""
    competitions = list(map(canonical.competition, matches["event"], matches["international"], strict=True))
    columns = {
        "competition": competitions,
        "venue": list(map(canonical.ground, matches["venue"], matches["city"], strict=True)),
        "ground": [
            venue and canonical.ground_key(venue, city) for venue, city in matches["venue", "city"].rows()
        ],
        **{
            side: list(map(canonical.team, matches[side], competitions, strict=True))
            for side in ("batting_first", "batting_second")
        },
    }
    return matches.with_columns(
        *(pl.Series(name, values, pl.String) for name, values in columns.items()),
        batting_first_won_toss=pl.col("toss_winner") == pl.col("batting_first"),
    )


def competition_among(text: str, matches: pl.DataFrame) -> str:
    """The competition that a typed name means, of those to which the matches belong."""
    names = Directory.build(matches, SQUADS.to_frame())
    try:
        return names.competition(text, gender="men")
    except InputError as error:
        try:
            return names.competition(text, gender="women")
        except InputError:
            raise error from None


def played(tables: MatchTables) -> pl.DataFrame:
    """Recorded matches as games with their labels, in order of date. A bats first."""
    starters = tables.squads.filter(pl.col("joined").is_null())
    games = named(
        tables.matches.with_columns(
            a_won=(pl.col("winner") == pl.col("batting_first")).cast(pl.Int8), margin=Small().label
        )
    )
    for side, name in enumerate(("eleven_a", "eleven_b")):
        elevens = starters.filter(side=side).group_by("match_id").agg(pl.col("player_id").alias(name))
        games = games.join(elevens, "match_id", "left")
    return games.sort("date", "match_id").with_columns(
        team_a="batting_first",
        team_b="batting_second",
        a_won_toss="batting_first_won_toss",
        a_bats_first=True,
    )


def swapped(games: pl.DataFrame, swap: pl.Series | bool = True) -> pl.DataFrame:
    """The same games with A and B changing places where `swap` holds, in every column ending _a or _b."""
    pairs = [(name, f"{name[:-1]}b") for name in games.columns if name.endswith("_a")]
    other = {ours: pl.col(theirs) for pair in pairs for ours, theirs in (pair, pair[::-1])}
    other |= {name: ~pl.col(name) for name in ("a_won_toss", "a_bats_first")}
    return games.with_columns(
        pl.when(pl.lit(swap)).then(value).otherwise(name).alias(name) for name, value in other.items()
    )


def as_of(games: pl.DataFrame, running: pl.DataFrame, by: Sequence[str]) -> pl.DataFrame:
    """For each game, the last row of `running` with the same `by` whose `end_date` is before its date."""
    found = (
        games.select("date", *by)
        .with_row_index()
        .sort("date")
        .join_asof(
            running.sort("end_date", maintain_order=True),
            left_on="date",
            right_on="end_date",
            by=by,
            allow_exact_matches=False,
            check_sortedness=False,
        )
    )
    return found.sort("index").drop("index", "date", "end_date", *by)
