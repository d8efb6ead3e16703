"""A command's result, printed and written."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

if TYPE_CHECKING:
    from harness.report.document import Document


def publish(
    result: Any,
    document: "Document",
    as_json: bool,
    folder: Path | None = None,
    as_markdown: bool = False,
    pictures: bool = False,
    attached: dict[str, bytes] | None = None,
) -> None:
    """Print a result. With a folder, write its report first: the reader may stop listening."""
    page = None
    if folder:
        from harness.report.folder import write_report

        page = write_report(folder, result, document, pictures, attached)
    if as_json:
        from harness.files import dump

        sys.stdout.write(dump(result, indent=2).decode())
    elif as_markdown:
        from harness.report.markdown import markdown

        sys.stdout.write(markdown(document))
    else:
        from harness.report.terminal import show

        show(document)
    if page:
        typer.echo(f"Report: {page}", err=True)
