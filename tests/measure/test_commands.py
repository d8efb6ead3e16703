import json

from harness import api
from tests.measure.watching import rows
from tests.support import EXAMPLES

TINY = "--duration 1 --reps 1 --workloads sawtooth --allow-busy"


def test_both_parts_from_an_empty_folder_to_a_report(tempo, tmp_path):
    first = tempo(f"part1 {TINY} --quick --json")
    folder = tmp_path / "results" / "quick"
    assert first.code == 0
    b0, b1, _ = first.json["cells"]
    assert (b0["quality"], b0["published_jank"]) == (1, 0.1169)
    assert b0["jank"] > 0.03
    assert b1["quality"] < 1
    assert "not the full protocol" in first.json["notes"][0]

    second = tempo(f"part2 {TINY} --quick")
    assert "Pretrained on" in second.err
    assert "Drift gate" in second.out
    assert "Part 2 (b)" in (folder / "report.md").read_text()
    results = api.load(folder)
    assert [run.replay_mismatches for run in results.runs] == [0] * 6
    steps = {run.spec.scheduler: run.sgd_steps for run in results.runs}
    online = next(run for run in results.runs if run.spec.scheduler == "pretrained-online")
    assert (steps["pretrained-online"], steps["pretrained-frozen"]) == (
        len(results.frames(online)),
        0,
    )

    assert tempo("pretrain --quick").code == 0
    assert (folder / "pretrained.json").read_text() == (folder / "weights.json").read_text()
    refused = tempo(f"part1 {TINY} --quick --duration 2")
    assert (refused.code, "duration_s was 1.0, now 2.0" in refused.err) == (2, True)
    assert len(rows(folder)) == 6


def test_part2_alone_in_idle_cadence_says_what_it_cannot_compare(tempo):
    report = tempo(f"part2 {TINY} --cadence idle --out o --json").json
    assert report["manifest"]["weights"] == "the package"
    assert "There is no Part 1" in report["notes"][-1]
    assert report["health"]["replay_mismatches"] == 0
    [online] = [run for run in api.load("o").runs if run.spec.scheduler == "pretrained-online"]
    assert online.sgd_steps < online.metrics.frames + 30


def test_doctor_measures_part_0(tempo, whole_chromium):
    done = tempo("doctor --duration 1 --json")
    assert done.code == (0 if done.json["passed"] else 1)
    assert done.json["checks"][-1]["passed"]
    assert 0 < done.json["decide_us"] < 5000  # the study's limit: 30% of the budget


def test_the_examples_in_the_real_browser_until_time_is_up(tempo, tmp_path, whole_chromium):
    schedulers = f"{EXAMPLES}/backoff.js --base-scheduler {EXAMPLES}/peak.py"
    line = f"gate --workload {EXAMPLES}/ripples.js --scheduler {schedulers} --out o"
    done = tempo(f"{line} --duration 0.8 --max-time 1 --throttle 1.2 --allow-busy")
    assert (done.code, "inconclusive" in done.out) == (3, True)
    runs = api.load("o").runs
    assert [round(run.refresh_hz) for run in runs] == [60, 60]
    assert '<img alt="A screenshot of' in (tmp_path / "o" / "report.html").read_text()
    assert {run.replay_mismatches for run in runs} == {0, None}
    assert json.loads((tmp_path / "o" / "report.json").read_text())["gate"] == "inconclusive"


def test_a_gate_sees_an_edit_to_a_scene_that_is_imported_by_a_computed_path(tempo, tmp_path):
    (tmp_path / "main.js").write_text(
        "let scene; export async function setup() { scene = await import(`./${'in'}tro.js`); }\n"
        "export function draw() { scene.draw(); }"
    )
    line = "gate --workload main.js --scheduler b0 --max-jank 5% --duration 0.1 --max-time 1"
    line += " --allow-busy --json"
    verdicts = []
    for body in ("console.error('before')", "console.error('after')"):
        (tmp_path / "intro.js").write_text(f"export function draw() {{ {body} }}")
        done = tempo(line)
        verdicts.append((done.code, done.json["defects"]))
    assert verdicts == [(1, [f"it logs the error “{text}”"]) for text in ("before", "after")]
    folders = list((tmp_path / "results").iterdir())
    assert len(folders) == 2
    refused = tempo(line, "--out", min(folders))
    assert (refused.code, "intro.js of workload main.js was" in refused.err) == (2, True)
