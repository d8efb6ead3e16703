"""A report before it has a format, and the way figures are written in one."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from harness.judge.charts import Chart
from harness.judge.statistics import Interval

NONE = "–"


@dataclass(frozen=True)
class Table:
    """The first `labels` columns, and the last `remarks`, are words; the rest are figures."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    remarks: int = 0
    caption: str = ""

    def is_figure(self, column: int) -> bool:
        return self.labels <= column < len(self.columns) - self.remarks


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[str | Table | Chart]


@dataclass(frozen=True)
class Document:
    title: str
    verdict: str
    sections: list[Section]
    notes: list[str] = field(default_factory=list)

    def parts(self) -> list[str | Table | Chart]:
        return [part for section in self.sections for part in section.parts]


def number(value: float | None, form: str, interval: Interval | None = None) -> str:
    if value is None:
        return NONE
    bounds = f" [{interval[0]:{form}}, {interval[1]:{form}}]" if interval else ""
    return f"{value:{form}}{bounds}"


def percent(value: float | None, digits: int = 2, interval: Interval | None = None) -> str:
    """A fraction in percent, for a column whose heading carries the sign."""
    scaled = interval and (100 * interval[0], 100 * interval[1])
    return number(None if value is None else 100 * value, f".{digits}f", scaled)
