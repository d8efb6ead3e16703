"""The one rule for giving out a user's files: only those that the animation itself asks for.

A rehearsal in Chromium finds them. The demo, its static copy and a cluster all get the same set.
"""

import logging
import os
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from aiohttp import web
from playwright.async_api import Error, Page

from harness.errors import InputError
from harness.measure.collector import GRACE_S
from harness.measure.host import COOKIE, UNASKED
from harness.measure.launchers.driven import DEFAULT_VIEWPORT, gist
from harness.measure.page import page_site
from harness.measure.rig import unlocked_rig
from harness.measure.server import serving, site_route
from harness.measure.site import Site
from harness.measure.targets import Target
from harness.records.manifest import Settings

log = logging.getLogger(__name__)

REHEARSAL_S = 3.0
REHEARSE = "async (args) => (await import('/workloads/rehearsal.js')).rehearse(...args)"


@dataclass
class Needs:
    urls: set[str] = field(default_factory=set)
    faults: list[str] = field(default_factory=list)

    def note(self, url: str, is_found: bool) -> None:
        if is_found:
            self.urls.add(url)
        elif not url.rpartition("/")[2].startswith(UNASKED):
            self.faults.append(f"it asks for {url}, which is not found")


def trimmed(
    targets: Sequence[Target], include: Sequence[Path], seconds: float = 0, strict: bool = True
) -> list[Target]:
    """The targets with only the files that they need, and those under `include`.

    Unless it is `strict`, a target that fails keeps what it had asked for until then.
    """
    if missing := [path for path in include if not path.exists()]:
        raise InputError(f"--include {missing[0]} does not exist")
    if not any(target.disk.mounts for target in targets):
        return list(targets)
    found = []
    with unlocked_rig(Settings(pacing="vsync")) as rig:
        for target in targets:
            needs = Needs()
            if target.disk.mounts:
                playing_s = max(seconds, REHEARSAL_S)
                rehearsal = partial(_rehearse, target, needs, playing_s)
                try:
                    rig.in_fresh_page(rehearsal, playing_s + GRACE_S)
                except TimeoutError:
                    needs.faults.append("it hangs")
                    rig.stop()
            if needs.faults and strict:
                raise InputError(f"{target.name}: {needs.faults[0]}")
            urls = (needs.urls - target.generated.keys()) | _included(target.disk, include)
            found.append(replace(target, disk=target.disk.only(sorted(urls))))
    return found


def announce(targets: Sequence[Target], verb: str) -> None:
    paths = {file for target in targets for file in target.disk.files.values()}
    for path in sorted(os.path.relpath(path) for path in paths if isinstance(path, Path)):
        log.info("%s %s", verb, path)


async def _rehearse(target: Target, needs: Needs, seconds: float, page: Page) -> None:
    ours = page_site("workloads/rehearsal.html", "workloads/rehearsal.js")
    route = site_route(target.site if target.is_app else ours | target.site, needs.note)
    key = secrets.token_hex(8)

    async def for_our_page(request: web.Request) -> web.StreamResponse:
        if request.cookies.get(COOKIE) != key:
            raise web.HTTPNotFound
        return await route.handler(request)

    page.on("pageerror", lambda error: needs.faults.append(gist(error)))
    async with serving([web.get(route.path, for_our_page)]) as origin:
        await page.context.add_cookies([{"name": COOKIE, "value": key, "url": origin}])
        await page.set_viewport_size({"width": DEFAULT_VIEWPORT[0], "height": DEFAULT_VIEWPORT[1]})
        try:
            if target.is_app:
                await page.goto(origin + target.url)
                await page.wait_for_timeout(1000 * seconds)
            else:
                await page.goto(f"{origin}/workloads/rehearsal.html")
                await page.evaluate(
                    REHEARSE, [target.role, f"{origin}/{target.url}", 1000 * seconds]
                )
        except Error as error:
            needs.faults.append(gist(error).removeprefix("Page.evaluate: "))


def _included(disk: Site, include: Sequence[Path]) -> set[str]:
    """Each URL under which one of these files, or of those in these folders, can be asked for."""
    paths = [
        file.resolve() for path in include for file in (path, *path.rglob("*")) if file.is_file()
    ]
    return {
        url
        for mount in disk.mounts
        for path in paths
        if path.is_relative_to(mount.folder)
        and disk.locate(url := mount.prefix + path.relative_to(mount.folder).as_posix()) == path
    }
