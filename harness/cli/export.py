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
    """Write a scheduler as one ES module with no dependencies, and its types."""
    from harness.catalogue.modules import MARK, scheduler_module
    from harness.catalogue.schedulers import find_schedulers
    from harness.files import PAGE, write_atomically
    from harness.report.document import Document

    if out.suffix not in (".mjs", ".js"):
        raise InputError(f"--out must end in .mjs or .js, and {out} does not")
    # TypeScript looks for an .mjs file's types in .d.mts; other tools know only .d.ts.
    types = [out.with_suffix(end) for end in (".d.ts", ".d.mts")[: 1 + (out.suffix == ".mjs")]]
    for path in (out, *types):
        if path.exists() and MARK.encode() not in path.read_bytes():
            raise InputError(f"{path} exists and is not an earlier export; choose another --out")
    code = scheduler_module(find_schedulers([scheduler], weights)[0]).encode()
    write_atomically(out, code)
    for path in types:
        write_atomically(
            path, f"{MARK}\n".encode() + (PAGE / "runtime/scheduler.d.ts").read_bytes()
        )
    size = len(gzip.compress(code))
    result = {"module": out, "types": types, "bytes": len(code), "gzipped_bytes": size}
    verdict = f"Wrote {out} ({size / 1000:.1f} kB gzipped) and {', '.join(map(str, types))}."
    publish(result, Document("Export", verdict, []), json)
