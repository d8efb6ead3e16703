"""Reading result folders."""

import io
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from harness.core.frame import SIGNAL_NAMES, SIGNALS, Array
from harness.errors import InputError
from harness.files import digest, read_text
from harness.records.documents import parse
from harness.records.runs import FORMAT_VERSION, Manifest, Run, RunSpec

MANIFEST = "manifest.json"
RUNS = "runs.jsonl"
FRAMES = "frames"
RECORDS_LIMIT_MB = 500


@dataclass
class Results:
    """`runs` has one good run per spec; `setbacks` has every failed or disturbed attempt."""

    runs: list[Run]
    setbacks: list[Run] = field(default_factory=list)
    manifest: Manifest | None = None
    folders: list[Path] = field(default_factory=list)

    def failed_specs(self) -> set[RunSpec]:
        """Runs that failed and never succeeded later."""
        failed = {run.spec for run in self.setbacks if run.status == "failed"}
        return failed - {run.spec for run in self.runs}

    def frames(self, run: Run, signals: Iterable[int] = range(SIGNALS)) -> Array | None:
        """A run's raw frames, a row each, or None if its file is missing or damaged.

        Signals that were not asked for are NaN.
        """
        data = self.frames_file(run)
        if data is None:
            return None
        with np.load(io.BytesIO(data)) as file:
            columns = {signal: file[SIGNAL_NAMES[signal]] for signal in signals}
        frames = np.full((max(map(len, columns.values())), SIGNALS), np.nan, order="F")
        for signal, column in columns.items():
            frames[:, signal] = column
        return frames

    def frames_file(self, run: Run) -> bytes | None:
        for folder in self.folders:
            path = frames_path(folder, run.spec)
            if path.is_file() and digest(data := path.read_bytes()) == run.frames_sha256:
                return data
        return None


def frames_path(folder: Path, spec: RunSpec) -> Path:
    readable = re.sub(r"[^\w-]+", "_", f"{spec.part}-{spec.workload[-40:]}-{spec.scheduler[-40:]}")
    return folder / FRAMES / f"{readable}-{spec.rep}-{digest(repr(spec).encode())[:8]}.npz"


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(f"{folder} is not a result folder: it has no {MANIFEST}")
    text = read_text(path, RECORDS_LIMIT_MB)
    version = parse(dict, text, str(path)).get("version")
    if version != FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {version}; this program reads {FORMAT_VERSION}"
        )
    return parse(Manifest, text, str(path))


def read_folder(folder: Path) -> Results:
    manifest = read_manifest(folder)
    path = folder / RUNS
    lines = read_text(path, RECORDS_LIMIT_MB).split("\n") if path.exists() else [""]
    if is_torn(lines[-1]):
        lines.pop()
    runs = [parse(Run, line, f"{path}:{n}") for n, line in enumerate(lines, 1) if line.strip()]
    if blank := next((run for run in runs if run.status == "ok" and not run.metrics), None):
        raise InputError(f"{path}: the run of {blank.spec} has no metrics")
    return collect(runs, manifest, [folder])


def is_torn(last_line: str | bytes) -> bool:
    """Whether a crash cut the file's last line short."""
    try:
        json.loads(last_line)
    except ValueError:
        return True
    return False


def collect(runs: list[Run], manifest: Manifest | None, folders: list[Path]) -> Results:
    good = {run.spec: run for run in runs if run.status == "ok"}
    setbacks = {(run.spec, run.started_at): run for run in runs if run.status != "ok"}
    return Results(list(good.values()), list(setbacks.values()), manifest, folders)


def read_folders(paths: Sequence[Path]) -> Results:
    """Several folders are pooled only if they were measured alike."""
    pooled, *others = [read_folder(path) for path in paths]
    for other in others:
        assert pooled.manifest and other.manifest
        if found := differences(pooled.manifest, other.manifest):
            raise InputError(f"cannot pool {paths[0]} with {other.folders[0]}: {'; '.join(found)}")
        if other.manifest.contest or other.manifest.gate:
            raise InputError("each comparison and gate has its own blocks; report them one by one")
        merge(pooled.manifest, other.manifest)
        known = {(run.spec, run.started_at) for run in pooled.runs + pooled.setbacks}
        pooled.runs += [run for run in other.runs if (run.spec, run.started_at) not in known]
        pooled.setbacks += [r for r in other.setbacks if (r.spec, r.started_at) not in known]
        pooled.folders += other.folders
    return pooled


def differences(old: Manifest, new: Manifest) -> list[str]:
    """Every way in which runs under these two manifests would not be comparable."""

    def facts(manifest: Manifest) -> dict[str, Any]:
        code = {f"the code of {name}": value[:8] for name, value in manifest.code.items()}
        sizes = {f"the size of {name}": value for name, value in manifest.sizes.items()}
        command = "compare" if manifest.contest else "gate" if manifest.gate else "part1 or part2"
        return (
            {"the command": command}
            | asdict(manifest.settings)
            | asdict(manifest.platform)
            | code
            | sizes
        )

    before, now = facts(old), facts(new)
    return [
        f"{name} was {before[name]}, now {now[name]}"
        for name in now
        if before.get(name, now[name]) != now[name]
    ]


def merge(manifest: Manifest, addition: Manifest) -> None:
    manifest.code |= addition.code
    manifest.sizes |= addition.sizes
    manifest.plans |= addition.plans
    manifest.weights = manifest.weights or addition.weights
    manifest.contest = addition.contest
    manifest.gate = addition.gate
