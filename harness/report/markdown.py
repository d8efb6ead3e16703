"""Documents as GitHub-flavoured Markdown."""

import re

from harness.judge.charts import Chart
from harness.report.document import Document, Gallery, Table


def markdown(document: Document, pictures: bool = False) -> str:
    """With `pictures`, each chart is a link to a PNG file beside the text."""
    blocks = [f"# {_escape(document.title)}"]
    if document.verdict:
        blocks.append(f"**{_escape(document.verdict)}**")
    blocks += [_escape(line) for line in (document.margin, document.terms) if line]
    blocks += [f"> {_escape(note)}" for note in document.notes]
    for section in document.sections:
        parts = [part for part in section.parts if not isinstance(part, Gallery)]
        if parts := [part for part in parts if pictures or not isinstance(part, Chart)]:
            blocks += [f"## {_escape(section.title)}", *map(_part, parts)]
    return "\n\n".join(blocks) + "\n"


def _part(part: str | Table | Chart) -> str:
    if isinstance(part, Chart):
        return f"![{_escape(part.description)}]({part.name}.png)"
    if isinstance(part, str):
        return f"```\n{part}\n```" if part.count("\n") > 1 else _escape(part)
    header, *rows = [[_escape(str(cell)) for cell in row] for row in (part.columns, *part.rows)]
    rule = ["--:" if part.is_figure(index) else "---" for index in range(len(header))]
    caption = part.caption and f"{_escape(part.caption)}:\n\n"
    return caption + "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def _escape(text: str) -> str:
    return re.sub(r"[\\`*|<&~]|(?<=\])\(|\b_|_\b", r"\\\g<0>", text).replace("\n", " ")
