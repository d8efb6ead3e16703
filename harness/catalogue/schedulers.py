"""Finds a scheduler by its name or its file."""

import functools
import importlib
import inspect
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import ModuleType
from typing import Any

from harness.catalogue import user_code
from harness.catalogue.built_in import BUILT_IN, ORACLE
from harness.catalogue.names import distinct, join_options, split_list, split_options
from harness.compiler.subset import LARGEST_INTEGER
from harness.core.weights import Weights
from harness.errors import InputError

GIVEN_WEIGHTS = "pretrained"  # the shipped file that --weights stands in for
LEARNING_OPTIONS = ("rate", "when_idle")


@dataclass(frozen=True)
class Scheduler:
    """`path` is set for a user's file. A JavaScript file has no `module`."""

    name: str
    module: ModuleType | None
    options: dict[str, Any] = field(default_factory=dict)
    path: Path | None = None

    def start(self, seed: int) -> Any:
        assert self.module
        begin = functools.partial(self.module.start, seed, **self.options)
        if self.path:
            per_frame = [self.module.decide, self.idle_step()]
            return user_code.first_state(begin, filter(None, per_frame), self.name, self.path)
        try:
            return begin()
        except (ArithmeticError, ValueError) as error:
            raise InputError(f"{self.name} could not start: {error}") from None

    def idle_step(self) -> Callable[..., None] | None:
        wanted = self.settable().get("when_idle", True)
        return getattr(self.module, "idle", None) if wanted else None

    def defaults(self) -> dict[str, Any]:
        parameters = inspect.signature(self.module.start).parameters if self.module else {}
        return {name: parameter.default for name, parameter in list(parameters.items())[1:]}

    def settable(self) -> dict[str, float]:
        """The options that can be written after the name, with their present values."""
        options = self.defaults() | self.options
        return {key: value for key, value in options.items() if isinstance(value, int | float)}

    def with_options(self, **options: Any) -> "Scheduler":
        """Under the same name. Options that this scheduler lacks are passed over."""
        known = {key: value for key, value in options.items() if key in self.defaults()}
        return replace(self, options=self.options | known)


def find_scheduler(text: str, weights: Weights | None = None) -> Scheduler:
    """`weights` stand in for the shipped pretrained ones."""
    name, typed = split_options(text)
    if name.lower() in BUILT_IN:
        file, options = BUILT_IN[name.lower()]
        if "weights" in options:
            use_given = weights and options["weights"] == GIVEN_WEIGHTS
            options = options | {"weights": weights if use_given else shipped(options["weights"])}
        module = importlib.import_module(f"harness.core.schedulers.{file}")
        scheduler = Scheduler(name.lower(), module, options)
    else:
        scheduler = _from_file(Path(name))
    options = {key: _option(scheduler, key, value) for key, value in typed.items()}
    scheduler = replace(scheduler.with_options(**options), name=join_options(scheduler.name, typed))
    for key in typed:
        if reason := _why_ignored(scheduler, key):
            raise InputError(f"{scheduler.name} would ignore its option {key}: {reason}")
    return scheduler


def find_schedulers(
    names: str | Iterable[str], weights: Path | None = None, keep_repeats: bool = False
) -> list[Scheduler]:
    """`weights` go to those that start from the pretrained ones, and there must be one."""
    given = _read(weights) if weights else None
    found = [find_scheduler(name, given) for name in split_list(names)]
    if given and not any(scheduler.options.get("weights") is given for scheduler in found):
        users = [n for n, (_, its) in BUILT_IN.items() if its.get("weights") == GIVEN_WEIGHTS]
        raise InputError(
            f"--weights would be ignored by {', '.join(scheduler.name for scheduler in found)}; "
            f"it is for {' and '.join(users)}"
        )
    return found if keep_repeats else distinct(found)


def _why_ignored(scheduler: Scheduler, key: str) -> str | None:
    if scheduler.path:
        return None
    if split_options(scheduler.name)[0] == ORACLE:
        return "the simulator chooses its levels"
    if scheduler.options.get("frozen") and key in LEARNING_OPTIONS:
        return "a frozen network does not learn"
    return None


@functools.cache
def shipped(name: str) -> Weights:
    return _read(Path(__file__).with_name("weights") / f"{name}.json")


def _read(path: Path) -> Weights:
    from harness.records.weights import read_weights  # pydantic is slow to import

    return read_weights(path)


def _from_file(path: Path) -> Scheduler:
    suffix = path.suffix.lower()
    if suffix not in (".py", ".js", ".mjs"):
        raise InputError(
            f"unknown scheduler '{path}'; give a .py or .js file, or one of {', '.join(BUILT_IN)}"
        )
    if not path.is_file():
        raise InputError(f"the scheduler file {path} does not exist")
    if suffix != ".py":
        return Scheduler(str(path), None, path=path)
    module = user_code.load(path)
    for needed in ("start", "decide"):
        if not inspect.isfunction(getattr(module, needed, None)):
            raise InputError(f"{path} must define start(seed) and decide(state, frame)")
    return Scheduler(str(path), module, path=path)


def _option(scheduler: Scheduler, key: str, text: str) -> float:
    settable = scheduler.settable()
    if key not in settable:
        known = ", ".join(settable) or "none"
        raise InputError(f"{scheduler.name} has no option '{key}'; its options: {known}")
    kind = type(settable[key])
    try:
        value: float = {"true": True, "false": False}[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        value = math.nan
    if kind is int and abs(value) > LARGEST_INTEGER:
        raise InputError(f"option {key} of {scheduler.name} must be within ±2**53, not '{text}'")
    if not math.isfinite(value):
        wanted = {bool: "true or false", int: "a whole number"}.get(kind, "a number")
        raise InputError(f"option {key} of {scheduler.name} must be {wanted}, not '{text}'")
    return value
