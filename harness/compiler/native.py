"""Compiles portable functions with numba, and keeps the machine code between processes.

numba's disk cache notices edits only in the file that defines the function it was asked for. So
the linked program goes into one file of its own, named by a hash of its text.
"""

import ast
import logging
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import platformdirs

from harness.compiler.link import Program, link
from harness.files import digest, import_file, write_atomically

log = logging.getLogger(__name__)
_lock = threading.Lock()
_compiled: dict[object, Callable[..., Any]] = {}


def compiled(
    entry: Callable[..., Any],
    replace: Mapping[Callable[..., Any], Callable[..., Any]] | None = None,
    checked: bool = False,
) -> Callable[..., Any]:
    """The compiled form of `entry`. It releases the GIL, so threads run it in parallel.

    `checked` code raises on a bad index or a division by zero, which costs speed.
    """
    key = entry, tuple((replace or {}).items()), checked
    with _lock:
        if key not in _compiled:
            program = link({"entry": entry}, replace=replace)
            _compiled[key] = _load(_source(program, checked)).entry
        return _compiled[key]


def cache_folder() -> Path:
    return platformdirs.user_cache_path("tempo-harness")


def _source(program: Program, checked: bool) -> str:
    # The subset allocates nothing, so reference counting (the NRT) would be pure overhead.
    shared = "_nrt=False, " + ("boundscheck=True" if checked else "error_model='numpy'")
    # The machine code also depends on the NamedTuples that these modules define.
    origins = {
        f.original.__module__: f.original.__code__.co_filename for f in program.functions.values()
    }
    lines = [f"# {name} {digest(Path(file).read_bytes())}" for name, file in origins.items()]
    lines += ["import math", "from numba import njit as jit"]
    lines += [f"{name} = {_number(value)}" for name, value in program.constants.items()]
    for name, function in program.functions.items():
        own = (
            "cache=True, nogil=True"
            if name == "entry"
            else "forceinline=True, no_cpython_wrapper=True"
        )
        lines.append(f"@jit({shared}, no_cfunc_wrapper=True, {own})\n{ast.unparse(function.tree)}")
    return "\n".join(lines) + "\n"


def _number(value: float) -> str:
    return repr(value).replace("inf", "math.inf").replace("nan", "math.nan")


def _load(source: str) -> ModuleType:
    path = cache_folder() / f"k{digest(source.encode())[:20]}.py"
    if not path.exists():
        log.info("Compiling; later runs start from the cache.")
        write_atomically(path, source.encode())
    return import_file(path)
