"""Documents as GitHub-flavoured Markdown."""

import re

from harness.report.document import Document, Picture, Table


def markdown(document: Document) -> str:
    blocks = [f"# {_escape(document.title)}"]
    blocks += [f"**{_escape(document.verdict)}**"] if document.verdict else []
    blocks += [f"> {_escape(note)}" for note in document.notes]
    for section in document.sections:
        blocks += [f"## {_escape(section.title)}", *map(_part, section.parts)]
    return "\n\n".join(blocks) + "\n"


def _part(part: str | Table | Picture) -> str:
    if isinstance(part, Picture):
        return f"![{_escape(part.description)}]({part.file})"
    if isinstance(part, str):
        return f"```\n{part}\n```" if part.count("\n") > 1 else _escape(part)
    header, *rows = [list(map(_escape, row)) for row in (part.columns, *part.rows)]
    rule = ["--:" if part.is_figure(index) else "---" for index in range(len(header))]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def _escape(text: str) -> str:
    return re.sub(r"[\\`*|<&~]|(?<=\])\(|\b_|_\b", r"\\\g<0>", text).replace("\n", " ")
