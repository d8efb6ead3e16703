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
import typing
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
    RangeError math jit jit_part nonzero modulo floorDivide wrapIndex performance navigator document
    globalThis setTimeout requestIdleCallback createScheduler watchPage initialState idle
    JSON Number Object Array Error TypeError Map Set Date MessageChannel console window
    inRange itemAt lesser greater exactly exact_product exact_power real_number
    initialLoad setup draw QUALITY useIdleTime""".split()  # noqa: SIM905
    + list(keyword.kwlist)
)


@dataclass
class Function:
    tree: ast.FunctionDef
    original: FunctionType
    trusted: bool  # one of ours, which tests keep within its arrays and away from NaN

    @property
    def parameters(self) -> list[str]:
        return [argument.arg for argument in self.tree.args.args]

    def hints(self) -> list[Any]:
        """The annotation of each parameter, then of the result; None where one is missing."""
        code = self.original.__code__
        try:
            hints = typing.get_type_hints(self.original)
        except NameError as error:
            raise self.refusal(self.tree, f"in an annotation, {error}") from None
        return [hints.get(name) for name in (*code.co_varnames[: code.co_argcount], "return")]

    def refusal(self, node: ast.AST, reason: str) -> InputError:
        code = self.original.__code__
        line = code.co_firstlineno + getattr(node, "lineno", 1) - 1
        return InputError(f"{code.co_filename}:{line}: {reason}")


@dataclass
class Program:
    """Globals carry names that are unique in the program. Callees come before their callers."""

    constants: dict[str, float] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    # Each global that was read: the module's namespace, the name, and the value it had then.
    sources: list[tuple[dict[str, Any], str, Any]] = field(default_factory=list)

    @property
    def trusted(self) -> bool:
        return all(function.trusted for function in self.functions.values())

    def constant(self, node: ast.AST) -> float | None:
        match node:
            case ast.Constant(value=int() | float() as value):
                return value
            case ast.Name(id=name):
                return self.constants.get(name)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                inner = self.constant(operand)
                return None if inner is None else -inner
        return None

    def has_effect(self, node: ast.AST) -> bool:
        """Whether running this can change an array."""
        for part in ast.walk(node):
            match part:
                case ast.Subscript(ctx=ast.Store()):
                    return True
                case ast.Call(ast.Name(id=name)) if name in self.functions:
                    if self.has_effect(self.functions[name].tree):
                        return True
        return False

    def changed_globals(self) -> list[str]:
        """Those that no longer have the value with which the program was linked."""
        return [
            name
            for scope, name, value in self.sources
            if scope.get(name) is not value and repr(scope.get(name)) != repr(value)
        ]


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
    try:
        return textwrap.dedent(inspect.getsource(function))
    except OSError:
        raise InputError(f"{function.__name__} must be written out in a file") from None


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
            ours = str(original.__module__).startswith("harness.")
            function = Function(tree, original, ours)  # type: ignore[arg-type]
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
                return self.refer(node, node.attr, vars(owner))
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id in self.locals:
            node.id = self.locals[node.id]
            return node
        return self.refer(node, node.id, self.function.original.__globals__)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        return node  # only a guard may raise, which the subset check sees to

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Lambda | ast.FunctionDef | ast.comprehension | ast.Global):
            raise self.function.refusal(
                node, f"{type(node).__name__} is not in the portable subset"
            )
        return super().generic_visit(node)

    def refer(self, node: ast.expr, name: str, scope: dict[str, Any]) -> ast.AST:
        linker = self.linker
        linker.program.sources.append((scope, name, scope.get(name)))
        value: Any = scope.get(name, getattr(builtins, name, None))
        if isinstance(value, int | float):
            plain = next(kind(value) for kind in (bool, int, float) if isinstance(value, kind))
            name = linker.name_for((name, repr(plain)), name)
            linker.program.constants[name] = plain
        elif isinstance(value, FunctionType) and not str(value.__module__).startswith("numpy"):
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
