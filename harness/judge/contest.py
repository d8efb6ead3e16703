"""The question that `compare` asks: which scheduler to ship on each workload."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness.judge.cells import cell, cells_of, describe, group, paired
from harness.judge.duels import Duel, duel, losses
from harness.judge.intervals import ERROR_RATE, FEWEST_BLOCKS
from harness.judge.notes import page_notes
from harness.judge.question import Verdict, blocks, run_health
from harness.judge.shipping import choose, in_words
from harness.records.results import Results
from harness.records.runs import Arm, Run, RunSpec
from harness.records.terms import ContestTerms


@dataclass(frozen=True)
class ContestVerdict(Verdict):
    comparisons: Sequence[Duel]
    ship: dict[str, str | None]


@dataclass(frozen=True)
class Contest:
    terms: ContestTerms

    def batches(self, runs: Sequence[Run], machines: int) -> Iterator[list[RunSpec]]:
        for first in itertools.count(0, machines):
            arms = self.undecided_arms([run for run in runs if run.spec.rep < first])
            if not arms:
                return
            yield blocks([("compare", arm) for arm in arms], first, machines)

    def pairs(self) -> list[tuple[Arm, Arm]]:
        return [
            (a, b)
            for a, b in itertools.combinations(self.terms.arms, 2)
            if a.workload == b.workload and self.terms.baseline in (None, a.scheduler, b.scheduler)
        ]

    def duels(self, runs: Sequence[Run]) -> dict[tuple[Arm, Arm], Duel]:
        """Of the pairs that share a block. The error rate is split evenly over all pairs."""
        cells, pairs = group(runs), self.pairs()
        found = {}
        for a, b in pairs:
            first, second = paired(cells.get(a, []), cells.get(b, []))
            if first:
                found[a, b] = duel(first, second, self.terms, ERROR_RATE / len(pairs))
        return found

    def undecided_arms(self, runs: Sequence[Run]) -> list[Arm]:
        """A beaten arm stops running, unless each is to be held against a baseline."""
        if not self.pairs():  # one page, as it is
            return self.terms.arms if len(runs) < FEWEST_BLOCKS else []
        duels = self.duels(runs)
        beaten = set()
        if self.terms.baseline is None:
            beaten = {Arm(each.workload, each.loser) for each in duels.values() if each.loser}
        wanted: set[Arm] = set()
        for pair in self.pairs():
            is_open = pair not in duels or duels[pair].outcome == "inconclusive"
            if is_open and beaten.isdisjoint(pair):
                wanted.update(pair)
        return [arm for arm in self.terms.arms if arm in wanted]

    def scored(self, results: Results) -> list[Run]:
        cells = group(results.runs)
        return [run for arm in self.terms.arms for run in cells.get(arm, [])]

    def verdict(self, results: Results) -> ContestVerdict:
        runs, health = self.scored(results), run_health(results)
        duels = [] if health.no_verdict() else list(self.duels(runs).values())
        ship: dict[str, str | None] = dict.fromkeys(arm.workload for arm in self.terms.arms)
        if reason := health.no_verdict():
            text = f"No verdict: {reason}."
        elif len(duels) < len(self.pairs()):
            text = "Inconclusive: not every scheduler has run yet."
        elif not duels:
            text = f"As it is, it has {describe(cell(runs))}." if runs else "It has not run yet."
        else:
            sentences = []
            for workload in ship:
                ship[workload], sentence = self._answer(workload, runs, duels)
                sentences.append(f"On {workload}: {sentence}" if len(ship) > 1 else sentence)
            text = " ".join(sentences)
        notes = page_notes(runs, results.manifest)
        return ContestVerdict(
            text, notes, cells_of(runs), duels, health, results.manifest, reason, ship
        )

    def _answer(self, workload: str, runs: list[Run], duels: list[Duel]) -> tuple[str | None, str]:
        rivals = {
            arm.scheduler: members
            for arm, members in group(runs).items()
            if arm.workload == workload
        }
        own = [each for each in duels if each.workload == workload]
        choice = choose(mean_losses(rivals, self.terms.quality_weight), own)
        return choice.ship, in_words(choice, cell(rivals[choice.leader]), own)


def mean_losses(rivals: dict[str, list[Run]], quality_weight: float) -> dict[str, float]:
    return {name: float(losses(runs, quality_weight).mean()) for name, runs in rivals.items()}
