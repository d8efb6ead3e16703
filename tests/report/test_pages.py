"""Reports as a reader meets them: wide, on a phone, and on paper."""

import io
import re
import warnings
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.image import imsave

from harness import api
from harness.core.frame import COST_MS, DEADLINE_MS, INTERVAL_MS, SIGNALS, STEP_MS
from harness.judge.charts import Chart, Panel, Series
from harness.records.frames import Logs
from harness.records.manifest import Settings
from harness.records.results import Results, frames_path
from harness.records.runs import Arm
from harness.records.store import open_store
from harness.records.terms import ContestTerms, GateTerms
from harness.report import lettering, plots
from harness.report.document import Document, Gallery, Picture, Section, number, percent
from harness.report.html import html
from harness.report.measured import measured_document
from tests.support import ROOT, made_up_runs, manifest, summarise

WORKLOAD = "apps/" + "a-folder-with-a-long-name/" * 4 + "場面.js"
LONG = "schedulers/とても長い名前のスケジューラ/WithAVeryLongNameThatHasNoPlaceToBreakAtAll.py"
JANKS = {"b0": 0.3, "b1": 0.1, "twin": 0.1, LONG: 0.0}
PERIOD_MS = 1000 / 60
A4_PX = 703  # between the margins
BOXES = "all => all.map(each => each.getBoundingClientRect().toJSON())"


def frames_with(jank):
    """Intervals jitter around the period, as a real display's do."""
    frames = np.zeros((200, SIGNALS))
    frames[:, [STEP_MS, DEADLINE_MS]] = PERIOD_MS
    frames[np.arange(200) % 10 < 10 * jank, STEP_MS] *= 2
    frames[:, INTERVAL_MS] = frames[:, COST_MS] = frames[:, STEP_MS] + np.tile([-0.4, 0.4], 100)
    return frames


def document_of(results):
    return measured_document(summarise(results), results, results.runs)


def chart_of(document, name):
    return next(p for p in document.parts() if isinstance(p, Chart) and p.name == name)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """A comparison on a display. b0's frames are lost, and twin does just what b1 does."""
    folder = tmp_path_factory.mktemp("compare")
    terms = ContestTerms([Arm(WORKLOAD, name) for name in JANKS], 1.0, 0.1)
    with open_store(folder) as store:
        store.declare(
            manifest(terms=terms).model_copy(update={"settings": Settings(pacing="vsync")})
        )
        for name, jank in JANKS.items():
            for run in made_up_runs(name, [jank] * 6, workload=WORKLOAD, part="compare"):
                store.add(replace(run, refresh_hz=60), Logs(*[frames_with(jank)] * 2))
                if name == "b0":
                    frames_path(folder, run.spec).unlink()
    return store.results


@pytest.fixture(scope="module")
def report(browser, results):
    with warnings.catch_warnings(action="error"):
        text = html(document_of(results))
    page = browser.new_page()
    page.set_content(text)
    return page


def shown(page, width, media="screen"):
    page.emulate_media(media=media, color_scheme="dark")
    page.set_viewport_size({"width": width, "height": 800})
    return page


def card(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title, exact=True))


def test_it_opens_with_the_answer_its_margin_and_its_terms(report):
    verdict, margin, terms = shown(report, 1440).locator("header p").all_inner_texts()[1:4]
    assert verdict.startswith(f"Ship {LONG}")
    assert re.search(r"is 10\.00 \[[\d.]+, [\d.]+\] points of loss ahead of b1", margin)
    assert all(term in terms for term in ("Jank is", "quality is", "The loss is"))


@pytest.mark.parametrize(
    "title", ["Jank and quality", "Frame-time distributions", "Learning curves"]
)
def test_each_series_is_named_in_its_plot_and_twins_are_said_to_coincide(report, title):
    panel = card(shown(report, 375), title).locator(".panel").first
    written = "".join(panel.locator("svg:visible text").all_text_contents())
    assert all(name in written for name in ("b1", "twin", LONG))
    assert panel.locator("h3").inner_text() == WORKLOAD
    assert panel.locator("p").inner_text() == "These coincide, or nearly: b1 and twin."


@pytest.mark.parametrize("width", [375, 1440])
def test_no_text_leaves_its_plot_or_lies_on_another(report, width):
    plots_and_texts = (
        shown(report, width)
        .locator("svg:visible")
        .evaluate_all(f"all => all.map(svg => ({BOXES})([svg, ...svg.querySelectorAll('text')]))")
    )
    assert len(plots_and_texts) == 9
    for plot, *texts in plots_and_texts:
        for index, a in enumerate(texts):
            assert plot["left"] <= a["left"] and a["right"] <= plot["right"]
            assert plot["top"] - 2 <= a["top"] and a["bottom"] <= plot["bottom"] + 2
            for b in texts[:index]:
                across = min(a["right"], b["right"]) - max(a["left"], b["left"])
                down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
                assert across <= 0 or down < 0.4 * min(a["height"], b["height"])
    assert report.evaluate("document.documentElement.scrollWidth") == width


@pytest.mark.parametrize("width", [375, 900, 1440])
def test_a_lone_plot_fills_its_card_and_keeps_its_text_legible(report, width):
    lone = card(shown(report, width), "Jank and quality")
    assert lone.locator("svg:visible").bounding_box()["width"] > 0.9 * lone.bounding_box()["width"]
    assert 9 < lone.locator("svg:visible text", has_text="twin").bounding_box()["height"] < 24


def test_missing_frames_are_mentioned_and_change_no_colour(report):
    assert f"6 of 6 of b0 on {WORKLOAD}" in report.locator(".note").inner_text()
    everyone, with_frames = (
        card(report, title).locator(".legend li").evaluate_all("all => all.map(li => li.innerHTML)")
        for title in ("Jank and quality", "Learning curves")
    )
    assert with_frames == everyone[1:]


def test_only_late_frames_cross_the_line_or_are_marked(results):
    document = document_of(results)
    [panel] = chart_of(document, "tails").panels
    assert {s.label: max(s.y) > panel.y_mark for s in panel.series} == {
        "b1": True,
        "twin": True,
        LONG: False,
    }
    timelines = chart_of(document, "timelines").panels
    assert [(p.y_mark, len(p.series[-1].x)) for p in timelines] == [(None, n) for n in (18, 18, 0)]


def test_on_a_phone_rows_keep_their_names_while_their_figures_scroll(report):
    region = card(shown(report, 375), "Comparisons").get_by_role("region")
    region.evaluate("region => { region.scrollLeft = region.scrollWidth; }")
    name, *_, outcome = region.locator("tbody tr").first.locator("> :visible").all()
    assert name.inner_text().split() == [WORKLOAD, "b0", "b1"]
    left, right = name.bounding_box(), outcome.bounding_box()
    assert 0 < left["x"] < left["x"] + left["width"] <= right["x"] < 375 - right["width"]


def test_paper_has_every_column_and_dark_axes_even_from_dark_mode(report):
    def lightest_ink():
        ink = report.locator("svg:visible text").first.evaluate("t => getComputedStyle(t).fill")
        return max(map(int, re.findall(r"\d+", ink)))

    shown(report, A4_PX)
    assert lightest_ink() > 200
    shown(report, A4_PX, "print")
    assert lightest_ink() < 60
    cells = report.locator("th, td").evaluate_all(BOXES)
    assert all(cell["width"] > 0 and cell["right"] <= A4_PX for cell in cells)


@pytest.mark.parametrize("count", [2, 5, 16])
def test_screenshots_stand_side_by_side(page, count):
    jpeg = io.BytesIO()
    imsave(jpeg, np.zeros((60, 80)), format="jpeg")
    gallery = Gallery([Picture(f"{n}: {LONG}", jpeg.getvalue()) for n in range(count)])
    page.set_content(html(Document("Levels", "", [Section("Levels", [gallery])])))
    for width, media in ((375, "screen"), (1440, "screen"), (A4_PX, "print")):
        pictures = shown(page, width, media).locator("img").evaluate_all(BOXES)
        assert len(pictures) == count
        assert pictures[0]["top"] == pictures[1]["top"]
        assert all(picture["width"] > 140 for picture in pictures)
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_picture_has_no_boxes_even_with_no_font_for_a_name(monkeypatch):
    chart = Chart("c", "", [Panel("場面", "x", "y", [Series(n, [0], [0], "dots") for n in "a名"])])
    with warnings.catch_warnings(action="error"):  # matplotlib warns of each box
        assert plots.png(chart).startswith(b"\x89PNG")
        monkeypatch.setattr(lettering.font_manager, "findSystemFonts", list)
        assert plots.png(chart).startswith(b"\x89PNG")
    assert lettering.spelled_out("a名", lettering.fonts_for("a名")[1]) == "a[U+540D]"


def test_a_gate_opens_with_its_checks_and_plots_both_versions_together():
    terms = GateTerms(Arm("new", "b1"), Arm("old", "b1"), 0.02, None, 1.0, 5.0)
    runs = made_up_runs("b1", [0.05] * 8, workload="new", part="gate")
    runs += made_up_runs("b1", [0.045] * 8, workload="old", part="gate")
    document = document_of(Results(runs, manifest=manifest(terms=terms)))
    assert (
        "jank is 3.00 points beyond its limit; change in jank is 0.50 points inside"
        in document.margin
    )
    assert document.sections[0].title == "Checks"
    [panel] = chart_of(document, "trade-off").panels
    assert [series.label for series in panel.series] == ["new", "old"]
    assert "no charts of frames" in document.notes[-1]


def test_the_study_says_where_it_differs_from_the_published_one():
    document = document_of(replace(api.load(ROOT / "results" / "reference"), folders=[]))
    assert "over 2 points in 5 of 20 cells" in document.margin
    cells, reversals = document.sections[0].parts
    assert cells.rows[0][:3] == ["sawtooth", "pretrained-frozen", "-9.81"]
    row = ["sawtooth", "pretrained-online", "pretrained-frozen", "+1.70", "+1.2", "-7.09"]
    assert row in reversals.rows


def test_a_simulation_opens_with_its_leader_and_plots_a_named_row_for_each(page, tempo, tmp_path):
    tempo("simulate --schedulers b0,b1 --workloads sawtooth --frames 600 --reps 5 --out out")
    page.goto((tmp_path / "out" / "report.html").as_uri())
    assert page.locator(".verdict").inner_text().startswith("sawtooth: b1 leads b0 by")
    assert re.search(r"sawtooth [\d.]+ \[", page.locator(".margin").inner_text())
    assert "The loss, in points, is" in page.locator(".terms").inner_text()
    losses = card(page, "Ranking").locator("svg:visible").first
    b1, b0 = (losses.get_by_text(name, exact=True).bounding_box() for name in ("b1", "b0"))
    assert b1["y"] < b0["y"]


def test_what_rounds_to_zero_has_no_minus_sign():
    assert str(number(-0.004, "+.1f", (-0.04, 0.01))) == "+0.0 [+0.0, +0.0]"
    assert (percent(-1e-6), number(-0.06, ".1f")) == ("0.00", "-0.1")
