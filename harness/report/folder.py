"""Writes a report into a folder, in every format."""

from pathlib import Path
from typing import Any

from harness.files import dump, write_atomically
from harness.judge.charts import Chart
from harness.report.document import Document
from harness.report.html import html
from harness.report.markdown import markdown
from harness.report.plots import png
from harness.report.spreadsheet import csv_files


def write_report(folder: Path, result: Any, document: Document, pictures: bool = False) -> Path:
    """Returns the page to open. With `pictures`, charts are also written as PNG files."""
    files = {
        "report.json": dump(result, indent=2),
        "report.md": markdown(document, pictures).encode(),
        "report.html": html(document).encode(),
    }
    files |= {f"tables/{name}": text.encode() for name, text in csv_files(document).items()}
    if pictures:
        files |= {f"{c.name}.png": png(c) for c in document.parts() if isinstance(c, Chart)}
    for name, data in files.items():
        write_atomically(folder / name, data)
    return folder / "report.html"
