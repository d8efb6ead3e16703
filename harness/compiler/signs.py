"""Finds the expressions that are never negative.

Python and JavaScript agree on indexing and on % only for those; the rest get a helper.
"""

import ast
from collections.abc import Collection, Iterator

from harness.compiler.link import Program
from harness.compiler.subset import constant_value

Variable = tuple[str, str]  # function, name


class Signs:
    def __init__(self, program: Program, entries: Collection[str]) -> None:
        self.program = program
        # Assume the best of every variable, then strike out those fed by a doubtful value.
        self.doubtful = {
            (name, argument.arg)
            for name in entries
            for argument in program.functions[name].tree.args.args
        }
        feeds = list(self._feeds())
        while struck := {
            variable
            for variable, function, value in feeds
            if variable not in self.doubtful and not self.never_negative(function, value)
        }:
            self.doubtful |= struck

    def _feeds(self) -> Iterator[tuple[Variable, str, ast.expr]]:
        """Each value that can reach a variable, with the function in which it is computed."""
        functions = self.program.functions
        for name, function in functions.items():
            for node in ast.walk(function.tree):
                match node:
                    case ast.Assign(targets=[ast.Name(id=variable)], value=value):
                        yield (name, variable), name, value
                    case ast.AugAssign(target=ast.Name(id=variable) as target, op=op, value=value):
                        yield (name, variable), name, ast.BinOp(target, op, value)
                    case ast.For(ast.Name(id=variable), ast.Call(args=[first, _, *step])):
                        yield from (((name, variable), name, value) for value in (first, *step))
                    case ast.Call(ast.Name(id=callee), values) if callee in functions:
                        parameters = functions[callee].tree.args.args
                        for parameter, value in zip(parameters, values, strict=True):
                            yield (callee, parameter.arg), name, value

    def never_negative(self, function: str, node: ast.expr) -> bool:
        def holds(*nodes: ast.expr) -> bool:
            return all(self.never_negative(function, part) for part in nodes)

        if (value := constant_value(self.program, node)) is not None:
            return value >= 0
        match node:
            case ast.Name(id=name):
                return (function, name) not in self.doubtful
            case ast.BinOp(op=ast.Mod() | ast.BitAnd(), right=right):
                return holds(right)
            case ast.BinOp(left=left, op=op, right=right):
                return not isinstance(op, ast.Sub) and holds(left, right)
            case ast.IfExp(body=then, orelse=otherwise):
                return holds(then, otherwise)
            case ast.Call(ast.Name(id="len" | "abs")):
                return True
            case ast.Call(ast.Name(id="max"), values):
                return any(map(holds, values))
            case ast.Call(ast.Name(id="min" | "int" | "float"), values):
                return holds(*values)
        return False
