import os
import shutil
from pathlib import Path

import pytest

from harness.catalogue.names import numbered, split_list
from harness.catalogue.schedulers import find_schedulers
from harness.catalogue.workloads import find_workload, find_workloads
from harness.errors import InputError
from tests.support import EXAMPLES


def test_a_comma_in_a_files_name_does_not_split_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("run 1, fast,b.txt", "plain.txt"):
        Path(name).write_text("5\n9\n")
    found = find_workloads("walk, run 1, fast,b.txt:scale=2,plain.txt:scale=3,burst")
    names = ["walk", "run 1, fast,b.txt:scale=2", "plain.txt:scale=3", "burst"]
    assert [workload.name for workload in found] == names
    shutil.copy(EXAMPLES / "backoff.js", "a,b.js")
    assert [scheduler.name for scheduler in find_schedulers("b0,a,b.js")] == ["b0", "a,b.js"]


def test_a_list_longer_than_any_file_name_splits():
    assert split_list(",".join(["sawtooth"] * 50)) == ["sawtooth"] * 50


@pytest.mark.parametrize("find", [find_workloads, find_schedulers])
def test_a_name_that_is_not_utf8_is_refused(find):
    with pytest.raises(InputError, match="not valid UTF-8"):
        find(os.fsdecode(b"caf\xe9.js"))


def test_repeats_are_numbered():
    loads = numbered([find_workload(name) for name in ("walk", "burst", "walk", "walk")])
    assert [load.name for load in loads] == ["walk", "burst", "walk#2", "walk#3"]
