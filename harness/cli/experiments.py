"""`experiments`."""

from pathlib import Path
from typing import Annotated

import typer

from harness.cli.common import Json, WeightsFile, ranged
from harness.cli.output import publish
from harness.errors import InputError
from harness.study.experiments import NAMES, THE_FOUR

# The weights that each experiment leaves in the folder.
TRAINED = {
    "distillation": ["distilled"],
    "dagger": ["dagger", "dagger-as-proposed"],
    "grid": ["grid", "grid-as-proposed"],
}


def experiments(
    names: Annotated[
        list[str] | None,
        typer.Argument(help=f"All by default; `four` for the first four; or {', '.join(NAMES)}."),
    ] = None,
    seed: Annotated[int, ranged("The seed that is shown alone.", 0, 2**32)] = 42,
    seeds: Annotated[int, ranged("Seeds for estimates; repairs use a fifth.", 1, 10_000)] = 100,
    weights: WeightsFile = None,
    plots: Annotated[bool, typer.Option(help="Write the report, plots and weights.")] = True,
    out: Annotated[Path, typer.Option(help="Where to write them.")] = Path("results/experiments"),
    json: Json = False,
) -> None:
    """Run the article's four experiments, its three repairs, and tests of its claims."""
    from harness.catalogue.names import split_list
    from harness.report.experiments import experiments_document
    from harness.study.experiments.lab import Lab, run_experiments

    groups = {"all": NAMES, "four": THE_FOUR}
    typed = split_list(",".join(names or ["all"]).lower())
    chosen = dict.fromkeys(name for word in typed for name in groups.get(word, [word]))
    if unknown := chosen.keys() - set(NAMES):
        raise InputError(f"unknown experiment '{min(unknown)}'; there are {', '.join(NAMES)}")
    if weights and "tier" not in chosen:
        raise InputError("--weights would be ignored; only the experiment `tier` reads them")
    if weights or plots:
        from harness.records.weights import read_weights, write_weights
    if plots:
        from harness.report.folder import check_report
        from harness.writing import check_files

        check_report(out, pictures=True)
        check_files(*(out / f"{file}.json" for name in chosen for file in TRAINED.get(name, [])))
    lab = Lab(seed, seeds, read_weights(weights) if weights else None)
    results = run_experiments(list(chosen), lab)
    if plots:
        for name, result in results.items():
            for file in TRAINED.get(name, []):
                training = {"experiment": name, "seed": seed}
                write_weights(out / f"{file}.json", result.weights[file], training)
    tables = {name: result.tables for name, result in results.items()}
    publish(tables, experiments_document(results, lab), json, out if plots else None, pictures=True)
