import json
from itertools import accumulate

import pytest

from harness.errors import InputError
from tests.catalogue.support import TIMES, csv, read

CHAINS = "Application,ProcessID,SwapChainAddress,MsBetweenPresents"


@pytest.mark.parametrize("prefix", ["", "Ms"])
def test_a_frame_costs_the_longer_of_its_cpu_and_gpu_work(tmp_path, prefix):
    rows = [("g.exe", 40, 4, 33), ("g.exe", 40, 9, 2), ("g.exe", 40, 5, "NA")] * 4
    text = csv(f"Application,FrameTime,{prefix}CPUBusy,{prefix}GPUBusy", rows)
    assert read(tmp_path, text) == [33, 9, 5] * 4
    assert read(tmp_path, text, column=f"{prefix}CPUBusy") == [4, 9, 5] * 4


def test_a_column_with_gaps_gives_way_to_a_full_one(tmp_path):
    header = "Application,CPUBusy,MsBetweenPresents"
    rows = [("g.exe", "NA", time) for time in TIMES]
    assert read(tmp_path, csv(header, [("g.exe", 2, 6), *rows])) == [6, *TIMES]
    rows = [("g.exe", time, 30) for time in TIMES * 2]
    assert read(tmp_path, csv(header, [("g.exe", "NA", 30), *rows])) == TIMES * 2


def test_interleaved_swap_chains_need_a_choice(tmp_path):
    rows = [row for time in TIMES for row in [("g", 1, "0xA", time), ("g", 1, "0xB", 500)]]
    text = csv(CHAINS, rows)
    with pytest.raises(InputError, match=r"--process: 1/0xa \(12 frames\), 1/0xb \(12 frames\)"):
        read(tmp_path, text, process="g")
    assert read(tmp_path, text, process="1/0xA") == TIMES
    assert read(tmp_path, text, process="0xb") == [500] * 12


def test_a_stray_swap_chain_is_left_out_and_a_successor_continues(tmp_path):
    first, second = ([("g", 1, chain, time) for time in TIMES] for chain in ("0xA", "0xB"))
    assert read(tmp_path, csv(CHAINS, [*first, ("g", 1, "0xB", 500), *first])) == TIMES * 2
    assert read(tmp_path, csv(CHAINS, first + second)) == TIMES * 2


def test_a_multiplier_joins_presents_into_rendered_frames(tmp_path):
    rows = [("g", 0.25, 3), ("g", 0.5, 3), ("g", 19.25, 3)] * 10 + [("g", 8, 1), ("g", 9, "NA")]
    text = csv("Application,MsBetweenPresents,Frame Gen Multiplier", rows)
    assert read(tmp_path, text) == [20] * 10 + [8, 9]


def test_a_generated_frame_has_no_work_and_its_interval_joins_the_next(tmp_path):
    rows = [row for t in TIMES for row in [("g", "AMD AFMF", 0, 12), ("g", "Application", t, 13)]]
    text = csv("Application,FrameType,MsCPUBusy,MsBetweenPresents", rows)
    assert read(tmp_path, text) == TIMES
    assert read(tmp_path, text, column="MsBetweenPresents") == [25] * 12


def mangohud(elapsed_ms):
    rows = [(1000 / t, t, 3, 4, int(at * 1e6)) for t, at in zip(TIMES, elapsed_ms, strict=True)]
    system = "os,cpu,gpu,ram,kernel,driver,cpuscheduler\nLinux,a CPU,a GPU,16384,6.1,Mesa,\n"
    return system + csv("fps,frametime,cpu_load,gpu_load,elapsed", rows)


def test_a_mangohud_log_must_have_every_frame(tmp_path):
    assert read(tmp_path, mangohud(accumulate(TIMES))) == TIMES
    for interval_ms in (5, 100):
        with pytest.raises(InputError, match=f"samples {interval_ms} ms apart.*log_interval=0"):
            read(tmp_path, mangohud(accumulate([interval_ms] * 12)))


def test_the_runs_of_a_capframex_capture_are_joined(tmp_path):
    run = {"CaptureData": {"MsBetweenPresents": TIMES, "GpuActive": [3] * 12, "PcLatency": None}}
    text = json.dumps({"Hash": "1", "Info": {"ProcessName": "game"}, "Runs": [run, run]})
    assert read(tmp_path, text, process="game.exe") == TIMES * 2
    assert read(tmp_path, text, column="GpuActive") == [3] * 24
    with pytest.raises(InputError, match=r"no column 'x'.*MsBetweenPresents, GpuActive"):
        read(tmp_path, text, column="x")
    with pytest.raises(InputError, match="no process 'other'"):
        read(tmp_path, text, process="other")
