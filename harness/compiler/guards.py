"""Makes a user's code fail, in every target, where the targets would give different values.

Python's integers are unbounded, numba's wrap at 2**63 and JavaScript's round past 2**53. And where
Python raises for want of a real result, both others go on with NaN.
"""

import ast
import copy
import typing
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from harness.compiler.flow import Flow, feeds
from harness.compiler.link import Program, link
from harness.compiler.subset import WRAPPING

SMALL_STEP = 2**16  # no run is long enough to pass 2**53 by adding this


def exactly(x: float) -> float:
    if not abs(x) < 9007199254740992:
        raise OverflowError("a whole number passed 2**53, or was made from NaN")
    return x


def exact_product(a: int, b: int) -> int:
    exactly(float(a) * b)
    return a * b


def exact_power(a: int, b: int) -> float:
    exactly(float(a) ** b)
    return a**b  # type: ignore[no-any-return]


def real_number(x: float) -> float:
    if x != x:
        raise ValueError("math domain error")
    return x


def guarded(program: Program) -> Program:
    """The same program, with calls of the functions above put into those that are not ours."""
    if program.trusted:
        return program
    fractions, used = _Fractions(program), dict[str, Callable[..., Any]]()
    functions = dict(program.functions)
    for name, function in functions.items():
        if not function.trusted:
            tree = _Guard(fractions, name, used).visit(copy.deepcopy(function.tree))
            functions[name] = replace(function, tree=ast.fix_missing_locations(tree))
    return replace(program, functions=link(used).functions | functions)


def _whole_fields(annotation: Any) -> Iterator[str]:
    if hasattr(annotation, "_fields"):
        for name, inner in typing.get_type_hints(annotation).items():
            yield from [name] if inner is int else _whole_fields(inner)


class _Fractions(Flow):
    """Marks the floats, which leaves what may be an integer."""

    def __init__(self, program: Program) -> None:
        self.whole_fields: set[str] = set()
        floats = set()
        for name, function in program.functions.items():
            for parameter, annotation in zip(function.parameters, function.hints(), strict=False):
                self.whole_fields.update(_whole_fields(annotation))
                if annotation is float:
                    floats.add((name, parameter))
        # What a parameter is really given counts for more than its annotation.
        found = list(feeds(program))
        given = {variable for variable, caller, _ in found if caller != variable[0]}
        super().__init__(program, floats - given)
        # A name may hold a float and later an integer. A constant, as in `total = 0`, is no sign.
        while also_whole := self.marked & {
            variable
            for variable, function, value in found
            if program.constant(value) is None and not self.marks(function, value)
        }:
            self.marked -= also_whole

    def marks(self, function: str, node: ast.expr) -> bool:
        def either(*nodes: ast.expr) -> bool:
            return any(self.marks(function, part) for part in nodes)

        if (value := self.program.constant(node)) is not None:
            return isinstance(value, float)
        if variable := self.variable(function, node):
            return variable in self.marked
        match node:
            case ast.Attribute(attr=name):
                return name not in self.whole_fields
            case ast.BinOp(left, op, right):
                return isinstance(op, ast.Div) or either(left, right)
            case ast.UnaryOp(operand=operand):
                return either(operand)
            case ast.IfExp(body=then, orelse=otherwise):
                return either(then, otherwise)
            case ast.Call(ast.Name(id="int" | "len") | ast.Attribute(attr="floor" | "ceil")):
                return False
            case ast.Call(ast.Name(id="abs" | "min" | "max"), values):
                return either(*values)
        return True


class _Guard(ast.NodeTransformer):
    def __init__(
        self, fractions: _Fractions, function: str, used: dict[str, Callable[..., Any]]
    ) -> None:
        self.fractions = fractions
        self.function = function
        self.used = used

    def call(self, guard: Callable[..., Any], *arguments: ast.expr) -> ast.expr:
        self.used[guard.__name__] = guard
        return ast.Call(ast.Name(guard.__name__, ast.Load()), list(arguments), [])

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        if isinstance(node.target, ast.Name):
            value = ast.BinOp(ast.Name(node.target.id, ast.Load()), node.op, node.value)
            if self.may_overflow(value):
                return ast.Assign([node.target], self.visit(value))
        return self.generic_visit(node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        if isinstance(node.op, ast.BitAnd):
            node.left = self.masked(node.left)
            return node
        may_overflow = self.may_overflow(node)
        self.generic_visit(node)
        if not may_overflow:
            return node
        if isinstance(node.op, ast.Add | ast.Sub):
            return self.call(exactly, node)
        guard = exact_product if isinstance(node.op, ast.Mult) else exact_power
        return self.call(guard, node.left, node.right)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        match node.func:
            case ast.Name(id="int") | ast.Attribute(attr="floor" | "ceil"):
                node.args = [self.call(exactly, *node.args)]
            case ast.Attribute():
                return self.call(real_number, node)
        return node

    def masked(self, node: ast.expr) -> Any:
        """Under a mask only the low bits count, and every target keeps those."""
        if isinstance(node, ast.BinOp) and isinstance(node.op, WRAPPING):
            return ast.BinOp(self.masked(node.left), node.op, self.masked(node.right))
        return self.visit(node)

    def may_overflow(self, node: ast.BinOp) -> bool:
        if self.fractions.marks(self.function, node):
            return False
        if isinstance(node.op, ast.Add | ast.Sub):
            steps = map(self.fractions.program.constant, (node.left, node.right))
            return all(step is None or abs(step) > SMALL_STEP for step in steps)
        return isinstance(node.op, ast.Mult | ast.Pow)
