"""Progress on standard error. It is drawn between runs only, never while the browser measures."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar

from harness.judge.cells import cell, describe, group
from harness.measure.campaign import USUAL_HARNESS_S, Progress
from harness.records.runs import Run
from harness.report.tables import jank_table
from harness.report.terminal import rich_table


@contextmanager
def showing_progress(duration_s: float, bound: str = "") -> Iterator[Progress]:
    """`bound` qualifies the total, as in "at most "."""
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    first: tuple[float, int] | None = None
    printed: set[int] = set()

    def update(done: Collection[Run], total: int) -> None:
        nonlocal first
        first = first or (time.monotonic(), len(done))
        began_s, measured = first[0], len(done) - first[1]
        each_s = (
            (time.monotonic() - began_s) / measured if measured else duration_s + USUAL_HARNESS_S
        )
        left = timedelta(seconds=round((total - len(done)) * each_s))
        line = f"{len(done)} of {bound}{total} runs, {bound}{left} left"
        if console.is_terminal:
            table = jank_table([cell(runs) for _, runs in sorted(group(done).items())])
            bar = ProgressBar(total, len(done), width=60)
            live.update(Group(line, bar, "", rich_table(table)), refresh=True)
        elif len(done) not in printed:
            printed.add(len(done))
            if measured:
                last = [*done][-1]
                line += f" ({last.spec}: {describe(cell([last]))})"
            console.print(line, soft_wrap=True)

    with Live(console=console, auto_refresh=False, transient=True) as live:
        yield update
