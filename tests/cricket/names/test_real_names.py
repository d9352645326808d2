"""The built-in model knows the names in Cricsheet's own files."""

import polars as pl

from tossup import cricket
from tossup.cricket.data.read import read_matches


def test_every_ipl_team_ground_and_player_resolves_as_its_file_names_it(real_data):
    names, tables = cricket.load_model().names, read_matches(real_data / "cricket" / "ipl_json.zip").tables
    matches = tables.matches
    teams = {each: names.team(each, gender="men") for each in matches["batting_first"].unique()}
    assert len(set(teams.values())) == 15
    assert teams["Delhi Daredevils"] == teams["Delhi Capitals"]
    venues = matches.select("venue", "city").unique().rows()
    grounds = {
        venue: names.ground(f"{venue}, {city}" if venue == "Nehru Stadium" else venue).key
        for venue, city in venues
    }
    assert grounds["Feroz Shah Kotla"] == grounds["Arun Jaitley Stadium, Delhi"]
    assert len(set(grounds.values())) < 40

    team = pl.when(side=0).then("batting_first").otherwise("batting_second")
    latest = tables.squads.join(matches.filter(season="2025"), on="match_id")
    players = latest.select("name", "player_id", team).unique().rows()
    assert len(players) > 150
    assert [
        each for each in players if names.player(each[0], gender="men", team=teams[each[2]]).id != each[1]
    ] == []
