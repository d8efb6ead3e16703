"""What is recorded about a run and about the folder that holds it. docs/results-format.md."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from harness.core.frame import DEFAULT_BUDGET_MS
from harness.core.rng import seeded, uniform

FORMAT_VERSION = 1
BASE_SEED = 42
WARMUP_FRAMES = 30

Pacing = Literal["uncapped", "vsync"]
T = TypeVar("T")


def seed_for(rep: int, base: int = BASE_SEED) -> int:
    return base + 7919 * rep


def shuffled(items: Sequence[T], seed: int = BASE_SEED) -> list[T]:
    rng = seeded(seed)
    return sorted(items, key=lambda _: uniform(rng))


@dataclass(frozen=True)
class RunSpec:
    """A run's identity."""

    part: str
    workload: str
    scheduler: str
    rep: int

    def __str__(self) -> str:
        return f"{self.scheduler} on {self.workload}, repetition {self.rep + 1}"


@dataclass(frozen=True)
class Metrics:
    """Figures over the frames after warm-up. The study's records lack those that may be None."""

    frames: int
    jank: float
    mean_dt_ms: float
    p95_ms: float
    p99_ms: float
    quality: float | None = None
    missed: int | None = None
    switches_per_s: float | None = None
    longest_stall_ms: float | None = None
    overhead_ms: float | None = None


@dataclass(frozen=True)
class Confusion:
    tp: int
    fp: int
    tn: int
    fn: int


@dataclass(frozen=True)
class Health:
    """What else used the machine. CPU is in cores; a peak is the worst half second."""

    other_cpu: float
    other_cpu_peak: float
    stolen_cpu: float
    stolen_cpu_peak: float
    suspended_s: float


@dataclass(frozen=True)
class Run:
    spec: RunSpec
    status: Literal["ok", "failed", "disturbed"] = "ok"
    metrics: Metrics | None = None
    shadow: dict[str, Confusion] = field(default_factory=dict)
    cause: str | None = None
    started_at: str | None = None
    host: str | None = None
    health: Health | None = None
    refresh_hz: float | None = None
    harness_s: float | None = None
    decide_us: float | None = None
    sgd_steps: int | None = None
    replay_mismatches: int | None = None
    frames_sha256: str | None = None


@dataclass(frozen=True)
class Settings:
    """How every run in a folder is measured."""

    duration_s: float = 60.0
    pacing: Pacing = "uncapped"
    budget_ms: float = DEFAULT_BUDGET_MS
    cadence: Literal["frame", "idle"] = "frame"
    throttle: float = 1.0
    quick: bool = False
    allow_busy: bool = False


@dataclass(frozen=True)
class Platform:
    browser: str
    flags: list[str]
    system: str
    cpu: str
    cores: int


@dataclass(frozen=True)
class Plan:
    workloads: list[str]
    reps: int


class Arm(NamedTuple):
    workload: str
    scheduler: str


@dataclass(frozen=True)
class Contest:
    """The question that `compare` asks. With a `baseline`, only pairs that include it count."""

    arms: list[Arm]
    margin_pp: float
    quality_weight: float
    baseline: str | None = None


@dataclass(frozen=True)
class Gate:
    """The question that `gate` asks."""

    candidate: Arm
    base: Arm | None
    max_jank: float | None
    min_quality: float | None
    margin_pp: float
    quality_margin_pp: float

    @property
    def arms(self) -> list[Arm]:
        return [self.candidate, self.base] if self.base else [self.candidate]


@dataclass
class Manifest:
    settings: Settings
    platform: Platform
    code: dict[str, str] = field(default_factory=dict)
    plans: dict[str, Plan] = field(default_factory=dict)
    sizes: dict[str, float] = field(default_factory=dict)
    weights: str | None = None
    contest: Contest | None = None
    gate: Gate | None = None
    version: int = FORMAT_VERSION
