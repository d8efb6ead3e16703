"""The published runs, and all that quotes them."""

import json
import re
import shutil
from collections import Counter

import pytest

from harness import api
from harness.catalogue.schedulers import find_scheduler, shipped
from harness.core.frame import INTERVAL_MS, LEVEL
from harness.judge.cells import group
from harness.judge.metrics import Tally
from harness.records.manifest import Settings
from harness.records.runs import seed_for
from harness.records.weights import read_weights
from harness.sim.replay import replay
from harness.study.training import pretrain_from
from tests.support import ROOT, summarise

REFERENCE = ROOT / "results" / "reference"
FOLDERS = [path.parent for path in sorted(REFERENCE.rglob("manifest.json"))]
each_folder = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def quoted_cells(page):
    """From each table that has a column for each scheduler and a row for each workload."""
    for table in re.findall(r"(?m)(?:^\|.*\n)+", (ROOT / page).read_text()):
        header, _, *rows = [re.split(r" *\| *", line)[1:-1] for line in table.splitlines()]
        if all(re.fullmatch(r"`[\w-]+`", name) for name in header[1:]):
            for workload, *texts in rows:
                for scheduler, text in zip(header[1:], texts, strict=True):
                    yield workload.strip("`"), scheduler.strip("`"), text


def as_quoted(cell):
    published = "" if cell.published_jank is None else f" ({100 * cell.published_jank:.2f})"
    return f"{100 * cell.jank:.2f} / {100 * cell.quality:.1f}{published}"


@pytest.mark.parametrize("page", ["README.md", "docs/results.md"])
def test_the_manuals_tables_are_those_of_the_records(page):
    recorded = {
        (cell.workload, cell.scheduler, as_quoted(cell))
        for folder in FOLDERS
        for cell in summarise(api.load(folder)).cells
    }
    quoted = set(quoted_cells(page))
    assert len(quoted) >= 29
    assert quoted - recorded == set()


@each_folder
def test_the_manual_has_each_cell_that_was_measured_on_vsync(folder):
    results, page = api.load(folder), (ROOT / "docs/results.md").read_text()
    assert str(folder.relative_to(ROOT) / "report.md") in page
    if results.manifest.settings.pacing == "vsync":
        for cell in summarise(results).cells:
            figures = f"{100 * cell.jank:.2f} | {100 * cell.quality:.1f}"
            assert f"| {cell.n} | {figures} | {cell.switches_per_min:.0f} |" in page


def test_the_study_has_all_of_its_runs():
    study = api.load(REFERENCE)
    assert Counter(run.spec.part for run in study.runs) == {"part1": 120, "part2": 88}
    assert study.manifest.settings == Settings()


@each_folder
def test_each_run_is_a_full_one_and_its_figures_follow_from_its_frames(folder):
    results = api.load(folder)
    settings = results.manifest.settings
    assert (settings.quick, settings.allow_busy, settings.throttle) == (False, False, 1)
    for run in results.runs:
        frames = results.seen_frames(run)
        found = Tally(run.period_ms, run.levels, settings.warmup_limit_ms).add(frames).metrics()
        assert (found.jank, found.quality) == pytest.approx((run.metrics.jank, run.metrics.quality))
        assert frames[:, INTERVAL_MS].sum() == pytest.approx(1000 * settings.duration_s, abs=200)
        assert run.replay_mismatches == (None if run.spec.scheduler.startswith("as-is") else 0)


def test_report_rebuilds_the_committed_tables_without_a_browser(tempo, tmp_path, monkeypatch):
    monkeypatch.setenv("TEMPO_CHROMIUM", str(tmp_path / "none"))
    shutil.copytree(REFERENCE, tmp_path / "copy", ignore=shutil.ignore_patterns("report.*"))
    assert tempo("report copy").code == 0
    assert (tmp_path / "copy" / "report.md").read_text() == (REFERENCE / "report.md").read_text()
    assert json.loads((tmp_path / "copy" / "report.json").read_text())["notes"] == []


def test_the_weights_in_the_package_come_from_part_1():
    weights, training = pretrain_from(api.load(REFERENCE))
    assert training["runs"] == 40
    assert weights.values == pytest.approx(shipped("pretrained").values, abs=1e-6)
    assert weights.pinned == shipped("pretrained").pinned


def test_the_studys_runs_still_replay_with_no_mismatch():
    results, weights = api.load(REFERENCE), read_weights(REFERENCE / "weights.json")
    for arm, (run, *_) in group(results.runs).items():
        frames = results.frames(run)
        decisions, _ = replay(
            find_scheduler(arm.scheduler, weights), seed_for(run.spec.rep), frames
        )
        assert (decisions[:-1] == frames[1:, LEVEL]).all()
