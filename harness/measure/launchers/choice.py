"""Which launcher opens each browser: Playwright's build if it is installed, else the system's."""

import json
import os
import shutil
from functools import partial
from pathlib import Path

from playwright.async_api import async_playwright

from harness.errors import InputError, MeasurementError
from harness.measure.launchers import Launcher
from harness.measure.launchers.driven import DEFAULT_VIEWPORT, Driven
from harness.measure.launchers.staying import Manual, Spawned
from harness.records.manifest import Settings

PACKAGES = {"firefox": "firefox-esr", "webkit": "webkit2gtk-driver xvfb xauth"}
# A new profile would otherwise open tours and fetch updates while we measure.
FIREFOX_PREFERENCES = {
    "browser.aboutwelcome.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "browser.preonboarding.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "termsofuse.bypassNotification": True,
    "app.update.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


async def launcher_for(settings: Settings) -> Launcher:
    engine = settings.engine
    if engine == "chromium":
        return Driven(settings)
    _refuse(
        engine,
        {"--pacing uncapped": settings.pacing == "uncapped", "--throttle": settings.throttle > 1},
    )
    if engine != "manual" and await _playwright_has(engine):
        return Driven(settings)
    _refuse(
        engine, {"--dpr": settings.dpr, "--device": settings.device, "--script": settings.script}
    )
    if engine == "manual":
        _refuse(engine, {"--viewport": settings.viewport})
        return Manual()
    if engine == "firefox" and (program := shutil.which("firefox") or shutil.which("firefox-esr")):
        return Spawned(partial(_firefox, program, settings))
    found = (
        sorted(Path("/usr").glob("lib/*/webkit*gtk-*/MiniBrowser")) if engine == "webkit" else []
    )
    if found and (settings.headed or shutil.which("xvfb-run")):
        return Spawned(partial(_webkit, str(found[-1]), settings))
    raise MeasurementError(
        f"no {engine} found. Run `python -m playwright install {engine}`, or on Debian "
        f"`sudo apt-get install {PACKAGES[engine]}`"
    )


async def _playwright_has(engine: str) -> bool:
    async with async_playwright() as playwright:
        return os.access(playwright[engine].executable_path, os.X_OK)


def _refuse(engine: str, options: dict[str, object]) -> None:
    for option, is_given in options.items():
        if is_given:
            raise InputError(f"{option} does not work with --browser {engine} here; use chromium")


def _firefox(program: str, settings: Settings, url: str, profile: Path) -> list[str]:
    lines = [f'user_pref("{name}", {json.dumps(v)});\n' for name, v in FIREFOX_PREFERENCES.items()]
    (profile / "user.js").write_text("".join(lines), encoding="utf-8")
    width, height = settings.viewport or DEFAULT_VIEWPORT
    command = [program, "--no-remote", "--profile", str(profile)]
    command += ["--width", str(width), "--height", str(height)]
    return [*command, url] if settings.headed else [*command, "--headless", url]


def _webkit(program: str, settings: Settings, url: str, profile: Path) -> list[str]:
    width, height = settings.viewport or DEFAULT_VIEWPORT
    command = [program, f"--geometry={width}x{height}", url]
    screen = f"-screen 0 {width + 200}x{height + 200}x24"
    return command if settings.headed else ["xvfb-run", "-a", "-s", screen, *command]
