"""Follows values through a program's variables, arguments and results, whatever their order."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator

from harness.compiler.link import Program

Variable = tuple[str, str]  # function, name
RESULT = "return"  # stands for a function's result; no variable can have this name


class Flow(ABC):
    """Starting from `seeds`, marks each variable that a marked value can reach."""

    def __init__(self, program: Program, seeds: Iterable[Variable]) -> None:
        self.program = program
        self.marked = set(seeds)
        found = list(feeds(program))
        while reached := {
            variable
            for variable, function, value in found
            if variable not in self.marked and self.marks(function, value)
        }:
            self.marked |= reached

    @abstractmethod
    def marks(self, function: str, node: ast.expr) -> bool:
        """Whether an expression in this function can have a marked value."""

    def variable(self, function: str, node: ast.expr) -> Variable | None:
        """The variable or the result that the expression reads, if it is no more than that."""
        match node:
            case ast.Name(id=name) if name not in self.program.constants:
                return function, name
            case ast.Call(ast.Name(id=callee)) if callee in self.program.functions:
                return callee, RESULT
        return None


def feeds(program: Program) -> Iterator[tuple[Variable, str, ast.expr]]:
    """Each value that can reach a variable, with the function in which it is computed."""
    for name, function in program.functions.items():
        for node in ast.walk(function.tree):
            match node:
                case ast.Assign(targets=[ast.Name(id=variable)], value=value):
                    yield (name, variable), name, value
                case ast.AugAssign(target=ast.Name(id=variable) as target, op=op, value=value):
                    yield (name, variable), name, ast.BinOp(target, op, value)
                case ast.For(ast.Name(id=variable), ast.Call(args=[first, _, *step])):
                    yield from (((name, variable), name, value) for value in (first, *step))
                case ast.Return(ast.expr() as value):
                    yield (name, RESULT), name, value
                case ast.Call(ast.Name(id=callee), values) if callee in program.functions:
                    parameters = program.functions[callee].parameters
                    for parameter, value in zip(parameters, values, strict=False):
                        yield (callee, parameter), name, value


class Signs(Flow):
    """Marks what may be negative. Python and JavaScript agree on indexing and % for the rest."""

    def __init__(self, program: Program, entries: Collection[str]) -> None:
        unknown = [(name, p) for name in entries for p in program.functions[name].parameters]
        super().__init__(program, unknown)

    def marks(self, function: str, node: ast.expr) -> bool:
        def either(*nodes: ast.expr) -> bool:
            return any(self.marks(function, part) for part in nodes)

        if (value := self.program.constant(node)) is not None:
            return value < 0
        if variable := self.variable(function, node):
            return variable in self.marked
        match node:
            case ast.BinOp(op=ast.Mod() | ast.BitAnd(), right=right):
                return either(right)
            case ast.BinOp(left=left, op=op, right=right):
                return isinstance(op, ast.Sub) or either(left, right)
            case ast.IfExp(body=then, orelse=otherwise):
                return either(then, otherwise)
            case ast.Call(ast.Name(id="len" | "abs")):
                return False
            case ast.Call(ast.Name(id="max"), values):
                return all(map(either, values))
            case ast.Call(ast.Name(id="min" | "int" | "float"), values):
                return either(*values)
        return True
