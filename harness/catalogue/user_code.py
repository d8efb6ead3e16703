"""Runs the ordinary Python in a user's scheduler file: its top level, and its start()."""

import contextlib
import copy
import functools
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from harness.compiler.link import Program, link
from harness.compiler.subset import check_state
from harness.errors import InputError
from harness.files import import_file

_one_at_a_time = threading.RLock()  # threads share sys.stdout, and the file's globals


def load(path: Path) -> ModuleType:
    with _contained(f"{path} could not be loaded", path):
        return import_file(path)


def first_state(
    start: Callable[[], Any], per_frame: Iterable[Callable[..., Any]], name: str, path: Path
) -> Any:
    """A state that no other run shares, and that holds all that `start` has decided."""
    with _one_at_a_time:
        programs = [_as_loaded(function) for function in per_frame]
        with _contained(f"{name} could not start", path):
            state = start()
        for program in programs:
            for changed in program.changed_globals():
                raise InputError(
                    f"{name}: start() changes the global `{changed}`, which is compiled in as a "
                    "constant; keep it in the state"
                )
        check_state(state, name)
        return copy.deepcopy(state)


@functools.cache
def _as_loaded(function: Callable[..., Any]) -> Program:
    return link({"entry": function})


@contextlib.contextmanager
def _contained(failure: str, path: Path) -> Iterator[None]:
    """Standard output and the exit code belong to the command."""
    try:
        with _one_at_a_time, contextlib.redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        stack = traceback.extract_tb(error.__traceback__)
        lines = [step.lineno for step in stack if step.filename == str(path)]
        reason = f"line {lines[-1]}: {error!r}" if lines else str(error)
        raise InputError(f"{failure}: {reason}") from None
