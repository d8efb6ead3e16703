from dataclasses import replace

import pytest

from harness.judge.gate import Gate
from harness.judge.notes import levels_change_nothing
from harness.records.results import Results
from harness.records.runs import Arm, PageFacts
from harness.records.terms import GateTerms
from tests.support import made_up_run, made_up_runs

NEW, OLD = Arm("new", "s"), Arm("old", "s")
AGAINST_BASE = GateTerms(NEW, OLD, None, None, 2, 5, None, 0.2)


def judged(terms, page=None, base_page=None, jank=0.01, quality=0.9, **figures):
    """Answers each batch, with the candidate's figures as given, until the gate has no more."""
    gate, runs = Gate(terms), []
    for batch in gate.batches(runs, 1):
        for spec in batch:
            if spec.workload == "new":
                run = made_up_run(
                    spec.scheduler, spec.rep, jank, quality, "new", spec.part, **figures
                )
            else:
                run = made_up_run(spec.scheduler, spec.rep, 0.01, 0.9, "old", spec.part)
            facts = page if spec.workload == "new" else base_page
            runs.append(replace(run, page=facts or PageFacts()))
    return gate.verdict(Results(runs)), runs


@pytest.mark.parametrize(
    ("figures", "finding"),
    [
        ({}, "pass"),
        ({"jank": 0.06}, "fail"),
        ({"quality": 0.6}, "fail"),
    ],
)
def test_a_gate_judges_limits_and_regressions(figures, finding):
    assert judged(GateTerms(NEW, None, 0.03, 0.8, 2, 5), **figures)[0].gate == finding
    assert judged(AGAINST_BASE, **figures)[0].gate == finding


def test_runs_on_both_sides_of_a_limit_are_inconclusive():
    runs = made_up_runs("s", [0.0, 0.06] * 4, workload="new", part="gate")
    assert Gate(GateTerms(NEW, None, 0.03, None, 2, 5)).finding(runs) == "inconclusive"


@pytest.mark.parametrize(("per_s", "finding"), [(0.4, "pass"), (0.6, "fail")])
def test_a_gate_limits_changes_of_level(per_s, finding):
    verdict, _ = judged(GateTerms(NEW, None, None, None, 2, 5, 30), switches_per_s=per_s)
    assert verdict.gate == finding
    assert f"{60 * per_s:.0f} changes of level a minute" in verdict.verdict


@pytest.mark.parametrize(
    "slower", [{"cost_ms": 15}, {"mean_dt_ms": 30}], ids=["main thread", "GPU"]
)
def test_a_rise_in_cost_fails_before_any_run_with_the_scheduler(slower):
    verdict, runs = judged(AGAINST_BASE, **slower)
    assert verdict.verdict.startswith("The gate fails: rise in cost is 200.00%")
    assert {run.spec.scheduler for run in runs} == {"b0"}
    assert judged(AGAINST_BASE, cost_ms=5.9)[0].gate == "pass"


@pytest.mark.parametrize(
    ("page", "base_page", "defect"),
    [
        (PageFacts(("no sprite 12",)), PageFacts(("no sprite 7",)), None),
        (PageFacts(("no sprite", "no font")), PageFacts(("no sprite",)), "“no font”"),
        (PageFacts(most_pixels=100), PageFacts(most_pixels=1600), "has 100 pixels"),
        (PageFacts(resting=0.8), PageFacts(resting=0.0), "draws nothing for 80%"),
    ],
)
def test_a_version_fails_on_defects_that_its_base_lacks(page, base_page, defect):
    verdict, _ = judged(AGAINST_BASE, page, base_page)
    assert verdict.gate == ("fail" if defect else "pass")
    assert [defect in text for text in verdict.defects] == ([True] if defect else [])


@pytest.mark.parametrize(("lowest_ms", "is_noted"), [(4.9, True), (2.0, False)])
def test_levels_that_change_nothing_are_noticed(lowest_ms, is_noted):
    runs = [made_up_run("b0", 0, 0), made_up_run("low", 0, 0, 0.35, cost_ms=lowest_ms)]
    assert levels_change_nothing(runs) == is_noted


def test_beside_the_cost_a_noisy_quality_passes_on_its_mean_and_only_on_that():
    def finding(*qualities):
        runs = made_up_runs("s", [0] * len(qualities), quality=0.75, workload="old", part="gate")
        runs += [made_up_run("s", i, 0, q, "new", "gate") for i, q in enumerate(qualities)]
        for workload in ("new", "old"):
            runs += made_up_runs("b0", [0] * 5, workload=workload, part="cost")
        return Gate(AGAINST_BASE).finding(runs)

    assert finding(0.85, 0.65) == finding(0.85, 0.6, 0.6) == "inconclusive"
    assert finding(0.85, 0.65, 0.75) == "pass"
