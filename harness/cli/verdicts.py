"""The verdict on measured runs, printed and written."""

from pathlib import Path
from typing import TYPE_CHECKING

from harness.cli.output import publish

if TYPE_CHECKING:
    from harness.records.results import Results
    from harness.study.summary import Summary


def publish_results(
    results: "Results", as_json: bool, folder: Path | None, as_markdown: bool = False
) -> "Summary":
    from harness.report.measured import measured_document
    from harness.study.summary import summarise

    summary = summarise(results)
    publish(summary, measured_document(summary, results), as_json, folder, as_markdown)
    return summary
