"""`profile`."""

from pathlib import Path
from typing import Annotated

import typer

from harness.cli.browsing import Browser, Device, Dpr, Headed, ScriptFile, Viewport, page_settings
from harness.cli.common import AllowBusy, Json, Throttle, ranged
from harness.cli.compare import APP_RUN_S
from harness.cli.output import publish
from harness.errors import InputError


def profile(
    app: Annotated[
        str, typer.Argument(help="A built folder, an .html file, a URL, a .js module or a name.")
    ],
    schedulers: Annotated[
        str | None,
        typer.Option(help="Names or .py files to predict for; by default, all that can ship."),
    ] = None,
    duration: Annotated[
        float, ranged("Seconds a visit: the length of the load's cycle.", 1, 600)
    ] = APP_RUN_S,
    browser: Browser = "chromium",
    headed: Headed = False,
    viewport: Viewport = None,
    dpr: Dpr = None,
    device: Device = None,
    script: ScriptFile = None,
    throttle: Throttle = 1.0,
    out: Annotated[
        Path | None, typer.Option(help="The report's folder; by default, one under results/.")
    ] = None,
    allow_busy: AllowBusy = False,
    json: Json = False,
) -> None:
    """Find what an app's levels cost, why its frames are slow, and what to expect elsewhere."""
    from harness import profiling
    from harness.catalogue.apps import find_subjects
    from harness.catalogue.schedulers import find_schedulers
    from harness.files import digest, dump
    from harness.measure.lineup import check_throttle
    from harness.report.folder import check_report
    from harness.report.profile import ATTACHED, attachments, profile_document
    from harness.report.profile_summary import summarise_profile
    from harness.sim.outlook import shippable

    (subject,) = find_subjects([app])
    rivals = find_schedulers(schedulers) if schedulers else shippable()
    for rival in rivals:
        if rival.module is None:
            raise InputError(f"{rival.name} cannot be simulated; measure it with `compare`")
        rival.start(0)
    settings = page_settings(
        duration, "vsync", throttle, allow_busy, browser, headed, viewport, dpr, device, script
    )
    check_throttle(subject, settings)
    folder = out or Path("results", f"profile-{digest(dump([subject.name, settings]))[:8]}")
    check_report(folder, attached=ATTACHED)
    found = profiling.profile(subject, rivals, settings)
    summary = summarise_profile(found, subject)
    publish(summary, profile_document(summary, found), json, folder, attached=attachments(found))
