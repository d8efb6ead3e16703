"""What all the runs of a folder have in common. docs/results-format.md."""

import math
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, SerializerFunctionWrapHandler, model_serializer, model_validator

from harness.core.frame import DEFAULT_BUDGET_MS
from harness.errors import InputError
from harness.files import read_text
from harness.records.documents import parse
from harness.records.terms import ContestTerms, GateTerms, StudyTerms, Terms

MANIFEST = "manifest.json"
FORMAT_VERSION = 2  # it only added keys, and their defaults say how format 1 was made
LIMIT_MB = 100
SOFTWARE = "swiftshader|llvmpipe|softpipe|software|basic render|^none$"

Pacing = Literal["uncapped", "vsync"]
Engine = Literal["chromium", "firefox", "webkit", "manual"]


@dataclass(frozen=True)
class Settings:
    """How every run in a folder is measured. The defaults are the study's."""

    duration_s: float = 60.0
    pacing: Pacing = "uncapped"
    budget_ms: float = DEFAULT_BUDGET_MS
    cadence: Literal["frame", "idle"] = "frame"
    throttle: float = 1.0
    quick: bool = False
    allow_busy: bool = False
    warmup_ms: float | None = None  # ends the warm-up before its 30 frames are over
    engine: Engine = "chromium"
    headed: bool = False
    viewport: tuple[int, int] | None = None
    dpr: float | None = None
    device: str | None = None
    script: str | None = None

    @property
    def warmup_limit_ms(self) -> float:
        return self.warmup_ms or math.inf


@dataclass(frozen=True)
class Platform:
    browser: str
    flags: list[str]
    system: str
    cpu: str
    cores: int
    renderer: str | None = None  # as WebGL names it
    screen: str | None = None  # of a browser whose window we do not set

    @property
    def in_software(self) -> bool:
        return bool(re.search(SOFTWARE, self.renderer or "", re.IGNORECASE))


@dataclass(frozen=True)
class FixedTrial:
    """One run held at a level, made to find the best fixed level."""

    level: int
    jank: float
    quality: float


class Manifest(BaseModel):
    """`code` hashes what we generate; `files`, by URL, what pages fetched of each user's file."""

    settings: Settings
    platform: Platform
    terms: Terms
    code: dict[str, str] = {}
    files: dict[str, dict[str, str]] = {}
    sizes: dict[str, float] = {}
    fixed_trials: dict[str, list[FixedTrial]] = {}  # by workload, the best first
    version: int = FORMAT_VERSION

    @model_validator(mode="before")
    @classmethod
    def _gather_terms(cls, stored: dict[str, Any]) -> dict[str, Any]:
        study = {key: stored[key] for key in ("plans", "weights") if key in stored}
        return {"terms": stored.get("contest") or stored.get("gate") or study} | stored

    @model_serializer(mode="wrap")
    def _name_terms(self, plain: SerializerFunctionWrapHandler) -> Any:
        stored = plain(self)
        terms = stored.pop("terms")
        match self.terms:
            case ContestTerms():
                return stored | {"contest": terms}
            case GateTerms():
                return stored | {"gate": terms}
        return stored | terms

    def facts(self) -> dict[str, Any]:
        """All that must be equal for runs to be comparable, by name."""
        facts = {"the command": self.terms.command} | asdict(self.settings) | asdict(self.platform)
        facts |= {f"the code of {name}": value[:8] for name, value in self.code.items()}
        facts |= {f"the size of {name}": value for name, value in self.sizes.items()}
        for owner, files in self.files.items():
            facts |= {f"the file {url} of {owner}": value[:8] for url, value in files.items()}
        return facts

    def differences(self, later: "Manifest") -> list[str]:
        before = self.facts()
        return [
            f"{name} was {before[name]}, now {value}"
            for name, value in later.facts().items()
            if before.get(name, value) != value
        ]

    def merged(self, later: "Manifest") -> "Manifest":
        """The later question stands, but the study's plans add up."""
        terms = later.terms
        if isinstance(self.terms, StudyTerms) and isinstance(terms, StudyTerms):
            terms = StudyTerms(self.terms.plans | terms.plans, self.terms.weights or terms.weights)
        files = {
            owner: self.files.get(owner, {}) | later.files.get(owner, {})
            for owner in self.files | later.files
        }
        return Manifest(
            settings=self.settings,
            platform=self.platform,
            terms=terms,
            code=self.code | later.code,
            files=files,
            sizes=self.sizes | later.sizes,
            fixed_trials=self.fixed_trials | later.fixed_trials,
        )


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(f"{folder} is not a result folder: it has no {MANIFEST}")
    text = read_text(path, LIMIT_MB)
    version = parse(dict, text, str(path)).get("version")
    if version not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"{path} has format version {version}; this program reads 1 to {FORMAT_VERSION}"
        )
    return parse(Manifest, text, str(path))
