"""An export does what its source does, or is refused."""

import shutil
from pathlib import Path

import pytest

from harness import catalogue
from harness.catalogue.modules import scheduler_module
from harness.catalogue.schedulers import find_scheduler, find_schedulers, shipped
from tests.support import EXAMPLES

WEIGHTS = Path(catalogue.__file__).with_name("weights") / "grid.json"
TEMPLATE = """import sys
from typing import NamedTuple
import numpy as np
from harness.core.frame import COST_MS, SHARES, Array, MUTATIONS as EDITS
LIMIT = 1
KEPT = np.zeros(2)
class State(NamedTuple):
    a: Array
def last(values: Array, slot: int) -> float:
    return values[slot]
def same(values: Array) -> Array:
    return values
{top}
def start(seed, limit: int = 1):
    {start}
    return State(KEPT)
def decide(state: State, frame: Array) -> int:
    {decide}
    return LIMIT
"""


def written(folder, top="", start="pass", decide="pass"):
    path = folder / "mine.py"
    path.write_text(TEMPLATE.format(top=top, start=start, decide=decide))
    return str(path)


def refusal(tempo, line):
    done = tempo(line)
    assert (done.code, done.out, list(Path().glob("scheduler.*"))) == (2, "", [])
    return done.err


@pytest.mark.parametrize(
    ("decide", "message"),
    [
        ("state.a[len(state.a) / 2] = 1", "does not compile at `state.a[len(state.a) / 2] = 1`"),
        ("if frame[COST_MS] > 25: return 3", "returned 3"),
    ],
)
def test_what_the_simulator_refuses_is_not_exported(tempo, tmp_path, decide, message):
    written(tmp_path, decide=decide)
    assert message in refusal(tempo, "export mine.py")


@pytest.mark.parametrize("command", ["export", "simulate --schedulers"])
@pytest.mark.parametrize("start", ["global LIMIT; LIMIT = limit", "globals()['LIMIT'] = limit"])
def test_start_cannot_change_a_constant(tempo, tmp_path, command, start):
    written(tmp_path, start=start)
    assert "changes the global `LIMIT`" in refusal(tempo, f"{command} mine.py:limit=2")


def test_runs_share_no_array(tmp_path):
    scheduler = find_scheduler(written(tmp_path))
    scheduler.start(1).a[0] = 5
    assert scheduler.start(1).a[0] == 0


@pytest.mark.parametrize(
    ("decide", "senses"),
    [
        ("x = frame[EDITS]", True),
        ("x = frame[9]", True),
        ("x = last(frame, COST_MS + 7)", True),
        ("x = same(frame)[EDITS]", True),
        ("both = state.a if LIMIT > 1 else frame; x = both[EDITS]", True),
        ("x = frame[SHARES + int(state.a[0])]", True),
        ("for i in range(2): x = frame[SHARES + i]", False),
        ("x = frame[COST_MS] + state.a[EDITS - 11] + last(state.a, 1)", False),
    ],
)
def test_the_sensors_come_with_any_read_of_their_signals(tmp_path, decide, senses):
    code = scheduler_module(find_scheduler(written(tmp_path, decide=decide)))
    assert ("function watchPage" in code) == senses


@pytest.mark.parametrize(
    ("name", "senses"), [("predictor", True), ("predictor-aware", True), ("forecast", False)]
)
def test_built_in_schedulers_have_sensors_only_if_they_read_them(name, senses):
    assert ("function watchPage" in scheduler_module(find_scheduler(name))) == senses


@pytest.mark.parametrize("place", ["top", "start"])
def test_a_scheduler_cannot_end_the_command(tempo, tmp_path, place):
    written(tmp_path, **{place: "sys.exit(0)"})
    assert "SystemExit" in refusal(tempo, "export mine.py")


def test_what_a_scheduler_prints_stays_out_of_the_json(tempo, tmp_path):
    written(tmp_path, top="print('loading')", start="print('starting')")
    done = tempo("export mine.py --json")
    assert done.json["module"] == "scheduler.mjs"
    assert {"loading", "starting"} <= set(done.err.split())


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\nexport function decide() { return 1 +; }", "mine.js:2: SyntaxError"),
        ("export function choose() { return window.level; }", "must declare"),
        ("export const decide = 1;", "must declare"),
        ("export const decide = (frame) => frame.missed && lowest;", "lowest is not defined"),
        ("export const decide = ({ missed }) => (missed ? 3 : 0);", "returned 3"),
        ("import { decide } from './backoff.js';", "bundle it"),
    ],
)
def test_broken_javascript_is_not_exported(tempo, tmp_path, source, message):
    shutil.copy(EXAMPLES / "backoff.js", tmp_path)
    (tmp_path / "mine.js").write_text(source)
    assert message in refusal(tempo, "export mine.js")


def test_sound_javascript_is_exported_even_if_it_needs_a_page(tempo, tmp_path):
    (tmp_path / "mine.js").write_text("export const decide = () => (document.hidden ? 2 : 0);")
    plain, in_page = tempo("export", EXAMPLES / "backoff.js"), tempo("export mine.js")
    assert (plain.code, plain.err, in_page.code) == (0, "", 0)
    assert "only its syntax was checked" in in_page.err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("export b0:level=99999999999999999999", "2**53"),
        (f"simulate --schedulers b0:level={'9' * 400}", "2**53"),
        ("export b0:level=7", "7"),
        ("export pretrained-frozen:rate=0.1", "would ignore its option rate"),
        ("export predictor:when_idle=true:frozen=true", "would ignore its option when_idle"),
        ("simulate --schedulers oracle:level=2", "would ignore its option level"),
        ("export predictor --weights w.json", "ignored by predictor"),
        ("simulate --schedulers b1,dagger --weights w.json", "ignored by b1, dagger"),
        ("compare --schedulers b0,b1 --weights w.json", "ignored by b0, b1"),
    ],
)
def test_an_option_is_used_or_refused(tempo, tmp_path, line, message):
    shutil.copy(WEIGHTS, tmp_path / "w.json")
    assert message in refusal(tempo, line)


def test_weights_go_to_those_that_use_them():
    b1, frozen, again = find_schedulers("b1,pretrained-frozen,b1", WEIGHTS, keep_repeats=True)
    assert b1 == again
    assert frozen.options["weights"].values.tolist() == shipped("grid").values.tolist()
