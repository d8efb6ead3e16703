"""Writing a result folder, so that a crash at any moment loses at most the run in flight."""

import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import filelock
import numpy as np

from harness.core.frame import SIGNAL_NAMES, Array
from harness.errors import InputError
from harness.files import digest, dump, naming, remove_drafts, write_atomically
from harness.records.results import (
    FRAMES,
    MANIFEST,
    RUNS,
    Results,
    differences,
    frames_path,
    is_torn,
    merge,
    read_folder,
)
from harness.records.runs import Manifest, Run

FRAMES_BYTES_PER_S = 2500  # twice what the study's workloads take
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
        self._places = {run.spec: place for place, run in enumerate(self.results.runs)}

    def _mend_last_line(self) -> None:
        with (self.folder / RUNS).open("a+b") as file:
            file.seek(0)
            last = file.read().rpartition(b"\n")[2]
            if is_torn(last):
                file.truncate(file.tell() - len(last))
            else:
                file.write(b"\n")

    def check(self, manifest: Manifest) -> None:
        """Refuse to go on if the folder's runs were measured in another way."""
        stored = self.results.manifest
        if stored and self.results.runs and (found := differences(stored, manifest)):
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
        if self.results.manifest and self.results.runs:
            merge(self.results.manifest, manifest)
        else:
            self.results.manifest = manifest
        write_atomically(self.folder / MANIFEST, dump(self.results.manifest, indent=2))

    def add(self, run: Run, frames: Array | None = None) -> None:
        """The frames reach the disk first: a line in runs.jsonl vouches for them."""
        if frames is not None:
            packed = io.BytesIO()
            np.savez_compressed(packed, **dict(zip(SIGNAL_NAMES, frames.T, strict=True)))
            write_atomically(frames_path(self.folder, run.spec), packed.getvalue())
            run = replace(run, frames_sha256=digest(packed.getvalue()))
        try:
            with (self.folder / RUNS).open("ab") as file:
                file.write(dump(run))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise naming(error, self.folder / RUNS) from error
        if run.status == "ok":
            place = self._places.setdefault(run.spec, len(self._places))
            self.results.runs[place : place + 1] = [run]
        else:
            self.results.setbacks.append(run)


@contextmanager
def open_store(folder: Path) -> Iterator[Store]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(folder / ".lock").acquire(blocking=False)
    except filelock.Timeout:
        raise InputError(f"another harness is writing to {folder}") from None
    with lock:
        yield Store(folder)
