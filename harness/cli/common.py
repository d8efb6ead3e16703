"""Options and output that the commands share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from harness.report.document import Document

GATE_FAILED = 1
INCONCLUSIVE = 3
STUDY_FOLDER = Path("results/study")
QUICK_FOLDER = Path("results/quick")


def _is_number(value: float | None) -> float | None:
    if value != value:  # NaN slips through every range check
        raise typer.BadParameter("it must be a number")
    return value


def ranged(help: str, low: float, high: float, **more: Any) -> Any:
    return typer.Option(help=help, min=low, max=high, callback=_is_number, **more)


Json = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
Quick = Annotated[bool, typer.Option("--quick", help="The short version, in results/quick.")]
WeightsFile = Annotated[
    Path | None, typer.Option(help="Pretrained weights: a file of ours, or the study's.")
]
AllowBusy = Annotated[
    bool, typer.Option("--allow-busy", help="Keep runs that other work on the machine disturbed.")
]


def study_folder(given: Path | None, quick: bool) -> Path:
    return given or (QUICK_FOLDER if quick else STUDY_FOLDER)


def publish(
    result: Any,
    document: "Document",
    as_json: bool,
    folder: Path | None = None,
    as_markdown: bool = False,
) -> None:
    """Print a result, and with a folder, write its report there too."""
    from harness.report.markdown import markdown
    from harness.study.documents import dump
    from harness.study.files import write_atomically

    if as_json:
        sys.stdout.write(dump(result, indent=2).decode())
    elif as_markdown:
        sys.stdout.write(markdown(document))
    else:
        from harness.report.terminal import show

        show(document)
    if folder:
        write_atomically(folder / "report.json", dump(result, indent=2))
        write_atomically(folder / "report.md", markdown(document).encode())
        typer.echo(f"Report: {folder / 'report.md'}", err=True)
