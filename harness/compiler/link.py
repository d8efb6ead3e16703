"""Gathers portable functions and all that they use into one flat program.

Both numba and the JavaScript writer start from this, so they cannot see different code.
"""

import ast
import builtins
import functools
import inspect
import keyword
import math
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from types import FunctionType, ModuleType
from typing import Any

from harness.errors import InputError

BUILTINS = frozenset({"abs", "float", "int", "len", "max", "min", "range"})
# Names that JavaScript, or the code that surrounds a program, has a use for.
RESERVED = frozenset(
    """arguments await case catch const debugger default delete do enum eval export extends false
    function implements instanceof interface let new null package private protected public static
    super switch this throw true typeof undefined var void yield Infinity NaN Math Float64Array
    RangeError math jit nonzero modulo floorDivide wrapIndex performance navigator document
    globalThis setTimeout requestIdleCallback createScheduler watchPage initialState idle
    initialLoad setup draw QUALITY useIdleTime""".split()  # noqa: SIM905
    + list(keyword.kwlist)
)


@dataclass
class Function:
    tree: ast.FunctionDef
    original: FunctionType

    def refusal(self, node: ast.AST, reason: str) -> InputError:
        code = self.original.__code__
        line = code.co_firstlineno + getattr(node, "lineno", 1) - 1
        return InputError(f"{code.co_filename}:{line}: {reason}")


@dataclass
class Program:
    """Globals carry names that are unique in the program. Callees come before their callers."""

    constants: dict[str, float] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)


def link(
    entries: Mapping[str, Callable[..., Any]],
    constants: Mapping[str, float] | None = None,
    replace: Mapping[Callable[..., Any], Callable[..., Any]] | None = None,
) -> Program:
    """Entries and constants keep the names given here; `replace` swaps one callee for another."""
    linker = _Linker(entries, constants or {}, replace or {})
    for entry in entries.values():
        linker.add_function(entry)
    return linker.program


@functools.cache
def _source(function: FunctionType) -> str:
    return textwrap.dedent(inspect.getsource(function))


class _Linker:
    def __init__(
        self,
        entries: Mapping[str, Callable[..., Any]],
        constants: Mapping[str, float],
        replace: Mapping[Callable[..., Any], Callable[..., Any]],
    ) -> None:
        self.program = Program(dict(constants))
        self.replace = replace
        self.names: dict[object, str] = {function: name for name, function in entries.items()}
        self.names |= {(name, repr(value)): name for name, value in constants.items()}
        self.local_names: set[str] = set()
        self.open: set[object] = set()

    def name_for(self, key: object, wanted: str) -> str:
        if key not in self.names:
            taken = RESERVED | BUILTINS | self.local_names | set(self.names.values())
            self.names[key] = _unused(wanted, taken)
        return self.names[key]

    def add_function(self, original: Callable[..., Any]) -> str:
        if not isinstance(original, FunctionType):
            raise InputError(f"{original!r} is not a plain Python function")
        name = self.name_for(original, original.__name__)
        if name not in self.program.functions:
            tree = ast.parse(_source(original)).body[0]
            function = Function(tree, original)  # type: ignore[arg-type]
            if not isinstance(tree, ast.FunctionDef) or tree.decorator_list or original.__closure__:
                raise function.refusal(tree, "use a plain, undecorated, top-level def")
            if original in self.open:
                raise function.refusal(tree, f"{tree.name} is recursive; use a loop")
            self.open.add(original)
            _Resolver(self, function).rewrite(name)
            self.program.functions[name] = function
        return name


def _unused(name: str, taken: frozenset[str] | set[str]) -> str:
    while name in taken:
        name += "_"
    return name


class _Resolver(ast.NodeTransformer):
    """Rewrites one function's names to the program's."""

    def __init__(self, linker: _Linker, function: Function) -> None:
        self.linker = linker
        self.function = function
        own = function.original.__code__.co_varnames
        taken = RESERVED | set(linker.names.values())
        self.locals = {n: _unused(n, taken | set(own)) if n in taken else n for n in own}
        linker.local_names |= set(self.locals.values())

    def rewrite(self, name: str) -> None:
        tree = self.function.tree
        tree.name, tree.returns = name, None
        for argument in tree.args.args:
            argument.arg, argument.annotation = self.locals[argument.arg], None
        tree.body = [self.visit(statement) for statement in tree.body]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        plain = ast.Assign([node.target], node.value) if node.value else ast.Pass()
        return self.generic_visit(ast.copy_location(plain, node))

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id not in self.locals:
            owner = self.function.original.__globals__.get(node.value.id)
            if isinstance(owner, ModuleType):
                return self.refer(node, node.attr, getattr(owner, node.attr, None))
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id in self.locals:
            node.id = self.locals[node.id]
            return node
        scope = self.function.original.__globals__
        return self.refer(node, node.id, scope.get(node.id, getattr(builtins, node.id, None)))

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Lambda | ast.FunctionDef | ast.comprehension | ast.Global):
            raise self.function.refusal(
                node, f"{type(node).__name__} is not in the portable subset"
            )
        return super().generic_visit(node)

    def refer(self, node: ast.expr, name: str, value: Any) -> ast.AST:
        linker = self.linker
        if isinstance(value, int | float):
            name = linker.name_for((name, repr(value)), name)
            linker.program.constants[name] = value if isinstance(value, int) else float(value)
        elif isinstance(value, FunctionType) and not value.__module__.startswith("numpy"):
            name = linker.add_function(linker.replace.get(value, value))
        elif getattr(value, "__self__", None) is math:
            member = ast.Attribute(ast.Name("math", ast.Load()), value.__name__, ast.Load())
            return ast.fix_missing_locations(ast.copy_location(member, node))
        elif name not in BUILTINS or value is not getattr(builtins, name):
            raise self.function.refusal(
                node,
                f"`{ast.unparse(node)}` is not a number, a portable function, "
                f"or one of math, {', '.join(sorted(BUILTINS))}",
            )
        return ast.copy_location(ast.Name(name, ast.Load()), node)
