"""Finds a scheduler by its name or its file."""

import functools
import importlib
import inspect
import math
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import ModuleType
from typing import Any

from harness.catalogue.built_in import BUILT_IN
from harness.catalogue.names import distinct, join_options, split_list, split_options
from harness.core.weights import Weights
from harness.errors import InputError
from harness.files import import_file


@dataclass(frozen=True)
class Scheduler:
    """`path` is set for a user's file. A JavaScript file has no `module`."""

    name: str
    module: ModuleType | None
    options: dict[str, Any] = field(default_factory=dict)
    path: Path | None = None

    def start(self, seed: int) -> Any:
        assert self.module
        try:
            return self.module.start(seed, **self.options)
        except Exception as error:
            raise InputError(f"{self.name} could not start: {_explain(error, self.path)}") from None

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
            use_given = weights and options["weights"] == "pretrained"
            options = options | {"weights": weights if use_given else shipped(options["weights"])}
        module = importlib.import_module(f"harness.core.schedulers.{file}")
        scheduler = Scheduler(name.lower(), module, options)
    else:
        scheduler = _from_file(Path(name))
    options = {key: _option(scheduler, key, value) for key, value in typed.items()}
    scheduler = replace(scheduler.with_options(**options), name=join_options(scheduler.name, typed))
    return scheduler


def find_schedulers(names: str | Iterable[str], weights: Path | None = None) -> list[Scheduler]:
    given = _read(weights) if weights else None
    return distinct([find_scheduler(name, given) for name in split_list(names)])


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
    try:
        module = import_file(path)
    except Exception as error:
        raise InputError(f"{path} could not be loaded: {_explain(error, path)}") from None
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
    if not math.isfinite(value):
        wanted = {bool: "true or false", int: "a whole number"}.get(kind, "a number")
        raise InputError(f"option {key} of {scheduler.name} must be {wanted}, not '{text}'")
    return value


def _explain(error: Exception, path: Path | None) -> str:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    return f"line {lines[-1]}: {error!r}" if lines else str(error)
