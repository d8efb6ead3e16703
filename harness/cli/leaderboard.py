"""`leaderboard`."""

from pathlib import Path
from typing import Annotated

import typer

from harness.cli.common import Json, ranged
from harness.cli.output import publish


def leaderboard(
    workloads: Annotated[
        str | None, typer.Option(help="Names or recordings; all synthetic workloads by default.")
    ] = None,
    add: Annotated[str | None, typer.Option(help="More schedulers, such as your .py file.")] = None,
    over_budget: Annotated[
        float | None, ranged("Scale recordings until this share of frames is over budget.", 0, 0.9)
    ] = None,
    frames: Annotated[int, typer.Option(help="Frames in a run.")] = 6000,
    reps: Annotated[int, ranged("Runs per cell.", 1, 1000)] = 5,
    overhead: Annotated[float, typer.Option(help="Milliseconds added to every frame.")] = 0.3,
    noise: Annotated[float, typer.Option(help="The overhead's standard deviation, in ms.")] = 0.1,
    seed: Annotated[int, typer.Option(help="The first repetition's seed.")] = 42,
    out: Annotated[Path, typer.Option(help="Where to write it.")] = Path("results/leaderboard"),
    json: Json = False,
) -> None:
    """Simulate every scheduler on every workload, and plot jank against quality."""
    from harness.catalogue.schedulers import find_schedulers
    from harness.catalogue.workloads import SYNTHETIC, find_workloads
    from harness.report.document import Document
    from harness.report.experiments import result_sections
    from harness.report.folder import check_report
    from harness.sim import leaderboard as boards
    from harness.sim.engine import Conditions

    check_report(out, pictures=True)
    loads = find_workloads(workloads or SYNTHETIC)
    if over_budget is not None:
        loads = [boards.scaled_to(load, over_budget) for load in loads]
    board = boards.Board(Conditions(frames, overhead, noise if overhead else 0), reps, seed)
    results = boards.leaderboard(board, find_schedulers(add) if add else [], loads)
    tables = {name: result.tables[name] for name, result in results.items()}
    document = Document("Leaderboard", "", result_sections(results, {}))
    publish(tables, document, json, out, pictures=True)
