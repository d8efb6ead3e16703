"""Part 1 and Part 2 of the study."""

import logging
from pathlib import Path

from harness.catalogue.schedulers import find_scheduler, shipped
from harness.catalogue.workloads import find_workloads
from harness.core.weights import Weights
from harness.errors import InputError
from harness.measure.campaign import Campaign, Progress, fingerprints
from harness.measure.machines import open_machines
from harness.records.results import Results
from harness.records.runs import Manifest, Plan, Settings
from harness.records.store import Store, open_store
from harness.records.weights import read_weights, write_weights
from harness.study.plans import study_specs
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
) -> tuple[Results, int]:
    """The folder's results, and how many runs of the plan could not be made."""
    workloads = find_workloads(plan.workloads)
    plan = Plan([workload.name for workload in workloads], plan.reps)
    specs = study_specs(part, plan)
    given = read_weights(weights_file) if weights_file else None
    with open_machines(settings.pacing, cluster) as machines, open_store(folder) as store:
        manifest = Manifest(settings, machines.platform(), plans={part: plan})
        store.check(manifest)
        weights = None
        if part == "part2":
            weights, manifest.weights = (
                (given, weights_file.name) if weights_file else _pretrained(store)
            )
        schedulers = [
            find_scheduler(name, weights) for name in sorted({s.scheduler for s in specs})
        ]
        if settings.cadence == "idle":
            schedulers = [
                s if s.options.get("frozen") else s.with_options(when_idle=True) for s in schedulers
            ]
        shadows = [find_scheduler(name) for name in ("b1", "predictor")]
        campaign = Campaign(store, machines, settings, schedulers, workloads, shadows)
        manifest.code = fingerprints(schedulers, workloads)
        campaign.declare(manifest)
        done = campaign.complete(specs, progress)
    return store.results, len(specs) - len(done)


def _pretrained(store: Store) -> tuple[Weights, str]:
    """Once Part 2 has begun its weights stay, even if Part 1 grows."""
    results, path = store.results, store.folder / WEIGHTS
    parts = {run.spec.part for run in results.runs}
    begun_with = results.manifest.weights if results.manifest and "part2" in parts else None
    if "part1" not in parts or begun_with == "the package":
        log.info("No Part 1 in %s came first: using the weights in the package.", store.folder)
        return shipped("pretrained"), "the package"
    if not (begun_with and path.exists()):
        assert results.manifest
        planned = study_specs("part1", results.manifest.plans["part1"])
        if missing := set(planned) - {run.spec for run in results.runs}:
            raise InputError(
                f"Part 1 in {store.folder} lacks {len(missing)} runs; run part1 again to finish it"
            )
        weights, training = pretrain_from(results)
        log.info("Pretrained on %s frames of Part 1.", f"{training['samples']:,}")
        write_weights(path, weights, training)
    return read_weights(path), "Part 1"
