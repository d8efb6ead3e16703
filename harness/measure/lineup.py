"""Who runs on what: turns a run's spec into a job for the browser."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.catalogue.apps import Subject
from harness.catalogue.contenders import AsIs, BestFixed, Contender
from harness.catalogue.schedulers import Scheduler, find_scheduler
from harness.catalogue.workloads import Workload
from harness.core.score import loss
from harness.errors import InputError
from harness.files import digest
from harness.measure.attempts import trial
from harness.measure.job import Job, make_job
from harness.measure.machines import Machines
from harness.measure.page import MEASURING, page_site, probe_code
from harness.measure.script import read_script
from harness.measure.sizing import fit_size
from harness.measure.targets import scheduler_target, workload_target
from harness.records.manifest import FixedTrial, Manifest, Settings
from harness.records.runs import BASE_SEED, Arm, seed_for
from harness.records.terms import ContestTerms

log = logging.getLogger(__name__)

TRIAL_SEED = seed_for(-1) % 2**32  # no block's


class Lineup:
    def __init__(
        self, contenders: Sequence[Contender], subjects: Sequence[Subject], settings: Settings
    ) -> None:
        """Making the targets also checks their code."""
        self.contenders = {contender.name: contender for contender in contenders}
        self.subjects = {subject.name: subject for subject in subjects}
        self.settings = settings
        self.schedulers = [each for each in contenders if isinstance(each, Scheduler)]
        if any(isinstance(each, BestFixed) for each in contenders):
            self.schedulers.append(find_scheduler("fixed"))
        pages = [each.page for each in contenders if isinstance(each, AsIs) and each.page]
        self.targets = [scheduler_target(scheduler, BASE_SEED) for scheduler in self.schedulers]
        self.targets += [workload_target(subject, BASE_SEED) for subject in (*subjects, *pages)]
        self.sizes: dict[str, float] = {}
        self.fixed_trials: dict[str, list[FixedTrial]] = {}
        for workload in (each for each in subjects if isinstance(each, Workload)):
            if any(isinstance(each, AsIs) and not each.page for each in contenders):
                raise InputError(f"as-is is for apps, and {workload.name} is none; use b0")
            check_throttle(workload, settings)

    def add(self, scheduler: Scheduler) -> None:
        if scheduler.name not in self.contenders:
            self.contenders[scheduler.name] = scheduler
            self.schedulers.append(scheduler)
            self.targets.append(scheduler_target(scheduler, BASE_SEED))

    def code(self) -> dict[str, str]:
        """A digest of all that runs depend on and that is known before they load."""
        ours = page_site(*MEASURING).contents().values()
        code = {"the page": digest(probe_code().encode(), *ours)}
        if self.settings.script:
            code["the script"] = digest(read_script(Path(self.settings.script)).source.encode())
        return code | {target.label: target.fingerprint for target in self.targets}

    def files_now(self, stored: Manifest | None) -> dict[str, dict[str, str]]:
        """Today's digests of the files that a folder's runs fetched."""
        fetched = stored.files if stored else {}
        return {
            target.label: {
                url: digest(target.disk.read(url) or b"") for url in fetched[target.label]
            }
            for target in self.targets
            if target.label in fetched
        }

    def calibrate(self, machines: Machines, manifest: Manifest, stored: Manifest | None) -> None:
        """Size the built-in workloads and find the best fixed levels, once for each folder."""
        self.sizes = manifest.sizes = dict(stored.sizes) if stored else {}
        self.fixed_trials = manifest.fixed_trials = dict(stored.fixed_trials) if stored else {}
        for subject in self.subjects.values():
            name = subject.sized_as if isinstance(subject, Workload) and not subject.size else None
            if name and name not in self.sizes:
                self.sizes[name] = machines.with_rig(partial(fit_size, name, self.settings))
        if isinstance(manifest.terms, ContestTerms):
            for workload, name in manifest.terms.arms:
                if (
                    isinstance(self.contenders[name], BestFixed)
                    and workload not in self.fixed_trials
                ):
                    weight = manifest.terms.quality_weight
                    self.fixed_trials[workload] = self._try_levels(machines, workload, weight)

    def scheduler(self, arm: Arm) -> Scheduler | None:
        contender = self.contenders[arm.scheduler]
        if isinstance(contender, BestFixed):
            return _held_at(self.fixed_trials[arm.workload][0].level)
        return contender if isinstance(contender, Scheduler) else None

    def job(self, arm: Arm, seed: int) -> Job:
        contender, subject = self.contenders[arm.scheduler], self.subjects[arm.workload]
        if isinstance(contender, AsIs) and contender.page:
            subject = contender.page
        return self._sized(make_job(self.scheduler(arm), subject, seed, self.settings), subject)

    def _sized(self, job: Job, subject: Subject) -> Job:
        if isinstance(subject, Workload) and subject.sized_as:
            return replace(job, size=subject.size or self.sizes[subject.sized_as])
        return job

    def _try_levels(self, machines: Machines, name: str, quality_weight: float) -> list[FixedTrial]:
        """From the top, until no lower level could do better even with no jank at all."""

        def loss_of(found: FixedTrial) -> float:
            return loss(found.jank, 0.0, found.quality, quality_weight)

        log.info("Finding the best fixed level of %s.", name)
        subject, trials = self.subjects[name], list[FixedTrial]()
        while True:
            job = make_job(_held_at(len(trials)), subject, TRIAL_SEED, self.settings)
            measured = machines.with_rig(partial(trial, machines.packed(self._sized(job, subject))))
            level, shares = len(trials), measured.options.levels
            trials.append(FixedTrial(level, measured.metrics(self.settings).jank, shares[level]))
            ranked = sorted(trials, key=loss_of)
            hopes = [loss(0.0, 0.0, share, quality_weight) for share in shares[level + 1 :]]
            if not hopes or hopes[0] >= loss_of(ranked[0]):
                return ranked


def check_throttle(subject: Subject, settings: Settings) -> None:
    if settings.throttle > 1 and isinstance(subject, Workload) and not subject.script:
        raise InputError(f"throttling cannot slow {subject.name}, which waits on the clock")


def _held_at(level: int) -> Scheduler:
    return find_scheduler("fixed").with_options(level=level)
