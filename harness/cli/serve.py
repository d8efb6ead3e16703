"""`serve`."""

from pathlib import Path
from typing import Annotated

import typer

from harness.cli.browsing import Include
from harness.cli.common import Column, Process, Scale, WeightsFile, ranged


def serve(
    port: Annotated[int, ranged("The port on 127.0.0.1; 0 takes a free one.", 0, 65535)] = 0,
    schedulers: Annotated[str | None, typer.Option(help="Your own, to offer as well.")] = None,
    workloads: Annotated[str | None, typer.Option(help="Your own, to offer as well.")] = None,
    weights: WeightsFile = None,
    column: Column = None,
    process: Process = None,
    scale: Scale = None,
    include: Include = None,
    static: Annotated[
        Path | None, typer.Option(help="Write the page to this folder for any host, and exit.")
    ] = None,
) -> None:
    """Serve the demo page on loopback."""
    import asyncio

    from harness.catalogue.built_in import BUILT_IN, ORACLE
    from harness.catalogue.names import split_list, split_options
    from harness.catalogue.schedulers import find_schedulers
    from harness.catalogue.workloads import RENDERED, SYNTHETIC, find_workloads
    from harness.demo import LiveDemo, demo_site, serve_forever, write_site
    from harness.measure.site import Site

    own_schedulers, own_workloads = (split_list(s) if s else [] for s in (schedulers, workloads))
    built_in = ["forecast", *(name for name in BUILT_IN if name != ORACLE)]

    def build() -> Site:
        return demo_site(
            find_schedulers([*own_schedulers, *built_in], weights),
            find_workloads(
                [*own_workloads, *RENDERED, *SYNTHETIC], column=column, process=process, scale=scale
            ),
            include or (),
            is_copy=static is not None,
        )

    if static:
        write_site(build(), static)
        typer.echo(f"Wrote the demo to {static}")
        return
    named = [Path(split_options(text)[0]) for text in (*own_schedulers, *own_workloads)]
    demo = LiveDemo(build, [path for path in (*named, weights) if path and path.is_file()])
    asyncio.run(serve_forever(demo, port, lambda url: typer.echo(f"The demo is at {url}")))
