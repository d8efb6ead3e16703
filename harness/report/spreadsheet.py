"""A document's tables as CSV."""

import csv
import io
import re

from harness.report.document import NONE, Document, Entry, Figure, Table

_NUMBER = r"[-+]?(?:[\d.]+(?:e[-+]\d+)?|inf)"


def csv_files(document: Document) -> dict[str, str]:
    return {
        csv_name(section.title, part): csv_text(part)
        for section in document.sections
        for part in section.parts
        if isinstance(part, Table)
    }


def csv_name(title: str, table: Table) -> str:
    words = re.findall(r"[a-z0-9]+", f"{title} {table.caption.partition(':')[0]}".lower())
    return "-".join(words)[:120] + ".csv"


def csv_text(table: Table) -> str:
    """A figure with an interval becomes three columns."""
    columns = []
    for index, name in enumerate(table.columns):
        cells = [row[index] for row in table.rows]
        columns.append([name, *(_value(cell) for cell in cells)])
        if any(isinstance(cell, Figure) for cell in cells):
            figures = [cell if isinstance(cell, Figure) else Figure("", "", "") for cell in cells]
            columns.append([f"{name} low", *(figure.low for figure in figures)])
            columns.append([f"{name} high", *(figure.high for figure in figures)])
    out = io.StringIO()
    csv.writer(out).writerows(map(_inert, row) for row in zip(*columns, strict=True))
    return out.getvalue()


def _value(cell: Entry) -> str:
    if isinstance(cell, Figure):
        return cell.value
    return "" if cell == NONE else cell


def _inert(cell: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = cell.lstrip().startswith(tuple("=+-@")) and not re.fullmatch(f"{_NUMBER}%?", cell)
    return f"'{cell}" if is_formula else cell
