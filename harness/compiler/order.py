"""Spells out Python's order of evaluation, in the statements where JavaScript's is another."""

import ast
import copy
from dataclasses import replace

from harness.compiler.link import Program


def ordered(program: Program) -> Program:
    functions = {
        name: replace(function, tree=_Order(program).visit(copy.deepcopy(function.tree)))
        for name, function in program.functions.items()
    }
    return replace(program, functions=functions)


class _Order(ast.NodeTransformer):
    def __init__(self, program: Program) -> None:
        self.has_effect = program.has_effect
        self.held = 0

    def hold(self, value: ast.expr, steps: list[ast.stmt]) -> ast.Name:
        """Compute the value now, into a variable that no Python name can clash with."""
        self.held += 1
        steps.append(ast.Assign([ast.Name(f"${self.held}", ast.Store())], value))
        return ast.Name(f"${self.held}", ast.Load())

    def visit_Assign(self, node: ast.Assign) -> list[ast.stmt]:
        """In `a[i] = value`, Python computes the value first, and JavaScript last."""
        steps: list[ast.stmt] = []
        if isinstance(target := node.targets[0], ast.Subscript):
            place = [*ast.walk(target.value), *ast.walk(target.slice)]
            may_move = any(isinstance(part, ast.Subscript | ast.Call) for part in place)
            if self.has_effect(target.slice) or (may_move and self.has_effect(node.value)):
                node.value = self.hold(node.value, steps)
        return [*steps, node]

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        """Python finds the place once, and JavaScript's form of `a[i] %= x` names it twice."""
        steps: list[ast.stmt] = []
        if isinstance(target := node.target, ast.Subscript) and self.has_effect(target.slice):
            target.value = self.hold(target.value, steps)
            target.slice = self.hold(target.slice, steps)
        return [*steps, node]
