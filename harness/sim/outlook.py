"""What schedulers would do in a fitted situation: on this machine, and on others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from harness.catalogue.built_in import BUILT_IN, ORACLE
from harness.catalogue.contenders import BEST_FIXED
from harness.catalogue.schedulers import Scheduler, find_scheduler
from harness.catalogue.situations import Situation
from harness.judge.cells import Cell, cells_of
from harness.records.runs import BASE_SEED, Run
from harness.sim.cases import all_cases, run_cases
from harness.sim.engine import Conditions
from harness.sim.ranking import Ranking, ranking

REPS = 10
FAST_HZ = 120
SLOWER = (2, 4)
ONE_LEVEL = ("fixed", "always-reduce", "always-degrade", "always-lowest")  # best-fixed stands in


@dataclass(frozen=True)
class Outlook:
    """`slower` and `hz` say how the device differs from the one that was measured."""

    device: str
    slower: float
    hz: float
    ranking: Ranking
    cells: list[Cell]
    fixed_janks: list[float]


def shippable() -> list[Scheduler]:
    return [find_scheduler(name) for name in BUILT_IN if name not in (ORACLE, *ONE_LEVEL)]


def outlooks(situation: Situation, schedulers: Sequence[Scheduler], hz: float) -> list[Outlook]:
    """The first is that of the measured device, whose display runs at `hz`."""
    devices = [("this machine", 1, hz), *((f"{n} times slower", n, hz) for n in SLOWER)]
    if round(hz) != FAST_HZ:
        devices.append((f"{FAST_HZ} Hz", 1, FAST_HZ))
    return [_outlook(situation, schedulers, *device) for device in devices]


def _outlook(
    situation: Situation, schedulers: Sequence[Scheduler], device: str, slower: float, hz: float
) -> Outlook:
    there = replace(situation.slowed(slower), hz=hz)

    def simulated(some: Sequence[Scheduler]) -> list[Run]:
        return run_cases(all_cases(some, [there], REPS), Conditions(), BASE_SEED)

    fixed = simulated([find_scheduler(f"fixed:level={n}") for n in range(len(there.levels))])
    best = ranking(device, fixed).standings[0].scheduler
    runs = [
        replace(run, spec=replace(run.spec, scheduler=BEST_FIXED))
        for run in fixed
        if run.spec.scheduler == best
    ]
    runs += simulated(schedulers)
    janks = {cell.scheduler: cell.jank for cell in cells_of(fixed)}
    fixed_janks = [janks[f"fixed:level={n}"] for n in range(len(there.levels))]
    return Outlook(device, slower, hz, ranking(device, runs), cells_of(runs), fixed_janks)
