"""Writes a portable program, and the state it starts from, as readable JavaScript."""

import ast
import json
from collections import Counter
from collections.abc import Collection, Iterator
from functools import reduce
from typing import Any

import numpy as np

from harness.compiler.flow import Signs
from harness.compiler.guards import guarded
from harness.compiler.helpers import with_helpers
from harness.compiler.link import Program
from harness.compiler.order import ordered
from harness.compiler.subset import WRAPPING, check

SYMBOLS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Mod: "%",
    ast.BitXor: "^",
    ast.BitOr: "|",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "===",
    ast.NotEq: "!==",
    ast.Not: "!",
    ast.USub: "-",
    ast.UAdd: "+",
}
CHOICE, OR, AND, COMPARISON, SUM, PRODUCT, UNARY, ATOM = range(8)
_translated: dict[object, str] = {}


def translate(program: Program, entries: Collection[str]) -> str:
    """Constants, helpers and functions. Only `entries` may be called from outside."""
    # Every run of a plan asks for the same few programs again.
    functions = [(f.original, f.trusted, ast.dump(f.tree)) for f in program.functions.values()]
    key = tuple(entries), repr(program.constants), *functions
    if key not in _translated:
        _translated[key] = _translate(program, entries)
    return _translated[key]


def _translate(program: Program, entries: Collection[str]) -> str:
    check(program)
    program = ordered(guarded(program))
    signs = Signs(program, entries)
    code = "\n\n".join(_Writer(program, signs, name).function() for name in program.functions)
    constants = "".join(f"const {n} = {literal(v)};\n" for n, v in program.constants.items())
    return f"{constants}\n{with_helpers(code)}\n"


def literal(value: Any, indent: str = "") -> str:
    """A number, array or NamedTuple as an expression that builds it."""
    if isinstance(value, np.ndarray):
        if not value.any():
            return f"new Float64Array({len(value)})"
        return f"new Float64Array([{', '.join(map(literal, value.tolist()))}])"
    if isinstance(value, tuple):
        inner = indent + "  "
        fields = value._asdict().items()  # type: ignore[attr-defined]
        return (
            "{\n" + "".join(f"{inner}{k}: {literal(v, inner)},\n" for k, v in fields) + indent + "}"
        )
    return json.dumps(value.item() if isinstance(value, np.generic) else value).removesuffix(".0")


def _mentions(nodes: Collection[ast.AST], context: type = ast.expr_context) -> Counter[str]:
    names = (n for node in nodes for n in ast.walk(node) if isinstance(n, ast.Name))
    return Counter(n.id for n in names if isinstance(n.ctx, context))


class _Writer:
    def __init__(self, program: Program, signs: Signs, name: str) -> None:
        self.program = program
        self.signs = signs
        self.name = name
        self.tree = program.functions[name].tree
        self.trusted = program.functions[name].trusted

    def function(self) -> str:
        parameters = self.program.functions[self.name].parameters
        lines = [f"function {self.name}({', '.join(parameters)}) {{"]
        lines += [*self.block(self.tree.body, set(parameters)), "}"]
        if summary := ast.get_docstring(self.tree):
            lines.insert(0, f"// {summary.splitlines()[0]}")
        return "\n".join(lines)

    def block(self, body: list[ast.stmt], declared: set[str]) -> list[str]:
        declared = set(declared)
        lines: list[str] = []
        for index, node in enumerate(body):
            if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name):
                once = _mentions(body, ast.Store)[target.id] == 1
                keyword = "" if target.id in declared else "const " if once else "let "
                lines.append(f"{keyword}{target.id} = {self.text(node.value)};")
                declared.add(target.id)
                continue
            if isinstance(node, ast.If):
                # A name that the branches set may be read after them.
                later = _mentions(body[index + 1 :])  # `x += 1` reads too
                escaping = sorted((_mentions([node], ast.Store).keys() & later.keys()) - declared)
                lines += [f"let {name};" for name in escaping]
                declared.update(escaping)
            lines += self.statement(node, declared)
        return [f"  {line}" for line in lines]

    def statement(self, node: ast.stmt, declared: set[str]) -> Iterator[str]:
        match node:
            case ast.Assign(targets=[target], value=value):
                yield f"{self.text(target)} = {self.text(value)};"
            case ast.AugAssign(target, ast.Add() | ast.Sub() | ast.Mult() as op, value):
                yield f"{self.text(target)} {SYMBOLS[type(op)]}= {self.text(value)};"
            case ast.AugAssign(target, op, value):
                yield f"{self.text(target)} = {self.text(ast.BinOp(target, op, value))};"
            case ast.If(test, then, otherwise):
                yield f"if ({self.text(test)}) {{"
                yield from self.block(then, declared)
                while len(otherwise) == 1 and isinstance(branch := otherwise[0], ast.If):
                    yield f"}} else if ({self.text(branch.test)}) {{"
                    yield from self.block(branch.body, declared)
                    otherwise = branch.orelse
                if otherwise:
                    yield from ["} else {", *self.block(otherwise, declared)]
                yield "}"
            case ast.While(test, body):
                yield from [f"while ({self.text(test)}) {{", *self.block(body, declared), "}"]
            case ast.For(ast.Name(id=name), ast.Call(args=bounds), body):
                yield from [
                    self.loop_head(name, bounds, _mentions(body, ast.Store)),
                    *self.block(body, declared),
                    "}",
                ]
            case ast.Return(value):
                yield f"return {self.text(value)};" if value else "return;"
            case ast.Expr(value=ast.Call() as call):
                yield f"{self.text(call)};"
            case ast.Break() | ast.Continue():
                yield f"{ast.unparse(node)};"
            case ast.Raise(ast.Call(args=[ast.Constant(message)])):
                yield f"throw new RangeError({json.dumps(message)});"

    def item(self, node: ast.Subscript) -> str:
        array, index = self.text(node.value, ATOM), self.text(node.slice)
        if not self.trusted:
            if isinstance(node.ctx, ast.Load):
                return f"itemAt({array}, {index})"
            return f"{array}[inRange({array}, {index})]"
        if self.signs.marks(self.name, node.slice):
            return f"{array}[wrapIndex({array}, {index})]"
        return f"{array}[{index}]"

    def loop_head(self, name: str, bounds: list[ast.expr], changing: Collection[str]) -> str:
        first, end = (ast.Constant(0), *bounds) if len(bounds) == 1 else bounds[:2]
        step = self.program.constant(bounds[2]) if bounds[2:] else 1
        assert step
        start, limit = f"let {name} = {self.text(first)}", self.text(end, SUM)
        if not isinstance(end, ast.Constant | ast.Name) or _mentions([end]).keys() & changing:
            start, limit = f"{start}, {name}$end = {limit}", f"{name}$end"  # range reads it once
        advance = f"{name}++" if step == 1 else f"{name} += {step}"
        return f"for ({start}; {name} {'<' if step > 0 else '>'} {limit}; {advance}) {{"

    def text(self, node: ast.expr, tightest: int = CHOICE) -> str:
        """The expression, in parentheses if it binds more loosely than its place needs."""
        text, binding = self.expression(node)
        return text if binding >= tightest else f"({text})"

    def expression(self, node: ast.expr) -> tuple[str, int]:
        match node:
            case ast.Constant(value):
                return literal(value), ATOM
            case ast.Name(id=name):
                return name, ATOM
            case ast.Attribute(owner, name):
                return f"{self.text(owner, ATOM)}.{name}", ATOM
            case ast.Subscript():
                return self.item(node), ATOM
            case ast.BinOp(left, op, right):
                return self.operation(left, op, right)
            case ast.UnaryOp(op, operand):
                return SYMBOLS[type(op)] + self.text(operand, ATOM), UNARY
            case ast.BoolOp(op, values):
                symbol, binding = (" && ", AND) if isinstance(op, ast.And) else (" || ", OR)
                return symbol.join(self.text(value, COMPARISON) for value in values), binding
            case ast.Compare(left, ops, others):
                terms = [self.text(term, SUM) for term in (left, *others)]
                links = [f"{terms[i]} {SYMBOLS[type(o)]} {terms[i + 1]}" for i, o in enumerate(ops)]
                return " && ".join(links), AND if ops[1:] else COMPARISON
            case ast.IfExp(test, then, otherwise):
                parts = self.text(test, OR), self.text(then, OR), self.text(otherwise)
                return "{} ? {} : {}".format(*parts), CHOICE
            case ast.Call(ast.Name(id="float"), [value]):
                return self.expression(value)
            case ast.Call(ast.Name(id="len"), [value]):
                return f"{self.text(value, ATOM)}.length", ATOM
            case ast.Call(ast.Name(id="min" | "max" as name), values) if not self.program.trusted:
                pick = "lesser" if name == "min" else "greater"  # Math's differ on NaN
                return reduce(lambda a, b: f"{pick}({a}, {b})", map(self.text, values)), ATOM
            case ast.Call(ast.Name(id=name) | ast.Attribute(attr=name) as callee, values):
                if isinstance(callee, ast.Attribute) or name not in self.program.functions:
                    name = "Math.trunc" if name == "int" else f"Math.{name}"
                return f"{name}({', '.join(map(self.text, values))})", ATOM
        raise AssertionError(f"the subset check let through {ast.dump(node)}")

    def operation(self, left: ast.expr, op: ast.operator, right: ast.expr) -> tuple[str, int]:
        amount = self.program.constant(right)
        plain = not any(self.signs.marks(self.name, side) for side in (left, right))
        match op:
            case ast.BitAnd():
                mask = "" if amount == 0xFFFFFFFF else f" & {self.text(right)}"
                word = f"({self.word(left)}{mask})" if mask else self.word(left)
                return f"({word} >>> 0)", ATOM
            case ast.RShift():
                return f"Math.floor({self.text(left, PRODUCT)} / {2 ** int(amount or 0)})", ATOM
            case ast.Pow():
                return f"Math.pow({self.text(left)}, {self.text(right)})", ATOM
            case ast.FloorDiv():
                return f"floorDivide({self.text(left)}, {self.text(right)})", ATOM
            case ast.Mod() if not plain:
                return f"modulo({self.text(left)}, {self.text(right)})", ATOM
            case ast.Div() | ast.Mod() if not amount:
                divisor = f"nonzero({self.text(right)})"
                return f"{self.text(left, PRODUCT)} {SYMBOLS[type(op)]} {divisor}", PRODUCT
        binding = SUM if isinstance(op, ast.Add | ast.Sub) else PRODUCT
        sides = self.text(left, binding), self.text(right, binding + 1)
        return f" {SYMBOLS[type(op)]} ".join(sides), binding

    def word(self, node: ast.expr) -> str:
        """The low 32 bits of an integer expression, exact even where a product passes 2**53."""
        if not (isinstance(node, ast.BinOp) and isinstance(node.op, WRAPPING)):
            text = self.text(node, ATOM)
            return text if self.trusted else f"({text} | 0)"
        left, right = self.word(node.left), self.word(node.right)
        if isinstance(node.op, ast.Mult):
            return f"Math.imul({left}, {right})"
        return f"({left} {SYMBOLS[type(node.op)]} {right})"
