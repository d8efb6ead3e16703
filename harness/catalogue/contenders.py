"""What can stand in an arm: a scheduler, the page as it is, or the best fixed level."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from harness.catalogue.apps import App, Subject, find_app
from harness.catalogue.names import numbered, split_list
from harness.catalogue.schedulers import Scheduler, find_schedulers
from harness.catalogue.workloads import Workload
from harness.errors import InputError

AS_IS = "as-is"
BEST_FIXED = "best-fixed"


@dataclass(frozen=True)
class AsIs:
    """The page left alone. With a `page`, that one is measured in the workload's place."""

    name: str = AS_IS
    page: App | None = None


@dataclass(frozen=True)
class BestFixed:
    """The one level that did best on each workload, in a trial of each."""

    name: str = BEST_FIXED


Contender = Scheduler | AsIs | BestFixed


def find_contenders(names: str | Iterable[str], weights: Path | None = None) -> list[Contender]:
    """Repeats are kept, under names of their own."""
    texts = split_list(names)
    stand_ins = [_stand_in(text) for text in texts]
    others = [text for text, found in zip(texts, stand_ins, strict=True) if found is None]
    if weights and not others:
        raise InputError(f"--weights would be ignored by {', '.join(texts)}")
    schedulers = iter(find_schedulers(others, weights, keep_repeats=True) if others else [])
    contenders: list[Contender] = [found or next(schedulers) for found in stand_ins]
    return numbered(contenders)


def pages_as_rivals(
    contenders: list[Contender], subjects: list[Subject]
) -> tuple[list[Contender], list[Subject]]:
    """With nothing but `as-is` to compare, several apps are compared with each other."""
    apps = [subject for subject in subjects if not isinstance(subject, Workload)]
    if contenders == [AsIs()] and len(apps) == len(subjects) > 1:
        return [_as_is_on(app) for app in apps], subjects[:1]
    return contenders, subjects


def _stand_in(text: str) -> AsIs | BestFixed | None:
    name, _, page = text.partition(":page=")
    if text.lower() == BEST_FIXED:
        return BestFixed()
    if name.lower() != AS_IS:
        return None
    if not page:
        return AsIs()
    if app := find_app(page):
        return _as_is_on(app)
    raise InputError(f"the page of {text} is not a built folder, an .html file or a URL")


def _as_is_on(app: App) -> AsIs:
    return AsIs(f"{AS_IS}:page={app.name}", app)
