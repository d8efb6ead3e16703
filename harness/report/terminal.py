"""Documents on a terminal. Names come from users, so nothing is read as markup."""

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from harness.report.document import Document, Table

PIPED_WIDTH = 200


def rich_table(table: Table) -> RichTable:
    out = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for index, name in enumerate(table.columns):
        justify = "right" if table.is_figure(index) else "left"
        out.add_column(Text(name), justify=justify, overflow="fold")  # type: ignore[arg-type]
    for row in table.rows:
        out.add_row(*(Text(str(cell)) for cell in row))
    return out


def show(document: Document) -> None:
    """The verdict comes last, where the eye is when the output stops."""
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = PIPED_WIDTH
    console.print(document.title, style="bold underline")
    if document.terms:
        console.print(document.terms, style="dim", soft_wrap=True)
    for section in document.sections:
        if not any(isinstance(part, str | Table) for part in section.parts):
            continue
        console.print(f"\n{section.title}", style="bold")
        for part in section.parts:
            if isinstance(part, str):
                console.print(part, soft_wrap=True)
            elif isinstance(part, Table):
                if part.caption:
                    console.print(f"\n{part.caption}", style="italic")
                console.print(rich_table(part))
    console.print()
    for note in document.notes:
        console.print(note, style="yellow", soft_wrap=True)
    if document.margin:
        console.print(document.margin, soft_wrap=True)
    if document.verdict:
        console.print(document.verdict, style="bold", soft_wrap=True)
