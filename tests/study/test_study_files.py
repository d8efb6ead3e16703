"""The study's own records and weights."""

import json

import numpy as np
import pytest

from harness.catalogue.schedulers import find_schedulers
from harness.core.features import DEVICE_TIER
from harness.errors import InputError
from harness.records.weights import read_weights
from tests.support import OUTSIDE, needs_outside_files, simulation


def record(active, rep, jank, **more):
    timings = {"durationMs": 60000, "frameCount": 6000, "meanDt": 9, "p95": 15, "p99": 18}
    row = {"status": "ok", "workload": "burst", "active": active, "rep": rep, "jankRate": jank}
    return json.dumps(row | timings | more) + "\n"


def test_records_in_the_studys_format_are_reported(tempo, tmp_path):
    lines = [
        record(a, i, j + i / 1e4) for a, j in (("B1", 0.01), ("Predictor", 0.05)) for i in range(5)
    ]
    lines += [record("B1", i, 0.04, condition="scratch") for i in range(2)]
    (tmp_path / "r.jsonl").write_text("".join(lines + lines[:1] * 4))
    report = tempo("report r.jsonl --json").json
    assert [(c["scheduler"], c["n"]) for c in report["cells"]] == [("b1", 5), ("predictor", 5)]
    assert (report["comparisons"][0]["u"], report["comparisons"][0]["winner"]) == (0, "b1")
    assert report["drift"]["verdict"] == "STOP"
    assert tempo("drift r.jsonl").code == 1
    assert [path.name for path in tmp_path.iterdir()] == ["r.jsonl"]

    (tmp_path / "r.jsonl").write_text(lines[0] + record("B1", 1, 0, durationMs=2000))
    assert "cannot be pooled" in tempo("report r.jsonl").err


@needs_outside_files
def test_the_published_records_give_the_published_results(tempo):
    report = tempo("report --json", *(OUTSIDE / "study").glob("*.jsonl")).json
    assert len(report["cells"]) == 20
    assert all(round(cell["jank"], 4) == cell["published_jank"] for cell in report["cells"])
    assert report["drift"]["verdict"] == "PASS"
    found = {(c["workload"], c["a"], c["b"]): c for c in report["comparisons"]}
    for key, (u, p, d) in {
        ("sawtooth", "predictor", "b1"): (0, 1.69e-4, 25.1831),
        ("burst", "predictor", "b1"): (0, 1.80e-4, -6.9659),
        ("burst", "predictor", "pretrained-online"): (13, 0.0058, -1.6064),
        ("scroll", "predictor", "pretrained-online"): (22, 0.0376, 1.1943),
        ("sawtooth", "pretrained-online", "pretrained-frozen"): (0, 1.82e-4, -80.2267),
        ("sawtooth", "b1", "pretrained-frozen"): (0, 8.15e-5, -649.3136),
    }.items():
        assert (found[key]["u"], round(found[key]["d"], 4)) == (u, d)
        assert found[key]["p"] == pytest.approx(p, rel=0.004)


@needs_outside_files
def test_the_published_weights_act_as_trained_on_a_large_machine():
    path = OUTSIDE / "study" / "PHASE5_PART2_WEIGHTS.json"
    [frozen] = find_schedulers("pretrained-frozen", path)
    janks = [
        simulation(frozen, w, cores=16).metrics().jank for w in ("sawtooth", "burst", "scroll")
    ]
    assert np.round(janks, 4).tolist() == [0.0165, 0.0109, 0.0336]


def test_weights_in_the_studys_format_are_pinned_and_bad_ones_refused(tmp_path):
    path = tmp_path / "w.json"
    path.write_text(json.dumps({"weights": [0.1] * 353, "meta": {}}))
    assert read_weights(path).pinned[DEVICE_TIER] == 1
    for values, message in [([0.1] * 352, "353"), ([float("nan")] * 353, "finite")]:
        path.write_text(json.dumps({"weights": values}))
        with pytest.raises(InputError, match=message):
            read_weights(path)
