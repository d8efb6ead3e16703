"""Tells a spreadsheet's totals from frames, by the label in a row's first other column."""

import re
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from harness.catalogue.recordings.numbers import is_blank, numeral

NUMBER, BLANK, STATISTIC, WORDS = range(4)
LONGEST_FOOTER_ROWS = 20

_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|average|avg|mean|median)\b:?", re.IGNORECASE)
_STATISTIC = re.compile(
    rf"({_TOTAL.pattern}|(min|max)(imum)?\b|count\b|st(d|andard)? ?dev|p\d\d\b|[\d.]+ ?(%|th\b))",
    re.IGNORECASE,
)


def is_total(label: str) -> bool:
    """These words mark a summary wherever they stand. `max` could be a quality setting."""
    return _TOTAL.fullmatch(label) is not None


@lru_cache(maxsize=256)
def kind_of(label: str) -> int:
    if label.isdigit() or numeral(label):
        return NUMBER
    if is_blank(label):
        return BLANK
    return STATISTIC if _STATISTIC.match(label) else WORDS


def find_summaries(kinds: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """The last few rows, if they are labelled unlike the rest; among numbers, any statistic."""
    usual = int(np.bincount(kinds, minlength=1).argmax())
    unlike = {NUMBER: [BLANK, STATISTIC, WORDS], WORDS: [BLANK, STATISTIC], BLANK: [STATISTIC]}
    is_footer = np.logical_and.accumulate(np.isin(kinds, unlike.get(usual, []))[::-1])[::-1]
    if np.count_nonzero(is_footer) > LONGEST_FOOTER_ROWS:
        is_footer[:] = False
    if usual == NUMBER:
        is_footer |= kinds == STATISTIC
    return is_footer
