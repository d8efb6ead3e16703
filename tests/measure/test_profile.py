"""`profile`, on a page whose costs are known."""

import gzip
import json
import shlex

import pytest

from tests.measure.test_apps import write_app

KNOWN = """import { createScheduler } from "./scheduler.mjs";
const SHARES = [1, 0.5];
const scheduler = createScheduler({ levels: SHARES });
const asked = [0, 0];
let shown = 0;
function planted(ms) { const end = performance.now() + ms; while (performance.now() < end); }
requestAnimationFrame(function step(time) {
  asked.push(scheduler.next(time));
  const level = asked.shift();
  planted(2 + 10 * SHARES[level] + (level === shown ? 0 : 15));
  shown = level;
  canvas.getContext("2d").fillRect(0, 0, 100 * SHARES[level], time % 100);
  requestAnimationFrame(step);
});"""


def test_a_profile_has_the_costs_the_slow_function_and_a_model(tempo, tmp_path):
    (tmp_path / "my app").mkdir()
    write_app(tmp_path / "my app", KNOWN)
    line = "profile --duration 2.5 --schedulers forecast --allow-busy --out found --json"
    found = tempo(line, "my app").json
    assert [level["share"] for level in found["levels"]] == [1, 0.5]
    # On a busy machine a wait overruns. The fit's accuracy is tested on simulated frames.
    full_ms, half_ms = (level["cost_ms"] for level in found["levels"])
    assert 9 < full_ms < 60
    assert 5 < half_ms < full_ms
    assert 5 < found["switch_ms"] < 75
    assert found["apply_after_frames"] == 2
    assert "planted" in [f["name"] for frame in found["slowest"] for f in frame["functions"]]
    assert json.loads(gzip.decompress((tmp_path / "found/trace.json.gz").read_bytes()))
    assert (tmp_path / "found/report.html").read_text().count("data:image/jpeg") == 2

    # A machine that is busy with other tests may well give a tour that the model does not fit.
    is_fitted = all(one["holds"] for one in found["check"])
    assert bool(found["cells"]) == (tmp_path / "found/model.json").exists() == is_fitted
    if is_fitted:
        again = tempo("simulate --workloads found/model.json --schedulers forecast --json").json
        (predicted,) = [cell for cell in found["cells"] if cell["scheduler"] == "forecast"]
        assert again["cells"][0]["quality"] == pytest.approx(predicted["quality"])
        assert shlex.split(found["predictions"][0]["confirm"])[2:4] == ["--workloads", "my app"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("profile nowhere", "'nowhere' is not a file"),
        ("profile sawtooth --throttle 2", "throttling cannot slow sawtooth"),
        ("profile particles:size=big", "size of particles must be a positive number"),
        ("profile particles --schedulers mine.js", "mine.js cannot be simulated"),
        ("profile particles --out .", "will not replace model.json"),
    ],
)
def test_bad_input_is_refused_before_any_visit(tempo, tmp_path, line, cause):
    for name in ("mine.js", "model.json"):
        (tmp_path / name).write_text("the user's")
    done = tempo(line)
    assert (done.code, cause in done.err) == (2, True), done.err
