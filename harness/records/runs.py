"""What is recorded about a run. docs/results-format.md."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from harness.core.frame import MULTIPLIERS
from harness.core.rng import seeded, uniform

BASE_SEED = 42

T = TypeVar("T")


def seed_for(rep: int, base: int = BASE_SEED) -> int:
    return base + 7919 * rep


def shuffled(items: Sequence[T], seed: int = BASE_SEED) -> list[T]:
    rng = seeded(seed)
    return sorted(items, key=lambda _: uniform(rng))


class Arm(NamedTuple):
    workload: str
    scheduler: str


@dataclass(frozen=True)
class RunSpec:
    """A run's place in its folder."""

    part: str
    workload: str
    scheduler: str
    rep: int

    @property
    def arm(self) -> Arm:
        return Arm(self.workload, self.scheduler)

    def __str__(self) -> str:
        return f"{self.scheduler} on {self.workload}, repetition {self.rep + 1}"


@dataclass(frozen=True)
class Metrics:
    """Figures over the frames after warm-up. None is a figure that was not recorded."""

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
    cost_ms: float | None = None
    warmup_stall_ms: float | None = None
    flicker: float = 0.0  # visible changes of level per vsync; format 1 was judged without them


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
class PageFacts:
    """What the probe noticed besides the frames."""

    console_errors: tuple[str, ...] = ()
    fewest_pixels: int = 0  # of the largest canvas, over the run
    most_pixels: int = 0
    resting: float = 0.0  # the share of vsyncs for which it asked for no frame
    quality_from: Literal["levels", "pixels", "unknown"] = "levels"
    is_app: bool = False


@dataclass(frozen=True)
class Run:
    """A good run. One from the simulator or from the study's files has little but its metrics."""

    spec: RunSpec
    metrics: Metrics
    status: Literal["ok"] = "ok"
    levels: tuple[float, ...] = MULTIPLIERS
    page: PageFacts = PageFacts()
    shadow: dict[str, Confusion] = field(default_factory=dict)
    started_at: str | None = None
    host: str | None = None
    health: Health | None = None
    refresh_hz: float | None = None
    harness_s: float | None = None
    decide_us: float | None = None
    sgd_steps: int | None = None
    replay_mismatches: int | None = None
    frames_sha256: str | None = None

    @property
    def period_ms(self) -> float | None:
        return 1000 / self.refresh_hz if self.refresh_hz else None


@dataclass(frozen=True)
class Setback:
    """An attempt that gave no good run."""

    spec: RunSpec
    status: Literal["failed", "disturbed"]
    cause: str | None = None
    started_at: str | None = None
    host: str | None = None
    health: Health | None = None
