"""A capture interleaves the frames of every process and swap chain. One stream is replayed."""

from collections import Counter
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harness.errors import InputError

MAIN_CHAIN_SHARE = 0.9
MOST_LISTED = 20

Indices = NDArray[np.int64]


class Source(NamedTuple):
    application: str = ""
    process_id: str = ""
    swap_chain: str = ""

    @property
    def process(self) -> str:
        return f"{self.application} {self.process_id}".strip()

    @property
    def chain(self) -> str:
        """Addresses repeat across processes."""
        return f"{self.process_id or self.application}/{self.swap_chain}".lstrip("/")

    def answers_to(self, name: str) -> bool:
        """A file that names no process has only one, whatever was asked for."""
        own = {_plain(text) for text in (*self, self.chain)}
        return not any(self) or _plain(name) in own


def choose_rows(
    sources: list[Source], source_of_row: Indices, process: str | None, path: Path
) -> tuple[Indices, list[str]]:
    """The rows of one stream of frames, and notes that say which."""
    counts = Counter(source_of_row.tolist())
    chosen = [i for i in counts if not process or sources[i].answers_to(process)]
    if len({sources[i].process for i in chosen}) != 1:
        processes: Counter[str] = Counter()
        for i, count in counts.items():
            processes[sources[i].process or sources[i].chain] += count
        problem = "has frames of several processes" if chosen else f"has no process '{process}'"
        raise InputError(
            f"{path} {problem}; choose with --process, by name or id: {_listed(processes)}"
        )
    main = max(chosen, key=lambda i: counts[i])
    notes = [f"process {sources[main].process}"] if sources[main].process else []
    rows = np.flatnonzero(np.isin(source_of_row, chosen))
    # A swap chain that replaces another, as on a change of resolution, continues its frames.
    changes = np.count_nonzero(np.diff(source_of_row[rows]))
    if changes < len(chosen):
        return rows, notes
    if counts[main] < MAIN_CHAIN_SHARE * len(rows):
        chains = {sources[i].chain: counts[i] for i in chosen}
        raise InputError(
            f"{path} interleaves several swap chains; choose with --process: {_listed(chains)}"
        )
    notes.append(f"swap chain {sources[main].swap_chain}, the main one of {len(chosen)}")
    return np.flatnonzero(source_of_row == main), notes


def _plain(name: str) -> str:
    return name.lower().removesuffix(".exe")


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} ({n} frames)" for name, n in islice(counts.items(), MOST_LISTED))
