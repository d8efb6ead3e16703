"""What Python computes, the exported JavaScript computes in Chromium."""

import itertools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.compiler.javascript import literal, translate
from harness.compiler.link import link
from harness.files import import_file

HEAD = """import math
import numpy as np
from typing import NamedTuple
from harness.core.frame import Array
LOW = -3
"""
names = itertools.count()


@pytest.fixture(scope="module")
def both(browser, tmp_path_factory):
    page, folder = browser.new_page(), tmp_path_factory.mktemp("programs")

    def run(source, *arguments):
        path = folder / f"p{next(names)}.py"
        path.write_text(HEAD + source)
        module = import_file(path)
        values = module.arguments() if hasattr(module, "arguments") else arguments
        call = f"f({', '.join(map(literal, values))})"
        code = translate(link({"f": module.f}), ["f"])
        attempt = f"try {{ return {call} }} catch (e) {{ return e.message }}"
        script = f'() => {{ "use strict"; {code} {attempt} }}'
        try:
            expected = module.f(*values)
        except ZeroDivisionError:
            expected = "division by zero"
        return expected, page.evaluate(script)

    return run


def compound(parts):
    def filled(forms, count):
        return st.builds(str.format, st.sampled_from(forms), *[parts] * count)

    binary = [f"{{}} {op} {{}}" for op in ("+", "-", "*", "/", "//", "%")]
    return st.one_of(
        filled([*binary, *(f"({form})" for form in binary), "min({}, {})", "max({}, {})"], 2),
        filled(["-{}", "abs({})", "int({})", "math.floor({})", "-({}) ** 2", "float({})"], 1),
        filled(["({} if {} < {} else 1)", "({} if not {} == 2 or {} > 0 and x < 0 else y)"], 3),
        filled(["(1 if {} <= {} < {} else 0)"], 3),
    )


expressions = st.recursive(
    st.sampled_from(["x", "y", "2", "0.3", "7", "LOW"]), compound, max_leaves=7
)
numbers = st.sampled_from([-7.0, -2.5, -1.0, 0.0, 0.1, 1.0, 3.0, 6.75])


@settings(max_examples=150)
@given(expressions, numbers, numbers)
def test_random_arithmetic_agrees(both, expression, x, y):
    expected, found = both(f"def f(x: float, y: float) -> float:\n    return {expression}\n", x, y)
    assert found == (expected if isinstance(expected, str) else pytest.approx(expected, rel=1e-14))


@given(st.integers(-(2**40), 2**40), st.integers(0, 2**32 - 1))
def test_32_bit_steps_agree(both, a, b):
    source = """
def f(a: int, b: int) -> int:
    return (((a ^ (a >> 7)) * (b | 1) - b * b) & 0xFFFFFFFF) + ((a * b) & 0x80000F00)
"""
    expected, found = both(source, a, b)
    assert found == expected


STATEMENTS = {
    "negative indices": """
def arguments(): return np.arange(5.0) + 1, 0
def back(a: Array, i: int) -> float:
    return a[i]
def f(a: Array, i: int) -> float:
    a[i - 2] += 100
    return a[-1] + 10 * back(a, i - 2) + back(a, 1)
""",
    "range reads its end once and counts down": """
def arguments(): return (4,)
def f(n: int) -> int:
    total = 0
    for i in range(n):
        n -= 1
        total += 1
    for i in range(5, LOW, -2):
        if i == 3:
            continue
        total = total * 10 + i % 4
    return total
""",
    "reserved words and shadowing": """
def arguments(): return 2.0, 3.0
def delete(this: float) -> float:
    LOW = 5
    return this + LOW
def f(new: float, Math: float) -> float:
    let = delete(new) * math.sqrt(Math)
    nonzero = let / new
    return nonzero + LOW
""",
    "names set in branches and loops": """
def arguments(): return (3,)
def f(n: int) -> float:
    if n > 5:
        scale = 1.0
    elif n > 2:
        scale = 2.0
    else:
        return 0.0
    while True:
        step: float = n * scale
        n -= 1
        if n == 0:
            break
        scale += step
    return scale
""",
    "the value comes before the index": """
class S(NamedTuple):
    on: bool
    a: Array
def arguments(): return (S(True, np.zeros(4)),)
def bump(s: S) -> int:
    s.a[0] += 1
    return int(s.a[0])
def f(s: S) -> float:
    if s.on:
        s.a[bump(s)] = bump(s) * 10
    return s.a[1] + 2 * s.a[2]
""",
    "a name set in branches and then only added to": """
def arguments(): return (1.0,)
def f(x: float) -> float:
    if x > 0:
        unread = 1.0
    else:
        unread = 2.0
    unread += x
    return x
""",
    "the value moves the index": """
def arguments(): return (np.zeros(4),)
def turn(ring: Array) -> float:
    ring[0] += 1
    return 7.0
def f(ring: Array) -> float:
    ring[int(ring[0]) + 1] = turn(ring)
    ring[int(turn(ring)) - 5] /= 2
    return ring[0] + 10 * ring[1] + 100 * ring[2]
""",
}


@pytest.mark.parametrize(
    "body",
    [
        "return n * 1103515245 % 7",
        "return n ** 3 % 7",
        "return int(n * 1e9) % 7",
        "x = n / 2; x = int(x); return x * x % 7",
    ],
)
def test_an_integer_that_would_be_rounded_throws(both, body):
    _, found = both(f"def f(n: int) -> int:\n    {body}\n", 2**31 - 1)
    assert "passed 2**53" in found


def test_a_large_float_is_not_taken_for_an_integer(both):
    source = "def f(x: float) -> float:\n    total = 0; total += x; return total * total\n"
    assert both(source, 3e9) == (9e18, 9e18)


@pytest.mark.parametrize("name", STATEMENTS)
def test_statements_keep_their_meaning(both, name):
    expected, found = both(STATEMENTS[name])
    assert math.isfinite(expected)
    assert found == pytest.approx(expected, rel=1e-15)
