"""The verdict on measured runs, printed and written."""

from pathlib import Path
from typing import TYPE_CHECKING

from harness.cli.output import publish

if TYPE_CHECKING:
    from harness.judge.question import Verdict
    from harness.records.results import Results


def publish_verdict(
    results: "Results", as_json: bool, folder: Path | None, as_markdown: bool = False
) -> "Verdict":
    from harness.report.measured import measured_document
    from harness.stored import question_of

    question = question_of(results)
    verdict = question.verdict(results)
    document = measured_document(verdict, results, question.scored(results))
    publish(verdict, document, as_json, folder, as_markdown)
    return verdict
