"""The main paths, in Chromium, against `tossup serve` on loopback."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import builder

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")

QUIET = ("gpu", "quic", "background-networking", "component-update", "sync")
TOKEN = "a-long-enough-token"
MARKUP = "<img src=x onerror=alert(1)>"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def address(kaggle, shared_tables):
    command = [sys.executable, "-m", "tossup", "serve", "--port", "0", "--basketball", kaggle]
    settings = os.environ | {"TOSSUP_HOME": str(shared_tables.parent.parent), "TOSSUP_TOKEN": TOKEN}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=settings) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()
    shutil.rmtree(shared_tables.parent.parent / "cricket" / "scored", ignore_errors=True)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{each}" for each in QUIET)]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@pytest.fixture
def page(browser, address):
    """A phone. A script's error, a request to another site or a page wider than the screen fails the test."""
    with browser.new_context(base_url=address, viewport={"width": 390, "height": 800}) as context:
        faults = []
        context.on("weberror", lambda event: faults.append(event.error))
        context.on(
            "console", lambda line: "Content Security Policy" in line.text and faults.append(line.text)
        )
        context.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        page = context.new_page()
        yield page
        assert faults == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 390


def press(page, *labels):
    for label in labels:
        page.get_by_role("button", name=label, exact=True).click()


def start(page, batting, bowling, overs=""):
    page.goto("/score")
    for name, value in (("batting", batting), ("bowling", bowling), ("max_overs", overs)):
        page.fill(f"[name={name}]", value)
    press(page, "Start scoring")
    page.fill("[name=token]", TOKEN)
    press(page, "Continue")
    expect(page.locator(".score")).to_contain_text("0/0")


def test_a_typed_situation_moves_the_forecast_and_survives_a_reload(page):
    page.goto("/?score=100/2&overs=12&target=170")
    chance = page.locator(".odds b").first
    before = chance.inner_text(timeout=60_000)
    page.fill("[name=score]", "100/7")
    expect(page.locator(".score")).to_contain_text("100/7")
    assert int(chance.inner_text()[:-1]) < int(before[:-1])
    expect(page.locator("#reasons")).to_contain_text(f"are {chance.inner_text()} to win")
    page.reload()
    expect(page.locator(".score")).to_contain_text("100/7")
    page.fill("[name=score]", "100/12")
    expect(page.locator("#error")).to_contain_text("a side has only 10")


def test_a_match_is_scored_through_a_super_over_while_the_compact_view_follows(page):
    start(page, f"+{MARKUP}", "+Blues", "1")
    compact = page.context.new_page()
    compact.goto(page.url.replace("/score/", "/embed/"))
    page.bring_to_front()
    press(page, "4", "Wide", "6", "Undo", "Wicket", "Save")
    expect(page.locator(".score")).to_contain_text("5/1")
    expect(compact.locator(".score")).to_contain_text("5/1")
    expect(compact.locator(".team")).to_have_text(MARKUP)
    page.reload()
    expect(page.locator(".score")).to_contain_text("5/1")
    page.keyboard.type("0000" + "410000")
    press(page, "Start a super over", *["Wicket", "Save"] * 2, "1")
    expect(compact.locator(".state")).to_contain_text(f"{MARKUP} won the super over")
    assert page.locator("main img").count() == 0


def test_rain_shows_an_estimate_and_waits_for_the_official_target(page):
    start(page, "India", "Australia")
    press(page, "6", "6", "Rain")
    page.fill("#rain-dialog [name=overs]", "0.2")
    press(page, "Save")
    expect(page.locator(".state")).to_contain_text("Estimated target")
    press(page, "Enter the official target")
    page.fill("#rain-dialog [name=overs]", "5")
    page.fill("#rain-dialog [name=target]", "60")
    press(page, "Save")
    expect(page.locator(".state")).to_contain_text("Need 60 off 30 balls")
    expect(page.locator("#par")).to_contain_text("not the official par")


def test_a_preview_completes_a_name(page):
    page.goto("/preview")
    page.fill("[name=team_b]", "new zea")
    page.get_by_role("option", name="New Zealand").first.click()
    expect(page.locator(".versus")).to_have_text("India v New Zealand")
    assert "team_b=New+Zealand" in page.url


def test_an_uploaded_match_becomes_a_reel(page):
    match = builder.random_match(2, teams=(MARKUP, "Blues"), overs=5, date="2026-02-01")
    page.goto("/reel")
    expect(page.locator("#found")).not_to_be_empty()
    page.set_input_files(
        "#file", {"name": "m.json", "mimeType": "application/json", "buffer": json.dumps(match).encode()}
    )
    reel = page.frame_locator(".reel")
    expect(reel.locator("#now")).to_contain_text(MARKUP)
    reel.get_by_role("button", name="Play").click()
    expect(reel.locator("#play")).to_have_text("Pause")


def test_choosing_a_winner_updates_the_bracket(page):
    page.goto("/bracket")
    underdog = page.locator("[data-slot=R4G0] button").last
    team = underdog.get_attribute("title")
    underdog.click()
    expect(page.locator("#odds tbody tr")).to_have_count(1)
    page.reload()
    expect(page.locator("#odds tbody")).to_contain_text(re.compile(f"{team}.*100.0%"))
    underdog.click()
    expect(page.locator("#odds tbody tr")).not_to_have_count(1)


def test_ratings_have_a_history_and_the_record_has_calibration(page):
    page.goto("/ratings?competition=IPL")
    expect(page.locator("#history path")).to_have_count(4)
    page.locator("button.pick").last.click()
    expect(page.locator("#history path")).to_have_count(5)
    page.goto("/record")
    expect(page.locator("#about")).to_contain_text("same engine trained to")
    expect(page.locator("#calibration circle")).not_to_have_count(0)
