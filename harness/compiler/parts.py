"""The functions that a compiled entry calls, each typed and lowered once in a process.

Left alone, numba compiles a function again for every constant argument and for every program, and
optimises it at every level of the calls above it. Since all of them are inlined in the end, that
gains nothing. Only speed depends on the overrides here, should numba stop calling them.
"""

# mypy: allow-untyped-calls

from collections.abc import Callable
from types import FunctionType
from typing import Any

from numba.core import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher

_parts: dict[str, Any] = {}


def part(key: str, **options: Any) -> Callable[[FunctionType], Any]:
    """A decorator like njit. `key` stands for the function's text and for all that it uses."""

    def decorate(function: FunctionType) -> Any:
        if key not in _parts:
            # numba's cache imports each function's module by name, and only this one is sure to
            # be there. It then tells functions apart by their own names.
            moved = FunctionType(function.__code__, function.__globals__ | {"__name__": __name__})
            moved.__qualname__ += f"_{key}"
            inlined = {"nopython": True, "forceinline": True, "no_cpython_wrapper": True}
            _parts[key] = _Part(moved, {}, options | inlined, pipeline_class=_Pipeline)
        return _parts[key]

    return decorate


class _Part(CPUDispatcher):
    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template([types.unliteral(kind) for kind in args], kws)


class _Unoptimised(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        """The entry is optimised, with this inlined in it."""


class _Pipeline(Compiler):
    def compile_extra(self, func: FunctionType) -> Any:
        self.state.library = _Unoptimised(self.state.targetctx.codegen(), func.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(func)
