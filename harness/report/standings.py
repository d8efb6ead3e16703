"""A ranking of simulated schedulers, as a table and as a chart with a named row for each."""

from collections.abc import Iterable, Sequence

from harness.judge.charts import Panel, Series
from harness.report.document import NONE, Entry, Table, number, percent
from harness.sim.leaderboard import TUNED
from harness.sim.ranking import Ranking, Standing

TERMS = (
    "Jank is the share of frames that were missed, and quality the mean share of the levels that "
    "ran. The loss, in points, is jank, plus a missed frame for each visible change of level, "
    "minus a tenth of the quality; less is better. The oracle knows the load in advance, "
    "so it has no rank. [a, b] is a 95% interval."
)
ROWS = "A row is a scheduler, in the order of its loss."
COLUMNS = ("Rank", "Loss", "Jank %", "Quality %", "Changes/min")


def verdict(boards: Sequence[Ranking]) -> str:
    if len(boards) == 1:
        return with_figures(boards[0])
    return " ".join(f"{board.workload}: {board.verdict}." for board in boards)


def margins(boards: Sequence[Ranking]) -> str:
    found = [
        f"{board.workload} {percent(board.margin, 2, board.margin_ci)}"
        for board in boards
        if board.margin is not None
    ]
    if not found:
        return ""
    return f"The margin of the first over the second, in points of loss: {'; '.join(found)}."


def with_figures(board: Ranking) -> str:
    first = next((one for one in board.standings if one.rank), board.standings[0])
    return (
        f"{board.workload}: {board.verdict}. {first.scheduler} has {first.jank:.2%} jank at "
        f"{first.quality:.1%} quality, and {first.changes_per_min:.1f} changes of level a minute."
    )


def _figures(one: Standing) -> list[Entry]:
    return [
        NONE if one.rank is None else str(one.rank),
        percent(one.loss),
        percent(one.jank),
        percent(one.quality, 1),
        number(one.changes_per_min, ".1f"),
    ]


def standings_table(board: Ranking) -> Table:
    rows = [[one.scheduler, *_figures(one), percent(one.above_oracle)] for one in board.standings]
    return Table(["Scheduler", *COLUMNS, "Loss above the oracle's"], rows)


def table_by_workload(cells: Iterable[tuple[str, Standing]]) -> Table:
    rows = [[workload, one.scheduler, *_figures(one)] for workload, one in cells]
    return Table(["Workload", "Scheduler", *COLUMNS], rows, labels=2)


def standings_panels(board: Ranking) -> list[Panel]:
    rows = board.standings
    names = [one.scheduler for one in rows]
    kinds = [_kind(one) for one in rows]

    def panel(x_label: str, xs: Sequence[float]) -> Panel:
        series = []
        for kind in ("scheduler", "oracle", "tuned"):
            if ys := [y for y in range(len(rows)) if kinds[y] == kind]:
                series.append(Series(kind, [xs[y] for y in ys], ys, "dots"))
        return Panel(board.workload, x_label, "", series, y_ticks=names)

    return [
        panel("loss, points", [100 * one.loss for one in rows]),
        panel("changes of level a minute", [one.changes_per_min for one in rows]),
        panel("jank, %", [100 * one.jank for one in rows]),
        panel("quality, %", [100 * one.quality for one in rows]),
    ]


def _kind(one: Standing) -> str:
    if one.rank is None:
        return "oracle"
    return "tuned" if one.scheduler.startswith(TUNED) else "scheduler"
