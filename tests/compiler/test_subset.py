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
    ],
)
def test_refusals_give_file_line_and_reason(tmp_path, line, reason):
    with pytest.raises(InputError, match=rf"mine\.py:10: .*{reason}"):
        export(tmp_path, line)


@pytest.mark.parametrize("state", ["State([0.0])", "State(np.zeros(2, int))", "{}", "State(1.0)"])
def test_a_state_that_would_change_on_the_way_is_refused(tmp_path, state):
    with pytest.raises(InputError, match="must match its annotation"):
        export(tmp_path, state=state)


def test_recursion_is_refused(tmp_path):
    with pytest.raises(InputError, match="recursive"):
        export(tmp_path, "decide(state, frame)")
