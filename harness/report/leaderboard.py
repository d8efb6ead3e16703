"""The report on a leaderboard."""

import math

from harness.catalogue.workloads import FAMILY
from harness.judge.charts import Chart, Panel, Series
from harness.report import standings
from harness.report.document import NONE, Document, Part, Section, Table, number, percent
from harness.sim.knobs import FEWEST_LATE_FRAMES, AgainstEma
from harness.sim.leaderboard import CHAMPION, AgainstBaselines, Leaderboard
from harness.sim.ranking import Ranking

TERMS = (
    "A situation is a simulated display and load, and a family is many of one kind. Uncapped, "
    "frames run back to back and a change of level is free."
)


def leaderboard_document(result: Leaderboard) -> Document:
    boards = [*result.displays, *filter(None, [result.uncapped])]
    verdict = [standings.verdict(boards), *map(_duel_in_words, result.against_baselines)]
    sections = []
    for index, board in enumerate(result.displays):
        sections.append(_display_section(result, board, index))
    if result.uncapped:
        sections += _uncapped_sections(result, result.uncapped)
    return Document(
        "Leaderboard",
        " ".join(verdict),
        sections,
        margin=standings.margins(boards),
        terms=f"{standings.TERMS} {TERMS}",
    )


def _duel_in_words(duel: AgainstBaselines) -> str:
    ratio = "" if duel.ratio is None else f", a ratio of {number(duel.ratio, '.2f')}"
    return (
        f"On {duel.workload}, {CHAMPION}'s loss is {percent(duel.above_oracle)} points above the "
        f"oracle's and the best baseline's {percent(duel.baseline_above_oracle)}{ratio}."
    )


def _display_section(result: Leaderboard, board: Ranking, index: int) -> Section:
    terms = result.terms
    duels = [duel for duel in result.against_baselines if duel.workload == board.workload]
    is_family = board.workload.startswith(FAMILY)
    runs = f"{terms.situations} situations" if is_family else f"{terms.reps} runs"
    picture = board.workload.removeprefix(FAMILY) if is_family else f"situation-{index + 1}"
    parts: list[Part] = [
        f"{standings.with_figures(board)} Means of {runs}, from seed {terms.seed}.",
        standings.standings_table(board),
        Chart(picture, standings.ROWS, standings.standings_panels(board), paired=True),
    ]
    for duel in duels:
        caption = f"Tuned: once for the family, on its situations from seed {terms.tuning_seed}"
        rows = list(duel.tuned.items())
        parts.append(Table(["Baseline", "As --schedulers takes it"], rows, 2, caption=caption))
    return Section(f"On a display: {board.workload}", parts)


def _uncapped_sections(result: Leaderboard, board: Ranking) -> list[Section]:
    c = result.terms.conditions
    method = (
        f"{standings.with_figures(board)} Means over the workloads, of {result.terms.reps} runs of "
        f"{c.frames} frames each, with {c.overhead_ms:g} ± {c.noise_ms:g} ms of overhead."
    )
    rows = Chart("uncapped", standings.ROWS, standings.standings_panels(board), paired=True)
    knobs = Chart(
        "leaderboard",
        "A dot is a scheduler at its defaults. Its line is how far its settings trade quality for "
        "jank. The table also has the schedulers that are not drawn.",
        [_knob_panel(result, duel.workload) for duel in result.against_ema],
    )
    cells = standings.table_by_workload((cell.workload, cell) for cell in result.cells)
    return [
        Section("Uncapped", [method, standings.standings_table(board), rows]),
        Section(f"{CHAMPION} against the best EMA rule", _against_ema(result.against_ema)),
        Section("All schedulers", [knobs, cells]),
    ]


def _knob_panel(result: Leaderboard, workload: str) -> Panel:
    cells = {cell.scheduler: cell for cell in result.cells if cell.workload == workload}
    series = []
    for knob in result.knobs:
        if knob.workload == workload:
            name, dot = knob.scheduler, cells[knob.scheduler]
            line = [100 * p.quality for p in knob.points], [100 * p.jank for p in knob.points]
            series.append(Series(name, *line))
            series.append(Series(name, [100 * dot.quality], [100 * dot.jank], "dots"))
    return Panel(workload, "quality, %", "jank, %", series, y_scale="symlog")


def _against_ema(duels: list[AgainstEma]) -> list[Part]:
    method = (
        "An EMA rule sheds by a moving average of frame times, as b1 does. Its alpha and both "
        "thresholds are tuned on each workload, for the least jank at "
        f"{CHAMPION}'s quality or better. A side with under {FEWEST_LATE_FRAMES} late frames "
        f"counts as having {FEWEST_LATE_FRAMES}, so the ratio is then a bound."
    )
    columns = [
        "Jank %",
        "Quality %",
        "Late frames",
        "EMA jank %",
        "EMA quality %",
        "EMA late frames",
    ]
    rows = [
        [
            duel.workload,
            percent(duel.jank),
            percent(duel.quality, 1),
            str(duel.late_frames),
            percent(duel.ema_jank),
            percent(duel.ema_quality, 1),
            number(duel.ema_late_frames, ".0f"),
            _ratio(duel),
        ]
        for duel in duels
    ]
    return [method, Table(["Workload", *columns, "Times less jank"], rows)]


def _ratio(duel: AgainstEma) -> str:
    ratio = duel.times_less_jank
    if ratio is None or duel.ema_late_frames is None:
        return NONE
    if duel.late_frames < FEWEST_LATE_FRAMES:
        return f"over {math.floor(ratio)}"
    if duel.ema_late_frames < FEWEST_LATE_FRAMES:
        return f"under {math.ceil(10 * ratio) / 10}"
    return f"{ratio:.1f}"
