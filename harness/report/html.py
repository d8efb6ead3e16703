"""A document as one HTML file that needs nothing else."""

import base64
from urllib.parse import quote

import jinja2

from harness.files import PAGE
from harness.judge.charts import Chart
from harness.report import plots
from harness.report.document import Document, Figure, Gallery, Table
from harness.report.spreadsheet import csv_name, csv_text


def html(document: Document) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("harness.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["table"] = lambda part: isinstance(part, Table)
    environment.tests["chart"] = lambda part: isinstance(part, Chart)
    environment.tests["gallery"] = lambda part: isinstance(part, Gallery)
    environment.tests["with_interval"] = lambda cell: isinstance(cell, Figure)
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    return environment.get_template("report.html").render(
        document=document,
        theme=(PAGE / "theme.css").read_text(encoding="utf-8"),
        plots=plots,
        csv_name=csv_name,
        csv_url=lambda table: f"data:text/csv;charset=utf-8,{quote(csv_text(table))}",
    )
