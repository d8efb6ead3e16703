"""Reading result folders."""

import codecs
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import Field, RootModel

from harness.core.frame import SIGNALS, Array
from harness.errors import InputError
from harness.files import digest, require_size
from harness.records.documents import parse
from harness.records.frames import PROBE, unpack
from harness.records.manifest import Manifest, read_manifest
from harness.records.runs import Run, RunSpec, Setback
from harness.records.terms import StudyTerms

RUNS = "runs.jsonl"
FRAMES = "frames"
RECORDS_LIMIT_MB = 500
SAME_REFRESH = 0.9

_Line = RootModel[Annotated[Run | Setback, Field(discriminator="status")]]


@dataclass
class Results:
    """`runs` has one good run per spec; `setbacks` has every failed or disturbed attempt."""

    runs: list[Run]
    setbacks: list[Setback] = field(default_factory=list)
    manifest: Manifest | None = None
    folders: list[Path] = field(default_factory=list)

    def failed_specs(self) -> set[RunSpec]:
        """Runs that failed and never succeeded later."""
        failed = {run.spec for run in self.setbacks if run.status == "failed"}
        return failed - {run.spec for run in self.runs}

    def frames(self, run: Run, signals: Iterable[int] = range(SIGNALS)) -> Array | None:
        """What the scheduler was told, a row a frame; None if the file is missing or damaged.

        Signals that were not asked for are NaN.
        """
        data = self.frames_file(run)
        return None if data is None else unpack(data, "", signals)

    def seen_frames(self, run: Run, signals: Iterable[int] = range(SIGNALS)) -> Array | None:
        """The same frames by the probe's own clock, from which the run was scored."""
        data = self.frames_file(run)
        return None if data is None else unpack(data, PROBE, signals)

    def screenshot(self, workload: str) -> bytes | None:
        paths = (screenshot_path(folder, workload) for folder in self.folders)
        return next((path.read_bytes() for path in paths if path.is_file()), None)

    def frames_file(self, run: Run) -> bytes | None:
        for folder in self.folders:
            path = frames_path(folder, run.spec)
            if path.is_file() and digest(data := path.read_bytes()) == run.frames_sha256:
                return data
        return None

    def set_aside_slow_refresh(self) -> list[Setback]:
        """A busy moment can make the display look slow, and then missed vsyncs go uncounted."""
        fastest_hz = max((run.refresh_hz or 0 for run in self.runs), default=0)
        kept, aside = [], []
        for run in self.runs:
            if run.refresh_hz and run.refresh_hz < SAME_REFRESH * fastest_hz:
                cause = f"the display read {run.refresh_hz:.0f} Hz, and {fastest_hz:.0f} in others"
                aside.append(Setback(run.spec, "disturbed", cause, run.started_at, run.host))
            else:
                kept.append(run)
        self.runs[:] = kept
        self.setbacks += aside
        return aside


def frames_path(folder: Path, spec: RunSpec) -> Path:
    readable = re.sub(r"[^\w-]+", "_", f"{spec.part}-{spec.workload[-40:]}-{spec.scheduler[-40:]}")
    return folder / FRAMES / f"{readable}-{spec.rep}-{digest(repr(spec).encode())[:8]}.npz"


def screenshot_path(folder: Path, workload: str) -> Path:
    return folder / FRAMES / f"screenshot-{digest(workload.encode())[:16]}.jpg"


def read_folder(folder: Path) -> Results:
    manifest = read_manifest(folder)
    path, lines = folder / RUNS, [b""]
    if path.exists():
        require_size(path, RECORDS_LIMIT_MB)
        lines = path.read_bytes().removeprefix(codecs.BOM_UTF8).split(b"\n")
    if is_torn(lines[-1]):
        lines.pop()
    attempts = [
        parse(_Line, line, f"{path}:{number}").root
        for number, line in enumerate(lines, 1)
        if line.strip()
    ]
    return collect(attempts, manifest, [folder])


def is_torn(last_line: bytes) -> bool:
    """Whether a crash cut the file's last line short."""
    try:
        json.loads(last_line)
    except ValueError:
        return True
    return False


def collect(
    attempts: Sequence[Run | Setback], manifest: Manifest | None, folders: list[Path]
) -> Results:
    good = {each.spec: each for each in attempts if isinstance(each, Run)}
    bad = {(each.spec, each.started_at): each for each in attempts if isinstance(each, Setback)}
    results = Results(list(good.values()), list(bad.values()), manifest, folders)
    results.set_aside_slow_refresh()
    return results


def read_folders(paths: Sequence[Path]) -> Results:
    """Several folders are pooled only if they were measured alike."""
    pooled, *others = [read_folder(path) for path in paths]
    for other in others:
        assert pooled.manifest and other.manifest
        if found := pooled.manifest.differences(other.manifest):
            raise InputError(f"cannot pool {paths[0]} with {other.folders[0]}: {'; '.join(found)}")
        if not isinstance(other.manifest.terms, StudyTerms):
            raise InputError("each comparison and gate has its own blocks; report them one by one")
        pooled.manifest = pooled.manifest.merged(other.manifest)
        known = {(run.spec, run.started_at) for run in pooled.runs}
        known |= {(setback.spec, setback.started_at) for setback in pooled.setbacks}
        pooled.runs += [run for run in other.runs if (run.spec, run.started_at) not in known]
        pooled.setbacks += [s for s in other.setbacks if (s.spec, s.started_at) not in known]
        pooled.folders += other.folders
    return pooled
