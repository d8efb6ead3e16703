"""Whether a scheduler needs the page's sensors in its export."""

from harness.compiler.link import Program
from harness.core.frame import ANNOUNCED_MS, HEAP_GROWTH_BYTES, SIGNAL_NAMES

PAGE_SIGNALS = SIGNAL_NAMES[HEAP_GROWTH_BYTES:ANNOUNCED_MS]


def reads_page_signals(program: Program) -> bool:
    return any(name.upper() in program.constants for name in PAGE_SIGNALS)
