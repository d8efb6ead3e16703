"""A report before it has a format, and the way figures are written in one."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from harness.judge.charts import Chart
from harness.judge.intervals import Interval

NONE = "–"


@dataclass(frozen=True)
class Figure:
    """A number with an interval, each already rounded. A spreadsheet gets them in three columns."""

    value: str
    low: str
    high: str

    def interval(self) -> str:
        return f"[{self.low or NONE}, {self.high or NONE}]"

    def __str__(self) -> str:
        return f"{self.value} {self.interval()}"


Entry = str | Figure


@dataclass(frozen=True)
class Picture:
    caption: str
    jpeg: bytes


@dataclass(frozen=True)
class Gallery:
    """Pictures side by side, two to four in a row. Only the page shows it."""

    pictures: Sequence[Picture]


@dataclass(frozen=True)
class Table:
    """The first `labels` columns, and the last `remarks`, are words; the rest are figures."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    labels: int = 1
    remarks: int = 0
    caption: str = ""

    def is_figure(self, column: int) -> bool:
        return self.labels <= column < len(self.columns) - self.remarks

    def name_columns(self) -> int:
        """How many columns name a row. On a narrow page they stay in view."""
        return self.labels if self.labels < len(self.columns) else 1


Part = str | Table | Chart | Gallery


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]


@dataclass(frozen=True)
class Document:
    """It opens with its verdict, by what `margin` that holds, and a line that defines `terms`."""

    title: str
    verdict: str
    sections: list[Section]
    notes: list[str] = field(default_factory=list)
    margin: str = ""
    terms: str = ""

    def parts(self) -> list[Part]:
        return [part for section in self.sections for part in section.parts]


Ends = tuple[float | None, float | None]


def number(value: float | None, form: str, interval: Ends | None = None, unit: str = "") -> Entry:
    """`form` is a format such as "+.2f". What rounds to zero gets no minus sign."""
    form = "+z" + form[1:] if form.startswith("+") else "z" + form

    def text(figure: float | None) -> str:
        return "" if figure is None else f"{figure:{form}}{unit}"

    if value is None:
        return NONE
    if interval is None or interval == (None, None):
        return text(value)
    return Figure(text(value), text(interval[0]), text(interval[1]))


def percent(
    value: float | None, digits: int = 2, interval: Interval | None = None, unit: str = ""
) -> Entry:
    """A fraction in percent. Without a `unit`, the column's heading carries the sign."""
    scaled = interval and (100 * interval[0], 100 * interval[1])
    return number(None if value is None else 100 * value, f".{digits}f", scaled, unit)
