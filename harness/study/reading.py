"""Results from wherever they are: folders of ours, or the study's own record files."""

from collections.abc import Sequence
from pathlib import Path

from harness.errors import InputError
from harness.records.results import MANIFEST, RUNS, Results, collect, read_folders
from harness.study.published import read_study_records


def read_results(paths: Sequence[Path]) -> Results:
    if missing := [path for path in paths if not path.exists()]:
        raise InputError(f"{missing[0]} does not exist")
    paths = [path.parent if path.name in (RUNS, MANIFEST) else path for path in paths]
    if not any(path.is_dir() for path in paths):
        return collect(read_study_records(paths), None, [])
    if not all(path.is_dir() for path in paths):
        raise InputError("the study's records and our result folders cannot be pooled")
    return read_folders(paths)
