"""The question that `gate` asks: limits on a candidate, and its distance from a base."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from harness.core.frame import Array
from harness.judge.cells import (
    cell,
    cells_of,
    describe,
    group,
    paired,
    qualities,
    switches_per_min,
    values,
)
from harness.judge.defects import defects
from harness.judge.limits import Check, Finding, Limit, check
from harness.judge.notes import page_notes
from harness.judge.question import Verdict, blocks, run_health
from harness.records.results import Results
from harness.records.runs import Arm, Run, RunSpec
from harness.records.terms import GateTerms

ADAPTIVE, FIXED = "gate", "cost"  # the parts: runs with the scheduler, and runs held at full
AT_FULL = "b0"
COST = "rise in cost"
COST_FIRST_BLOCKS = 8  # enough for it to fail
SMALLEST_COST_MS = 1.0  # below this, a rise is noise however large its share


@dataclass(frozen=True)
class GateVerdict(Verdict):
    gate: Finding | None
    checks: list[Check]
    defects: list[str]


@dataclass(frozen=True)
class Gate:
    terms: GateTerms

    def continuing(self, results: Results) -> "Gate":
        """Only an unfinished gate on the same terms goes on. Any other starts on fresh runs."""
        earlier = results.manifest.terms if results.manifest and results.runs else None
        if not isinstance(earlier, GateTerms):
            return self
        is_same = earlier == replace(self.terms, first_block=earlier.first_block)
        if is_same and Gate(earlier).finding(results.runs) == "inconclusive":
            return Gate(earlier)
        return Gate(replace(self.terms, first_block=1 + max(run.spec.rep for run in results.runs)))

    def batches(self, runs: Sequence[Run], machines: int) -> Iterator[list[RunSpec]]:
        """The cost comes first, since it decides soonest."""
        for first in itertools.count(self.terms.first_block, machines):
            so_far = [run for run in runs if run.spec.rep < first]
            if self.finding(so_far) != "inconclusive":
                return
            undecided = {each.name for each in self.checks(so_far) if each.verdict != "pass"}
            arms = [(FIXED, arm) for arm in self.fixed_arms() if COST in undecided]
            is_early = first < self.terms.first_block + COST_FIRST_BLOCKS
            if undecided != {COST} and not (arms and is_early):
                arms += [(ADAPTIVE, arm) for arm in self.terms.arms]
            yield blocks(arms, first, machines)

    def scored(self, results: Results) -> list[Run]:
        runs = self._part(results.runs, ADAPTIVE) or self._part(results.runs, FIXED)
        return sorted(runs, key=lambda run: run.spec.workload != self.terms.candidate.workload)

    def checks(self, runs: Sequence[Run]) -> list[Check]:
        limits = list(self._limits(runs))
        return [check(limit, len(limits)) for limit in limits]

    def defects(self, runs: Sequence[Run]) -> list[str]:
        """What fails the gate whatever the figures say."""
        adaptive, fixed = group(self._part(runs, ADAPTIVE)), group(self._part(runs, FIXED))
        sides = [
            fixed.get(Arm(arm.workload, AT_FULL), []) + adaptive.get(arm, [])
            for arm in self.terms.arms
        ]
        found = defects(*sides)
        if self.terms.min_quality and any(run.metrics.quality is None for run in sides[0]):
            found.append("its quality is unknown, since it has no canvas and no scheduler of ours")
        return found

    def finding(self, runs: Sequence[Run]) -> Finding:
        found = {each.verdict for each in self.checks(runs)}
        if "fail" in found or self.defects(runs):
            return "fail"
        return "pass" if found == {"pass"} else "inconclusive"

    def verdict(self, results: Results) -> GateVerdict:
        runs = [run for run in results.runs if run.spec.rep >= self.terms.first_block]
        setbacks = [each for each in results.setbacks if each.spec.rep >= self.terms.first_block]
        health = run_health(Results(runs, setbacks))
        reason = health.no_verdict()
        return GateVerdict(
            verdict=f"No verdict: {reason}." if reason else self._in_words(runs),
            notes=page_notes(runs, results.manifest),
            cells=cells_of(self.scored(results)),
            comparisons=[],
            health=health,
            manifest=results.manifest,
            no_verdict=reason,
            gate=None if reason else self.finding(runs),
            checks=[] if reason else self.checks(runs),
            defects=self.defects(runs),
        )

    def _part(self, runs: Sequence[Run], part: str) -> list[Run]:
        first = self.terms.first_block
        return [run for run in runs if run.spec.part == part and run.spec.rep >= first]

    def fixed_arms(self) -> list[Arm]:
        """None where only the scheduler differs, since that cannot change the cost at full."""
        candidate, base = self.terms.candidate, self.terms.base
        if not base or base.workload == candidate.workload or self.terms.max_cost_rise is None:
            return []
        return [Arm(candidate.workload, AT_FULL), Arm(base.workload, AT_FULL)]

    def _limits(self, runs: Sequence[Run]) -> Iterator[Limit]:
        terms, cells = self.terms, group(self._part(runs, ADAPTIVE))
        own = cells.get(terms.candidate, [])
        if terms.max_jank is not None:
            yield Limit("jank", "at most", 100 * terms.max_jank, "%", 100 * values(own, "jank"))
        if terms.min_quality is not None:
            quality = 100 * qualities(own)
            yield Limit("quality", "at least", 100 * terms.min_quality, "%", quality)
        if terms.max_switches is not None:
            changes = switches_per_min(own)
            yield Limit("changes of level", "at most", terms.max_switches, " a minute", changes)
        if terms.max_cost_rise is not None and (arms := self.fixed_arms()):
            fixed = group(self._part(runs, FIXED))
            rise = _cost_rise(*paired(fixed.get(arms[0], []), fixed.get(arms[1], [])))
            yield Limit(COST, "at most", 100 * terms.max_cost_rise, "%", 100 * rise)
        if terms.base:
            # Under a scheduler, equal versions differ by more than these margins from run to run.
            has_cost = bool(self.fixed_arms())
            new, old = paired(own, cells.get(terms.base, []))
            jank = 100 * (values(new, "jank") - values(old, "jank"))
            yield Limit("change in jank", "at most", terms.margin_pp, " points", jank, has_cost)
            quality = 100 * (qualities(new) - qualities(old))
            least = -terms.quality_margin_pp
            yield Limit("change in quality", "at least", least, " points", quality, has_cost)

    def _in_words(self, runs: Sequence[Run]) -> str:
        finding = self.finding(runs)
        reasons = self.defects(runs)
        reasons += [
            f"{c.name} is {c.value:z.2f}{c.unit} and must be {c.bound} {c.limit:g}{c.unit}"
            for c in self.checks(runs)
            if c.verdict == finding and c.value is not None
        ]
        opening = {"pass": "passes", "fail": "fails", "inconclusive": "is inconclusive"}[finding]
        text = f"The gate {opening}: {'; '.join(reasons) or 'there are too few runs'}."
        if own := group(self._part(runs, ADAPTIVE)).get(self.terms.candidate):
            text += f" It has {describe(cell(own))}."
        return text


def _cost_rise(new: list[Run], old: list[Run]) -> Array:
    """In the main thread's time or in the interval, which also sees a GPU that falls behind."""
    cost_ms, base_ms = values(new, "cost_ms"), values(old, "cost_ms")
    on_main = (cost_ms - base_ms) / np.maximum(base_ms, SMALLEST_COST_MS)
    in_interval = values(new, "mean_dt_ms") / values(old, "mean_dt_ms") - 1
    return np.asarray(np.maximum(on_main, in_interval))
