import datetime

import pytest

from tests.builder import match, random_match, write_zip
from tests.replaying import day, replayed, stored
from tossup import InputError, TossupError, cricket
from tossup.cricket.model import trained_path
from tossup.cricket.ratings.timeline import Timeline

SIDES = {"score": "0/0", "overs": 0, "batting": "Reds", "bowling": "Blues"}


def on(number):
    return datetime.date(2023, 1, 1) + datetime.timedelta(3 * number)


def league(numbers):
    """The Reds are much the better side, whoever bats first."""
    return {
        str(n): random_match(
            n,
            date=on(n),
            teams=("Blues", "Reds") if n % 2 else ("Reds", "Blues"),
            edge=-0.3 if n % 2 else 0.3,
        )
        for n in numbers
    }


def test_update_moves_the_ratings_and_learns_new_names(server, tmp_path):
    def publish(name, matches):
        server.files[name] = write_zip(tmp_path / name, matches).read_bytes()

    with pytest.raises(InputError, match="No team"):
        cricket.live(**SIDES)
    publish("all_json.zip", {"1": random_match(1, date=day(3))})
    assert cricket.update().ratings_date == day(3)
    before = cricket.live(**SIDES, striker="Reds 1", venue="Green Park", competition="Colour League")
    assert (before.ratings_date, before.context.date) == (day(3), day(4))
    win = cricket.live(**SIDES).win

    with pytest.raises(TossupError, match="404"):
        cricket.update()
    assert cricket.live(**SIDES).win == win

    publish("recently_added_2_json.zip", {"2": match("6*120", "W*10", date=day(5))})
    assert cricket.update().ratings_date == day(5)
    assert cricket.live(**SIDES).win > win
    assert not trained_path().exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "no stored matches"),
        ({"until": "soon"}, "not a date"),
        ({"seed": -1}, "seed"),
        ({"out": "."}, "is a folder"),
        ({"out": f"{__file__}/model.npz"}, "not a folder"),
    ],
)
def test_training_refuses_bad_input_before_it_starts(options, message):
    with pytest.raises(InputError, match=message):
        cricket.train(**options)


def test_too_few_matches_are_not_trained_on():
    stored(league(range(5)))
    with pytest.raises(InputError, match="found 5"):
        cricket.train()


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    """Trained on 80 matches."""
    folder = tmp_path_factory.mktemp("trained")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TOSSUP_HOME", str(folder))
        stored(league(range(80)))
        cricket.train(out=folder / "league.npz")
        assert cricket.load_model().name == "builtin"
    return folder / "league.npz"


def test_training_is_reproducible_ignores_later_matches_and_sets_the_default(model_file):
    reserve_day = match("6*120", "W*10", dates=[str(on(79)), str(on(80))])
    stored(league(range(40, 90)) | {"long": reserve_day})
    stored(league(range(40)))
    about = cricket.train(until=on(79)).about
    assert trained_path().read_bytes() == model_file.read_bytes()
    assert (about.matches, about.trained_until) == (80, str(on(79)))
    forecast = cricket.live(**SIDES)
    assert (forecast.model.name, forecast.ratings_date, forecast.in_training) == ("trained", on(89), False)
    assert cricket.live(**SIDES, model="builtin").model.name == "builtin"


def test_a_trained_model_knows_the_better_side_and_its_own_limits(model_file):
    assert cricket.live(**SIDES, model=model_file).win > 0.6
    assert cricket.live(**SIDES | {"batting": "Blues", "bowling": "Reds"}, model=model_file).win < 0.4
    with pytest.raises(InputError, match="too few women's T20"):
        cricket.live(score="0/0", overs=0, gender="women", model=model_file)
    with pytest.raises(InputError, match="too few men's One-day"):
        replayed({"m": match("1", format="odi")}, model=model_file)


def test_a_match_from_the_training_period_is_put_in_its_place(model_file):
    """A correction moves later dates alone, and undoing it brings back the model's own ratings."""

    def win(**options):
        return cricket.live(**SIDES, model=model_file, **options).win

    stored(league(range(80)))
    before, earlier = win(), win(date=on(78))
    stored({"78": match("W*10", "6", date=on(78), revision=2)})
    corrected = win()
    assert corrected != pytest.approx(before, abs=1e-4)
    assert win(date=on(78)) == pytest.approx(earlier, abs=1e-6)
    stored({"78": league([78])["78"] | {"meta": {"data_version": "1.1.0", "revision": 3}}})
    assert win() == pytest.approx(before, abs=1e-3)


def test_a_past_mornings_ratings_are_worked_out_once_until_the_store_changes(monkeypatch):
    def win():
        forecast = cricket.match("Reds", "Blues", date=day(3))
        return forecast.win, forecast.explain().factors

    stored({str(number): random_match(number, date=day(number)) for number in (1, 4)})
    first = win()
    with monkeypatch.context() as patch:
        patch.delattr(Timeline, "before")
        assert win() == first
    stored({"late": match("6*120", "W*10", date=day(2))})
    assert win()[0] > first[0]
