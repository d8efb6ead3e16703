"""Writing a result folder, so that a crash at any moment loses at most the run in flight."""

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import filelock

from harness.errors import InputError
from harness.files import digest, dump, naming, remove_drafts, write_atomically
from harness.records.frames import Logs, pack
from harness.records.manifest import MANIFEST, Manifest
from harness.records.results import (
    FRAMES,
    RUNS,
    Results,
    frames_path,
    is_torn,
    read_folder,
    screenshot_path,
)
from harness.records.runs import Run, Setback

log = logging.getLogger(__name__)

FRAMES_BYTES_PER_S = 5000  # twice what the study's workloads take
REPORT_BYTES = 3_000_000


class Store:
    """`results` holds only the runs whose raw frames are intact; the others will be repeated."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.results = Results([], folders=[folder])
        if (folder / MANIFEST).exists() or (folder / RUNS).exists():
            self.results = results = read_folder(folder)
            results.runs = [run for run in results.runs if results.frames_file(run)]
            self._mend_last_line()
            remove_drafts(folder)
            remove_drafts(folder / FRAMES)

    def _mend_last_line(self) -> None:
        with (self.folder / RUNS).open("a+b") as file:
            file.seek(0)
            last = file.read().rpartition(b"\n")[2]
            if is_torn(last):
                file.truncate(file.tell() - len(last))
            else:
                file.write(b"\n")

    @property
    def manifest(self) -> Manifest | None:
        """None until the folder holds a run, since until then it binds to nothing."""
        return self.results.manifest if self.results.runs else None

    def check(self, manifest: Manifest) -> None:
        """Refuse to go on if the folder's runs were measured in another way."""
        if self.manifest and (found := self.manifest.differences(manifest)):
            raise InputError(
                f"{self.folder} holds runs that were measured differently: {'; '.join(found)}. "
                "Choose another folder with --out."
            )

    def require_room(self, measuring_s: float) -> None:
        needed = REPORT_BYTES + FRAMES_BYTES_PER_S * measuring_s
        if (free := shutil.disk_usage(self.folder).free) < needed:
            raise InputError(
                f"the disk that holds {self.folder} has {free / 1e6:.1f} MB free, and these runs "
                f"need about {needed / 1e6:.0f} MB; make room, or choose another with --out"
            )

    def declare(self, manifest: Manifest) -> None:
        """Record what is about to be measured."""
        self.check(manifest)
        self._write(self.manifest.merged(manifest) if self.manifest else manifest)

    def note_fetched(self, files: dict[str, dict[str, str]]) -> None:
        """Each run must have fetched the same content as the others under the same URL."""
        assert self.results.manifest
        latest = self.results.manifest.model_copy(update={"files": files})
        if found := self.results.manifest.differences(latest):
            raise InputError(f"a file changed while it was being measured: {found[0]}")
        self._write(self.results.manifest.merged(latest))

    def _write(self, manifest: Manifest) -> None:
        if manifest != self.results.manifest:
            write_atomically(self.folder / MANIFEST, dump(manifest, indent=2))
        self.results.manifest = manifest

    def add(self, run: Run, logs: Logs) -> None:
        """The frames reach the disk first: a line in runs.jsonl vouches for them."""
        packed = pack(logs)
        write_atomically(frames_path(self.folder, run.spec), packed)
        run = replace(run, frames_sha256=digest(packed))
        self._append(run)
        self.results.runs[:] = [*(old for old in self.results.runs if old.spec != run.spec), run]
        for setback in self.results.set_aside_slow_refresh():
            log.info("%s: set aside (%s).", setback.spec, setback.cause)

    def add_screenshot(self, workload: str, jpeg: bytes) -> None:
        write_atomically(screenshot_path(self.folder, workload), jpeg)

    def add_setback(self, setback: Setback) -> None:
        self._append(setback)
        self.results.setbacks.append(setback)

    def _append(self, attempt: Run | Setback) -> None:
        try:
            with (self.folder / RUNS).open("ab") as file:
                file.write(dump(attempt))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise naming(error, self.folder / RUNS) from error


@contextmanager
def open_store(folder: Path) -> Iterator[Store]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(folder / ".lock").acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"another harness is writing to {folder}") from None
    with lock:
        yield Store(folder)
