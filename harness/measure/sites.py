"""Schedulers and workloads as files that a page can import."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from harness.catalogue.modules import core_module, scheduler_module, workload_module
from harness.catalogue.schedulers import Scheduler
from harness.catalogue.workloads import Workload
from harness.errors import InputError
from harness.files import PAGE, digest
from harness.measure.server import Site, is_asset

FILES_LIMIT_MB = 200
_QUOTED_PATH = re.compile(r"""["'`]([^"'`\n\0]{1,200}\.\w{2,5})["'`]""")


@dataclass(frozen=True)
class Module:
    url: str
    site: Site

    @property
    def fingerprint(self) -> str:
        return digest(*sorted(self.site.files.values()))


def page_site(index: str, *names: str) -> Site:
    names = ("workloads/loop.js", "probe/log.js", "runtime/sensors.js", *names)
    files = {name: (PAGE / name).read_bytes() for name in names}
    return Site(
        files | {"index.html": (PAGE / index).read_bytes(), "core.js": core_module().encode()}
    )


def scheduler_files(scheduler: Scheduler, seed: int, prefix: str = "scheduler") -> Module:
    code = scheduler_module(scheduler, seed).encode()
    if scheduler.module is None and scheduler.path:
        return _script(scheduler.path, prefix, code)
    return Module(f"./{prefix}.mjs", Site({f"{prefix}.mjs": code}))


def workload_files(workload: Workload, seed: int, prefix: str = "workload") -> Module:
    if workload.script:
        return _script(workload.script, prefix, workload.script.read_bytes())
    return Module(
        f"./{prefix}.mjs", Site({f"{prefix}.mjs": workload_module(workload, seed).encode()})
    )


def _script(path: Path, prefix: str, code: bytes) -> Module:
    """The script with every file that it names. Other assets beside it are served on request."""
    path = path.resolve()
    named = _named_files(path) | {path: code}
    root = Path(os.path.commonpath([file.parent for file in named]))

    def url(file: Path) -> str:
        return (prefix / file.relative_to(root)).as_posix()

    files = {url(file): content for file, content in named.items()}
    return Module(f"./{quote(url(path))}", Site(files, {f"{url(path.parent)}/": path.parent}))


def _named_files(script: Path) -> dict[Path, bytes]:
    """Follows quoted relative paths, as in imports and `new URL(path, import.meta.url)`."""
    found: dict[Path, bytes] = {}
    waiting, total_bytes = [script], 0
    while waiting:
        if (path := waiting.pop()) in found:
            continue
        total_bytes += path.stat().st_size
        if total_bytes > FILES_LIMIT_MB * 1e6:
            raise InputError(
                f"{script} and the files it names pass the limit of {FILES_LIMIT_MB} MB"
            )
        found[path] = path.read_bytes()
        if path.suffix.lower() in (".js", ".mjs"):
            for text in set(_QUOTED_PATH.findall(found[path].decode(errors="replace"))):
                target = (path.parent / text).resolve()
                shared = Path(os.path.commonpath([path.parent, target]))
                if not text.startswith("/") and is_asset(target, shared):
                    waiting.append(target)
    return found
