import csv

import pytest

from harness.records.frames import Logs
from harness.records.store import open_store
from harness.records.terms import Plan, StudyTerms
from harness.report.folder import write_report
from harness.report.measured import measured_document
from harness.report.terminal import show
from tests.support import made_up_runs, manifest, simulation, summarise

NAMES = ["<script>alert(1)</script>", "=1+1", "[/bold]|$x^$"]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    frames = simulation("b1", frames=300).frames()
    with open_store(folder) as store:
        store.declare(manifest(terms=StudyTerms({"part1": Plan(NAMES, 4)})))
        for name in NAMES:
            for scheduler, jank in (("b1", 0.01), ("predictor", 0.05)):
                for run in made_up_runs(scheduler, [jank, jank, jank, 2 * jank], workload=name):
                    store.add(run, Logs(frames, frames))
    summary = summarise(store.results)
    document = measured_document(summary, store.results, store.results.runs)
    return folder, summary, document, write_report(folder, summary, document).as_uri()


def test_quality_is_plotted_beside_its_jank(page, written):
    page.goto(written[-1])
    janks = page.locator(":is([aria-label*='jank, points'], [aria-label*='jank, % against sec'])")
    assert janks.count() == 2 * len(NAMES)
    for width in (900, 1100, 1440):
        page.set_viewport_size({"width": width, "height": 700})
        for jank in janks.all():
            quality = jank.locator("..").locator("+ * [role=img]")
            label = jank.get_attribute("aria-label").replace("jank", "quality")
            assert quality.get_attribute("aria-label") == label
            assert quality.bounding_box()["y"] == jank.bounding_box()["y"]


def test_names_stay_text_in_every_format(page, written, capsys):
    folder, summary, document, url = written
    page.goto(url)

    assert page.locator("script").count() == 0
    assert page.locator(".verdict").inner_text() == summary.verdict
    assert page.locator("svg").count() >= 15
    show(document)
    printed = capsys.readouterr().out
    for name in NAMES:
        assert page.get_by_role("rowheader", name=name, exact=True).count() > 0
        assert page.get_by_role("heading", name=name, exact=True).count() > 0
        assert name in printed
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375

    assert r"| \<script>alert(1)\</script> |" in (folder / "report.md").read_text()
    with page.expect_download() as download:
        page.get_by_text("Download as CSV").first.click()
    saved = (folder / "tables" / "jank-and-quality.csv").read_text()
    assert download.value.path().read_text() == saved
    rows = list(csv.DictReader(saved.splitlines()))
    assert "'=1+1" in [row["Workload"] for row in rows]
    assert float(rows[0]["Jank % low"]) <= float(rows[0]["Jank %"]) == 1.25
