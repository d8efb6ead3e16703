import pytest

from harness.catalogue.modules import scheduler_module
from harness.catalogue.schedulers import find_scheduler
from harness.errors import InputError

TEMPLATE = """import math, random
import numpy as np
from typing import NamedTuple
from harness.core.frame import Array
TABLE = [1, 2]
class State(NamedTuple):
    a: Array
def start(seed): return {state}
def decide(state: State, frame: Array) -> int:
    {line}
    return 0
"""


def export(tmp_path, line="pass", state="State(np.zeros(2))"):
    path = tmp_path / "mine.py"
    path.write_text(TEMPLATE.format(line=line, state=state))
    return scheduler_module(find_scheduler(str(path)))


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("if frame[0]: return 1", "compare it"),
        ("x = frame[0] or 1", "True or False"),
        ("x = state.a + 1", "must be a number"),
        ("state.a[:] = 0", "not in the portable subset"),
        ("state.a = frame", "cannot change"),
        ("x = [1, 2]", "not in the portable subset"),
        ("x = TABLE[0]", "`TABLE` is not a number"),
        ("x = np.mean(frame)", "`np.mean` is not"),
        ("x = random.random()", "`random.random` is not"),
        ("x = round(frame[0])", "`round` is not"),
        ("x = math.log(2, 3)", "takes 1"),
        ("x = int(frame[0]) ^ 1", "MASK"),
        ("x = 2 ** frame[0]", "math.pow"),
        ("x = 2**3 + 99999999999999999", r"2\*\*53"),
        ("x = x + 1", "may have no value"),
        ("for i in range(3): i = 2", "counter"),
        ("for v in frame: pass", "not in the portable subset"),
        ("x = sum(v for v in frame)", "`sum` is not"),
        ("return frame[0] > 1", "annotation"),
        ("raise ValueError('no')", "not in the portable subset"),
    ],
)
def test_refusals_give_file_line_and_reason(tmp_path, line, reason):
    with pytest.raises(InputError, match=rf"mine\.py:10: .*{reason}"):
        export(tmp_path, line)


@pytest.mark.parametrize("state", ["State([0.0])", "State(np.zeros(2, int))", "{}", "State(1.0)"])
def test_a_state_that_would_change_on_the_way_is_refused(tmp_path, state):
    with pytest.raises(InputError, match="must match its annotation"):
        export(tmp_path, state=state)


@pytest.mark.parametrize(("field", "reason"), [("np.float32(1)", "annotation"), ("2**60", "past")])
def test_a_number_that_a_target_would_round_is_refused(tmp_path, field, reason):
    with pytest.raises(InputError, match=reason):
        export(tmp_path, state=f"NamedTuple('Other', [('n', float)])({field})")


def test_a_loop_that_breaks_does_not_count_as_returning(tmp_path):
    loop = "while True:\n        if frame[0] > 0: return 1\n        if frame[1] > 0: break"
    with pytest.raises(InputError, match="can end without a result"):
        export(tmp_path, f"{loop}\ndef rest() -> int:")


def test_a_branch_that_leaves_need_not_set_a_name(tmp_path):
    assert "let x;" in export(tmp_path, "if frame[0] > 0: return 1\n    else: x = 2\n    return x")


def test_recursion_is_refused(tmp_path):
    with pytest.raises(InputError, match="recursive"):
        export(tmp_path, "decide(state, frame)")
