import json
import re
import shutil
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from PIL import Image
from typer.testing import CliRunner

from tests.builder import match, random_match, write, write_zip
from tossup import cricket
from tossup.cli import app
from tossup.common import charts
from tossup.cricket.replays import replay_any

DAY = {"date": "2026-03-01"}
ODD = ("</script><b>R&ds", "{{7*7}} '\"\x07")


@pytest.fixture(scope="module")
def short():
    return cricket.reel(match("1 4 W 6 wd 1*8", "6 6 W .*3 1*5 6", overs=2, **DAY))


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def drawn(reel, tmp_path):
    svg = reel.save(tmp_path / "reel.svg").read_text(encoding="utf-8")
    assert 'viewBox="0 0 1280 720"' in svg  # the animation counts on it
    return texts(svg)


def replay(*arguments):
    return CliRunner().invoke(app, ["cricket", "replay", *map(str, arguments)])


def test_the_picture_names_the_result_the_sides_the_turning_points_and_the_data(short, tmp_path):
    found = drawn(short, tmp_path)
    assert {"Blues won by 9 wickets", "Reds", "20/1", "Target 21", "Chance of winning", "Runs"} <= set(found)
    assert short.turning_points[0]["text"] in found
    assert any("Cricsheet" in text for text in found if text)
    assert texts(charts.svg(short.chart(), "reel")) == found


def test_the_hundred_is_counted_in_balls(tmp_path):
    reel = cricket.reel(random_match(3, format="hundred", **DAY))
    assert "25 balls" in drawn(reel, tmp_path)
    assert {point["when"].split()[0] for point in reel.turning_points} in ({"Ball"}, {"Ball", "Balls"})


def test_names_stay_text(tmp_path):
    reel = cricket.reel(match("4 W", teams=ODD, finished=False, venue="<img src=x>", **DAY))
    assert ODD[0] in drawn(reel, tmp_path)
    page = reel.html()
    assert "<b>R" not in page
    assert "<img" not in page
    assert page.count("</script>") == 2
    assert "{{7*7}}" in page


def test_the_animation_has_a_frame_an_over_and_shows_no_chase_before_its_time(short, tmp_path):
    with Image.open(short.save(tmp_path / "reel.gif")) as film:
        frames = [film.seek(number) or np.asarray(film.convert("RGB")) for number in range(film.n_frames)]
    assert len(frames) == 2 * 3 + 1  # each innings' start and two overs, then the result
    first, chase = (slice(160, 420), slice(90, 430)), (slice(160, 420), slice(520, 860))
    assert (frames[0][first] != frames[1][first]).any()
    assert (frames[0][chase] == frames[2][chase]).all()
    assert (frames[0][chase] != frames[4][chase]).any()


def test_the_page_works_offline_on_a_phone(short, tmp_path):
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver, driver.chromium.launch(executable_path=chromium) as browser:
        page, heard = browser.new_page(viewport={"width": 360, "height": 700}, offline=True), []
        for event in ("request", "console", "pageerror"):
            page.on(event, lambda what: heard.append(what))
        page.goto(short.save(tmp_path / "reel.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.locator("#win .narrow .plot").click(position={"x": 1, "y": 50})
        assert "Reds to bat" in page.inner_text("#now")
        page.locator("#turning-points button").first.click()
        assert short.turning_points[0]["score"] in page.inner_text("#now")
        assert len(heard) == 1  # the page itself


def test_the_command_writes_each_file_asked_for(tmp_path):
    path = write(tmp_path / "m.json", match("1 4 W", finished=False, **DAY))
    html, png, out = (tmp_path / name for name in ("m.html", "m.png", "m.csv"))
    result = replay(path, "--html", html, "--png", png, "--out", out, "--explain", "--json")
    assert json.loads(result.stdout)["latest"]["last_ball"] == "Blues 11 bowls Reds 2"
    assert not re.search(r"(src|href)=|http-equiv=\"refresh", html.read_text(encoding="utf-8"))
    with Image.open(png) as picture:
        assert picture.size == (1920, 1080)
    assert pl.read_csv(out)["swing"].sign().to_list()[1:] == [1, -1]
    assert "Win chance added" in replay(path, "--explain").stdout


@pytest.mark.parametrize(
    ("options", "cause"), [(("--png", "a.jpg"), "End it in .png"), (("other.json", "--follow"), "one match")]
)
def test_a_request_that_cannot_be_met_is_refused(tmp_path, options, cause):
    result = replay(write(tmp_path / "m.json", match("1", **DAY)), *options)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_what_a_recipe_lacks_is_left_out(tmp_path):
    history = {str(n): random_match(n, date=f"2024-01-{n + 1:02}", overs=5) for n in range(28)}
    cricket.ingest(write_zip(tmp_path / "history.zip", history))
    cricket.train(model="table", until="2024-01-20")
    reel = cricket.reel(random_match(99, overs=5, finished=False, **DAY), model="table")
    page = reel.html()
    assert 'id="win"' in page
    assert 'id="leverage"' not in page
    assert 'id="weights"' not in page
    assert reel.to_dict()["reasons"] == []
    assert reel.account["other"] == 0
    assert "Projected score" not in drawn(reel, tmp_path)


def test_a_recipe_can_project_a_total_with_no_range_and_no_win_chance(tmp_path, monkeypatch):
    def only_medians(tables, name, **options):
        balls = replay_any(tables, None, **options)
        lacking = pl.col(r"^(win.*|chase_.*|wickets_mean|leverage|total_p[19]0)$")
        return balls.with_columns(pl.when(False).then(lacking).name.keep())

    monkeypatch.setattr("tossup.cricket.reels.reel.replay_recipe", only_medians)
    reel = cricket.reel(random_match(99, overs=5, **DAY), model="table")
    found = drawn(reel, tmp_path)
    assert {"Projected score", "Runs at the end"} <= set(found)
    assert "Chance of winning" not in found
    assert (reel.account, reel.turning_points, len(reel.players)) == (None, [], 0)
    assert "None" not in reel.html()
