import pytest

from tossup.common import files


def test_the_environment_sets_the_data_directory(home):
    assert files.home() == home


def test_a_write_appears_only_when_it_is_whole(tmp_path):
    path = tmp_path / "new" / "file"
    with files.atomic(path) as scratch:
        scratch.write_text("whole")
        assert not path.exists()
    assert [each.read_text() for each in path.parent.iterdir()] == ["whole"]


def test_an_interrupted_write_leaves_the_old_file_and_no_litter(tmp_path):
    def write_half():
        with files.atomic(tmp_path / "file") as scratch:
            scratch.write_text("ha")
            raise KeyboardInterrupt

    (tmp_path / "file").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_half()
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
