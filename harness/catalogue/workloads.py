"""Finds a workload by its name or its file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path

from harness.catalogue.names import distinct, join_options, split_list, split_options
from harness.catalogue.situations import Situation
from harness.core import workloads as core
from harness.core.frame import Array
from harness.errors import InputError
from harness.files import PAGE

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
RENDERED = {
    name: PAGE / "workloads" / f"{name}.js" for name in ("particles", "list", "layers", "webgl")
}
RECORDING_OPTIONS = ("column", "process", "scale")
FAMILY = "family:"  # and the name of a family of situations
SNIFFED_BYTES = 65_536
LARGEST_SIZE = 10_000


@dataclass(frozen=True)
class Workload:
    """A synthetic `kind`, which a page busy-waits through, or a `script` that really draws."""

    name: str
    kind: int = core.RECORDING
    recording_ms: Array | None = None
    script: Path | None = None
    size: float | None = None  # of a built-in script; else it is sized to the machine

    @property
    def sized_as(self) -> str | None:
        """The name under which a folder keeps its size. Only built-in scripts have one."""
        return next((name for name, script in RENDERED.items() if script == self.script), None)

    def start(self, seed: int) -> core.Load:
        return core.new_load(self.kind, seed, self.recording_ms)


def find_workloads(names: str | Iterable[str], **options: str | float | None) -> list[Workload]:
    """The options apply to every recording that does not set them itself."""
    found = distinct([find_workload(name, **options) for name in split_list(names)])
    refuse_unused(options, found)
    return found


def refuse_unused(options: dict[str, str | float | None], workloads: Iterable[Workload]) -> None:
    given = [key for key, value in options.items() if value is not None]
    if given and all(workload.recording_ms is None for workload in workloads):
        raise InputError(f"--{given[0]} is for recordings, and none of the workloads is one")


def is_situation(text: str) -> bool:
    """Whether this names a family of situations, or a JSON file that is not a recording but one."""
    name, _ = split_options(text)
    if name.lower().startswith(FAMILY):
        return True
    if name.lower() in (*SYNTHETIC, *RENDERED) or not Path(name).is_file():
        return False
    with Path(name).open(encoding="utf-8-sig", errors="replace") as file:
        head = file.read(SNIFFED_BYTES)
    first_key = re.match(r'\s*\{\s*"([^"]*)"', head)
    if not first_key:
        return False
    has_stage = re.search(r'"(main|gpu)"\s*:\s*\{\s*"(work|fixed)_ms"', head)
    return first_key[1] in [field.name for field in fields(Situation)] or bool(has_stage)


def find_workload(text: str, **options: str | float | None) -> Workload:
    name, typed = split_options(text)
    path = Path(name)
    if is_situation(text):
        raise InputError(
            f"{name} describes a simulated display, so it cannot run in the browser; "
            "give it to `simulate` or `leaderboard`"
        )
    if name.lower() in SYNTHETIC:
        workload = Workload(name.lower(), SYNTHETIC[name.lower()])
    elif name.lower() in RENDERED:
        return _rendered(name.lower(), typed)
    elif not path.is_file():
        names = ", ".join([*SYNTHETIC, *RENDERED])
        raise InputError(f"the workload '{name}' is not a file, nor one of {names}")
    elif path.suffix.lower() in (".js", ".mjs"):
        workload = Workload(str(path), script=path)
    else:
        return _recorded(path, {k: str(v) for k, v in options.items() if v is not None} | typed)
    if typed:
        raise InputError(f"{name} takes no options")
    return workload


def _rendered(name: str, options: dict[str, str]) -> Workload:
    if unknown := options.keys() - {"size"}:
        raise InputError(f"no option '{min(unknown)}'; {name} has size")
    size = _positive(options, "size", name, LARGEST_SIZE)
    return Workload(join_options(name, options), script=RENDERED[name], size=size)


def _positive(options: dict[str, str], key: str, owner: object, most: float) -> float | None:
    if key not in options:
        return None
    try:
        value = float(options[key])
    except ValueError:
        value = 0.0
    if not 0 < value <= most:
        raise InputError(
            f"the {key} of {owner} must be a positive number up to {most:,.0f}, not {options[key]}"
        )
    return value


def _recorded(path: Path, options: dict[str, str]) -> Workload:
    from harness.catalogue.recordings import read_recording

    if unknown := options.keys() - set(RECORDING_OPTIONS):
        raise InputError(
            f"no option '{min(unknown)}'; a recording has {', '.join(RECORDING_OPTIONS)}"
        )
    scale = _positive(options, "scale", path, 1e6)
    times_ms = read_recording(path, options.get("column"), options.get("process"), scale)
    return Workload(join_options(str(path), options), recording_ms=times_ms)
