"""Writes a report into a folder, in every format."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote_to_bytes

from harness.errors import InputError
from harness.files import dump
from harness.judge.charts import Chart
from harness.records.results import RUNS
from harness.report.document import Document
from harness.report.html import html
from harness.report.markdown import markdown
from harness.report.plots import png
from harness.report.spreadsheet import csv_files
from harness.writing import FileSet

HTML, MARKDOWN, JSON = "report.html", "report.md", "report.json"
_DOWNLOAD = re.compile(r'download="([\w-]+\.csv)" href="data:text/csv;charset=utf-8,([^"]*)"')
_WORD = re.compile(r"[^\W_]+")


def check_report(
    folder: Path | None,
    *,
    of_its_runs: bool = False,
    pictures: bool = False,
    attached: Sequence[str] = (),
) -> None:
    """Call this before the work. A result folder takes only a report `of_its_runs`."""
    if folder is None:
        return
    is_measured = (folder / RUNS).exists()
    if is_measured and not of_its_runs:
        raise InputError(f"{folder} holds measured runs and their report; choose another --out")
    report = _report_in(folder)
    names = [HTML, MARKDOWN, JSON, *attached, *report.versions]
    if not (is_measured or report.versions):
        # Tables and pictures get their names from the results, so any of these may be in the way.
        found = [*folder.glob("tables/*.csv"), *(folder.glob("*.png") if pictures else [])]
        names += sorted(path.relative_to(folder).as_posix() for path in found)
    report.check([*names, "tables/.csv"])  # the last stands for the tables to come


def write_report(
    folder: Path,
    result: Any,
    document: Document,
    pictures: bool = False,
    attached: dict[str, bytes] | None = None,
) -> Path:
    """Returns the page to open. With `pictures`, charts are also written as PNG files."""
    files = {
        JSON: dump(result, indent=2),
        MARKDOWN: markdown(document, pictures).encode(),
        HTML: html(document).encode(),
        **(attached or {}),
    }
    files |= {f"tables/{name}": text.encode() for name, text in csv_files(document).items()}
    if pictures:
        files |= {f"{c.name}.png": png(c) for c in document.parts() if isinstance(c, Chart)}
    _report_in(folder).write(files)
    return folder / HTML


def _report_in(folder: Path) -> FileSet:
    report = FileSet(folder, "report")
    if not report.versions and (folder / RUNS).exists():
        for name, data in _recognised(folder).items():
            report.adopt(name, data)
    return report


def _recognised(folder: Path) -> dict[str, bytes]:
    """The report of a result folder that has no ledger: one from git, or from version 0.1.0.

    Its page vouches for the rest: it has each table whole, and all the Markdown's words in order.
    """
    paths = [folder / name for name in (HTML, MARKDOWN, JSON)]
    found = {path.name: path.read_bytes() for path in paths if path.is_file()}
    page, text = (found.get(name, b"").decode(errors="replace") for name in (HTML, MARKDOWN))
    ours = {}
    if re.match(rb'\{\s*"verdict":', found.get(JSON, b"")) and b'"manifest":' in found[JSON]:
        ours[JSON] = found[JSON]
    if " · Tempo harness</title>" in page:
        ours[HTML] = found[HTML]
        ours |= {f"tables/{name}": unquote_to_bytes(csv) for name, csv in _DOWNLOAD.findall(page)}
        rest_of_page = iter(_WORD.findall(page))
        if text and all(word in rest_of_page for word in _WORD.findall(text)):
            ours[MARKDOWN] = found[MARKDOWN]
    return ours
