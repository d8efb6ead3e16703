"""Puts the question of `compare` or of `gate` to the browser, in a folder that fits it."""

import itertools
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.catalogue.schedulers import find_scheduler
from harness.files import digest, dump
from harness.judge.contest import Contest
from harness.judge.gate import AT_FULL, Gate
from harness.measure.campaign import USUAL_HARNESS_S, Campaign, Progress
from harness.measure.lineup import Lineup
from harness.measure.machines import open_machines
from harness.records.manifest import MANIFEST, Manifest, read_manifest
from harness.records.results import Results
from harness.records.store import open_store

log = logging.getLogger(__name__)

DEFAULT_BLOCKS = 30


@dataclass(frozen=True)
class Arrangements:
    """Where and for how long to measure. None of it bears on the runs' identity."""

    folder: Path | None
    limit_s: float | None
    check_folder: Callable[[Path], None]  # raises if the report could not be written there
    cluster: str | None = None
    include: Sequence[Path] = ()


def ask(
    question: Contest | Gate, lineup: Lineup, where: Arrangements, progress: Progress
) -> Results:
    settings = lineup.settings
    if isinstance(question, Gate) and question.fixed_arms():
        lineup.add(find_scheduler(AT_FULL))
    if where.folder:
        where.check_folder(where.folder)
    with open_machines(settings, where.cluster, where.include) as machines:
        manifest = Manifest(
            settings=settings,
            platform=machines.platform(),
            terms=question.terms,
            code=lineup.code(),
        )
        folder = where.folder or _default_folder(manifest, lineup)
        where.check_folder(folder)
        with open_store(folder) as store:
            if isinstance(question, Gate):
                question = question.continuing(store.results)
                manifest.terms = question.terms
            campaign = Campaign(question, lineup, store, machines)
            campaign.declare(manifest)
            block_s = len(question.terms.arms) * (settings.duration_s + USUAL_HARNESS_S)
            earlier = len(store.results.runs)
            campaign.run(progress, where.limit_s or DEFAULT_BLOCKS * block_s)
            if earlier and earlier == len(store.results.runs):
                log.info("Nothing has changed, so the runs in %s answer this already.", folder)
            return store.results


def _default_folder(manifest: Manifest, lineup: Lineup) -> Path:
    """Named by the code and settings. An edit to a file that its runs fetched starts another."""
    identity = dump([manifest.code, manifest.settings, manifest.platform])
    name = f"{manifest.terms.command}-{digest(identity)[:8]}"
    for number in itertools.count(1):
        folder = Path("results", name if number == 1 else f"{name}-{number}")
        if not (folder / MANIFEST).exists():
            break
        stored = read_manifest(folder)
        if lineup.files_now(stored) == stored.files:
            break
    return folder
