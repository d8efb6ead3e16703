"""A compiled entry, and the functions that it calls, each typed and lowered once in a process.

Left alone, numba compiles a function again for every constant argument and for every program, and
optimises it and makes machine code of it at every level of the calls above it. Since all of them
are inlined in the end, that gains nothing.

The overrides here use numba's internals, so pyproject.toml allows only versions that they were
tested with. Before widening that range, run the tests of the compiler and of the catalogue.
"""

# mypy: allow-untyped-calls

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FunctionType
from typing import Any

from numba import njit
from numba.core import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher
from numba.core.types.functions import BaseFunction

_parts: dict[str, Any] = {}


def entry(**options: Any) -> Any:
    """A decorator like njit, for the function that Python calls."""
    return njit(cache=True, nogil=True, pipeline_class=_EntryPipeline, **options)


def part(key: str, **options: Any) -> Callable[[FunctionType], Any]:
    """A decorator like njit. `key` stands for the function's text and for all that it uses."""

    def decorate(function: FunctionType) -> Any:
        if key not in _parts:
            # numba's cache imports each function's module by name, and only this one is sure to
            # be there. It then tells functions apart by their own names.
            moved = FunctionType(function.__code__, function.__globals__ | {"__name__": __name__})
            moved.__qualname__ += f"_{key}"
            inlined = {"nopython": True, "forceinline": True, "no_cpython_wrapper": True}
            _parts[key] = _Part(moved, {}, options | inlined, pipeline_class=_PartPipeline)
        return _parts[key]

    return decorate


class _Part(CPUDispatcher):
    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template([types.unliteral(kind) for kind in args], kws)

    def add_overload(self, cres: Any) -> None:
        self.overloads[tuple(cres.signature.args)] = cres  # Python never calls it


class _Library(JITCodeLibrary):
    def _optimize_functions(self, ll_module: Any) -> None:
        """numba also builds a pass manager for each mere declaration."""
        ll_module.data_layout = self._codegen._data_layout
        for function in ll_module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)


class _PartLibrary(_Library):
    def finalize(self) -> None:
        """It stays apart from its callees, and never becomes machine code."""
        self._finalized = True


class _EntryLibrary(_Library):
    def add_linking_library(self, library: Any) -> None:
        if library not in self._linking_libraries:
            super().add_linking_library(library)
            if isinstance(library, _PartLibrary):
                for callee in library._linking_libraries:
                    self.add_linking_library(callee)

    def _optimize_final_module(self) -> None:
        """numba makes a first round for the sake of reference counts, and we have none."""
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)

    def add_ir_module(self, ir_module: Any) -> None:
        """The wrapper that unpacks Python's arguments runs once a call, and is large."""
        if ir_module.name == "wrapper":
            for function in ir_module.functions:
                if not function.is_declaration:
                    function.attributes.add("noinline")
                    function.attributes.add("optnone")
        super().add_ir_module(ir_module)


class _PartPipeline(Compiler):
    def compile_extra(self, func: FunctionType) -> Any:
        state = self.state
        state.library = _PartLibrary(state.targetctx.codegen(), func.__qualname__)
        state.flags.no_compile = True
        result = super().compile_extra(func)
        key = object()  # by which a caller finds it, in place of its machine code
        state.targetctx.insert_user_function(key, result.fndesc, [result.library])
        return result._replace(entry_point=key)


class _EntryPipeline(Compiler):
    def compile_extra(self, func: FunctionType) -> Any:
        self.state.library = _EntryLibrary(self.state.targetctx.codegen(), func.__qualname__)
        self.state.library.enable_object_caching()
        with _calls_resolved_once():
            return super().compile_extra(func)


@contextmanager
def _calls_resolved_once() -> Iterator[None]:
    """numba tries every overload at each `+` and `[]`. Its lock keeps other compilers out."""
    resolve, known = BaseFunction.get_call_type, {}

    def remembered(function: Any, context: Any, args: Any, kws: Any) -> Any:
        if kws:
            return resolve(function, context, args, kws)
        key = function, tuple(args)
        if key not in known:
            known[key] = resolve(function, context, args, kws)
        return known[key]

    BaseFunction.get_call_type = remembered  # type: ignore[method-assign,assignment]
    try:
        yield
    finally:
        BaseFunction.get_call_type = resolve  # type: ignore[method-assign]
