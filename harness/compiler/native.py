"""Compiles portable functions with numba, and keeps the machine code between processes.

numba's disk cache notices edits only in the file that defines the function it was asked for. So
the linked program goes into one file of its own, named by a hash of its text.
"""

import ast
import functools
import linecache
import logging
import pickle
import re
import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import platformdirs

from harness.compiler.guards import guarded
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
            _compiled[key] = _load(_source(guarded(program), checked))
        return _compiled[key]


def cache_folder() -> Path:
    return platformdirs.user_cache_path("tempo-harness")


def _source(program: Program, checked: bool) -> str:
    # The subset allocates nothing, so reference counting (the NRT) would be pure overhead.
    options = "_nrt=False, no_cfunc_wrapper=True, "
    options += "boundscheck=True" if checked else "error_model='numpy'"
    # The machine code also depends on the NamedTuples that these modules define.
    origins = {
        f.original.__module__: f.original.__code__.co_filename for f in program.functions.values()
    }
    lines = [f"# {name} {digest(Path(file).read_bytes())}" for name, file in origins.items()]
    lines += ["import math", "from harness.compiler.parts import entry as jit, part as jit_part"]
    meanings = {name: _number(value) for name, value in program.constants.items()}
    lines += [f"{name} = {value}" for name, value in meanings.items()]
    for name, function in program.functions.items():
        text = ast.unparse(function.tree)
        used = [meanings.get(n.id, "") for n in ast.walk(function.tree) if isinstance(n, ast.Name)]
        meanings[name] = digest(repr([options, text, used]).encode())[:20]
        if name == "entry":
            lines.append(f"@jit({options})\n{text}")
        else:
            lines.append(f"@jit_part({meanings[name]!r}, {options})\n{text}")
    return "\n".join(lines) + "\n"


def _number(value: float) -> str:
    return repr(value).replace("inf", "math.inf").replace("nan", "math.nan")


def cached_file(path: Path, content: bytes) -> bool:
    """Write the file unless it is there and undamaged. Says whether it had to be written."""
    if path.exists() and path.read_bytes() == content:
        return False
    write_atomically(path, content)
    return True


def failing_statement(error: Exception) -> str | None:
    """The linked program's statement that one of numba's errors points at."""
    if found := re.search(r'File "(.*k[0-9a-f]{20}\.py)", line (\d+)', str(error)):
        return linecache.getline(found[1], int(found[2])).strip()
    return None


def _load(source: str) -> Callable[..., Any]:
    path = cache_folder() / f"k{digest(source.encode())[:20]}.py"
    if cached_file(path, source.encode()):
        log.info("Compiling; later runs start from the cache.")
    return functools.partial(_call, import_file(path).entry, path.stem)


def _call(entry: Any, stem: str, *arguments: Any) -> Any:
    try:
        return entry(*arguments)
    except (EOFError, pickle.UnpicklingError):
        # numba reads its pickles before it runs anything, so the call can be made again.
        log.info("The cache is damaged; compiling again.")
        for file in Path(entry.stats.cache_path).glob(f"{stem}.*.nb[ic]"):
            file.unlink(missing_ok=True)
        return entry(*arguments)
