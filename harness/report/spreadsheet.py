"""A document's tables as CSV."""

import csv
import io
import re

from harness.report.document import NONE, Document, Table

_NUMBER = r"[-+]?(?:[\d.]+(?:e[-+]\d+)?|inf)"
_ESTIMATE = re.compile(rf"({_NUMBER})(%?) \[({_NUMBER}), ({_NUMBER})\]")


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
        cells = ["" if row[index] == NONE else row[index] for row in table.rows]
        found = [_ESTIMATE.fullmatch(cell) if table.is_figure(index) else None for cell in cells]
        columns.append(
            [name, *(m[1] + m[2] if m else c for m, c in zip(found, cells, strict=True))]
        )
        for end, group in (("low", 3), ("high", 4)) if any(found) else ():
            columns.append([f"{name} {end}", *(m[group] + m[2] if m else "" for m in found)])
    out = io.StringIO()
    csv.writer(out).writerows(map(_inert, row) for row in zip(*columns, strict=True))
    return out.getvalue()


def _inert(cell: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = cell.lstrip().startswith(tuple("=+-@")) and not re.fullmatch(f"{_NUMBER}%?", cell)
    return f"'{cell}" if is_formula else cell
