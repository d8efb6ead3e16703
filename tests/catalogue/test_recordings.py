import gzip
import json
import logging
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.catalogue.recordings import opening, read_recording
from harness.errors import InputError
from tests.catalogue.support import TIMES, csv, read
from tests.support import OUTSIDE, needs_outside_files

# They end on a fall, so they are neither timestamps nor followed by their total.
times = st.lists(st.integers(100, 99_999), min_size=9, max_size=20).map(
    lambda us: [n / 1000 for n in [*us, 50]]
)
spellings = st.fixed_dictionaries(
    {
        "separator": st.sampled_from([",", ";", "\t", ", ", "|"]),
        "mark": st.sampled_from(".,"),
        "top": st.sampled_from(["", "\ufeff", "My capture\n\n", "// a, comment\n", "sep=;\n"]),
        "newline": st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
        "case": st.sampled_from([str, str.upper, str.lower]),
    }
)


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
    lines = [f"{value}{unit}".replace(".", how["mark"]) for value in values]
    assert read(tmp_path, how["top"] + how["newline"].join(lines), "r.txt") == values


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
        ("frame_ms\nabout 16\n17", ":2: 'about 16'"),
        ("inf\n17", ":1: 'inf'"),
        ("16\n#DIV/0!\n17", ":2: '#DIV/0!'"),
        ("16\n17\n" * 5 + "1,234", ":11: .*'1,234' is ambiguous"),
        ("id;FrameTime\n" + "1;16\n" * 10 + "2;1.234", ":12: .*'1.234' is ambiguous"),
        ("Frame #,Work (ms)\n0,9\n0,19\n1,18", ":2: '0,9' may be two columns"),
        ("".join(f"{i // 2},{9 + i % 5}\n" for i in range(20)), "may be two columns"),
        ("Frame\n0\n1\n2", "frame numbers"),
        (b'{"meta": {"product": "Firefox"}, "libs": [], "threads": []}', "a Firefox profile"),
        (b'{"nodes": [], "samples": []}', "CPU profile"),
        (b'[{"frametime": 16}]', "not a Chrome trace, a CapFrameX capture or a list"),
        (b'[16, "slow"]', "entry 2: 'slow'"),
        (b"\n\x06\x40\x01\x50\x02\x68\x01", "a Perfetto trace"),
        (b"PK\x03\x04\x14\x00", "workbook"),
        (gzip.compress(b"16\n17\n" * 50, mtime=0)[:-9], "not a whole gzip"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("5\n12\n25", [5, 12, 25]),
        ("2\n2\n4", [2, 2, 4]),
        ("2\n" * 10 + "10\n" * 10, [2] * 10 + [10] * 10),
        ("\n".join(map(str, range(2, 42, 2))), list(range(2, 42, 2))),
        ("frame_ms\n" + "\n".join(map(str, range(0, 400, 20))), list(range(0, 400, 20))),
        ("Capped at 60 fps\n16\n17", [16, 17]),
        ("[Scene 1]\n16\n17", [16, 17]),
        ("Frame time, ms\n16,5\n17,25", [16.5, 17.25]),
        ("Frame #,Duration (ms)\n0,9\n0,19\n1,18", [9, 19, 18]),
        (",FrameTime\n0,9\n1,19", [9, 19]),
        ("id,FrameTime\n,ms\n0,9\n1,19", [9, 19]),
        ("frame_ms,cost_ms,interval_ms,level,missed\n9.5,4,16.7,2,0\n8,8,16.7,0,0", [9.5, 8]),
        ("[16.5, null, 1.234, 1e1]", [16.5, 1.234, 10]),
    ],
)
def test_short_lists_ramps_and_titles_read_as_written(tmp_path, text, values):
    assert read(tmp_path, text) == values


@pytest.mark.parametrize(
    "footer", [",163.75", "Total time,163.75\nMax,21.5\nCount,12", "Summe,163.75", "1% low,21"]
)
def test_summary_rows_are_left_out_and_named(tmp_path, caplog, footer):
    with caplog.at_level(logging.INFO):
        assert read(tmp_path, csv("Frame,FrameTime", enumerate(TIMES)) + footer) == TIMES
    assert "summary rows, from line 14" in caplog.text


def test_a_label_that_looks_like_a_statistic_keeps_its_frames(tmp_path):
    rows = [(preset, time) for preset in ("max", "low", "min") for time in TIMES * 2]
    assert read(tmp_path, csv("Preset,FrameTime", rows)) == TIMES * 6
    rows = [("Total War.exe", time) for time in TIMES]
    assert read(tmp_path, csv("Application,FrameTime", rows)) == TIMES


@pytest.mark.parametrize("header", ["", "FrameTime,Note"])
def test_an_unlabelled_total_is_named(tmp_path, header):
    with pytest.raises(InputError, match=r":14: .* is the sum"):
        read(tmp_path, csv(header, [(time, "") for time in [*TIMES, sum(TIMES)]]))


@pytest.mark.parametrize("name", ["Framerate", "Average FPS", "avg_fps", "AvgFPS", "Rate (Hz)"])
def test_rates_are_not_times(tmp_path, name):
    for text in (f"{name}\n60\n58", f"# {name}\n60\n58"):
        with pytest.raises(InputError, match="names frame rates"):
            read(tmp_path, text)
    with pytest.raises(InputError, match="names frame rates"):
        read(tmp_path, f"Second,{name}\n1,60\n2,58", column=name)


@pytest.mark.parametrize(("unit_ms", "scale"), [(1, None), (1000, None), (1000, 1000)])
def test_timestamps_are_not_times(tmp_path, unit_ms, scale):
    stamps = (np.cumsum(TIMES) / unit_ms).tolist()
    for text, column in [
        ("\n".join(map(str, stamps)), None),
        (json.dumps(stamps), None),
        (csv("Frame, Time", enumerate(stamps)), "Time"),
    ]:
        with pytest.raises(InputError, match="only rise"):
            read(tmp_path, text, column=column, scale=scale)


@pytest.mark.parametrize("name", ["r.csv.gz", "r.txt", "r.trace", "r"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_content_tells_the_format_whatever_the_name(tmp_path, name, pack):
    trace = json.dumps({"metadata": {}, "traceEvents": frames(7, [t * 1000 for t in TIMES])})
    for text in (csv("Frame,FrameTime", enumerate(TIMES)), json.dumps(TIMES), trace):
        assert read(tmp_path, pack(text.encode()), name) == TIMES


def test_a_short_capture_is_refused_and_a_brief_one_says_so(tmp_path, caplog):
    for text in (json.dumps(frames(7, [500] * 7)), "Application,FrameTime\n" + "a.exe,16\n" * 7):
        with pytest.raises(InputError, match=r"too short.* it has 7"):
            read(tmp_path, text)
    with caplog.at_level(logging.INFO):
        for count in (119, 120):
            read(tmp_path, json.dumps(frames(7, [500] * count)))
        read(tmp_path, "5\n9\n7")
    assert ["this is short" in message for message in caplog.messages] == [True, False, False]


def test_frames_in_no_task_are_counted(tmp_path, caplog):
    lone = {"name": "BeginMainThreadFrame", "pid": 7, "tid": 1, "ts": 900_000}
    with caplog.at_level(logging.INFO):
        assert read(tmp_path, json.dumps([lone, *frames(7, [500] * 10)])) == [0.5] * 10
    assert "left out 1 with no whole RunTask" in caplog.text
    with pytest.raises(InputError, match=r"no frame times.*RunTask"):
        read(tmp_path, json.dumps([lone]))


def test_a_command_says_once_what_it_took(tempo, tmp_path):
    rows = [("game.exe", 7, time) for time in [*TIMES * 10, "NA"]] + [("dwm.exe", 1, 3)]
    (tmp_path / "r.csv").write_text(csv("Application,ProcessID,MsBetweenPresents", rows))
    done = tempo("serve --static site --workloads r.csv --process game --scale 2")
    assert [line for line in done.err.splitlines() if "r.csv" in line] == [
        "Read r.csv: 120 frames; median 26.00 ms; column MsBetweenPresents; process game.exe 7; "
        "left out 1 with no time; scaled by 2"
    ]


def test_column_process_and_scale_choose(tmp_path):
    rows = "A.exe,1,0.25\nb.exe,2,9\nA.exe,1,NA\nA.exe,1,0.5\n" * 10
    text = f"Application,ProcessID,Work (s)\n{rows}Total,,9"
    assert read(tmp_path, text, column="work (s)", process="a", scale=10) == [2.5, 5] * 10
    assert read(tmp_path, text, column="Work (s)", process="2") == [9] * 10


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
    text = json.dumps(frames(7, [100]) + frames(8, [200, 300] * 5))
    assert read(tmp_path, text, "t.json", process="8") == [0.2, 0.3] * 5
    for content, message in [
        (text, "--process"),
        (text[:-30], "not a whole"),
        (f"// A note\n{text}", "not a whole"),
        ("{}", "no frames"),
    ]:
        with pytest.raises(InputError, match=message):
            read(tmp_path, content, "t.json")
    monkeypatch.setattr(opening, "LARGEST_MB", 1)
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
