from datetime import date

import polars as pl
import pytest

from tossup.cricket.data.schema import MATCHES, SQUADS
from tossup.cricket.names.directory import Directory

IPL = "Indian Premier League"


def make_tables(*matches):
    """Each match is (date, event, venue, {team: "id=Name, ..."}) and then any other columns."""
    rows, squads = [], []
    for day, event, venue, sides, *rest in matches:
        first, second = sides
        match_id = f"{day} {first}"
        rows.append(
            {
                "match_id": match_id,
                "date": date.fromisoformat(day),
                "format": "t20",
                "gender": "men",
                "international": event.endswith("Series"),
                "event": event,
                "venue": venue,
                "batting_first": first,
                "batting_second": second,
                **dict(*rest),
            }
        )
        for side, players in enumerate(sides.values()):
            for slot, player in enumerate(filter(None, players.split(", "))):
                player_id, name = player.split("=")
                squads.append(
                    {"match_id": match_id, "side": side, "slot": slot, "player_id": player_id, "name": name}
                )
    return pl.DataFrame(rows, MATCHES), pl.DataFrame(squads, SQUADS)


@pytest.fixture(scope="session")
def tables():
    return make_tables


@pytest.fixture(scope="session")
def history():
    india = "vk=V Kohli, rs=RG Sharma, jb=JJ Bumrah, ms=MS Dhoni, hp=HH Pandya"
    australia = "pc=PJ Cummins, mm=MR Marsh, ab=AB de Villiers"
    women, odi = {"gender": "women"}, {"format": "odi"}
    return make_tables(
        ("2012-04-01", IPL, "Feroz Shah Kotla", {"Delhi Daredevils": "", "Deccan Chargers": ""}),
        (
            "2015-01-01",
            "Old Series",
            "Kensington Oval, Barbados",
            {"India": "kp=KH Pandya", "Kenya": ""},
            odi,
        ),
        ("2016-01-01", "State Trophy", "Brabourne Stadium, Mumbai", {"Mumbai": "", "Delhi": ""}),
        ("2016-01-02", "State Trophy", "Nehru Stadium", {"Assam": "tk=T Kohli, r2=Rohit Sharma", "Goa": ""}),
        ("2025-01-01", "Border Series", "Melbourne Cricket Ground", {"India": india, "Australia": australia}),
        (
            "2025-01-02",
            "Big Bash League",
            "Adelaide Oval, Adelaide",
            {"Perth Scorchers": "", "Sydney Sixers": ""},
        ),
        ("2025-01-03", "Big Bash League", "Adelaide Oval", {"Sydney Thunder": "", "Sydney Sixers": ""}),
        ("2025-02-01", "The Marsh Cup", "Nehru Stadium, Kochi", {"South Australia": "", "Victoria": ""}, odi),
        ("2025-02-02", "Cape Series", "County Ground, Hove", {"South Africa": "", "Kenya": "ac=AC Cummins"}),
        (
            "2025-04-01",
            IPL,
            "Wankhede Stadium, Mumbai",
            {"Mumbai Indians": "rs=RG Sharma", "Delhi Capitals": ""},
        ),
        (
            *("2025-04-02", IPL, "MA Chidambaram Stadium, Chepauk"),
            {"Chennai Super Kings": "ms=MS Dhoni", "Delhi Capitals": ""},
            {"city": "Chennai"},
        ),
        (
            "2025-05-01",
            "Rose Series",
            "County Ground, Derby",
            {"India": "sm=S Mandhana", "Thailand": ""},
            women,
        ),
        ("2025-05-02", "Women's Premier League", "Lord's", {"UP Warriorz": "", "Mumbai Indians": ""}, women),
    )


@pytest.fixture(scope="session")
def directory(history, tmp_path_factory):
    register = tmp_path_factory.mktemp("register")
    (register / "people.csv").write_text(
        "identifier,name\nvk,V Kohli\nrs,RG Sharma\npc,PJ Cummins\nac,AC Cummins\nmm,MR Marsh\nxx,NO Body\n"
    )
    (register / "names.csv").write_text(
        "identifier,name\nvk,Virat Kohli\nrs,Rohit Sharma\npc,Pat Cummins\npc,Anderson Cummins\n"
        "mm,Mitchell Marsh\nxx,Never Played\n"
    )
    return Directory.from_json(Directory.build(*history, register).to_json())
