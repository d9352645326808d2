import subprocess
import sys

import pytest

from tossup.common.errors import InputError
from tossup.common.names import UnresolvedNameError
from tossup.cricket.names.directory import Directory

IPL = "Indian Premier League"


@pytest.mark.parametrize(
    ("text", "context", "team"),
    [
        ("c.s.k.", {}, "Chennai Super Kings"),
        ("delhi daredevils", {}, "Delhi Capitals"),
        ("Scorchers", {}, "Perth Scorchers"),
        ("DC", {"competition": IPL}, "Delhi Capitals"),
        ("SA", {}, "South Africa"),
        ("SA", {"opponent": "Victoria"}, "South Australia"),
        ("Mumbai", {}, "Mumbai"),
        ("Mumbai", {"competition": IPL}, "Mumbai Indians"),
        ("Australia", {"opponent": "Victoria"}, "Australia"),
        ("South", {"format": "t20"}, "South Africa"),
        ("India Women", {"gender": "women"}, "India"),
        ("IND-W", {"gender": "women"}, "India"),
    ],
)
def test_a_team_is_found_as_typed(directory, text, context, team):
    assert directory.team(text, **{"gender": "men", **context}) == team


def test_opponents_settle_each_other(directory):
    assert directory.teams("Mumbai", "Chennai", gender="men") == ("Mumbai Indians", "Chennai Super Kings")
    assert directory.teams("Sydney", "Sixers", gender="men") == ("Sydney Thunder", "Sydney Sixers")


def test_a_team_cannot_play_itself(directory):
    with pytest.raises(UnresolvedNameError, match="both India"):
        directory.teams("IND", "India", gender="men")


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("team", "Mumbay", 'No team "Mumbay". Did you mean .*"Mumbai Indians"'),
        ("team", "India A", 'No team "India A"'),
        ("team", "Sydney", "Sydney Thunder.*Sydney Sixers|Sydney Sixers.*Sydney Thunder"),
        ("team", "AFG", "No matches of Afghanistan are known. Leave the teams out"),
        ("team", "India W", "--gender women"),
        ("team", "Thailand", "--gender women"),
        ("team", " - ", "not the name of a team"),
        ("team", "x" * 500, "over 200 characters"),
        ("competition", "WBBL", "--gender women"),
        ("competition", "Women's Premier League", "--gender women"),
        ("competition", "Indian Premeir League", f'Did you mean "{IPL}"'),
        ("competition", "League", "more than one competition"),
        ("player", "Vikram Kohli", 'No player "Vikram Kohli"'),
        ("player", "Vira Kohli", 'Did you mean "Virat Kohli"'),
        ("player", "Rohit Sharma", r"India.*id rs.*Assam, 2016, id r2|Indians.*id rs.*Assam, 2016, id r2"),
        ("player", "Kohli", "more than one player"),
        ("player", "Smriti Mandhana", "--gender women"),
        ("player", "Never Played", "No player"),
    ],
)
def test_a_doubtful_name_is_refused_with_a_remedy(directory, kind, text, message):
    with pytest.raises(UnresolvedNameError, match=message):
        getattr(directory, kind)(text, gender="men")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("mcg", "Melbourne Cricket Ground"),
        ("Kotla", "Arun Jaitley Stadium"),
        ("Feroz Shah Kotla, Delhi", "Arun Jaitley Stadium"),
        ("Lords", "Lord's"),
        ("Wankhede", "Wankhede Stadium"),
        ("Chennai", "MA Chidambaram Stadium"),
        ("county ground hove", "County Ground, Hove"),
    ],
)
def test_a_ground_is_found_as_typed(directory, text, name):
    assert directory.ground(text).name == name


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Mumbai", "Wankhede.*Brabourne"),
        ("County Ground", "Derby.*Hove"),
        ("Nehru Stadium", "more than one ground"),
        ("Wankede", 'Did you mean "Wankhede Stadium"'),
        ("Kensington Oval, Adelaide", "No ground"),
    ],
)
def test_a_doubtful_ground_is_refused(directory, text, message):
    with pytest.raises(UnresolvedNameError, match=message):
        directory.ground(text)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Tata IPL 2026", IPL),
        ("big bash", "Big Bash League"),
        ("T20 World Cup", "Internationals"),
        ("Border Series", "Internationals"),
    ],
)
def test_a_competition_is_found_as_typed(directory, text, name):
    assert directory.competition(text, gender="men") == name


@pytest.mark.parametrize(
    ("text", "team", "player_id"),
    [
        ("v kohli", None, "vk"),
        ("Virat Kohli", "Australia", "vk"),
        ("Kohli", "India", "vk"),
        ("Rohit Sharma", "India", "rs"),
        ("Bumrah", None, "jb"),
        ("Jasprit Bumrah", None, "jb"),
        ("J. Bumrah", None, "jb"),
        ("M.S. Dhoni", None, "ms"),
        ("Mahendra Singh Dhoni", None, "ms"),
        ("Mitch Marsh", None, "mm"),
        ("de Villiers", None, "ab"),
        ("r2", None, "r2"),
    ],
)
def test_a_player_is_found_as_typed(directory, text, team, player_id):
    assert directory.player(text, gender="men", team=team).id == player_id


def test_a_surname_means_the_teams_current_player_before_a_former_one(directory):
    assert directory.player("Pandya", gender="men", team="India").id == "hp"


def test_a_spelling_filed_under_a_namesake_goes_to_its_owner(directory):
    assert directory.player("Anderson Cummins", gender="men").id == "ac"
    assert directory.player_name("pc") == "Pat Cummins"


def test_the_usual_competition_is_the_latest_that_both_play_in(directory):
    def usual(a, b, format):
        return directory.usual_competition(a, b, gender="men", format=format)

    assert usual("Mumbai Indians", "Chennai Super Kings", "t20") == IPL
    assert usual("Mumbai Indians", None, "t20") == IPL
    assert usual("Mumbai Indians", None, "odi") is None
    assert usual("Mumbai Indians", "India", "t20") is None
    assert usual("Australia", "India", "odi") == "Internationals"
    assert directory.formats("Internationals", "men") == ("odi", "t20")


def test_later_matches_add_names_to_a_new_directory_only(directory, tables):
    later = directory.extended(
        *tables(("2026-01-01", "Moon Cup", "Crater Oval", {"Tycho": "n=N Ew", "Goa": ""}))
    )
    assert later.team("tycho", gender="men") == "Tycho"
    assert later.ground("Crater").name == "Crater Oval"
    assert later.competition("moon cup", gender="men") == "Moon Cup"
    assert later.player("Ew", gender="men").id == "n"
    assert b"Tycho" not in directory.to_json()


def test_known_matches_change_nothing(directory, history):
    assert directory.extended(*history).to_json() == directory.to_json()


def test_spellings_carry_over_without_the_register(directory, history):
    assert Directory.build(*history).with_spellings_of(directory).to_json() == directory.to_json()


@pytest.mark.parametrize("data", [b"", b"[]", b'{"version": 1}', b'{"version": 99}'])
def test_a_damaged_or_newer_directory_is_refused(data):
    with pytest.raises(InputError, match="again"):
        Directory.from_json(data)


def test_resolving_imports_no_heavy_library(directory):
    script = (
        "import sys; from tossup.cricket.names.directory import Directory;"
        "d = Directory.from_json(sys.stdin.buffer.read());"
        "d.team('CSK', gender='men'); d.ground('Chennai'); d.player('Dhoni', gender='men');"
        "print(*{'polars', 'rapidfuzz', 'numpy'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], input=directory.to_json(), capture_output=True)
    assert (run.returncode, run.stdout.strip()) == (0, b"")


def test_a_season_alone_is_not_taken_for_matches_without_an_event(tables):
    directory = Directory.build(*tables(("2026-01-01", "", "Crater Oval", {"Tycho": "", "Goa": ""})))
    assert directory.competition("other club matches", gender="men") == "Other club matches"
    with pytest.raises(UnresolvedNameError, match="No competition"):
        directory.competition("2026", gender="men")


def test_unreadable_register_file_is_an_error(history, tmp_path):
    (tmp_path / "people.csv").write_text("identifier,name\nvk,V Kohli\n")
    (tmp_path / "names.csv").write_text("identifier,name\nvk,Virat Kohli\n", encoding="utf-16")
    with pytest.raises(InputError, match=r"names\.csv.* not UTF-8"):
        Directory.build(*history, tmp_path)
