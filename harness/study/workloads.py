"""Finds a workload by its name or its file."""

from dataclasses import dataclass
from pathlib import Path

from harness.core import workloads as core
from harness.core.frame import Array
from harness.study.errors import InputError
from harness.study.files import PAGE

SYNTHETIC = {
    "constant": core.CONSTANT,
    "sawtooth": core.SAWTOOTH,
    "burst": core.BURST,
    "scroll": core.SCROLL,
    "ramps": core.RAMPS,
    "random-bursts": core.RANDOM_BURSTS,
    "steps": core.STEPS,
    "walk": core.WALK,
    "unsheddable": core.UNSHEDDABLE,
}


@dataclass(frozen=True)
class Workload:
    """A synthetic `kind`, which a page busy-waits through, or a `script` that really draws."""

    name: str
    kind: int = core.RECORDING
    recording_ms: Array | None = None
    script: Path | None = None

    @property
    def needs_sizing(self) -> bool:
        return self.script is not None and self.script.is_relative_to(PAGE)

    def start(self, seed: int) -> core.Load:
        return core.new_load(self.kind, seed, self.recording_ms)


def find_workload(text: str) -> Workload:
    if text.lower() in SYNTHETIC:
        return Workload(text.lower(), SYNTHETIC[text.lower()])
    raise InputError(f"unknown workload '{text}'; give one of {', '.join(SYNTHETIC)}")
