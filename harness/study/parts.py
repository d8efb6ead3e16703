"""Part 1 and Part 2 of the study."""

import logging
from collections.abc import Sequence
from pathlib import Path

from harness.catalogue.schedulers import find_scheduler, shipped
from harness.catalogue.workloads import find_workloads
from harness.core.weights import Weights
from harness.errors import InputError
from harness.measure.campaign import Campaign, Progress
from harness.measure.lineup import Lineup
from harness.measure.machines import open_machines
from harness.records.manifest import Manifest, Settings
from harness.records.results import Results
from harness.records.store import Store, open_store
from harness.records.terms import Plan, StudyTerms
from harness.records.weights import read_weights, write_weights
from harness.study.plans import study_specs
from harness.study.question import Study
from harness.study.training import pretrain_from

log = logging.getLogger(__name__)

WEIGHTS = "weights.json"


def run_part(
    part: str,
    folder: Path,
    plan: Plan,
    settings: Settings,
    progress: Progress,
    weights_file: Path | None = None,
    cluster: str | None = None,
    include: Sequence[Path] = (),
) -> tuple[Results, int]:
    """The folder's results, and how many runs of the plan could not be made."""
    workloads = find_workloads(plan.workloads)
    plan = Plan([workload.name for workload in workloads], plan.reps)
    weights = read_weights(weights_file) if weights_file else None
    origin = weights_file.name if weights_file else None
    with open_machines(settings, cluster, include) as machines, open_store(folder) as store:
        manifest = Manifest(settings=settings, platform=machines.platform(), terms=StudyTerms({}))
        store.check(manifest)
        if part == "part2" and weights is None:
            weights, origin = _pretrained(store)
        names = sorted({spec.scheduler for spec in study_specs(part, plan)})
        schedulers = [find_scheduler(name, weights) for name in names]
        if settings.cadence == "idle":
            schedulers = [
                s if s.options.get("frozen") else s.with_options(when_idle=True) for s in schedulers
            ]
        study, lineup = (
            Study(StudyTerms({part: plan}, origin)),
            Lineup(schedulers, workloads, settings),
        )
        manifest.terms, manifest.code = study.terms, lineup.code()
        shadows = [find_scheduler(name) for name in ("b1", "predictor")]
        campaign = Campaign(study, lineup, store, machines, shadows)
        campaign.declare(manifest)
        unmade = campaign.run(progress)
    return store.results, len(unmade)


def _pretrained(store: Store) -> tuple[Weights, str]:
    """Once Part 2 has begun its weights stay, even if Part 1 grows."""
    results, path = store.results, store.folder / WEIGHTS
    parts = {run.spec.part for run in results.runs}
    terms = store.manifest.terms if store.manifest else StudyTerms({})
    assert isinstance(terms, StudyTerms)
    begun_with = terms.weights if "part2" in parts else None
    if "part1" not in parts or begun_with == "the package":
        log.info("No Part 1 in %s came first: using the weights in the package.", store.folder)
        return shipped("pretrained"), "the package"
    if not (begun_with and path.exists()):
        planned = study_specs("part1", terms.plans["part1"])
        if missing := set(planned) - {run.spec for run in results.runs}:
            raise InputError(
                f"Part 1 in {store.folder} lacks {len(missing)} runs; run part1 again to finish it"
            )
        weights, training = pretrain_from(results)
        log.info("Pretrained on %s frames of Part 1.", f"{training['samples']:,}")
        write_weights(path, weights, training)
    return read_weights(path), "Part 1"
