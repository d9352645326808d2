"""Different matches in files of one name."""

import pytest

from tests import layouts
from tests.builder import match, write
from tossup.common.errors import InputError
from tossup.cricket.data.ingest import ingest
from tossup.cricket.data.read import read_matches

FIRST = match("1*120", "6*21", date="2024-05-26")
SECOND = match("2*120", ".*120", date="2025-06-03")


def saved(folder, game, layout=None):
    if layout:
        return layouts.written(folder, layout({"final": game}))
    folder.mkdir()
    return write(folder / "final.json", game)


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("kinds", [(None, None), (None, layouts.csv2), (layouts.aipl, layouts.aipl)])
def test_both_are_stored_and_only_once(store, tmp_path, kinds, together):
    paths = [saved(tmp_path / "a", FIRST, kinds[0]), saved(tmp_path / "b", SECOND, kinds[1])]
    runs = [paths] if together else [[path] for path in paths]
    assert sum(ingest(*run, store=store).added for run in runs) == 2
    balls = dict(store.load().deliveries["match_id"].value_counts().rows())
    assert balls == {"final": 141, "final-2025-06-03": 240}
    digest = store.digest()
    for again in (paths, paths[::-1], paths[:1], paths[1:]):
        assert ingest(*again, store=store).unchanged == len(again)
    assert store.digest() == digest


def test_a_corrected_date_is_the_same_match(store, tmp_path):
    ingest(saved(tmp_path / "a", FIRST), store=store)
    report = ingest(saved(tmp_path / "b", match("1*120", "6*21", date="2024-05-27")), store=store)
    assert (report.replaced, report.total) == (1, 1)


def test_a_file_called_what_a_namesake_would_be_is_named(tmp_path):
    saved(tmp_path / "a", FIRST)
    saved(tmp_path / "b", SECOND)
    write(tmp_path / "final-2025-06-03.json", SECOND)
    with pytest.raises(InputError, match='id "final-2025-06-03"'):
        read_matches(tmp_path)
