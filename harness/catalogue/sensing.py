"""Whether a scheduler needs the page's sensors in its export."""

import ast

from harness.compiler.flow import Flow, Signs
from harness.compiler.link import Program
from harness.core.frame import ANNOUNCED_MS, HEAP_GROWTH_BYTES

PAGE_SIGNALS = range(HEAP_GROWTH_BYTES, ANNOUNCED_MS)


def reads_page_signals(program: Program) -> bool:
    """Whether `decide` can read one of their slots in its frame, under whatever name."""
    frames = _Frames(program, [("decide", p) for p in program.functions["decide"].parameters[1:]])
    signs = Signs(program, ["decide"])

    def may_be_page_signal(function: str, index: ast.expr) -> bool:
        if (slot := program.constant(index)) is not None:
            return slot < 0 or slot in PAGE_SIGNALS
        if isinstance(index, ast.BinOp) and isinstance(index.op, ast.Add):
            first = program.constant(index.left) or 0
            # Our own code only ever counts up from a named slot.
            counts_up = program.functions[function].trusted or not signs.marks(function, index)
            return first < PAGE_SIGNALS.stop or not counts_up
        return True

    return any(
        frames.marks(name, node.value) and may_be_page_signal(name, node.slice)
        for name, function in program.functions.items()
        for node in ast.walk(function.tree)
        if isinstance(node, ast.Subscript)
    )


class _Frames(Flow):
    """Marks what may be the frame."""

    def marks(self, function: str, node: ast.expr) -> bool:
        if isinstance(node, ast.IfExp):
            return self.marks(function, node.body) or self.marks(function, node.orelse)
        return self.variable(function, node) in self.marked
