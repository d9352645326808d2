import io
import json
import random

import numpy as np
import pytest

from tossup import InputError, cricket
from tossup.cricket.model import BUILT_IN, FORMAT_VERSION, trained_path


def win(model=None):
    return cricket.live(score="50/1", overs=6, batting="India", model=model).win


def with_format(version):
    with np.load(BUILT_IN) as saved:
        header = json.loads(saved["header"].tobytes()) | {"format": version}
    file = io.BytesIO()
    np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8))
    return file.getvalue()


def test_a_saved_model_forecasts_as_before(tmp_path):
    cricket.load_model().save(tmp_path / "copy.npz")
    assert win(tmp_path / "copy.npz") == win()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: b"", "not a whole tossup model"),
        (lambda: BUILT_IN.read_bytes()[:100_000], "not a whole tossup model"),
        (lambda: with_format(FORMAT_VERSION), "not a whole tossup model"),
        (lambda: with_format(FORMAT_VERSION + 1), "newer tossup"),
        (lambda: with_format(FORMAT_VERSION - 1), "older tossup"),
    ],
    ids=["empty", "cut off", "header alone", "newer", "older"],
)
def test_an_unusable_trained_model_is_named_and_never_passed_over(content, message):
    trained_path().parent.mkdir()
    trained_path().write_bytes(content())
    with pytest.raises(InputError, match=f"{message}.*--model builtin"):
        win()
    assert 0 < win("builtin") < 1


def test_a_changed_byte_is_an_error_or_changes_nothing(tmp_path):
    whole, rng, refused = BUILT_IN.read_bytes(), random.Random(0), 0
    for number in range(12):
        damaged = bytearray(whole)
        damaged[rng.randrange(100_000) * (-1) ** number] ^= 0xFF
        (tmp_path / "model.npz").write_bytes(damaged)
        try:
            assert win(tmp_path / "model.npz") == win()
        except InputError:
            refused += 1
    assert refused


@pytest.mark.parametrize(
    ("name", "message"),
    [("trained", "cricket train"), ("best", "no model"), ("x" * 500, "Check its name|no model")],
)
def test_a_missing_model_is_an_error(name, message):
    with pytest.raises(InputError, match=message):
        cricket.load_model(name)
