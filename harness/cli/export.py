"""`export`."""

import gzip
from pathlib import Path
from typing import Annotated

import typer

from harness.cli.common import Json, WeightsFile
from harness.cli.output import publish
from harness.errors import InputError


def export(
    scheduler: Annotated[str, typer.Argument(help="A name, or a .py or .js file.")],
    out: Annotated[Path, typer.Option(help="The module to write.")] = Path("scheduler.mjs"),
    weights: WeightsFile = None,
    json: Json = False,
) -> None:
    """Write a scheduler as one ES module with no dependencies, and its types.

    It is tried first, in the simulator and as JavaScript, and refused if it fails in either.
    """
    from harness.catalogue.modules import MARK, scheduler_module
    from harness.catalogue.schedulers import find_schedulers
    from harness.files import PAGE
    from harness.report.document import Document
    from harness.sim.trial import try_out
    from harness.writing import check_files, write_scripts

    if out.suffix not in (".mjs", ".js"):
        raise InputError(f"--out must end in .mjs or .js, and {out} does not")
    # TypeScript looks for an .mjs file's types in .d.mts; other tools know only .d.ts.
    types = [out.with_suffix(".d.ts")]
    if out.suffix == ".mjs":
        types.append(out.with_suffix(".d.mts"))
    check_files(out, *types)
    [found] = find_schedulers([scheduler], weights)
    module = scheduler_module(found)
    try_out(found, module)
    declarations = (PAGE / "runtime/scheduler.d.ts").read_text(encoding="utf-8")
    write_scripts({out: module} | dict.fromkeys(types, f"{MARK}\n{declarations}"))
    code = out.read_bytes()
    size = len(gzip.compress(code))
    result = {"module": out, "types": types, "bytes": len(code), "gzipped_bytes": size}
    verdict = f"Wrote {out} ({size / 1000:.1f} kB gzipped) and {', '.join(map(str, types))}."
    publish(result, Document("Export", verdict, []), json)
