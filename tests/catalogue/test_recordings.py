import gzip
import json
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.catalogue.recordings import read_recording, trace
from harness.errors import InputError
from tests.support import OUTSIDE, needs_outside_files

times = st.lists(st.integers(100, 99_999).map(lambda n: n / 1000), min_size=1, max_size=20)
spellings = st.fixed_dictionaries(
    {
        "separator": st.sampled_from([",", ";", "\t", ", ", "|"]),
        "mark": st.sampled_from(".,"),
        "top": st.sampled_from(["", "\ufeff", "My capture\n\n", "// a, comment\n", "sep=;\n"]),
        "newline": st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
        "case": st.sampled_from([str, str.upper, str.lower]),
    }
)


def read(folder, text, name="r.csv", **options):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_recording(folder / name, **options).tolist()


@given(times, spellings)
def test_a_csv_reads_alike_however_it_was_saved(tmp_path, values, how):
    cells = [str(value).replace(".", how["mark"]) for value in values]
    cells = [f'"{cell}"' if how["mark"] in how["separator"] else cell for cell in cells]
    header = map(how["case"], ["Application", "Dropped", "MsBetweenPresents"])
    rows = [header, *(["game.exe", "0", cell] for cell in cells)]
    text = how["top"] + how["newline"].join(how["separator"].join(row) for row in rows)
    assert read(tmp_path, text) == values


@given(times, spellings, st.sampled_from(["", " ms"]))
def test_a_list_reads_alike_however_it_was_typed(tmp_path, values, how, unit):
    lines = [f"{value}{unit}".replace(".", how["mark"]) for value in [*values, 0.05]]
    assert read(tmp_path, how["top"] + how["newline"].join(lines), "r.txt") == [*values, 0.05]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no frame times"),
        ("16\nslow\n17", r"r\.csv:2: 'slow'"),
        ("16\n-3", r":2: '-3'"),
        ("16\ninf", r":2: 'inf'"),
        ("16.5\n17.5\n18,5", "not written like the others"),
        ("a,b\n1,16.5\n2,17", "--column"),
        ("1,16\n2,17\n3,15", "--column"),
        ("id,FrameTime\n1,16,5", "more cells than the header"),
        ("id,x,FrameTime\n1,2,16\n2,3", ":3: the row ends"),
        ("0.016\n0.017", "--scale"),
        ("Application,FrameTime\na.exe,16\nb.exe,3", "--process.*a.exe.*b.exe"),
        ("16\n17".encode("utf-16"), "UTF-8"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_column_process_and_scale_choose(tmp_path):
    text = (
        "Application,ProcessID,Work (s)\nA.exe,1,0.25\nb.exe,2,9\nA.exe,1,NA\nA.exe,1,0.5\nTotal,,9"
    )
    assert read(tmp_path, text, column="work (s)", process="a", scale=10) == [2.5, 5]
    assert read(tmp_path, text, column="Work (s)", process="2") == [9]


def frames(pid, durations_us, name="CrRendererMain"):
    events = [{"name": "thread_name", "pid": pid, "tid": 1, "args": {"name": name}}]
    for i, duration in enumerate(durations_us):
        at = {"pid": pid, "tid": 1, "ts": 1_000_000 * i}
        events += [
            {"name": "RunTask", "dur": duration, **at},
            {"name": "ThreadControllerImpl::RunTask", "dur": duration - 1, **at},
            {"name": "BeginMainThreadFrame", **at, "ts": at["ts"] + 5},
            {"name": "RunTask", "dur": 999, **at, "ts": at["ts"] + 500_000},
            {"name": "RunTask", **at, "ts": at["ts"] + 600_000},
        ]
    return events


def started(*frames):
    return {"name": "TracingStartedInBrowser", "ts": 0, "args": {"data": {"frames": frames}}}


@given(times, st.booleans(), st.booleans(), st.sampled_from(["", "\ufeff"]))
def test_a_trace_gives_the_top_frames_tasks_in_order(tmp_path, values, zipped, bare, bom):
    events = [started({"processId": 7}, {"processId": 8, "parent": "top"})]
    events += frames(7, [round(value * 1000) for value in values]) + frames(8, [50] * 30)
    events += frames(1, [60] * 40, "CrBrowserMain")
    random.Random(1).shuffle(events)
    data = (bom + json.dumps(events if bare else {"traceEvents": events})).encode()
    name, data = ("t.json.gz", gzip.compress(data)) if zipped else ("t.JSON", data)
    assert read(tmp_path, data, name) == values


def test_an_unclear_broken_or_huge_trace_is_refused(tmp_path, monkeypatch):
    text = json.dumps(frames(7, [100]) + frames(8, [200, 300]))
    assert read(tmp_path, text, "t.json", process="8") == [0.2, 0.3]
    for content, message in [(text, "--process"), (text[:-30], "not a whole"), ("{}", "no frames")]:
        with pytest.raises(InputError, match=message):
            read(tmp_path, content, "t.json")
    monkeypatch.setattr(trace, "LIMIT_MB", 1)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read(tmp_path, gzip.compress(b"[" + b" " * 3_000_000 + b"]"), "t.json.gz")


@needs_outside_files
@pytest.mark.parametrize(
    ("name", "process", "count", "median"),
    [
        ("presentmon_rainbow6.csv", None, 6369, 9.73),
        ("presentmon_v1_farcry-new-dawn.csv", None, 1171, 12.54),
        ("ocat_metro-exodus.csv", None, 2502, 10.20),
        ("capframex_re2.csv", None, 7285, 3.43),
        ("presentmon_v1_multiprocess_grb.csv", "GRB.exe", 4090, 8.61),
        ("presentmon_v2_gold0.csv", "dwm.exe", 197, 16.60),
        ("chrome_lighthouse_animation.json.gz", None, 282, 0.97),
        ("chrome_lighthouse_amp.json.gz", None, 32, 0.50),
    ],
)
def test_public_recordings(name, process, count, median):
    values = read_recording(OUTSIDE / "traces" / name, process=process)
    assert (len(values), np.median(values)) == (count, pytest.approx(median, abs=0.0051))
