"""Made-up games under the headers of public datasets."""

import shutil
from datetime import date

import polars as pl
import pytest

from tests import hoops
from tossup import InputError, basketball

BOX = "fgm fga fg_pct fg3m fg3a fg3_pct ftm fta ft_pct oreb dreb reb ast stl blk tov pf".split()  # noqa: SIM905
LOG_HEADER = "SEASON_ID,TEAM_ID,TEAM_NAME,GAME_ID,GAME_DATE,MATCHUP,WL,MIN,PTS"
COLLEGE_HEADER = "G,Date,Time,Type,,Opponent,Conf,SRS,,Tm,Opp,OT,W,L,Streak,Arena"


@pytest.fixture
def write_csv(tmp_path):
    def write(*lines, name="results"):
        (path := tmp_path / f"{name}.csv").write_text("\n".join(lines) + "\n")
        return path

    return write


def get_skipped_counts(source):
    return hoops.get_skipped_counts(basketball.load(source).league(None))


def test_kaggle_games_csv_has_only_team_ids(write_csv, tmp_path):
    rates = "0.5,0.8,0.4,25,46"
    games = [
        ("2020-12-23", 22000010, 2020, 101, 99),
        ("2020-12-23", 22000010, 2020, 101, 99),
        ("2020-12-12", 12000002, 2020, 90, 80),
        ("2020-10-02", 41900402, 2019, 95, 105),
        ("2020-03-01", 21900900, 2019, "110.0", "100.0"),
        ("2020-03-02", 21900901, 2019, "", ""),
    ]
    write_csv("TEAM_ID,NICKNAME", "1610612738,Celtics", name="teams")
    file = write_csv(
        "GAME_DATE_EST,GAME_ID,GAME_STATUS_TEXT,HOME_TEAM_ID,VISITOR_TEAM_ID,SEASON,TEAM_ID_home,PTS_home,"
        "FG_PCT_home,FT_PCT_home,FG3_PCT_home,AST_home,REB_home,TEAM_ID_away,PTS_away,FG_PCT_away,FT_PCT_away,"
        "FG3_PCT_away,AST_away,REB_away,HOME_TEAM_WINS",
        *(
            f"{day},{game},Final,1610612738,1610612766,{year},1610612738,{home},{rates},1610612766,{away},{rates},1"
            for day, game, year, home, away in games
        ),
        name="games",
    )
    assert hoops.list_games(file) == [
        (2020, "2020-03-01", "Boston Celtics", 110, "Charlotte Hornets", 100, 1),
        (2020, "2020-10-02", "Boston Celtics", 95, "Charlotte Hornets", 105, 0),
        (2021, "2020-12-23", "Boston Celtics", 101, "Charlotte Hornets", 99, 1),
    ]
    assert get_skipped_counts(file) == {"preseason": 1, "unplayed or unfinished": 1, "repeated": 1}
    assert hoops.list_games(tmp_path) == hoops.list_games(file)
    assert "teams.csv" in basketball.load(tmp_path).league(None).notes[-1]
    assert basketball.ratings(file)["strength"].null_count() == 0


def test_kaggle_game_csv_has_both_box_scores(write_csv):
    def list_headers(side, *names):
        return ",".join(f"{name}_{side}" for name in names)

    team, totals = (
        ("team_id", "team_abbreviation", "team_name"),
        (*BOX, "pts", "plus_minus", "video_available"),
    )
    box = "40.0,88.0,0.45,12,30,0.4,15,20,0.75,10,33,43,24,7,5,13,19"
    file = write_csv(
        f"season_id,{list_headers('home', *team)},game_id,game_date,matchup_home,wl_home,min,"
        f"{list_headers('home', *totals)},"
        f"{list_headers('away', *team, 'matchup', 'wl', *totals)},season_type",
        *(
            f"{game[2]}1998,1610612901,BAY,Bay Owls,{game},{day} 00:00:00,BAY vs. CAP,W,265,{box},107.0,2,0,"
            f"1610612902,CAP,Cape Elks,CAP @ BAY,L,{box.replace('88', '77')},105.0,-2,0,{game_type}"
            for game, day, game_type in [
                ("0029800001", "1999-02-05", "Regular Season"),
                ("0039800001", "1999-02-14", "All Star"),
                ("0019800001", "1999-01-25", "Pre Season"),
            ]
        ),
    )
    league = basketball.load(file).league(None)
    assert hoops.list_games(file) == [(1999, "1999-02-05", "Bay Owls", 107, "Cape Elks", 105, 1)]
    assert league.games.select("fga_a", "fga_b", "length").row(0) == pytest.approx((88, 77, 265 / 240))
    assert league.team("CAP") == 1610612902


def test_kaggle_camel_case_games_and_team_statistics_agree(write_csv):
    games = write_csv(
        "gameId,gameDateTimeEst,hometeamCity,hometeamName,hometeamId,awayteamCity,awayteamName,awayteamId,"
        "homeScore,awayScore,winner,gameType,gameSubtype,gameLabel,seriesGameNumber,arenaId,arenaState,gameDate",
        "22300001,2023-11-03 19:00:00,Cape,Elks,1610612902,Bay,Owls,1610612901,99,90,1,"
        "Regular Season,,,,1,,2023-11-03",
    )
    statistics = write_csv(
        "gameId,gameDateTimeEst,teamCity,teamName,teamId,opponentTeamCity,opponentTeamName,opponentTeamId,"
        "home,win,teamScore,opponentScore,assists,numMinutes,seasonWins",
        "22300001,2023-11-03 19:00:00,Bay,Owls,1610612901,Cape,Elks,1610612902,0,0,90,99,20,240,0",
        "22300001,2023-11-03 19:00:00,Cape,Elks,1610612902,Bay,Owls,1610612901,1,1,99,90,20,240,1",
        name="statistics",
    )
    expected = [(2024, "2023-11-03", "Elks", 99, "Owls", 90, 1)]
    assert hoops.list_games(games) == hoops.list_games(statistics) == expected


def test_nbaallelo_counts_each_game_once_and_follows_franchises(write_csv):
    file = write_csv(
        "gameorder,game_id,lg_id,_iscopy,year_id,date_game,seasongame,is_playoffs,team_id,fran_id,pts,elo_i,"
        "elo_n,win_equiv,opp_id,opp_fran,opp_pts,opp_elo_i,opp_elo_n,game_location,game_result,forecast,notes",
        "1,197311010BAY,NBA,0,1974,11/1/1973,1,0,BAY,Owls,66,1,1,40,CAP,Elks,68,1,1,H,L,0.6,",
        "1,197311010BAY,NBA,1,1974,11/1/1973,1,0,CAP,Elks,68,1,1,40,BAY,Owls,66,1,1,A,W,0.4,",
        "2,197311020DEL,ABA,0,1974,11/2/1973,1,0,DEL,Rams,99,1,1,40,ELM,Bats,98,1,1,H,W,0.6,",
        "3,197411150FIR,NBA,0,1975,11/15/1974,1,0,FIR,Owls,90,1,1,40,CAP,Elks,80,1,1,N,W,0.6,at Gum",
        "3,197411150FIR,NBA,1,1975,11/15/1974,1,0,CAP,Elks,80,1,1,40,FIR,Owls,90,1,1,N,L,0.4,at Gum",
    )
    assert hoops.list_games(file) == [
        (1974, "1973-11-01", "Elks", 68, "Owls", 66, -1),
        (1975, "1974-11-15", "Elks", 80, "Owls", 90, 0),
    ]
    assert get_skipped_counts(file) == {"another league": 1}


def test_nba_elo_is_recognised_as_the_nba_by_its_abbreviations(write_csv):
    file = write_csv(
        "date,season,neutral,playoff,team1,team2,elo1_pre,elo2_pre,elo_prob1,carm-elo1_pre,score1,score2,quality",
        "2020-03-01,2020,0,,BRK,PHO,1500,1500,0.6,,101,99,50",
        "2020-08-01,2020,0,,BRK,PHO,1500,1500,0.6,,102,99,50",
        "2020-12-25,2021,0,,BRK,PHO,1500,1500,0.6,,,,50",
    )
    assert [game[-1] for game in hoops.list_games(file)] == [1, 0]
    league = basketball.load(file).league(None)
    assert league.teams[league.team("Suns")] == "PHO"


def test_is_home_marks_two_rows_for_each_game(write_csv):
    file = write_csv(
        "date,season,neutral,team1,team2,score1,score2,is_home",
        "2024-03-01,2024,0,BAY,CAP,101,99,0",
        "2024-03-01,2024,0,CAP,BAY,99,101,1",
    )
    assert hoops.list_games(file) == [(2024, "2024-03-01", "BAY", 101, "CAP", 99, -1)]


@pytest.mark.parametrize("points", ["PTS,,", "PTS.1,Unnamed: 6,Unnamed: 7"])
def test_monthly_schedules_are_joined_and_the_bubble_is_neutral(write_csv, tmp_path, points):
    days = ["Tue Oct 22 2019", "Wed Mar 11 2020", "Thu Jul 30 2020", "Sun Oct 11 2020", "Tue Dec 22 2020"]
    for index, day in enumerate([*days, days[0]]):
        write_csv(
            f"Date,Start (ET),Visitor/Neutral,PTS,Home/Neutral,{points},Attend.,LOG,Arena,Notes",
            "Playoffs",
            f"{day},8:00p,Utah Jazz,100,Miami Heat,104,Box Score,OT,100,2:17,Big Hall,",
            name=f"month{index}",
        )
    games = hoops.list_games(tmp_path)
    assert [(game[0], game[-1]) for game in games] == [(2020, 1), (2020, 1), (2020, 0), (2020, 0), (2021, 1)]
    assert {game[2:6] for game in games} == {("Miami Heat", 104, "Utah Jazz", 100)}
    assert get_skipped_counts(tmp_path) == {"repeated": 1}


def test_other_leagues_keep_their_home_courts_in_2020():
    games = basketball.load(hoops.plain_games(1)).league(None).games
    assert games.filter(pl.col("date") < date(2020, 10, 12))["home"].abs().to_list() == [1] * 20


def test_college_schedules_take_the_team_from_the_file_name(write_csv, tmp_path):
    file = write_csv(
        COLLEGE_HEADER,
        "1,Mon Nov 6 2023,9:00p,REG,,Birch State (12),Ivy,1.5,W,92,54,,1,0,W 1,Alder Hall",
        "2,Tue Nov 14 2023,7:00p,REG,N,Cedar,Ivy,1.5,L,70,74,2OT,1,1,L 1,Big Hall",
        COLLEGE_HEADER,
        "3,Sat Jan 6 2024,7:00p,REG,@,Cedar,Ivy,1.5,W,80,79,,2,1,W 1,Cedar Hall",
        "4,Sat Jan 13 2024,7:00p,REG,@,Cedar,Ivy,1.5,,,,,,,,Cedar Hall",
        name="alder-2024-schedule",
    )
    other = write_csv(
        "Rk,Gtm,Date,,Opp,Type,Rslt,Tm,Opp,OT,FG,FGA,FG,FGA",
        "1,1,2023-11-06,@,Alder,REG,L,54,92,,20,60,35,62",
        name="birch_state",
    )
    assert hoops.list_games(file)[0] == (2024, "2023-11-06", "Birch State", 54, "alder", 92, -1)
    assert hoops.list_games(tmp_path) == [
        (2024, "2023-11-06", "Alder", 92, "Birch State", 54, 1),
        (2024, "2023-11-14", "Alder", 70, "Cedar", 74, 0),
        (2024, "2024-01-06", "Alder", 80, "Cedar", 79, -1),
    ]
    other.rename(tmp_path / "download.csv")
    with pytest.raises(InputError, match=r"download\.csv.*Rename the file"):
        basketball.load(tmp_path)


def test_unreadable_file_in_a_directory_of_games_is_an_error(write_csv, tmp_path):
    hoops.plain_games(1).write_csv(tmp_path / "2021.csv")
    write_csv("date,home", "2022-01-01,Elm St", name="2022")
    with pytest.raises(InputError, match=r"no column .*2022\.csv"):
        basketball.load(tmp_path)


def test_skipped_rows_in_a_zip_are_located_in_the_zip(write_csv, tmp_path, tmp_path_factory):
    write_csv("date,home,away,result", "2024-01-01,A,B,80 - 70", "2024-01-02,A,B,20 - 0")
    archive = shutil.make_archive(tmp_path_factory.mktemp("zip") / "league", "zip", tmp_path)
    (note,) = basketball.load(archive).league(None).notes
    assert note.endswith(f"forfeited), the first on line 3 of {archive}/results.csv.")


def test_log_skips_stubs_and_isolated_rows_and_rounds_minutes(write_csv):
    rows = [
        f"22023,{team},Team {team},00223000{day:02},2024-01-{day:02},{matchup},{result},241,{points}"
        for day in range(1, 21)
        for team, matchup, result, points in ((1, "A vs. B", "W", 100), (2, "B @ A", "L", 90))
    ]
    file = write_csv(LOG_HEADER, *rows[:-1], "22023,1,Team 1,0022300001,2024-01-01,A vs. B,,12,7")
    assert basketball.load(file).league(None).games["length"].to_list() == [1] * 19
    assert get_skipped_counts(file) == {"unplayed or unfinished": 1, "no row for the opponent": 1}


def test_log_without_team_names_uses_the_abbreviations(write_csv):
    file = write_csv(
        LOG_HEADER.replace("TEAM_NAME", "TEAM_ABBREVIATION"),
        "22023,1,BAY,0022300001,2024-01-01,BAY vs. CAP,W,240,90",
        "22023,2,CAP,0022300001,2024-01-01,CAP @ BAY,L,240,85",
    )
    assert hoops.list_games(file) == [(2024, "2024-01-01", "BAY", 90, "CAP", 85, 1)]


def test_log_of_only_another_league_is_read(write_csv):
    file = write_csv(
        LOG_HEADER,
        "22024,1,Bay Owls,1022400001,2024-06-01,BAY vs. CAP,W,225,90",
        "22024,2,Cape Elks,1022400001,2024-06-01,CAP @ BAY,L,225,85",
    )
    assert hoops.list_games(file) == [(2024, "2024-06-01", "Bay Owls", 90, "Cape Elks", 85, 1)]
    assert basketball.load(file).league(None).games["length"][0] == 1.125


@pytest.mark.parametrize(("typo", "expected"), [("nuetral", "neutral"), ("seasn", "season")])
def test_misspelt_column_gets_a_suggestion(typo, expected):
    with pytest.raises(InputError, match=f'"{typo}".*Did you mean "{expected}"'):
        basketball.load(hoops.plain_games(1).with_columns(pl.lit(1).alias(typo)))


def test_real_bubble_games_are_neutral(real_data):
    games = basketball.load(real_data / "basketball" / "leagues" / "nba_team_games.csv").league(None).games
    home_courts = games.filter(season=2020).group_by(
        pl.col("date") >= date(2020, 7, 30), pl.col("home").abs()
    )
    assert sorted(home_courts.len().rows()) == [(False, 1, 971), (True, 0, 88)]
