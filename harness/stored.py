"""Stored runs of any kind, and the question that they were made for."""

from collections.abc import Sequence
from pathlib import Path

from harness.errors import InputError
from harness.judge.contest import Contest
from harness.judge.gate import Gate
from harness.judge.question import Question
from harness.records.manifest import MANIFEST
from harness.records.results import RUNS, Results, collect, read_folders
from harness.records.terms import ContestTerms, GateTerms, StudyTerms
from harness.study.published import read_study_records
from harness.study.question import Study


def read_results(paths: Sequence[Path]) -> Results:
    """From folders of ours, or from the study's own record files."""
    if missing := [path for path in paths if not path.exists()]:
        raise InputError(f"{missing[0]} does not exist")
    paths = [path.parent if path.name in (RUNS, MANIFEST) else path for path in paths]
    if not any(path.is_dir() for path in paths):
        return collect(read_study_records(paths), None, [])
    if not all(path.is_dir() for path in paths):
        raise InputError("the study's records and our result folders cannot be pooled")
    return read_folders(paths)


def question_of(results: Results) -> Question:
    terms = results.manifest.terms if results.manifest else StudyTerms({})
    match terms:
        case ContestTerms():
            return Contest(terms)
        case GateTerms():
            return Gate(terms)
    return Study(terms)
