"""`drift`."""

from pathlib import Path
from typing import Annotated

import typer

from harness.cli.common import GATE_FAILED, Json, Quick, study_folder
from harness.cli.output import publish
from harness.errors import InputError


def drift(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="A result folder (results/study), or the study's two JSONL files."),
    ] = None,
    quick: Quick = False,
    json: Json = False,
) -> None:
    """Check that B1 behaved alike in both parts. STOP exits with 1."""
    from harness.report.document import Document
    from harness.report.study import drift_section
    from harness.stored import read_results
    from harness.study.drift import drift_gate

    gate = drift_gate(read_results(paths or [study_folder(None, quick)]).runs)
    if gate is None:
        raise InputError("the drift gate needs B1 runs of both Part 1 and Part 2 on one workload")
    publish(gate, Document("Drift", gate.verdict, [drift_section(gate)]), json)
    raise typer.Exit(GATE_FAILED if gate.verdict == "STOP" else 0)
