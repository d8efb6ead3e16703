"""Where the study's runs differ from the published ones."""

from harness.judge.cells import Cell
from harness.judge.comparisons import Comparison, in_series
from harness.report.document import Entry, Part, Section, Table, number, percent
from harness.study.published import PUBLISHED_JANK
from harness.study.question import StudyVerdict

APART_PP = 2.0
TIED_PP = 0.05  # published figures this close have no order to reverse


def published_summary(verdict: StudyVerdict) -> str:
    known = [cell for cell in verdict.cells if cell.published_jank is not None]
    if not known:
        return ""
    far, flipped = _far(verdict), _flipped(verdict)
    text = f"Against the published study: all {len(known)} cells are within {APART_PP:g} points"
    if far:
        names = in_series(dict.fromkeys(cell.scheduler for cell in far))
        text = (
            f"Against the published study: jank differs by over {APART_PP:g} points in {len(far)} "
            f"of {len(known)} cells (of {names}), by up to {abs(_gap_pp(far[0])):.1f}"
        )
    if not flipped:
        return f"{text}, and no comparison is reversed."
    return f"{text}, and the order is reversed in {len(flipped)} of the comparisons."


def published_sections(verdict: StudyVerdict) -> list[Section]:
    parts: list[Part] = []
    if far := _far(verdict):
        rows: list[list[Entry]] = [
            [
                cell.workload,
                cell.scheduler,
                number(_gap_pp(cell), "+.2f"),
                percent(cell.jank),
                percent(cell.quality, 1),
                percent(cell.published_jank),
            ]
            for cell in far
        ]
        columns = [
            "Workload",
            "Scheduler",
            "Points apart",
            "Jank %",
            "Quality %",
            "Published jank %",
        ]
        parts.append(Table(columns, rows, 2, caption=f"Cells: over {APART_PP:g} points apart"))
    if flipped := _flipped(verdict):
        rows = [
            [
                c.workload,
                c.a,
                c.b,
                number(c.jank_diff_pp, "+.2f"),
                number(c.quality_diff_pp, "+.1f"),
                number(_published_pp(c), "+.2f"),
            ]
            for c in flipped
        ]
        columns = ["Workload", "A", "B", "Jank", "Quality", "Published jank"]
        parts.append(Table(columns, rows, 3, caption="Reversed: A minus B, in points"))
    return [Section("Where this differs from the published study", parts)] if parts else []


def _gap_pp(cell: Cell) -> float:
    return 0.0 if cell.published_jank is None else 100 * (cell.jank - cell.published_jank)


def _far(verdict: StudyVerdict) -> list[Cell]:
    far = [cell for cell in verdict.cells if abs(_gap_pp(cell)) > APART_PP]
    return sorted(far, key=lambda cell: -abs(_gap_pp(cell)))


def _published_pp(c: Comparison) -> float:
    a, b = (PUBLISHED_JANK.get((c.workload, name)) for name in (c.a, c.b))
    return 0.0 if a is None or b is None else 100 * (a - b)


def _flipped(verdict: StudyVerdict) -> list[Comparison]:
    """Those whose winner here had the greater published jank."""
    ordered = [c for c in verdict.comparisons if c.winner and abs(_published_pp(c)) > TIED_PP]
    return [c for c in ordered if c.jank_diff_pp * _published_pp(c) < 0]
