"""Options that the commands share."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from harness.study import STUDY_WORKLOADS

GATE_FAILED = 1
INCONCLUSIVE = 3
STUDY_FOLDER = Path("results/study")
QUICK_FOLDER = Path("results/quick")
ALL_FOUR = ",".join(STUDY_WORKLOADS)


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
Schedulers = Annotated[
    str, typer.Option(help="Names, or .py or .js files, separated by commas; see `tempo list`.")
]
Workloads = Annotated[
    str, typer.Option(help="Names, .js modules or recordings, separated by commas.")
]
Column = Annotated[str | None, typer.Option(help="The column of frame times in a CSV recording.")]
Process = Annotated[
    str | None,
    typer.Option(help="The process, or ID/ADDRESS of the swap chain, to take from a recording."),
]
Scale = Annotated[float | None, ranged("A factor on a recording's times.", 1e-6, 1e6)]
PacingOption = Annotated[
    Literal["vsync", "uncapped"],
    typer.Option(
        help="On the display's vsync, or back to back as in the study.", case_sensitive=False
    ),
]
TimeLimit = Annotated[
    float | None, ranged("Seconds after which no block starts; 30 blocks' worth.", 1, 10**7)
]
Throttle = Annotated[float, ranged("Slow the page's CPU by this factor.", 1, 50)]
BlockFolder = Annotated[
    Path | None, typer.Option(help="The result folder; by default, one under results/.")
]
ClusterAddress = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
]
AllowBusy = Annotated[
    bool, typer.Option("--allow-busy", help="Keep runs that other work on the machine disturbed.")
]


def study_folder(given: Path | None, quick: bool) -> Path:
    return given or (QUICK_FOLDER if quick else STUDY_FOLDER)
