"""The options that say where and how a page is measured."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from harness.cli.common import ranged
from harness.errors import InputError

if TYPE_CHECKING:
    from harness.records.manifest import Engine, Pacing, Settings

LARGEST_SIDE = 10_000

Browser = Annotated[
    Literal["chromium", "firefox", "webkit", "manual"],
    typer.Option(help="With manual, whatever opens the printed link.", case_sensitive=False),
]
Headed = Annotated[bool, typer.Option("--headed", help="Show the browser's window.")]
Viewport = Annotated[str | None, typer.Option(metavar="WxH", help="In CSS pixels; 800x600.")]
Dpr = Annotated[float | None, ranged("Device pixels to a CSS pixel; 1.", 0.1, 10)]
Device = Annotated[
    str | None, typer.Option(help='The screen and touch of a device, such as "Pixel 7".')
]
ScriptFile = Annotated[
    Path | None, typer.Option(help="A Playwright script that logs in, scrolls or drags.")
]
Include = Annotated[
    list[Path] | None,
    typer.Option(help="A file or folder that the animation loads only late; may be repeated."),
]


def page_settings(
    duration_s: float,
    pacing: "Pacing",
    throttle: float,
    allow_busy: bool,
    browser: "Engine",
    headed: bool,
    viewport: str | None,
    dpr: float | None,
    device: str | None,
    script: Path | None,
) -> "Settings":
    from harness.core.score import WARMUP_MS
    from harness.records.manifest import Settings

    return Settings(
        duration_s,
        pacing,
        throttle=throttle,
        # We cannot tell a browser that we did not start from the machine's other work.
        allow_busy=allow_busy or browser == "manual",
        warmup_ms=WARMUP_MS,
        engine=browser,
        headed=headed,
        viewport=_size(viewport) if viewport else None,
        dpr=dpr,
        device=device,
        script=str(script) if script else None,
    )


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*(\d{1,5})\s*[x×*,]\s*(\d{1,5})\s*", text, re.IGNORECASE)
    if not found or not all(0 < int(side) <= LARGEST_SIDE for side in found.groups()):
        raise InputError(f"--viewport must be like 1280x720, up to {LARGEST_SIDE:,}; not '{text}'")
    return int(found[1]), int(found[2])
