import re

import pytest
from playwright.sync_api import expect

from tests.demo.visiting import (
    OWN_WORKLOAD,
    frames_shown,
    hide_tab,
    offer_only,
    stand_in,
    wait_for_frames,
)

PHONE = {"width": 390, "height": 844}


def test_run_all_ranks_the_rest_when_one_throws_and_cancel_stays_put(page, url):
    page.set_viewport_size(PHONE)
    offer_only(page, "mine.js", "always-lowest", "b0", "predictor")
    page.goto(f"{url}?scheduler=predictor&turn=0.2&load=1.5")
    button = page.locator("#all")
    expect(page.locator("#network")).to_be_visible()
    button.scroll_into_view_if_needed()
    watch = """(button) => {
      window.boxes = new Set();
      setInterval(() => boxes.add(JSON.stringify(button.getBoundingClientRect())), 50);
    }"""
    button.evaluate(watch)
    button.click()
    expect(page.locator("#stage")).to_be_in_viewport(ratio=1)
    expect(page.locator("#progress")).to_contain_text("Finished: 3 ranked, 1 failed.")
    assert page.evaluate("boxes.size") == 1
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    expect(page.locator("#conditions")).to_contain_text(
        ".js at load 1.5× on a 60 Hz display, 0.2 s"
    )

    *ranked, failed = [
        row.split("\t") for row in page.locator("#ranking tbody tr").all_inner_texts()
    ]
    assert failed == ["mine.js", "Failed: Error: boom (at mine.js:3)"]
    losses = []
    for row in ranked:
        jank, quality, changes = (float(text.rstrip("%")) for text in row[1:4])
        losses.append(jank + 100 * changes / 3600 - 0.1 * quality)
    assert losses[0] < losses[-1]
    assert losses == pytest.approx(sorted(losses), abs=5)

    expect(page.locator("#scheduler")).to_have_value("predictor")
    expect(page.locator("#network")).to_be_visible()
    schedulers = page.request.get(f"{url}catalogue.json").json()["schedulers"]
    (module,) = [entry["url"] for entry in schedulers if entry["name"] == "predictor"]
    expect(page.locator("#module")).to_have_attribute("href", url + module.removeprefix("./"))


def test_equal_scores_share_a_place_and_an_idle_load_is_pointed_out(page, url):
    page.goto(f"{url}?scheduler=b0")
    rank = """async () => {
      const tour = new (await import("/demo/tour.js")).Tour(["a", "b", "c"], 1, "x");
      for (const quality of [0.7, 1, 1]) {
        tour.record({ jank: 0, quality, changesPerMin: 0, p95Ms: 17, loss: -0.1 * quality });
      }
      tour.showEnd("");
    }"""
    page.evaluate(rank)
    expect(page.locator("#ranking tbody th")).to_have_text(["1. b", "1. c", "3. a"])
    expect(page.locator("#progress")).to_contain_text("nothing to shed: raise the load")


def test_nothing_is_scored_out_of_view_and_an_unfinished_ranking_says_so(page, url):
    page.goto(f"{url}?scheduler=B1&turn=60")
    wait_for_frames(page)
    page.set_viewport_size({"width": 390, "height": 150})  # only the heading fits
    expect(page.locator("#status")).to_have_text("Paused: the stage is out of view.")
    paused_at = frames_shown(page)
    page.wait_for_timeout(100)
    page.emulate_media(color_scheme="dark")  # brings the figures up to date
    page.wait_for_timeout(50)
    assert frames_shown(page) == paused_at
    page.set_viewport_size(PHONE)
    wait_for_frames(page, paused_at)

    page.get_by_role("button", name="Run all").click()
    expect(page.locator("#progress")).to_have_text(re.compile(r"Turn 2 of \d+: forecast"))
    wait_for_frames(page)
    hide_tab(page, True)
    expect(page.locator("#progress")).to_contain_text("Paused: turn 2 of")
    page.wait_for_timeout(100)
    assert frames_shown(page) == 0
    hide_tab(page, False)
    wait_for_frames(page)
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#progress")).to_contain_text("Not finished: cancelled after 1 of")
    expect(page.locator("#scheduler")).to_have_value("b1")

    stand_in(page, OWN_WORKLOAD, "export function draw() { throw Error('no'); }")
    page.get_by_role("button", name="Run all").click()
    expect(page.locator("#progress")).to_contain_text("Not finished: stopped by an error after 0")
    expect(page.get_by_role("alert")).to_contain_text("Error: no")
    expect(page.locator("#scheduler")).to_have_value("b1")
