"""Frame times as people write them: with a decimal point or comma, grouped, or with a unit."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from harness.core.frame import Array
from harness.errors import InputError

LONGEST_FRAME = 1e9
LONGEST_NUMERAL = 64
_NUMBER = re.compile(r"([-+−]?[.,]?\d[\d.,'’\s]*?(?:e[-+]?\d+)?)\s*(?:ms)?", re.IGNORECASE)


def numeral(cell: str) -> str | None:
    """The number in a cell, still as text; None if it is not one."""
    match = _NUMBER.fullmatch(cell) if len(cell) <= LONGEST_NUMERAL else None
    return match[1] if match else None


def to_milliseconds(cells: Sequence[str], lines: Sequence[int], path: Path) -> Array:
    """One decimal mark serves the whole column."""
    try:
        values = np.array(cells, dtype=np.float64)
    except ValueError:
        numerals = [numeral(cell) or "" for cell in cells]
        mark = _decimal_mark(numerals)
        values = np.array([_value(text, mark) for text in numerals])
    if len(bad := np.flatnonzero(~((values >= 0) & (values < LONGEST_FRAME)))):
        raise InputError(
            f"{path}:{lines[bad[0]]}: '{cells[bad[0]][:40]}' is not a frame time, "
            "or is not written like the others"
        )
    return values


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
