"""Schedulers, workloads and apps as what a browser loads."""

import uuid
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from harness.catalogue.apps import INDEX, BuiltApp, ServedApp, Subject
from harness.catalogue.modules import scheduler_module, workload_module
from harness.catalogue.schedulers import Scheduler
from harness.files import digest
from harness.measure.site import Mount, Site

PROJECT_MARKS = ("package.json", ".git")


@dataclass(frozen=True)
class Target:
    """`url` is that of a module, or of an app's page. `disk` is where the user's files are."""

    role: str
    name: str
    url: str
    fingerprint: str
    generated: dict[str, bytes] = field(default_factory=dict)
    disk: Site = field(default_factory=Site)
    is_app: bool = False

    @property
    def label(self) -> str:
        return f"{self.role} {self.name}"

    @property
    def is_remote(self) -> bool:
        return "://" in self.url.partition("?")[0]

    @property
    def site(self) -> Site:
        return self.disk | Site(dict(self.generated))


def scheduler_target(scheduler: Scheduler, seed: int, prefix: str = "scheduler") -> Target:
    code = scheduler_module(scheduler, seed).encode()
    url, disk = f"{prefix}.mjs", Site()
    if scheduler.module is None and scheduler.path:
        url, mount = _mounted(scheduler.path, f"{prefix}/")
        disk = Site(mounts=(mount,))
    return Target("scheduler", scheduler.name, quote(url), digest(code), {url: code}, disk)


def workload_target(subject: Subject, seed: int, prefix: str = "workload") -> Target:
    if isinstance(subject, ServedApp):
        # A server may answer anything next time, so its runs are never continued.
        return Target("workload", subject.name, subject.url, uuid.uuid4().hex, is_app=True)
    if isinstance(subject, BuiltApp):
        return _built(subject)
    if subject.script is None:
        url, code = f"{prefix}.mjs", workload_module(subject, seed).encode()
        return Target("workload", subject.name, url, digest(code), {url: code})
    if subject.sized_as:
        paths = subject.script, subject.script.with_name("load.js")
        files = {f"{prefix}/{path.name}": path.read_bytes() for path in paths}
        url = f"{prefix}/{subject.script.name}"
        return Target("workload", subject.name, url, digest(*files.values()), files)
    url, mount = _mounted(subject.script, f"{prefix}/")
    disk = Site(mounts=(mount, *_roots(mount.home)))
    fingerprint = digest(subject.script.read_bytes())
    return Target("workload", subject.name, quote(url), fingerprint, disk=disk)


def _built(app: BuiltApp) -> Target:
    path = app.path.resolve()
    if path.is_dir():
        url, mounts, path = "/", [Mount("/", path, path)], path / INDEX
    else:
        url, mount = _mounted(path, "/")
        mounts = [*_roots(mount.home), mount]
    fingerprint, disk = digest(path.read_bytes()), Site(mounts=tuple(mounts))
    return Target("workload", app.name, quote(url) + app.query, fingerprint, disk=disk, is_app=True)


def _mounted(path: Path, prefix: str) -> tuple[str, Mount]:
    """A file's URL among all that it can reach: its project, and at least the folder above."""
    path = path.resolve()
    top = min(_project(path.parent), path.parent.parent, key=lambda folder: len(folder.parts))
    return prefix + path.relative_to(top).as_posix(), Mount(prefix, top, path.parent)


def _roots(home: Path) -> list[Mount]:
    """Where a path such as /a.glb is looked for: upward from the file, and in each public/."""
    folders = [folder for folder in (home, *home.parents) if folder.is_relative_to(_project(home))]
    return [Mount("/", root, home) for folder in folders for root in (folder, folder / "public")]


def _project(home: Path) -> Path:
    """The outermost of the nearest package, the nearest repository and the working directory."""
    above = [home, *home.parents]
    found = [home, *(folder for folder in above if folder == Path.cwd())]
    for mark in PROJECT_MARKS:
        found += [folder for folder in above if (folder / mark).exists()][:1]
    return min(found, key=lambda folder: len(folder.parts))
