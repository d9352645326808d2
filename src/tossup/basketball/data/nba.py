"""Facts about the NBA that its files leave implicit: franchises, the encoding of ids, and the 2020 bubble."""

from datetime import date

import polars as pl

from tossup.common.names import fold

NBA, WNBA = 0, 10  # the first two of a game id's ten digits
LEAGUE_NAMES = {NBA: "NBA", WNBA: "WNBA", 15: "Summer League", 20: "G League"}
PRESEASON, ALL_STAR = 1, 3  # the third digit
TEAM_ID_PATTERN = r"^161\d{7}(\.0)?$"
SEASON_ID_PATTERN = (
    r"^[1-6]((?:19|20)\d\d)(?:\.0)?$"  # the game type, then the year in which the season starts
)

# Every game from the restart to the end of the Finals was played near Orlando. The last day is the UTC date.
BUBBLE_DATES = date(2020, 7, 30), date(2020, 10, 12)

_FIRST_TEAM_ID = 1610612737
_FIRST_SEASON = 1946
# In order of team id: city, nickname, and the abbreviations of the NBA and of Basketball-Reference.
_FRANCHISES = (
    ("Atlanta", "Hawks", "ATL"),
    ("Boston", "Celtics", "BOS"),
    ("Cleveland", "Cavaliers", "CLE"),
    ("New Orleans", "Pelicans", "NOP"),
    ("Chicago", "Bulls", "CHI"),
    ("Dallas", "Mavericks", "DAL"),
    ("Denver", "Nuggets", "DEN"),
    ("Golden State", "Warriors", "GSW"),
    ("Houston", "Rockets", "HOU"),
    ("Los Angeles", "Clippers", "LAC"),
    ("Los Angeles", "Lakers", "LAL"),
    ("Miami", "Heat", "MIA"),
    ("Milwaukee", "Bucks", "MIL"),
    ("Minnesota", "Timberwolves", "MIN"),
    ("Brooklyn", "Nets", "BKN", "BRK"),
    ("New York", "Knicks", "NYK"),
    ("Orlando", "Magic", "ORL"),
    ("Indiana", "Pacers", "IND"),
    ("Philadelphia", "76ers", "PHI"),
    ("Phoenix", "Suns", "PHX", "PHO"),
    ("Portland", "Trail Blazers", "POR"),
    ("Sacramento", "Kings", "SAC"),
    ("San Antonio", "Spurs", "SAS"),
    ("Oklahoma City", "Thunder", "OKC"),
    ("Toronto", "Raptors", "TOR"),
    ("Utah", "Jazz", "UTA"),
    ("Memphis", "Grizzlies", "MEM"),
    ("Washington", "Wizards", "WAS"),
    ("Detroit", "Pistons", "DET"),
    ("Charlotte", "Hornets", "CHA", "CHO"),
)
_FULL_NAMES = {
    fold(spelling): f"{city} {nickname}"
    for team_id, (city, nickname, *abbreviations) in enumerate(_FRANCHISES, _FIRST_TEAM_ID)
    for spelling in (str(team_id), f"{city} {nickname}", nickname, *abbreviations)
}


def get_franchise_name(spelling: str) -> str | None:
    """The full name of the current franchise with this id, name, nickname or abbreviation."""
    return _FULL_NAMES.get(fold(spelling))


def decode_game_ids(game_ids: pl.Series) -> pl.DataFrame:
    """The `league`, `game_type` and `start_year` in each id, such as 0022300102. Null for any other form.

    A spreadsheet drops the two leading zeros.
    """
    numbers = game_ids.str.strip_suffix(".0").str.to_integer(strict=False).to_frame()
    number = pl.when(pl.first().is_between(10**7, 10**10, closed="left")).then(pl.first())
    return numbers.select(
        league=number // 10**8,
        game_type=number // 10**7 % 10,
        start_year=(number // 10**5 % 100 - _FIRST_SEASON) % 100 + _FIRST_SEASON,
    )


def infer_season(day: pl.Expr) -> pl.Expr:
    """The year in which the NBA season of `day` ends. That of 2019-20 ran into October."""
    starts_next_season = (day.dt.month() >= 9) & ~day.is_between(*BUBBLE_DATES)
    return day.dt.year().cast(pl.Int64) + starts_next_season.cast(pl.Int64)
