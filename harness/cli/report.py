"""`report`."""

from pathlib import Path
from typing import Annotated

import typer

from harness.cli.common import Json
from harness.cli.verdicts import publish_verdict
from harness.errors import InputError


def report(
    paths: Annotated[
        list[Path], typer.Argument(help="Result folders, or the study's JSONL files.")
    ],
    out: Annotated[
        Path | None, typer.Option(help="Where to write the report; by default, the result folder.")
    ] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown.")] = False,
    json: Json = False,
) -> None:
    """Analyse stored runs. No browser is needed."""
    from harness.report.folder import check_report
    from harness.stored import read_results

    results = read_results(paths)
    if not results.runs:
        raise InputError(f"{paths[0]} holds no finished runs")
    folder = out or (results.folders[0] if len(results.folders) == 1 else None)
    is_own = folder is not None and folder.resolve() in map(Path.resolve, results.folders)
    check_report(folder, of_its_runs=is_own)
    publish_verdict(results, json, folder, markdown)
