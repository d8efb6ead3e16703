import http.client
import re
from unittest.mock import patch
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from harness.catalogue.built_in import BUILT_IN
from harness.catalogue.recordings import read_recording
from harness.core.frame import COST_MS, DRAW_MS, LEVEL, MULTIPLIERS, SIGNALS
from tests.demo.visiting import ODD_NAME, frames_shown, wait_for_frames


def test_the_server_keeps_to_what_it_serves(url):
    def status(path, host="localhost"):
        connection = http.client.HTTPConnection(urlsplit(url).netloc)
        connection.request("GET", path, headers={"Host": host})
        return connection.getresponse().status

    assert status("/") == status("/workload0/work/asset.png") == 200
    assert status("/", host="rebound.example") == 403
    hidden = [".env", ".git/x.json", "private.json", "server.js", "../outside.js"]
    hidden += ["..%2Foutside.js", "/etc/passwd", "%00.js", "x" * 300 + ".js"]
    assert {status(f"{at}{name}") for name in hidden for at in ("/workload0/work/", "/")} == {404}


def test_a_busy_port_is_named(url, spawn):
    second = spawn("serve", "--port", urlsplit(url).port)
    assert "already in use" in second.communicate()[1]
    assert second.returncode == 2


def test_every_control(page, url, tmp_path):
    page.goto(f"{url}?scheduler=forecast")
    expect(page.get_by_label("Workload")).to_have_value(ODD_NAME)
    wait_for_frames(page, 20)
    expect(page.locator("#facts")).to_contain_text("60 Hz")
    expect(page.locator("#network")).to_be_hidden()
    page.get_by_role("button", name="Inject a spike").click()
    expect(page.locator("#overall td").nth(1)).not_to_have_text("100%")

    page.get_by_role("button", name="Stop").press("Enter")
    stopped_at = frames_shown(page)
    with page.expect_download() as download:
        page.get_by_text("Download the frames").click()
    download.value.save_as(tmp_path / "frames.csv")
    assert len(read_recording(tmp_path / "frames.csv", scale=1)) == stopped_at
    with page.expect_download() as download:
        page.get_by_text("Download this scheduler").click()
    assert "chance_over" in download.value.path().read_text()
    page.get_by_role("button", name="Reset").click()
    expect(page.locator("#facts")).to_have_text("No frames yet")

    page.get_by_role("combobox", name="Scheduler").select_option("predictor")
    page.get_by_role("slider").press("ArrowLeft")
    page.get_by_role("button", name="Run", exact=True).click()
    page.get_by_label("Workload").select_option("sawtooth")
    expect(page.locator("#stage > div > *")).to_have_count(1)
    wait_for_frames(page)
    expect(page.locator("#belief")).to_contain_text(re.compile(r"p\(miss\) 0\.\d+ · loss"))
    query = parse_qs(urlsplit(page.url).query)
    assert (query["workload"], query["scheduler"]) == (["sawtooth"], ["predictor"])
    page.reload()
    expect(page.locator("#load-value")).to_have_text("0.84×")


def test_the_static_files_run_from_any_subfolder_in_a_plain_browser(page, tempo, tmp_path):
    page.add_init_script(
        "delete window.requestIdleCallback; delete window.scheduler;"
        "delete Performance.prototype.memory;"
    )
    few = {name: BUILT_IN[name] for name in ("forecast", "pretrained-frozen")}
    with patch.dict(BUILT_IN, few, clear=True):
        assert tempo("serve --static demo").code == 0
    page.route(
        "**/*", lambda route: route.fulfill(path=tmp_path / urlsplit(route.request.url).path[1:])
    )
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto("http://127.0.0.1:8000/demo/index.html?init=pretrained&freeze=true&load=0.25")
    expect(page.locator("#scheduler")).to_have_value("pretrained-frozen")
    wait_for_frames(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_a_period_near_a_common_displays_is_taken_for_it(page, url):
    page.goto(url)
    rates = """async (rates) => {
      const { nearestDisplayMs } = await import("/probe/period.js");
      return rates.map((hz) => 1000 / nearestDisplayMs(1000 / hz));
    }"""
    assert page.evaluate(rates, [61.1, 74, 85]) == pytest.approx([60, 75, 85])


@pytest.mark.parametrize(
    ("drawing_ms", "layout_ms", "levels"),
    [
        pytest.param([2] * 6, 5, [0, 1, 2, 1, 0, 2], id="layout-shrinks-with-the-level"),
        pytest.param([3, 30] * 3, 0, [0, 2] * 3, id="the-load-jumps-with-the-level"),
        pytest.param([3, 30], 5, [0, 0], id="the-level-never-changes"),
    ],
)
def test_a_recording_holds_the_cost_at_full_quality(
    page, url, tmp_path, drawing_ms, layout_ms, levels
):
    fixed_ms, drawing_ms, levels = 3, np.repeat(drawing_ms, 10), np.repeat(levels, 10)
    frames, shares = np.zeros((len(levels), SIGNALS)), np.take(MULTIPLIERS, levels)
    frames[:, LEVEL], frames[:, DRAW_MS] = levels, shares * drawing_ms
    frames[:, COST_MS] = fixed_ms + shares * (drawing_ms + layout_ms)
    steady = np.diff(levels, prepend=0) == 0
    frames[~steady, COST_MS] += 0.5  # the level's label is redrawn
    record = """async (frames) => {
      const log = new (await import("/probe/log.js")).FrameLog();
      for (const frame of frames) log.add(frame);
      return (await import("/demo/recording.js")).toCsv(log, [1, 0.7, 0.35]);
    }"""
    page.goto(url)
    (tmp_path / "frames.csv").write_text(page.evaluate(record, frames.tolist()))
    recorded_ms = read_recording(tmp_path / "frames.csv")
    full_ms = fixed_ms + drawing_ms + layout_ms
    assert recorded_ms[steady] == pytest.approx(full_ms[steady], abs=0.001)
