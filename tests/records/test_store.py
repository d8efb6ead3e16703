import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.core.frame import SIGNALS
from harness.errors import InputError
from harness.records.frames import Logs
from harness.records.store import open_store
from harness.stored import read_results
from tests.support import made_up_run, manifest

FRAMES = np.arange(3.0 * SIGNALS).reshape(3, SIGNALS) / 7


def fill(folder, reps, **settings):
    with open_store(folder) as store:
        store.declare(manifest(**settings))
        for rep in set(reps) - {run.spec.rep for run in store.results.runs}:
            store.add(made_up_run("b1", rep, rep / 100), Logs(FRAMES + rep, FRAMES - rep))
    return store.results


@given(st.floats(0, 1))
def test_a_file_cut_anywhere_resumes_with_each_run_once(tmp_path_factory, share):
    folder = tmp_path_factory.mktemp("cut")
    fill(folder, range(3))
    whole = (folder / "runs.jsonl").read_bytes()
    cut = whole[: round(share * len(whole))]
    (folder / "runs.jsonl").write_bytes(cut)
    assert len(read_results([folder]).runs) >= cut.count(b"\n")
    fill(folder, range(4))
    lines = (folder / "runs.jsonl").read_text().splitlines()
    assert sorted(json.loads(line)["spec"]["rep"] for line in lines) == [0, 1, 2, 3]


@given(st.text(min_size=1))
def test_any_name_comes_back_with_its_frames(tmp_path_factory, name):
    folder = tmp_path_factory.mktemp("names")
    with open_store(folder) as store:
        store.declare(manifest())
        store.add(made_up_run(name, 0, 0.1, workload=f"../{name}"), Logs(FRAMES, -FRAMES))
    results = read_results([folder])
    assert results.runs[0].spec.scheduler == name
    assert (results.frames(results.runs[0]) == FRAMES).all()
    assert (results.seen_frames(results.runs[0]) == -FRAMES).all()
    assert len(list(folder.glob("frames/*.npz"))) == 1


def test_copied_rows_count_once(tmp_path):
    fill(tmp_path, range(2))
    (tmp_path / "runs.jsonl").write_text((tmp_path / "runs.jsonl").read_text() * 5)
    assert len(read_results([tmp_path, tmp_path]).runs) == 2


def test_runs_with_missing_or_damaged_frames_are_repeated(tmp_path):
    fill(tmp_path, range(3))
    first, second, _ = sorted(tmp_path.glob("frames/*"))
    first.unlink()
    second.write_bytes(second.read_bytes()[:-9])
    fill(tmp_path, range(3))
    results = read_results([tmp_path])
    assert [results.frames(run)[0, 0] for run in results.runs] == [0, 1, 2]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"duration_s": 2.0}, "duration_s was 60.0, now 2.0"),
        ({"browser": "Chromium 2"}, "browser was Chromium 1"),
        ({"files": {"workload w": {"a.png": "new"}}}, "the file a.png of workload w"),
        ({"code": {"scheduler b1": "new"}}, "the code of scheduler b1"),
    ],
)
def test_other_settings_are_neither_added_nor_pooled(tmp_path, change, named):
    fill(tmp_path / "a", [0], code={"scheduler b1": "old"}, files={"workload w": {"a.png": "old"}})
    fill(tmp_path / "b", [0], **change)
    with pytest.raises(InputError, match=named):
        fill(tmp_path / "a", [1], **change)
    with pytest.raises(InputError, match=named):
        read_results([tmp_path / "a", tmp_path / "b"])


def test_drafts_that_a_kill_left_are_cleared(tmp_path):
    fill(tmp_path, [0])
    draft, own = tmp_path / "frames" / f".run.npz.{'0a' * 16}", tmp_path / ".notes.txt"
    draft.touch()
    own.touch()
    fill(tmp_path, [0])
    assert (draft.exists(), own.exists()) == (False, True)


def test_a_plan_that_the_disk_cannot_hold_is_refused(tmp_path):
    with open_store(tmp_path) as store:
        store.require_room(60)
        with pytest.raises(InputError, match="MB free"):
            store.require_room(1e15)


def test_a_folder_has_one_writer(tmp_path):
    with open_store(tmp_path), pytest.raises(InputError, match="another harness"):
        fill(tmp_path, [0])


def test_a_damaged_line_and_a_later_format_are_named(tmp_path):
    fill(tmp_path, range(2))
    runs, described = tmp_path / "runs.jsonl", tmp_path / "manifest.json"
    runs.write_text("{oops\n" + runs.read_text())
    with pytest.raises(InputError, match=r"runs\.jsonl:1"):
        read_results([tmp_path])
    described.write_text(described.read_text().replace('"version": 2', '"version": 9'))
    with pytest.raises(InputError, match="format version 9"):
        read_results([tmp_path])


def test_a_last_line_torn_inside_a_character_is_dropped(tmp_path):
    fill(tmp_path, range(2))
    with (tmp_path / "runs.jsonl").open("ab") as file:
        file.write('{"spec":{"part":"part1","workload":"波'.encode()[:-1])
    assert len(read_results([tmp_path]).runs) == 2
    assert len(fill(tmp_path, range(3)).runs) == 3


def test_a_run_that_read_the_display_as_slower_is_set_aside_whenever_it_came(tmp_path):
    with open_store(tmp_path) as store:
        store.declare(manifest())
        for rep, hz in enumerate([30, 60, 59.9, 30]):
            store.add(replace(made_up_run("b1", rep, 0), refresh_hz=hz), Logs(FRAMES, FRAMES))
    for results in (store.results, read_results([tmp_path])):
        assert [run.spec.rep for run in results.runs] == [1, 2]
        assert [setback.status for setback in results.setbacks] == ["disturbed"] * 2


def test_a_file_that_changes_between_runs_is_refused(tmp_path):
    with open_store(tmp_path) as store:
        store.declare(manifest())
        store.note_fetched({"workload w": {"a.js": "one"}})
        store.note_fetched({"workload w": {"b.js": "two"}})
        with pytest.raises(InputError, match=r"a\.js of workload w was one, now three"):
            store.note_fetched({"workload w": {"a.js": "three"}})
