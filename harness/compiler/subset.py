"""Checks that a program stays within the portable subset, where every target agrees on meaning."""

import ast
import typing
from typing import Any

import numpy as np

from harness.compiler.link import Function, Program
from harness.errors import InputError

# A value's kind is one of these, or the NamedTuple class that it is an instance of.
NUMBER, TRUTH, ARRAY, NOTHING = "a number", "True or False", "an array", "nothing"

UNARY_MATH = "sqrt exp expm1 log log1p log2 log10 sin cos tan tanh atan floor ceil"
ARITY = dict.fromkeys([*UNARY_MATH.split(), "abs", "int", "float"], 1)
ARITY |= dict.fromkeys(["pow", "atan2", "hypot"], 2)
ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Mod, ast.FloorDiv)
WRAPPING = (ast.Add, ast.Sub, ast.Mult, ast.BitXor, ast.BitOr)
LARGEST_INTEGER = 2**53  # past this, JavaScript rounds
ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)


def check(program: Program) -> None:
    """Raise an InputError with file, line and reason at the first thing outside the subset."""
    for function in program.functions.values():
        _Checker(program, function).block(function.tree.body)


def check_state(state: Any, where: str) -> None:
    """The state must be data that travels to JavaScript unchanged, as its annotations describe."""
    arrays: list[Any] = []

    def visit(value: Any, kind: Any, name: str) -> None:
        if hasattr(value, "_fields") and kind is type(value):
            for field, annotation in typing.get_type_hints(kind).items():
                visit(getattr(value, field), _kind_of(annotation), f"{name}.{field}")
        elif kind == ARRAY and getattr(value, "dtype", None) == np.float64 and value.ndim == 1:
            if any(np.shares_memory(value, other) for other in arrays):
                raise InputError(f"{where}: {name} shares its memory with another array")
            arrays.append(value)
        elif kind == NUMBER and isinstance(value, int | np.int64) and not isinstance(value, bool):
            if abs(int(value)) > LARGEST_INTEGER:
                raise InputError(f"{where}: {name} is past 2**53, which JavaScript cannot hold")
        elif kind not in (NUMBER, TRUTH) or not isinstance(value, bool if kind == TRUTH else float):
            raise InputError(
                f"{where}: {name} must match its annotation: an int, a float, a bool, "
                "a one-dimensional float64 array, or a NamedTuple of those"
            )

    visit(state, type(state), "the state from start()")


def _kind_of(annotation: Any) -> Any:
    if hasattr(annotation, "_fields"):
        return annotation
    if "ndarray" in repr(annotation).lower() or annotation is np.ndarray:
        return ARRAY
    return {int: NUMBER, float: NUMBER, bool: TRUTH, type(None): NOTHING}.get(annotation)


def _signature(function: Function) -> tuple[list[Any], Any]:
    arguments = function.tree.args
    if arguments.defaults or len(list(ast.iter_child_nodes(arguments))) != len(arguments.args):
        raise function.refusal(function.tree, "parameters must be plain, without defaults")
    kinds = [_kind_of(hint) for hint in function.hints()]
    if None in kinds:
        raise function.refusal(
            function.tree,
            "annotate each parameter and the result as int, float, bool, Array, "
            "a NamedTuple or None",
        )
    return kinds[:-1], kinds[-1]


def _breaks(node: ast.AST) -> bool:
    """Whether this statement can break out of the loop that it is in."""
    if isinstance(node, ast.If):
        return any(map(_breaks, node.body + node.orelse))
    return isinstance(node, ast.Break)


def _runs_on(body: list[ast.stmt]) -> bool:
    """Whether what follows the block can be reached through it."""
    match body[-1:]:
        case [ast.If(body=then, orelse=otherwise)]:
            return _runs_on(then) or _runs_on(otherwise)
        case [ast.While(test=ast.Constant(value=True), body=repeated)]:
            return any(map(_breaks, repeated))
        case [ast.Return() | ast.Break() | ast.Continue()]:
            return False
    return True


class _Checker:
    def __init__(self, program: Program, function: Function) -> None:
        self.program = program
        self.refusal = function.refusal
        kinds, self.result = _signature(function)
        self.kinds = dict(zip(function.parameters, kinds, strict=True))
        self.assigned = set(self.kinds)
        self.counters: set[str] = set()
        if self.result != NOTHING and _runs_on(function.tree.body):
            raise self.refusal(function.tree.body[-1], "the function can end without a result")

    def block(self, body: list[ast.stmt]) -> set[str]:
        """The names that are sure to have a value after the block."""
        before = set(self.assigned)
        for statement in body:
            self.statement(statement)
        after, self.assigned = self.assigned, before
        return after

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                self.bind(node, name, self.kind(value))
            case ast.Assign(targets=[ast.Subscript() as target], value=value):
                self.expect(NUMBER, target, value)
            case ast.AugAssign(target=ast.Name() | ast.Subscript() as target, op=op, value=value):
                self.kind(ast.copy_location(ast.BinOp(target, op, value), node))
                if isinstance(target, ast.Name):
                    self.bind(node, target.id, NUMBER)
            case ast.If(test=test, body=then, orelse=otherwise):
                self.expect(TRUTH, test)
                branches = [(self.block(body), _runs_on(body)) for body in (then, otherwise)]
                if reaching := [names for names, runs_on in branches if runs_on]:
                    self.assigned = set.intersection(*reaching)
            case ast.While(test=test, body=body, orelse=[]):
                self.expect(TRUTH, test)
                self.block(body)
            case ast.For(ast.Name(id=name), ast.Call(ast.Name(id="range"), bounds, []), body, []):
                self.loop(node, name, bounds, body)
            case ast.Return(value=value):
                if (self.kind(value) if value else NOTHING) != self.result:
                    raise self.refusal(node, "this does not return what the annotation says")
            case ast.Expr(value=ast.Call() as call):
                self.kind(call)
            case ast.Pass() | ast.Break() | ast.Continue() | ast.Expr(value=ast.Constant()):
                pass
            case ast.Assign(targets=[ast.Attribute()]) | ast.AugAssign():
                raise self.refusal(node, "a NamedTuple cannot change; keep the value in an array")
            case _:
                raise self.outside(node)

    def loop(self, node: ast.stmt, name: str, bounds: list[ast.expr], body: list[ast.stmt]) -> None:
        self.expect(NUMBER, *bounds)
        if not bounds or (bounds[2:] and not self.program.constant(bounds[2])):
            raise self.refusal(node, "range needs an end, and a constant step other than 0")
        if name in self.assigned:
            raise self.refusal(node, f"`{name}` already has a value; give the counter its own name")
        self.bind(node, name, NUMBER)
        self.counters.add(name)
        self.block(body)
        self.counters.remove(name)
        self.assigned.remove(name)

    def bind(self, node: ast.stmt, name: str, kind: Any) -> None:
        if name in self.counters:
            raise self.refusal(node, f"the loop counter `{name}` cannot be assigned")
        if kind == NOTHING or self.kinds.setdefault(name, kind) != kind:
            raise self.refusal(node, f"`{name}` must hold one kind of value throughout")
        self.assigned.add(name)

    def expect(self, kind: Any, *nodes: ast.expr) -> Any:
        for node in nodes:
            if self.kind(node) != kind:
                wanted = getattr(kind, "__name__", kind)
                hint = "; compare it, as in `x > 0`" if kind == TRUTH else ""
                raise self.refusal(node, f"`{ast.unparse(node)}` must be {wanted}{hint}")
        return kind

    def kind(self, node: ast.expr) -> Any:
        if (value := self.program.constant(node)) is not None:
            if isinstance(node, ast.UnaryOp):
                self.expect(NUMBER, node.operand)
            if isinstance(value, int) and abs(value) > LARGEST_INTEGER:
                raise self.refusal(node, "JavaScript cannot hold integers past 2**53")
            return TRUTH if isinstance(value, bool) else NUMBER
        match node:
            case ast.Name(id=name):
                if name not in self.assigned:
                    raise self.refusal(node, f"`{name}` may have no value here")
                return self.kinds[name]
            case ast.Attribute(value=owner, attr=name) if name in getattr(
                record := self.kind(owner), "_fields", ()
            ):
                if kind := _kind_of(typing.get_type_hints(record)[name]):
                    return kind
            case ast.Subscript(value=array, slice=index):
                self.expect(ARRAY, array)
                if self.program.has_effect(array):
                    raise self.refusal(node, "put this array in a variable first")
                return self.expect(NUMBER, index)
            case ast.BinOp(left=left, op=op, right=right):
                return self.operation(node, left, op, right)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return self.expect(TRUTH, operand)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd(), operand=operand):
                return self.expect(NUMBER, operand)
            case ast.BoolOp(values=values):
                return self.expect(TRUTH, *values)
            case ast.Compare(left, ops, others) if all(isinstance(op, ORDERINGS) for op in ops):
                if any(map(self.program.has_effect, others[:-1])):
                    raise self.refusal(node, "put the middle of this comparison in a variable")
                self.expect(NUMBER, left, *others)
                return TRUTH
            case ast.IfExp(test=test, body=then, orelse=otherwise):
                self.expect(TRUTH, test)
                return self.expect(self.kind(then), otherwise)
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(ast.Name("math"), name)):
                return self.call(node, name)
        raise self.outside(node)

    def operation(self, node: ast.expr, left: ast.expr, op: ast.operator, right: ast.expr) -> Any:
        amount = self.program.constant(right)
        is_word = isinstance(amount, int) and 0 <= amount < 2**32
        if isinstance(op, ast.BitAnd) and is_word:
            return self.masked(left)
        if isinstance(op, ARITHMETIC) or (isinstance(op, ast.Pow | ast.RShift) and is_word):
            return self.expect(NUMBER, left, right)
        raise self.refusal(
            node,
            "** and >> need a constant whole number on their right (or use math.pow); "
            "^ and | must stand inside `(...) & MASK`, with a constant mask of up to 32 bits",
        )

    def masked(self, node: ast.expr) -> Any:
        if isinstance(node, ast.BinOp) and isinstance(node.op, WRAPPING):
            self.masked(node.left)
            return self.masked(node.right)
        return self.expect(NUMBER, node)

    def call(self, node: ast.Call, name: str) -> Any:
        if isinstance(node.func, ast.Name) and name in self.program.functions:
            kinds, result = _signature(self.program.functions[name])
        elif name in ("min", "max"):
            kinds, result = [NUMBER] * max(2, len(node.args)), NUMBER
        elif name == "len":
            kinds, result = [ARRAY], NUMBER
        elif name in ARITY:
            kinds, result = [NUMBER] * ARITY[name], NUMBER
        else:
            raise self.outside(node)
        if node.keywords or len(node.args) != len(kinds):
            raise self.refusal(node, f"{name} takes {len(kinds)} positional arguments here")
        for kind, argument in zip(kinds, node.args, strict=True):
            self.expect(kind, argument)
        return result

    def outside(self, node: ast.AST) -> Exception:
        text = ast.unparse(node).splitlines()[0]
        return self.refusal(node, f"`{text}` is not in the portable subset")
