"""`simulate`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from harness.cli.common import (
    ALL_FOUR,
    ClusterAddress,
    Column,
    Json,
    Process,
    Scale,
    Schedulers,
    WeightsFile,
    ranged,
)
from harness.cli.output import publish
from harness.errors import InputError


def simulate(
    schedulers: Schedulers = "b0,b1,predictor,always-reduce,always-degrade,oracle",
    workloads: Annotated[
        str, typer.Option(help="Names, recordings, situations' .json files, or family:moving.")
    ] = ALL_FOUR,
    frames: Annotated[int, typer.Option(help="Frames in a run.", max=10**12)] = 3600,
    reps: Annotated[int, typer.Option(help="Runs per cell, or situations of a family.")] = 10,
    overhead: Annotated[float, typer.Option(help="Milliseconds added to every frame.")] = 0.0,
    noise: Annotated[float, typer.Option(help="The overhead's standard deviation, in ms.")] = 0.0,
    reduce: Annotated[float, typer.Option(help="The share of the work done at reduce.")] = 0.7,
    degrade: Annotated[float, typer.Option(help="The share done at degrade.")] = 0.35,
    levels: Annotated[
        str | None, typer.Option(help="A ladder of 2 to 16 shares, best first, such as 1,0.6,0.3.")
    ] = None,
    seamless: Annotated[
        bool | None, typer.Option(help="Whether a change of level goes unseen; so when uncapped.")
    ] = None,
    budget: Annotated[float, typer.Option(help="The frame budget in ms, when uncapped.")] = 16.67,
    pacing: Annotated[
        Literal["uncapped", "vsync"] | None,
        typer.Option(help="Uncapped, unless --hz is given.", case_sensitive=False),
    ] = None,
    hz: Annotated[float | None, typer.Option(help="The refresh rate on vsync; 60.")] = None,
    cores: Annotated[int, ranged("The core count that schedulers see.", 1, 4096)] = 4,
    seed: Annotated[int, typer.Option(help="The first repetition's seed.")] = 42,
    jobs: Annotated[int | None, ranged("Threads; by default, one a core.", 1, 1024)] = None,
    weights: WeightsFile = None,
    column: Column = None,
    process: Process = None,
    scale: Scale = None,
    out: Annotated[Path | None, typer.Option(help="Write the report to this folder.")] = None,
    cluster: ClusterAddress = None,
    json: Json = False,
) -> None:
    """Run schedulers on an ideal clock or a simulated display, with no browser."""
    from harness.catalogue.schedulers import find_schedulers
    from harness.catalogue.workloads import Workload
    from harness.report.simulation import simulation_document, summarise_simulation
    from harness.sim.cases import all_cases, find_loads, run_cases
    from harness.sim.cluster import simulate_on
    from harness.sim.engine import Conditions

    if pacing == "uncapped" and hz is not None:
        raise InputError("--hz is the refresh rate of vsync pacing; drop it or --pacing uncapped")
    if out:
        from harness.report.folder import check_report  # imports matplotlib, which is slow

        check_report(out)
    hz = 60.0 if pacing == "vsync" and hz is None else hz
    ladder = None if levels is None else _ladder(levels)
    conditions = Conditions(
        frames, overhead, noise, reduce, degrade, budget, hz, cores, ladder, seamless
    )
    found = find_schedulers(schedulers, weights)
    loads = find_loads(workloads, column=column, process=process, scale=scale)
    if pacing and not all(isinstance(load, Workload) for load in loads):
        raise InputError("a situation has its own display, so drop --pacing; --hz changes its rate")
    cases = all_cases(found, loads, reps, seed)
    if cluster:
        runs = simulate_on(cluster, cases, conditions, seed)
    else:
        runs = run_cases(cases, conditions, seed, jobs)
    result = summarise_simulation(runs, conditions)
    publish(result, simulation_document(result, loads), json, out)


def _ladder(text: str) -> tuple[float, ...]:
    try:
        return tuple(float(share) for share in text.strip("[] ").split(","))
    except ValueError:
        raise InputError(f"--levels takes shares such as 1,0.6,0.3, not '{text}'") from None
