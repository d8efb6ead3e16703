"""Finding, installing and configuring Chromium."""

import logging
import os
import platform
import shutil
import subprocess
import sys

from harness.errors import MeasurementError
from harness.records.manifest import Pacing

log = logging.getLogger(__name__)

SETTING = "TEMPO_CHROMIUM"
PROGRAMS = (
    "chromium",
    "chromium-browser",
    "chromium-headless-shell",
    "google-chrome",
    "google-chrome-stable",
)
NO_THROTTLING = [
    "--disable-background-timer-throttling",
    "--disable-renderer-backgrounding",
    "--disable-backgrounding-occluded-windows",
]
FLAGS: dict[Pacing, list[str]] = {
    "uncapped": [
        *NO_THROTTLING,
        "--disable-frame-rate-limit",
        "--disable-gpu-vsync",
        "--disable-gpu",
    ],
    # Without this, headless Chromium draws in software even beside a GPU.
    "vsync": [*NO_THROTTLING, "--enable-gpu"],
}


def find_chromium(playwrights: str) -> str:
    """The setting, then PATH, then the path of Playwright's own build; else one is installed."""
    if chosen := os.environ.get(SETTING):
        if found := shutil.which(chosen):
            return found
        raise MeasurementError(f"{SETTING} is set to {chosen}, which is not a program")
    if found := _installed(playwrights):
        return found
    ways = [[[sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]]]
    advice = " ".join(ways[0][0])
    if shutil.which("apt-get") and platform.freedesktop_os_release()["ID"] == "debian":
        advice = "sudo apt-get install chromium"
        if os.geteuid() == 0:
            ways.insert(0, [["apt-get", "update"], ["apt-get", "install", "-y", "chromium"]])
    for commands in ways:
        log.info("No Chromium found. Installing it with: %s", " ".join(commands[-1]))
        for command in commands:
            environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
            done = subprocess.run(command, capture_output=True, text=True, env=environment)
        if found := _installed(playwrights):
            return found
        log.info("That failed: %s", (done.stderr or done.stdout).strip().partition("\n")[0])
    raise MeasurementError(f"no Chromium found. Run `{advice}`, or set {SETTING} to its path")


def _installed(playwrights: str) -> str | None:
    return next(filter(None, map(shutil.which, (*PROGRAMS, playwrights))), None)
