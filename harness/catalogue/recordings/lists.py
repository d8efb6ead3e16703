"""Frame times as one number a line. Lines of words above the first number are a title."""

import csv
import re
from array import array
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from harness.catalogue.recordings.captures import no_column, time_columns
from harness.catalogue.recordings.checks import FEWEST_FOR_A_PATTERN, check_no_total
from harness.catalogue.recordings.numbers import check_no_thousands, is_blank, numeral, to_times
from harness.catalogue.recordings.recording import Recording, key
from harness.errors import InputError

HEADER_WITHIN_LINES = 200
UNIT_ROWS = ("ms", "(ms)", "[ms]")

_ROW = re.compile(r"[,;\t|]\s*\"?[\d.]+\"?([,;\t|]|$)")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|[A-Z/0]+!)")
_BROKEN_NUMBER = re.compile(r"[\d.,#]+\S*|-?inf(inity)?", re.IGNORECASE)
_DATE = re.compile(r"\d+([-/.])\d+\1\d+")


def is_comment(text: str) -> bool:
    return text.lstrip(' "').startswith(("#", "//")) and not _SPREADSHEET_ERROR.fullmatch(text)


def split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])


def read_list(lines: Iterable[str], column: str | None, path: Path) -> Recording:
    cells: list[str] = []
    numbers = array("q")
    title = comment = ""
    is_quoted = False
    headings = time_columns(column)  # below one of these, every line is a time
    for number, line in enumerate(lines, 1):
        bare = line.strip().strip(",;|").strip()
        cell = bare.strip('"').strip()
        if is_comment(cell):
            comment = comment if cells else cell
        elif not cell or cell == title or cell.lower() in UNIT_ROWS:
            continue
        elif cells or numeral(cell) or (key(title) in headings and key(cell)):
            cells.append(cell)
            numbers.append(number)
            is_quoted = is_quoted or cell != bare
        elif number > HEADER_WITHIN_LINES or _ROW.search(cell):
            raise no_column(path, column, title or cell)
        elif _BROKEN_NUMBER.fullmatch(cell) and not _DATE.fullmatch(cell):
            raise InputError(f"{path}:{number}: '{cell[:40]}' is not a frame time")
        elif key(cell) and not is_blank(cell):
            title = cell
    if not is_quoted and _may_be_two_columns(cells[:HEADER_WITHIN_LINES], title):
        raise InputError(
            f"{path}:{numbers[0]}: '{cells[0][:40]}' may be two columns, or have a decimal comma. "
            "Give columns a header and name one with --column; write decimals with a point. "
            f"Its header: {title[:400] or 'none'}"
        )
    if column and key(column) != key(title):
        raise no_column(path, column, title)
    check_no_thousands(cells, numbers, f"{path}:")
    times = to_times(cells, numbers, f"{path}:")
    if not cells:
        return Recording(times, [])
    check_no_total(times, f"{path}:{numbers[-1]}")
    note = f"the list under '{title[:80]}'" if title else "a list"
    return Recording(times, [note], heading=title or comment)


def _may_be_two_columns(cells: list[str], title: str) -> bool:
    """Every line has a comma, and the title has one too or the numbers before it count up."""
    pairs = [cell.split(",") for cell in cells if not is_blank(cell)]
    if not pairs or not all(len(pair) > 1 and pair[0].isdecimal() for pair in pairs):
        return False
    if "," in re.sub(r",\s*(in )?ms$", "", title, flags=re.IGNORECASE):
        return True
    steps = np.diff([float(pair[0]) for pair in pairs])
    if len(pairs) < FEWEST_FOR_A_PATTERN:
        return len(pairs) > 2 and bool(np.all(steps > 0))
    return bool(np.all(steps >= 0) and np.count_nonzero(steps) > 2)
