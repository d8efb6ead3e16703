"""`doctor`."""

from typing import Annotated

import typer

from harness.cli.common import GATE_FAILED, Json, ranged
from harness.cli.output import publish


def doctor(
    duration: Annotated[float, ranged("Seconds for each of its two runs.", 1, 600)] = 5,
    json: Json = False,
) -> None:
    """Run the study's Part 0, and check that this machine is fit to measure on."""
    from harness.report.document import Document, Section, Table
    from harness.study.doctor import diagnose

    diagnosis = diagnose(duration)
    rows = [["ok" if c.passed else "FAILED", c.name, c.found, c.needed] for c in diagnosis.checks]
    platform = diagnosis.platform
    section = Section(
        f"{platform.browser} on {platform.cpu}, {platform.cores} cores",
        [Table(["", "Check", "Found", "Needed"], rows, labels=4)],
    )
    verdict = f"This machine is {'fit' if diagnosis.passed else 'not fit'} to measure on."
    publish(diagnosis, Document("Doctor", verdict, [section]), json)
    raise typer.Exit(0 if diagnosis.passed else GATE_FAILED)
