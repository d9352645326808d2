import os
from datetime import date

import pandas as pd
import polars as pl
import pytest

from tossup.common import tables
from tossup.common.errors import InputError
from tossup.common.tables import LINE, check_output, locate, read_table, write_table

COLUMNS = {"score": [], "overs": ["over"], "batting": ["batting team"]}
ROWS = [("120/3", "15.10", "India"), ("7/0", "1", None)]


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, COLUMNS, ["score", "overs"])

    return read


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("score,overs,batting\n120/3,15.10,India\n7/0,1,\n", [2, 3]),
        ("\ufeffScore;OVER;Batting-Team\r\n120/3;15.10;India\r\n7/0;1;", [2, 3]),
        ("score\tovers\tbatting\r120/3\t15.10\tIndia\r7/0\t1\t\r", [2, 3]),
        ("score | overs | batting\n120/3 | 15.10 | India\n7/0 | 1 |  \n", [2, 3]),
        ("sep=;\nscore;overs;batting\n120/3;15.10;India\n7/0;1;\n", [3, 4]),
        ("Score, so far\n\nscore,overs,batting,,\n120/3,15.10,India,,\n,,,,\n\n7/0,1,,,\n", [4, 7]),
        ('"score","overs","batting"\n"120/3", "15.10","India\n"\n"7/0","1",""\n', [2, 4]),
    ],
)
@pytest.mark.parametrize("block", [1, 1000])
def test_ways_of_saving_give_the_same_text_and_true_line_numbers(read, text, lines, block, monkeypatch):
    monkeypatch.setattr(tables.text, "_BLOCK_CHARACTERS", block)
    monkeypatch.setattr(tables.text, "_BLOCK_ROWS", block)
    frame = read(text)
    assert frame.columns == [*COLUMNS, LINE]
    assert frame.select(*COLUMNS).rows() == ROWS
    assert frame[LINE].to_list() == lines


def test_other_columns_are_kept(read):
    frame = read(',score,overs,My Note\n0,1/0,1,"a, ""b"""\n')
    assert frame.drop(LINE).to_dicts() == [
        {"column_1": "0", "score": "1/0", "overs": "1", "My Note": 'a, "b"'}
    ]


@pytest.mark.parametrize("text", ["score,overs", "score,overs\n"])
def test_a_header_alone_is_a_table_without_rows(read, text):
    assert read(text).shape == (0, 3)


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (" \n", "a.csv", "is empty"),
        ("score,balls\n1,2\n", "a.csv", 'no column "overs".*"score", "balls"'),
        ("score,overs,Over\n1,2,3\n", "a.csv", '"overs" and "Over"'),
        ("score,overs,x,x\n1,2,3,4\n", "a.csv", '"x" and "x"'),
        ("score,overs\n1,2\n1,15,2\n", "a.csv", "2 cells but line 3 .* has 3"),
        ("score,overs\n\n1\n", "a.csv", "2 cells but line 3 .* has 1"),
        ('score,overs\n1,2\n"1,2\n3,4\n', "a.csv", "quoted cell on line 3"),
        ("score,overs\né,1\n".encode("cp1252"), "a.csv", "CSV UTF-8"),
        ("score,overs\n".encode("utf-16"), "a.csv", "CSV UTF-8"),
        ("score,overs\n1,2\n\0\0\0\0,4\n", "a.csv", "zero byte on line 3"),
        ("1/0,2\nscore,overs\n3/0,4\n", "a.csv", "header is on line 2, and line 1 .* looks like a row"),
        ("score,overs\n", "a.xlsx", "Save it as CSV"),
        ("score,overs\n", "a.parquet", "Cannot read"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, content, name, message):
    with pytest.raises(InputError, match=message):
        read(content, name)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS"])
def test_a_file_past_a_limit_is_refused(read, monkeypatch, limit):
    monkeypatch.setattr(tables.limits, limit, 1)
    with pytest.raises(InputError, match="the limit is 1"):
        read("score,overs\n1,2\n")


@pytest.mark.parametrize(
    ("column", "limit"),
    [
        (pl.Series([f"{n}{'x' * 5000}" for n in range(100)]), "bytes expanded"),
        (pl.Series(["x" * 5000] * 100), "bytes expanded"),
        (pl.Series(["x" * 5000] * 100, dtype=pl.Categorical), "bytes expanded"),
        (pl.Series([[True] * 500_000]), "cells"),
    ],
)
def test_a_small_parquet_file_is_limited_by_what_it_expands_to(tmp_path, monkeypatch, column, limit):
    monkeypatch.setattr(tables.limits, "MAX_BYTES", 100_000)
    monkeypatch.setattr(tables.limits, "MAX_CELLS", 100_000)
    pl.DataFrame({"score": "1/0", "note": column}).write_parquet(path := tmp_path / "a.parquet")
    assert path.stat().st_size < 100_000
    with pytest.raises(InputError, match=f"{limit}, and the limit is 100,000"):
        read_table(path, COLUMNS)
    assert read_table(path, COLUMNS, others=False)["score"][0] == "1/0"


def test_a_missing_value_as_r_writes_it_is_a_blank_and_not_a_name(read):
    frame = read("score,overs,batting,note\n1/0,NaN,NA,NA\n1/0,1,New\xa0Zealand,\n")
    assert frame.drop(LINE).rows() == [("1/0", None, None, "NA"), ("1/0", "1", "New Zealand", None)]


def test_a_per_cent_sign_tells_headers_apart_only_where_both_are_known():
    frame = read_table(
        [{"AST": 1, "ast%": 2, "Champion %": 3}], dict.fromkeys(("ast", "ast_pct", "champion"), ())
    )
    assert frame.drop(LINE).to_dicts() == [{"ast": 1, "ast_pct": 2, "champion": 3}]


def test_a_missing_file_or_a_thing_that_is_no_table_is_refused(tmp_path):
    with pytest.raises(InputError, match="no file"):
        read_table(tmp_path / "absent.csv", COLUMNS)
    with pytest.raises(InputError, match="list of dicts"):
        read_table(42, COLUMNS)


@pytest.mark.parametrize("make", [list, pl.DataFrame, pl.LazyFrame, pd.DataFrame])
def test_tables_in_memory_keep_their_types(make):
    rows = [
        {"Score": " 1/0 ", "over": 1.5, "day": date(2026, 1, 2), "note": " x "},
        {"Score": "", "over": None, "day": None, "note": None},
    ]
    assert read_table(make(rows), COLUMNS).to_dict(as_series=False) == {
        "score": ["1/0", None],
        "overs": [1.5, None],
        "day": [date(2026, 1, 2), None],
        "note": [" x ", None],
        LINE: [1, 2],
    }


def test_pandas_own_types_need_no_conversion_by_the_caller():
    frame = pd.DataFrame({"score": pd.array([1, None], "Int64"), "day": pd.to_datetime(["2026-01-02", None])})
    read = read_table(frame, COLUMNS)
    assert read["score"].to_list() == [1, None]
    assert read["day"].dt.date().to_list() == [date(2026, 1, 2), None]


def test_mixed_values_become_text_and_none_is_lost():
    frame = read_table([{"overs": 15.2}, {"overs": "92 balls"}, {}], COLUMNS)
    assert frame["overs"].to_list() == ["15.2", "92 balls", None]


def test_a_row_is_located_by_line_in_text_and_by_position_elsewhere():
    assert locate("a.csv", 7) == "line 7 of a.csv"
    assert locate([], 7) == "row 7 of the table"


@pytest.mark.parametrize("name", ["out.csv", "new/out[1].PARQUET"])
def test_a_written_table_reads_back(tmp_path, name):
    write_table(pl.DataFrame(ROWS, list(COLUMNS), orient="row"), tmp_path / name)
    assert read_table(tmp_path / name, COLUMNS).drop(LINE).rows() == ROWS


def test_text_that_looks_like_a_formula_stays_text_in_csv(tmp_path):
    frame = pl.DataFrame({"=a": ["=1+1", "@home", "-2+3", "-2.5", "a=b"], "n": [-1] * 5})
    write_table(frame, tmp_path / "out.csv")
    expected = ["'=a,n", "'=1+1,-1", "'@home,-1", "'-2+3,-1", "-2.5,-1", "a=b,-1"]
    assert (tmp_path / "out.csv").read_text().splitlines() == expected


def test_names_guarded_for_a_spreadsheet_read_back_as_they_were(tmp_path):
    names = ["=Reds", "+Blues", "-Golds", "@Pinks", "'=Reds", "''+1", "'t Gooi", "O'Neal", '=A1&",x"', "-2.5"]
    write_table(frame := pl.DataFrame({"batting": names, "@note": names}), tmp_path / "out.csv")
    assert read_table(tmp_path / "out.csv", COLUMNS).drop(LINE).equals(frame)


@pytest.mark.parametrize(
    ("name", "message"),
    [("out.xlsx", r"\.csv or \.parquet"), ("folder.csv", "is a folder"), ("file/out.csv", "not a folder")],
)
def test_an_unusable_output_is_refused_beforehand(tmp_path, name, message):
    (tmp_path / "folder.csv").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=message):
        check_output(tmp_path / name)


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "out.csv"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_table(pl.DataFrame({"a": [1]}), path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
