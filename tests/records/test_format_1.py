"""A folder as version 0.1.0 wrote it, with that version's report."""

import json
from pathlib import Path

import pytest

from harness import api
from tests.support import summarise

FOLDER = Path(__file__).with_name("format-1")
REPORTED = json.loads((FOLDER / "report.json").read_text())


def test_it_opens_whole_and_gives_the_same_means():
    results = api.load(FOLDER)
    assert len(results.runs) == 18
    assert all(len(results.frames(run)) > run.metrics.frames for run in results.runs)
    cells = {cell.scheduler: (cell.jank, cell.quality) for cell in api.cells(results)}
    assert cells == {
        cell["scheduler"]: pytest.approx((cell["jank"], cell["quality"]))
        for cell in REPORTED["cells"]
    }


def test_it_keeps_the_loss_that_it_was_judged_by():
    duels = summarise(api.load(FOLDER)).comparisons
    assert all(duel.switches_diff_per_min != 0 for duel in duels)
    assert {duel.b: duel.loss_diff_pp for duel in duels} == {
        duel["b"]: pytest.approx(duel["loss_diff_pp"]) for duel in REPORTED["comparisons"]
    }
