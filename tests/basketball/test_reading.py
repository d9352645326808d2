import shutil
from datetime import date

import polars as pl
import pytest

from tests import hoops
from tossup import InputError, basketball

DETAILED = "MRegularSeasonDetailedResults"


def games_of(source):
    return basketball.load(source).league(None).games


def test_a_zip_gives_the_same_games_as_its_folder(folder, mania, tmp_path):
    archive = shutil.make_archive(tmp_path / "mania", "zip", folder.parent, folder.name)
    assert basketball.load(archive).league("women").games.equals(mania.league("women").games)


def test_the_order_of_the_sides_says_nothing_of_the_result(mania):
    games = mania.league("men").games
    assert (games["team_a"] < games["team_b"]).all()
    assert set(games["score_a"] > games["score_b"]) == {True, False}


def test_one_file_of_compact_results_is_enough_for_a_submission(tables, tmp_path):
    compact = tables[DETAILED].select("Season", "DayNum", "WTeamID", "WScore", "LTeamID", "LScore", "WLoc")
    made = basketball.submit(hoops.write(tmp_path, {"MRegularSeasonCompactResults": compact})).table
    assert len(made) == hoops.TEAMS * (hoops.TEAMS - 1) // 2
    assert made.filter(ID="2026_1101_1120")["Pred"][0] > 0.9


def test_blank_box_score_cells_leave_the_ratings_whole(changed, tables):
    holes = pl.when(pl.col("DayNum") > 50).then(pl.col("WFGA", "WTO"))
    rated = basketball.ratings(changed(**{DETAILED: tables[DETAILED].with_columns(holes, WStl=None)}))
    assert rated.null_count().sum_horizontal()[0] == 0


def test_a_bad_cell_in_a_zip_is_located(changed, tables, tmp_path):
    spoiled = tables[DETAILED].with_columns(pl.col("WScore").cast(pl.String).shift(1, fill_value="many"))
    archive = shutil.make_archive(tmp_path / "bad", "zip", changed(**{DETAILED: spoiled}))
    with pytest.raises(InputError, match=rf'line 2 of .*bad\.zip.{DETAILED}\.csv: WScore is "many"'):
        basketball.load(archive)


def test_a_game_log_pairs_its_rows_and_knows_home_neutral_and_cancelled_games():
    header = ["GAME_ID", "GAME_DATE", "TEAM_ID", "TEAM_NAME", "MATCHUP", "PTS", "MIN"]
    rows = [
        (1, "2024-11-01", 9, "Bay Owls", "BAY vs. CAP", 100, 265),
        (1, "2024-11-01", 7, "Cape Elks", "CAP @ BAY", 98, 265),
        (2, "2024-11-03", 9, "Bay Owls", "BAY @ CAP", 90, 240),
        (2, "2024-11-03", 7, "Cape Elks", "CAP @ BAY", 95, 240),
        (3, "2024-11-05", 9, "Bay Owls", "BAY @ CAP", 0, 0),
        (3, "2024-11-05", 7, "Cape Elks", "CAP vs. BAY", 0, 0),
    ]
    log = pl.DataFrame(rows, header, orient="row").with_columns(SEASON_ID=22024)
    found = games_of(log).select("season", "team_a", "home", "score_a", pl.col("length") > 1).rows()
    assert found == [(2025, 7, -1, 98, True), (2025, 7, 0, 95, False)]
    assert basketball.load(log).league(None).team("owls") == 9
    with pytest.raises(InputError, match="one row for each team"):
        basketball.load(log[1:])


def test_a_plain_file_gets_its_seasons_from_the_summer_rest():
    spans = games_of(hoops.plain_games()).group_by("season").agg(pl.min("date")).sort("season")
    assert spans.rows() == [(year + 1, date(year, 10, 1)) for year in (2020, 2021, 2022)]


def test_a_club_that_changes_its_name_stays_one_team():
    games = hoops.plain_games().with_columns(team_id_a="home", team_id_b="away")
    renamed = games.with_columns(
        pl.when(pl.col("date").dt.year() > 2021).then(pl.col(side) + " Bank").otherwise(side).alias(side)
        for side in ("home", "away")
    )
    league = basketball.load(renamed).league(None)
    assert len(league.teams) == hoops.TEAMS
    assert league.teams[league.team("Elm State")] == "Elm St Bank"


@pytest.mark.parametrize(
    "column", [{"neutral": pl.lit("yes")}, {"venue": pl.lit("N")}, {"phase": pl.lit("FINAL FOUR")}]
)
def test_a_neutral_court_is_read(column):
    assert set(games_of(hoops.plain_games(1).with_columns(**column))["home"]) == {0}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda games: games.drop("away_score"), 'no column "away_score"'),
        (lambda games: games.with_columns(away_score="home_score"), "scores are level"),
        (lambda games: pl.concat([games, games[:1]]), "there twice"),
        (lambda games: games.with_columns(date=pl.lit("01/02/2021")), "day or its month first"),
        (lambda games: games.with_columns(home_score=-5), "from 0 to 400"),
    ],
)
def test_a_faulty_file_of_games_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        basketball.load(change(hoops.plain_games(1)))


def test_dates_follow_the_order_that_some_of_them_prove():
    games = hoops.plain_games(1)
    for form in ("%m/%d/%Y", "%d.%m.%Y"):
        assert games_of(games.with_columns(pl.col("date").dt.strftime(form))).equals(games_of(games))


def test_a_game_dated_years_from_its_season_is_left_out_with_a_note():
    games = hoops.plain_games(1).with_columns(season=pl.lit("2020-21"))
    league = basketball.load(pl.concat([games, games[:1].with_columns(date=date(2030, 1, 1))])).league(None)
    assert (len(league.games), league.seasons) == (len(games), [2021])
    assert f"row {len(games) + 1}" in league.notes[0]


def test_a_misspelt_team_gets_a_suggestion(mania):
    with pytest.raises(InputError, match='Did you mean "Juniper St"'):
        basketball.match(mania, "Junipr St", "Elm St")


def at_venues(*venues):
    rows = [(f"2025-01-0{day}", "Alder", "Birch", 80, 70, venue) for day, venue in enumerate(venues, 1)]
    return pl.DataFrame(rows, ["date", "team_a", "team_b", "score_a", "score_b", "venue"], orient="row")


@pytest.mark.parametrize(
    "venues",
    [
        ("Home", "Neutral site", "@"),
        ("Alder", "N", "birch"),
        ("A", "N", "B"),
        ("Big Hall", "neutral", "Road"),
    ],
)
def test_a_venue_is_read_however_it_is_written(venues):
    assert games_of(at_venues(*venues))["home"].to_list() == [1, 0, -1]


def test_a_misspelt_venue_is_not_taken_for_a_home_game():
    with pytest.raises(InputError, match=r"row 2 .* not home, away or neutral"):
        basketball.load(at_venues("home", "nuetral"))


def test_a_team_with_its_nickname_gets_a_suggestion(mania):
    with pytest.raises(InputError, match='Did you mean "Elm St"'):
        mania.league("men").team("Elm St Fighting Woodpeckers")


def test_ranks_saved_again_by_a_spreadsheet_read_the_same(changed):
    ranks = pl.DataFrame(
        {
            "Season": 2025,
            "RankingDayNum": 133,
            "SystemName": "X",
            "TeamID": [1101, 1102],
            "OrdinalRank": [2, 1],
        }
    )
    files = changed(MMasseyOrdinals=ranks)
    published = basketball.load(files).league("men").extra("massey")
    ranks.write_csv(files / "MMasseyOrdinals.csv", separator=";")
    assert basketball.load(files).league("men").extra("massey").to_dicts() == published.to_dicts()
