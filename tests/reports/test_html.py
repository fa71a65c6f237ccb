import base64
import json
import os
import re
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright

from tests.table import FORMATS, SHOWDOWN

pytestmark = pytest.mark.slow

TOPICS = {"Seats", "Classes", "Ways to win", "Cards and items", "Length", "Suspense", "Luck against skill"}


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not chromium and not os.environ.get("CI"):
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-background-networking"])


@pytest.fixture
def report(evenhand, browser, monkeypatch):
    """Write a report and open it on a phone. Any message, dialog or request for another file fails the test."""
    monkeypatch.setattr("evenhand.experiments.report.budget.MOVE_BUDGET", 2_000_000)
    page, events = browser.new_page(viewport={"width": 390, "height": 800}), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda happened: events.append(happened))
    page.on("request", lambda request: request.url.endswith("report.html") or events.append(request))

    def opened(*arguments):
        ran = evenhand("report", *arguments)
        assert ran.status == 0, ran.err
        page.goto(Path("report.html").absolute().as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0 && image.alt.length > 20)")
        assert page.evaluate("[...document.links].every(link => document.querySelector(link.hash))")
        assert events == []
        return page

    yield opened
    page.close()


def test_the_report_has_each_win_rate_the_lengths_and_the_assumptions(report, evenhand):
    options = ["manresa", "-n", "4k", "-s", "needs", "-s", "safe"]
    page, estimates = report(*options, "--quick"), evenhand("simulate", *options, "--json").json["estimates"]
    for kind, name in (("seat", "2"), ("faction", "army"), ("strategy", "safe")):
        wins, interval, fair = page.locator(f"#{kind} tr:has(th:text-is('{name}')) td").all_inner_texts()
        assert fair == "50%"
        low, high = map(float, interval.split(" to "))
        estimate = estimates[f"{kind}.{name}.win_rate"]
        assert float(wins.strip("%")) == pytest.approx(100 * estimate["value"], abs=0.5)
        assert low <= 100 * estimate["low"] < 100 * estimate["high"] <= high
    assert page.locator("#length img").count() == 1
    assert "placement_order" in page.inner_text("aside")
    assert page.inner_text("header .note").startswith("Rough:")


def test_a_game_with_a_board_gets_its_maps(report, evenhand):
    evenhand("simulate", "patrimonia", "-n", 200, "--out", "run")
    page = report("run")
    assert page.locator("#board img").count() == 3
    drawing = ElementTree.fromstring(base64.b64decode(page.get_attribute("#board .wide img", "src").split(",")[1]))
    assert {"Stopera", "Rijksmuseum", "Depot"} <= set(drawing.itertext())
    assert "Where boats end their turns. Most often:" in page.inner_text("#board figcaption")


def test_names_are_shown_as_typed(report):
    page = report(SHOWDOWN, "-n", 300, "--quick")
    names = ["Lucky $x_$", "<script>alert(1)</script>", "Aäron"]
    assert set(page.locator("#levels tbody th").all_inner_texts()) >= set(names)
    assert page.inner_text("h1").startswith("<b>Showdown</b>")
    drawing = ElementTree.fromstring(base64.b64decode(page.get_attribute("#levels img", "src").split(",")[1]))
    assert {names[0], names[2]} <= set(drawing.itertext())


def test_a_run_in_which_no_game_finishes_gives_a_sensible_page(report):
    page = report(SHOWDOWN, "-n", 10, "-s", "passer", "--quick")
    assert "100% of games are unfinished" in page.inner_text("#findings")
    assert page.locator("img").count() == 0


def test_a_full_report_has_every_part_and_its_commands_work(report, evenhand):
    page = report("manresa")
    verdict = [" ".join(text.split()) for text in page.locator(".verdict dt").all_inner_texts()]
    assert {re.sub(" (fine( so far)?|look at this|can't tell)$", "", one) for one in verdict} == TOPICS
    assert "Classes look at this" in verdict[:2]
    parts = ("levels", "skill", "items", "players", "ways", "faction-by-seat", "length", "shape", "matchups")
    for part in (*parts, "worth-move"):
        assert page.locator(f"#{part} img").count(), part
    assert {"needs", "gambler", "random"} <= set(page.locator("#strategies dt").all_inner_texts())
    assert all(len(text) > 15 for text in page.locator("#strategies dd").all_inner_texts())

    def worths():
        return [float(cell.split()[0]) for cell in page.locator("#items tbody td:nth-child(2)").all_inner_texts()]

    assert len(worths()) == 4
    orders = []
    for _ in range(2):
        page.click("#items th button:text-is('Without')")
        orders.append(worths())
    assert sorted(orders) == [sorted(worths()), sorted(worths(), reverse=True)]
    assert "Early purchase" in re.sub("<script>.*</script>", "", Path("report.html").read_text("utf-8"), flags=re.S)
    for about, command in zip(*(page.locator(f"#games {tag}").all_inner_texts() for tag in ("p", "code"))):
        rounds = re.search(r"(\d+) rounds", about)[1]
        assert evenhand(*shlex.split(command)[1:]).out.endswith(f"in round {rounds}.\n")
    assert evenhand(*shlex.split(page.inner_text("#method pre"))[1:], "--out", "again.html", "-j", 1).status == 0
    assert Path("again.html").read_bytes() == Path("report.html").read_bytes()


@pytest.mark.parametrize("kind", ["compare", "sweep", "tournament", "restrict", "tune", "robustness", "items"])
def test_a_saved_run_gives_a_page_without_playing(report, monkeypatch, kind):
    monkeypatch.setattr("evenhand.simcore.running.engine.Engine.__init__", None)
    assert report(FORMATS / kind).locator(".findings li").count()


def test_a_run_saved_in_a_newer_format_is_refused_by_name(evenhand):
    Path("result.json").write_text(json.dumps({"schema": 2, "version": "9.0"}))
    assert "saved in format 2 by Evenhand 9.0" in evenhand("report", ".").err


def test_a_run_that_varies_every_stand_in_does_not_claim_to_have_none(evenhand):
    evenhand("robustness", "manresa", "--mode", "family", "--worlds", 4, "-n", 100, "--out", "worlds")
    evenhand("report", "worlds")
    assert "No stand-in values were used, apart from any" in Path("report.html").read_text(encoding="utf-8")
