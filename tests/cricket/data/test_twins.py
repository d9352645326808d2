import itertools
import json
import zipfile

import pytest

from tests import layouts
from tests.builder import deliveries, match, random_match, write, write_zip
from tests.replaying import assert_same, day, replayed, stored, truncated
from tossup import cricket
from tossup.cricket.data.ingest import ingest
from tossup.cricket.data.store import Store

GAME = random_match(1, overs=12)


def held(store):
    return dict(store.index().select("match_id", "data_version").rows())


def test_a_match_is_stored_once_in_its_richest_layout_whatever_the_order(tmp_path):
    paths = {
        "aipl": layouts.written(tmp_path / "aipl", layouts.aipl({"aipl": GAME})),
        "csv2": layouts.written(tmp_path / "csv2", layouts.csv2({"csv2": GAME})),
        "json": write(tmp_path / "json.json", GAME),
    }
    for order in itertools.permutations(paths):
        store = Store(tmp_path / "-".join(order))
        for count, name in enumerate(order, 1):
            report = ingest(paths[name], store=store)
            assert list(held(store)) == [max(order[:count])]
            assert report.added + report.replaced + report.outdated == 1
            assert report.added == (count == 1)
        assert set(store.load().deliveries["match_id"]) == {"json"}
    together = ingest(*paths.values(), store=Store(tmp_path / "together"))
    assert (together.added, together.outdated, together.total) == (1, 2, 1)


def test_a_renamed_copy_changes_nothing(store, tmp_path):
    both = ingest(write(tmp_path / "7 (1).json", GAME), write(tmp_path / "7.json", GAME), store=store)
    digest = store.digest()
    again = ingest(write(tmp_path / "final.json", json.dumps(GAME, indent=2).encode()), store=store)
    assert (both.added, both.unchanged, again.added, again.outdated) == (1, 1, 0, 1)
    assert (list(held(store)), store.digest()) == (["7"], digest)


def test_a_table_with_todays_team_names_and_a_slip_is_still_the_same_match(store, tmp_path):
    table = random_match(1, overs=12, teams=("Crimsons", "Navies"))
    deliveries(table["innings"][0])[0]["runs"]["batter"] += 1
    ingest(layouts.written(tmp_path / "files", layouts.aipl({"1": table})), store=store)
    assert ingest(write(tmp_path / "7.json", GAME), store=store).replaced == 1
    assert list(held(store)) == ["7"]


@pytest.mark.parametrize("order", [("live", "whole"), ("whole", "live")])
def test_a_copy_saved_during_play_gives_way_to_the_finished_match(store, tmp_path, order):
    files = {"live": truncated(GAME, 40) | {"meta": {"data_version": "1.1.0", "revision": 40}}, "whole": GAME}
    for name in order:
        ingest(write(tmp_path / f"{name}.json", files[name]), store=store)
    assert list(held(store)) == ["whole"]


@pytest.mark.parametrize("layout", [None, layouts.kaggle])
def test_two_matches_of_a_day_with_the_same_sides_and_margin_stay_two(store, tmp_path, layout):
    ingest(write(tmp_path / "1.json", match("1*120", "6*21")), store=store)
    second = {"2": match("2*60 .*60", "4*31")}
    path = (
        layouts.written(tmp_path / "f", layout(second)) if layout else write_zip(tmp_path / "f.zip", second)
    )
    ingest(path, store=store)
    assert store.index().select("winner", "by_wickets").rows() == [("Blues", 10)] * 2


def test_cricsheets_id_takes_the_place_of_a_renamed_copys(store, tmp_path):
    for name in ("7 (1)", "7"):
        ingest(write(tmp_path / f"{name}.json", GAME), store=store)
    assert list(held(store)) == ["7"]


def test_a_renamed_copy_moves_the_ratings_of_a_replay_once():
    rout, later = match("6*120", "W*10", date=day(1)), match("1 1", "1", date=day(2))
    once, saved_again = replayed({"rout": rout, "later": later}), json.dumps(rout, indent=2).encode()
    assert_same(replayed({"rout": rout, "rout (1)": rout, "later": later}), once)
    stored({"rout": rout})
    for copy in (rout, saved_again):
        assert_same(replayed({"copy": copy, "later": later}), once)


def test_a_renamed_copy_of_a_match_that_the_model_knows_leaves_its_ratings(real_data, tmp_path):
    def win():
        return cricket.live(score="50/1", overs=6, batting="Punjab Kings", bowling="RCB").win

    before = win()
    with zipfile.ZipFile(real_data / "cricket" / "ipl_json.zip") as archive:
        cricket.ingest(write(tmp_path / "final.json", archive.read("1473511.json") + b"\n"))
    assert win() == pytest.approx(before, abs=1e-6)
