import io

import numpy as np
from matplotlib.image import imread
from playwright.sync_api import expect

from tests.demo.visiting import OWN_WORKLOAD, stand_in
from tests.support import EXAMPLES


def colours_on_stage(page):
    pixels = imread(io.BytesIO(page.screenshot(clip=page.locator("#stage").bounding_box())))
    return len(np.unique(pixels[20:-20:4, 20:-20:4].sum(axis=2)))


def test_a_stopped_stage_has_a_picture(page, url):
    page.set_viewport_size({"width": 375, "height": 500})
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{url}?scheduler=b0&load=0.5")
    for workload in ("particles", "list", "layers", "webgl", "sawtooth"):
        page.get_by_label("Workload").select_option(workload)
        page.wait_for_function("document.querySelector('#chart').width > 0")
        assert colours_on_stage(page) > 10, workload
        expect(page.locator("#facts")).to_have_text("No frames yet")


def test_the_webgl_scenes_levels_are_pixel_ratios(page, url):
    page.goto(f"{url}?workload=webgl&scheduler=always-lowest&load=0.25")
    expect(page.locator("#level")).to_have_text("level 4: 25%")
    ratio = page.locator("#stage canvas").evaluate("(canvas) => canvas.width / canvas.clientWidth")
    assert round(ratio, 2) == 0.5
    page.get_by_role("button", name="Stop").click()
    printed = page.locator("#stage canvas").evaluate("(canvas) => canvas.toDataURL()")
    assert len(printed) > 10_000  # a blank one is far smaller


def test_the_load_reaches_the_example_and_one_that_ignores_it_is_pointed_out(page, url):
    page.goto(f"{url}?scheduler=b0")
    expect(page.locator("#load-value")).to_have_text("1×, but tick.size is unused")
    page.get_by_role("button", name="Stop").click()
    stand_in(page, OWN_WORKLOAD, (EXAMPLES / "ripples.js").read_text())
    page.evaluate("() => { CanvasRenderingContext2D.prototype.stroke = () => window.rings++; }")
    rings = []
    for exponent in ("0", "1"):
        page.evaluate("window.rings = 0")
        page.get_by_role("slider").fill(exponent)
        page.get_by_role("button", name="Reset").click()
        rings.append(page.wait_for_function("window.rings").json_value())
    assert rings[1] == 2 * rings[0]


def test_p95_has_no_ceiling(page, url):
    page.goto(f"{url}?scheduler=b0")
    p95 = """async (intervals) => {
      const { INTERVAL_MS, SIGNALS } = await import("/core.js");
      const log = new (await import("/probe/log.js")).FrameLog();
      for (const ms of intervals) log.add(new Float64Array(SIGNALS).with(INTERVAL_MS, ms));
      const { Totals } = await import("/demo/figures.js");
      return new Totals(log, 0, { levels: [1, 0.5] }).figures().p95Ms;
    }"""
    assert page.evaluate(p95, [9000, 1234.5] + [16.7] * 18) == 1234.5
