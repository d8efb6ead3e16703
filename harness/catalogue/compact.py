"""Shrinks the export of a scheduler that sets COMPACT, since an app's every visitor downloads it.

Constants become numbers, variables get one letter, and comments and indentation go. Functions and
the state's fields keep their names, so a profile or a stack trace still leads to the Python.
"""

import ast
import copy
import re
import string
from collections.abc import Mapping
from dataclasses import replace

from harness.compiler.javascript import literal
from harness.compiler.link import Function, Program

_COMMENT = re.compile(r"/\*\*.*?\*/ ?| *//.*")


def compact_program(program: Program) -> Program:
    functions = {name: _shortened(program, f) for name, f in program.functions.items()}
    return replace(program, constants={}, functions=functions)


def compact_text(code: str, constants: Mapping[str, float]) -> str:
    """For our own JavaScript, which has no string that looks like a comment or a constant."""
    numbers = {name: literal(value) for name, value in constants.items()}
    code = re.sub(r"\w+", lambda word: numbers.get(word[0], word[0]), _COMMENT.sub("", code))
    lines = "".join(f"{line.strip()}\n" for line in code.splitlines() if line.strip())
    return re.sub(r"(?<=[{,;])\n", "", lines)


def _shortened(program: Program, function: Function) -> Function:
    tree = copy.deepcopy(function.tree)
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    own = [*function.parameters, *(n.id for n in names if isinstance(n.ctx, ast.Store))]
    letters = dict(zip(dict.fromkeys(own), string.ascii_letters, strict=False))
    for argument in tree.args.args:
        argument.arg = letters[argument.arg]

    class Shorten(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            if node.id in program.constants:
                return ast.Constant(program.constants[node.id])
            return ast.Name(letters.get(node.id, node.id), node.ctx)

    return replace(function, tree=ast.fix_missing_locations(Shorten().visit(tree)))
