"""Frame times as people write them: with a decimal point or comma, grouped, or with a unit."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from harness.core.frame import Array
from harness.errors import InputError

BLANKS = frozenset({"", "na", "n/a", "nan", "null", "-"})
LONGEST_FRAME = 1e9
LONGEST_NUMERAL = 64
_NUMBER = re.compile(r"([-+−]?[.,]?\d[\d.,'’\s]*?(?:e[-+]?\d+)?)\s*(?:ms)?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9][.,]\d{3}")
FEWEST_WHOLE_NUMBERS = 10

Lines = Sequence[int] | NDArray[np.int64]


def numeral(cell: str) -> str | None:
    """The number in a cell, still as text; None if it is not one."""
    match = _NUMBER.fullmatch(cell) if len(cell) <= LONGEST_NUMERAL else None
    return match[1] if match else None


def is_blank(cell: str) -> bool:
    return cell.lower() in BLANKS


def to_numbers(cells: Sequence[str]) -> Array:
    """NaN where there is none. One decimal mark serves the whole column."""
    try:
        return np.array(["nan" if is_blank(cell) else cell for cell in cells], dtype=np.float64)
    except ValueError:
        numerals = [numeral(cell) or "" for cell in cells]
        mark = _decimal_mark(numerals)
        return np.array([_value(text, mark) for text in numerals])


def to_times(cells: Sequence[str], lines: Lines, place: str) -> Array:
    """NaN for a blank cell. Any other that is no time is refused, at `place` and its line."""
    values = to_numbers(cells)
    for row in np.flatnonzero(~((values >= 0) & (values < LONGEST_FRAME))).tolist():
        if not is_blank(cells[row]):
            raise InputError(
                f"{place}{lines[row]}: '{cells[row][:40]}' is not a frame time, "
                "or is not written like the others"
            )
    return values


def check_no_thousands(cells: Sequence[str], lines: Lines, place: str) -> None:
    """Among whole numbers, nothing says whether 1,234 is a short frame or a stall."""
    marked = [row for row, cell in enumerate(cells) if "." in cell or "," in cell]
    is_mostly_whole = len(cells) - len(marked) >= max(FEWEST_WHOLE_NUMBERS, len(marked))
    if marked and is_mostly_whole and all(_THOUSANDS.fullmatch(cells[row]) for row in marked):
        cell = cells[marked[0]]
        raise InputError(
            f"{place}{lines[marked[0]]}: among whole numbers, '{cell}' is ambiguous. "
            f"Write {cell[0]}{cell[2:]}, or {cell}0 for a fraction"
        )


def _decimal_mark(numerals: Sequence[str]) -> str:
    """The mark that more of them end on. Few frames take a second, so few have a grouping mark."""
    commas = sum(text.rfind(",") > text.rfind(".") for text in numerals)
    points = sum(text.rfind(".") > text.rfind(",") for text in numerals)
    return "," if commas > points else "."


def _value(text: str, mark: str) -> float:
    whole, _, fraction = text.partition(mark)
    if re.fullmatch(r"[1-9]\d{0,2}(\D\d{3})+", whole):
        whole = re.sub(r"\D", "", whole)
    try:
        return float(f"{whole}.{fraction}" if fraction else whole)
    except ValueError:
        return np.nan
