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
    Workloads,
    ranged,
)
from harness.cli.output import publish
from harness.errors import InputError


def simulate(
    schedulers: Schedulers = "b0,b1,predictor,always-reduce,always-degrade,oracle",
    workloads: Workloads = ALL_FOUR,
    frames: Annotated[int, typer.Option(help="Frames in a run.", max=10**12)] = 3600,
    reps: Annotated[int, typer.Option(help="Runs per cell, each with its own seed.")] = 10,
    overhead: Annotated[float, typer.Option(help="Milliseconds added to every frame.")] = 0.0,
    noise: Annotated[float, typer.Option(help="The overhead's standard deviation, in ms.")] = 0.0,
    reduce: Annotated[float, typer.Option(help="The share of the work done at reduce.")] = 0.7,
    degrade: Annotated[float, typer.Option(help="The share done at degrade.")] = 0.35,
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
    """Run schedulers on workloads on an ideal clock, with no browser."""
    from harness.catalogue.schedulers import find_schedulers
    from harness.catalogue.workloads import find_workloads
    from harness.report.simulation import simulation_document, summarise_simulation
    from harness.sim import engine
    from harness.sim.cluster import simulate_on

    if pacing == "uncapped" and hz is not None:
        raise InputError("--hz is the refresh rate of vsync pacing; drop it or --pacing uncapped")
    if out:
        from harness.report.folder import check_report  # imports matplotlib, which is slow

        check_report(out)
    hz = 60.0 if pacing == "vsync" and hz is None else hz
    conditions = engine.Conditions(frames, overhead, noise, reduce, degrade, budget, hz, cores)
    found = (
        find_schedulers(schedulers, weights),
        find_workloads(workloads, column=column, process=process, scale=scale),
    )
    cases = engine.all_cases(*found, reps)
    if cluster:
        runs = simulate_on(cluster, cases, conditions, seed)
    else:
        runs = engine.run_cases(cases, conditions, seed, jobs)
    result = summarise_simulation(runs, conditions)
    publish(result, simulation_document(result), json, out)
