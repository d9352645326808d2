import re
import shutil

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from typer.testing import CliRunner

from tests.builder import random_match
from tests.layouts import aipl, written
from tests.replaying import day
from tossup import InputError, cricket
from tossup.cli import app

CLASSES = ["A_small", "A_big", "B_small", "B_big"]
SAMPLE = b"ID,B_big,B_small,A_big,A_small\n" + b"".join(
    b"%s,.25,.25,.25,.25\n" % each for each in b"later 007 alone swapped".split()
)


def files(edge_from=99):
    """The Reds are much the better side, until day `edge_from`."""
    sides = [("Reds", "Blues"), ("Blues", "Reds")]
    matches = {
        f"m{n}": random_match(n, date=day(n), teams=sides[n % 2], edge=0.4 * (-1) ** (n + (n >= edge_from)))
        for n in range(1, 25)
    }
    public = f"""match_id,date,team_a,team_b,venue,city,toss_winner,toss_decision
007,{day(20)},Reds,Blues,Green Park,,Blues,field
swapped,{day(20)},Blues,Reds,Green Park,,Blues,field
alone,{day(20)},Reds,,Green Park,,Blues,field
"""
    schedule = f"match_id,date,team_a,team_b,venue,city\nlater,{day(20)},Blues,Reds,Green Park,\n"
    texts = {"public_lb_matches.csv": public.encode(), "schedule.csv": schedule.encode()}
    return aipl(matches) | texts | {"sample_submission.csv": SAMPLE}


def test_the_submission_has_the_samples_shape_and_a_means_what_the_rules_say(tmp_path):
    out = tmp_path / "entry.csv"
    result = CliRunner().invoke(
        app, ["cricket", "submit", str(written(tmp_path / "aipl", files())), "--out", str(out)]
    )
    table = pl.read_csv(out)
    assert table.columns == ["ID", *CLASSES[::-1]]
    assert table["ID"].to_list() == ["later", "007", "alone", "swapped"]
    assert table.select(pl.sum_horizontal(CLASSES)).to_series().to_list() == pytest.approx([1] * 4)
    later, first, _, swapped = table.select(CLASSES).rows()
    assert first == pytest.approx(swapped)  # the Reds bat first in both
    assert sum(first[:2]) > 0.6 > 0.4 > sum(later[:2])
    assert "class frequencies: alone" in result.stdout


def test_no_row_sees_its_own_date_or_later(tmp_path):
    same, changed, earlier = (
        cricket.submit(written(tmp_path / str(when), files(when))).table for when in (99, 20, 15)
    )
    assert_frame_equal(same, changed)
    assert not same.equals(earlier)


def test_a_zip_with_a_zip_inside_gives_the_same(tmp_path):
    expected = cricket.submit(written(tmp_path / "plain", files())).table
    rest = files()
    inner = written(tmp_path / "inner", {"train_IPL.csv": rest.pop("train_IPL.csv")})
    shutil.make_archive(written(tmp_path / "aipl", rest) / "train_IPL.csv", "zip", inner)
    assert_frame_equal(
        cricket.submit(shutil.make_archive(tmp_path / "all", "zip", tmp_path, "aipl")).table, expected
    )


def test_a_bundle_saved_again_with_day_first_dates_gives_the_same(tmp_path):
    saved = {name: re.sub(rb"(\d{4})-(\d\d)-(\d\d)", rb"\3/\2/\1", text) for name, text in files().items()}
    plain, again = (
        cricket.submit(written(tmp_path / str(n), each)) for n, each in enumerate((files(), saved))
    )
    assert_frame_equal(again.table, plain.table)


def test_rows_in_the_training_period_are_reported(tmp_path):
    schedule = f"match_id,date,team_a,team_b\nlater,{day(-5)},Mumbai Indians,Chennai Super Kings\n"
    found = cricket.submit(written(tmp_path / "aipl", files() | {"schedule.csv": schedule.encode()}))
    assert found.rows["in_training"].to_list() == [True, False, False, False]
    assert found.rows["ratings_date"][0] < day(-5)
    assert any("1 of 4 rows" in note for note in found.notes)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("schedule.csv", b"Blues", b"Bleus", "line 2 of .*schedule.csv.*Bleus"),
        ("schedule.csv", b"Green Park", b"Qwerty Oval", "No ground"),
        ("schedule.csv", b"later", b"other", '"later"'),
        ("sample_submission.csv", b"A_big", b"A_huge", "needs a match id"),
        ("sample_submission.csv", b"alone", b"007", "its own id"),
        ("train_IPL.csv", b"Bat First", b"First", 'no column "Bat First" in .*train_IPL.csv'),
        ("schedule.csv", b"team_a", b"taem_a", '"taem_a" in .*schedule.csv.*"team_a"'),
        ("train_IPL.csv", b"Blues,Reds,1,1,", b"Blues,Reds,1,x,", "12 of the bundle's 24 matches"),
    ],
)
def test_a_bundle_that_cannot_be_forecast_is_an_error_and_writes_nothing(name, old, new, message, tmp_path):
    bundle = written(tmp_path / "aipl", files() | {name: files()[name].replace(old, new)})
    with pytest.raises(InputError, match=message):
        cricket.submit(bundle, tmp_path / "entry.csv")
    assert not (tmp_path / "entry.csv").exists()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("schedule.csv", "match_id,date,team_a,team_b\n".encode("utf-16"), "schedule.csv.* not UTF-8"),
        ("train_IPL_2.csv", b"", "train_IPL_2.csv.* is empty"),
        ("train_IPL_2.csv", "Bat First,Bat Second,Bowler\n".encode("utf-16"), "train_IPL_2.csv.* not UTF-8"),
        ("team_name_mapping.csv", b"old:new\nB:Blues\n", "team_name_mapping.csv has one column"),
        ("team_name_mapping.csv", b"old,new\nBlues,\n", "blank on line 2"),
        ("team_name_mapping.csv", b"old,new\nB,Blues\nB,Reds\n", "second replacement on line 3"),
    ],
)
def test_unreadable_bundle_file_is_an_error(name, content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        cricket.submit(written(tmp_path / "aipl", files() | {name: content}))


def test_unused_bundle_files_are_reported(tmp_path):
    extra_files = {"a_sample_of_balls.csv": b"x,y\n1,2\n"}
    submission = cricket.submit(written(tmp_path / "aipl", files() | extra_files))
    assert submission.table["ID"].to_list() == ["later", "007", "alone", "swapped"]
    assert re.fullmatch(r"Files not used: [^,]*a_sample_of_balls.csv\.", submission.notes[-1])


def test_the_real_bundle_gives_a_whole_submission(real_data):
    found = cricket.submit(real_data / "cricket" / "aipl")
    assert found.table.shape == (53, 5)
    assert found.rows["team_b"].null_count() == 2
