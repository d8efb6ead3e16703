"""`pretrain`."""

from pathlib import Path
from typing import Annotated

import typer

from harness.cli.common import Json, Quick, ranged, study_folder
from harness.cli.output import publish
from harness.errors import InputError


def pretrain(
    folder: Annotated[
        Path | None, typer.Argument(help="A result folder with a Part 1; results/study by default.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The file to write; by default, the folder's pretrained.json."),
    ] = None,
    epochs: Annotated[int | None, ranged("Passes: 5, or 250 on a quick folder.", 1, 10_000)] = None,
    quick: Quick = False,
    json: Json = False,
) -> None:
    """Train the Predictor's weights on the frames of Part 1's B0 runs."""
    from harness.core.features import FEATURE_NAMES
    from harness.records.results import RUNS
    from harness.records.weights import write_weights
    from harness.report.document import Document, Section
    from harness.stored import read_results
    from harness.study.training import pretrain_from
    from harness.writing import check_files

    folder = study_folder(folder, quick)
    out = out or folder / "pretrained.json"
    if out.name == "weights.json" and (out.parent / RUNS).exists():
        raise InputError(f"{out} is where part2 records its own weights; choose another --out")
    check_files(out)
    weights, training = pretrain_from(read_results([folder]), epochs)
    write_weights(out, weights, training)
    pinned = [FEATURE_NAMES[index] for index in weights.pinned]
    lines = [
        f"{training['samples']:,} frames from {training['runs']} runs.",
        f"Loss {training['loss']:.4f}.",
        f"Inputs that never varied, and are pinned: {', '.join(pinned)}.",
    ]
    document = Document("Pretraining", f"Wrote {out}", [Section("Data", lines)])
    publish({"weights": out, "pinned": pinned, **training}, document, json)
