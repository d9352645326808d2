import pandas as pd
import pytest

from tossup.common.cells import Cells
from tossup.common.errors import InputError
from tossup.common.tables import LINE, read_table

SCHEDULE_COLUMNS = {"date": (), "away_score": ("PTS",), "home_score": ("PTS_2",)}


@pytest.mark.parametrize(
    ("header", "known"),
    [
        *((typo, "target") for typo in ("traget", "Targt", "targett", "tarjet", "atrget", "arget")),
        ("dtae", "date"),
        ("veune", "venue"),
        ("compitetion", "competition"),
        ("TossWiner", "toss_winner"),
        ("tos winner", "toss_winner"),
        ("maxovres", "max_overs"),
        ("mxa_overs", "max_overs"),
    ],
)
def test_misspelt_header_is_an_error_with_a_suggestion(header, known):
    with pytest.raises(InputError, match=f'"{header}".*Did you mean "{known}"'):
        read_table([{header: 1}], {known: ()})


def test_misspelt_synonym_suggests_the_synonym_and_its_column():
    with pytest.raises(InputError, match=r'"Locaton".*"location" \(read as venue\)'):
        read_table([{"Locaton": "Lord's"}], {"venue": ("location",)}, ["venue"])


@pytest.mark.parametrize(
    ("header", "known"),
    [
        *(("team1_id", "team1"), ("team2", "team1"), ("team_c", "team_a"), ("winner", "toss_winner")),
        *(("FG3A", "FGA"), ("FG3M", "FG3A"), ("orb_pct", "drb_pct"), ("LScore", "WScore")),
        *(("hscore", "score"), ("ascore", "hscore"), ("score_a", "score"), ("ScoreB", "score")),
        *(("round", "ground"), ("reason", "season"), ("bowled", "bowler"), ("data", "date")),
        *(("total_runs", "total_overs"), ("defensive_rating", "offensive_rating"), ("division", "decision")),
        *(("min_overs", "max_overs"), ("rd2_win", "rd1_win"), ("", "target"), ("%", "target")),
    ],
)
def test_different_column_is_not_a_misspelling(header, known):
    assert read_table([{header: 1}], {known: ()}).width == 2


def test_similar_header_is_accepted_if_declared_or_if_the_known_column_is_present():
    assert "wicket" in Cells.read([{"wicket": 1}], {"wickets": ()}, ignored=["Wicket"]).table
    assert read_table([{"wicket": 1, "wickets": 4}], {"wickets": ()})["wickets"].item() == 4


def test_undecodable_bytes_are_replaced_only_on_request(tmp_path):
    (path := tmp_path / "teams.csv").write_bytes(b"team\nSt Mary\x92s\n")
    assert Cells.read(path, {"team": ()}, decode_errors="replace").text("team").item() == "St Mary\ufffds"
    with pytest.raises(InputError, match="not UTF-8 text"):
        read_table(path, {"team": ()})


def test_schedule_with_repeated_headers_and_section_rows(tmp_path):
    (path := tmp_path / "games.csv").write_text(
        "\nDate,PTS,PTS,,Notes\nOctober,October,October,October,October\nOct 28 2013,99,112,OT,\n"
        "Date,PTS,PTS,,Notes\nPlayoffs,,,,\nFinals\nJun 1 2014,,,,\n"
    )
    table = read_table(path, SCHEDULE_COLUMNS, number_repeats=True, skip_section_rows=True)
    assert table.select(*SCHEDULE_COLUMNS, "column_4", LINE).rows() == [
        ("Oct 28 2013", "99", "112", "OT", 4),
        ("Jun 1 2014", None, None, None, 8),
    ]


def test_pandas_schedule_with_repeated_headers_and_section_rows():
    rows = [["May"] * 3, ["May 1 2014", "99", "112"], ["Date", "PTS", "PTS"]]
    frame = pd.DataFrame(rows, columns=["Date", "PTS", "PTS"])
    table = read_table(frame, SCHEDULE_COLUMNS, number_repeats=True, skip_section_rows=True)
    assert table.rows() == [("May 1 2014", "99", "112", 2)]


def test_prefer_first_uses_the_earliest_spelling_and_keeps_the_others():
    columns = {"venue": ("ground", "location")}
    table = read_table([{"Location": "Mumbai", "Ground": "Wankhede"}], columns, prefer_first=True)
    assert table.drop(LINE).to_dicts() == [{"Location": "Mumbai", "venue": "Wankhede"}]
    with pytest.raises(InputError, match="both mean venue"):
        read_table([{"Ground": "Lord's", "ground": "Wankhede"}], columns, prefer_first=True)
