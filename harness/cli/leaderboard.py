"""`leaderboard`."""

from pathlib import Path
from typing import Annotated

import typer

from harness.cli.common import Json, ranged
from harness.cli.output import publish
from harness.errors import InputError


def leaderboard(
    workloads: Annotated[
        str | None,
        typer.Option(help="As for simulate; by default, every family and synthetic workload."),
    ] = None,
    add: Annotated[str | None, typer.Option(help="More schedulers, such as your .py file.")] = None,
    over_budget: Annotated[
        float | None, ranged("Scale recordings until this share of frames is over budget.", 0, 0.9)
    ] = None,
    situations: Annotated[int, ranged("Situations of each family.", 1, 2000)] = 200,
    tune: Annotated[
        bool, typer.Option("--tune", help="Also tune each baseline for each family; takes minutes.")
    ] = False,
    frames: Annotated[int, typer.Option(help="Frames in an uncapped run.")] = 6000,
    reps: Annotated[int, ranged("Runs per cell.", 1, 1000)] = 5,
    overhead: Annotated[float, typer.Option(help="Milliseconds added to every frame.")] = 0.3,
    noise: Annotated[float, typer.Option(help="The overhead's standard deviation, in ms.")] = 0.1,
    seed: Annotated[int, typer.Option(help="The first repetition's seed.")] = 42,
    out: Annotated[Path, typer.Option(help="Where to write it.")] = Path("results/leaderboard"),
    json: Json = False,
) -> None:
    """Rank every scheduler on families of simulated displays, and uncapped."""
    from harness.catalogue.schedulers import find_schedulers
    from harness.catalogue.workloads import FAMILY, SYNTHETIC
    from harness.report.folder import check_report
    from harness.report.leaderboard import leaderboard_document
    from harness.sim import leaderboard as boards
    from harness.sim.cases import Family, find_loads
    from harness.sim.engine import Conditions
    from harness.sim.families import FAMILIES

    check_report(out, pictures=True)
    loads = find_loads(workloads or [*(FAMILY + name for name in FAMILIES), *SYNTHETIC])
    if tune and not any(isinstance(load, Family) for load in loads):
        raise InputError("--tune needs a family among the workloads, such as family:moving")
    if over_budget is not None:
        loads = [boards.scaled_to(load, over_budget) for load in loads]
    conditions = Conditions(frames, overhead, noise if overhead else 0)
    terms = boards.Terms(conditions, reps, situations, seed, tune)
    result = boards.leaderboard(terms, find_schedulers(add) if add else [], loads)
    publish(result, leaderboard_document(result), json, out, pictures=True)
