"""Runs generated programs in CPython, numba and JavaScript, and compares all that they compute.

python -m tests.compiler.agreement FIRST_SEED COUNT
"""

import gc
import json
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

from numba.core.errors import NumbaError

from harness.compiler import native
from harness.compiler.javascript import literal, translate
from harness.compiler.link import link
from harness.compiler.node import run_in_node
from harness.errors import InputError
from harness.files import import_file
from tests.compiler.programs import HEAD, INPUTS, program

SAME, DIFFERENT = "the same values", "DIFFERENT"
FAULTS = {
    "by zero": "division by zero",
    "float modulo": "division by zero",
    "out of bounds": "an index out of range",
    "domain": "no real result",
    "2**53": "an integer past 2**53, or from NaN",
    "to integer": "an integer past 2**53, or from NaN",
}
STRICTER = (FAULTS["2**53"], FAULTS["domain"])  # CPython has larger integers, and sqrt(NaN)
SCRIPT = """console.log(JSON.stringify((() => {{ {code}
  const s = {state}, seen = [];
  try {{
    for (const [x, n] of {inputs}) seen.push([f(s, x, n), ...s.a, ...s.b].map(String));
  }} catch (error) {{ seen.push(error.message); }}
  return seen;
}})()));
"""


def _fault(message):
    return next((fault for words, fault in FAULTS.items() if words in message), message)


def _values(numbers):
    return [repr(float(number) + 0.0) for number in numbers]  # NaN equals NaN, and -0 equals 0


def _in_python(function, state):
    """After each call, its result and both arrays; the fault, if one ended the run."""
    seen = []
    try:
        for x, n in INPUTS:
            seen.append(_values([function(state, x, n), *state.a[:], *state.b[:]]))
    except (ArithmeticError, IndexError, ValueError) as error:
        seen.append(_fault(str(error).replace("range", "bounds")))
    return seen


class _Floats(list):
    """An array of Python's own floats. NumPy's would not raise on a division by zero."""

    def __setitem__(self, index, value):
        super().__setitem__(index, float(value))


def _in_cpython(function, state):
    plain = state._replace(a=_Floats(state.a.tolist()), b=_Floats(state.b.tolist()))
    return _in_python(function, plain)


def _in_node(scripts):
    done = run_in_node("".join(scripts), 60)
    assert done.returncode == 0, done.stderr
    runs = map(json.loads, done.stdout.splitlines())
    return [[_fault(s) if isinstance(s, str) else _values(s) for s in run] for run in runs]


def _verdict(python, numba, checked, unchecked):
    stops_with_numba = isinstance(numba[-1], str) and checked[:-1] == numba[:-1]
    if stops_with_numba and python == numba != checked and checked[-1] == FAULTS["out of bounds"]:
        return "stopped: two faults in one store"  # JavaScript checks the index first
    if numba != checked:
        return DIFFERENT
    if python != numba and numba[-1] in STRICTER and numba[:-1] == python[: len(numba) - 1]:
        return f"stopped, though CPython goes on: {numba[-1]}"
    if python != numba:
        return DIFFERENT
    if isinstance(python[-1], str):
        return f"stopped: {python[-1]}"
    return SAME if unchecked in (None, python) else DIFFERENT


def _run(seed, folder):
    """Why the program is refused; or its values in CPython and numba, and scripts for Node."""
    path = folder / f"p{seed}.py"
    path.write_text(HEAD + program(seed))
    module = import_file(path)
    function = vars(module)[f"f_{seed}"]
    try:
        linked = link({"f": function})
        codes = [translate(linked, ["f"])]
        numba = _in_python(native.compiled(function, checked=True), module.start())
    except InputError as error:
        return "refused: " + re.sub("`.*?`", "…", str(error).split(": ", 1)[1])
    except NumbaError:
        return "refused: numba's type check"
    # Our own code is translated without checks, and must avoid faults and NaN by itself.
    if not isinstance(numba[-1], str) and "1e308" not in program(seed):
        for part in linked.functions.values():
            part.trusted = True
        codes.append(translate(linked, ["f"]))
    fill = {"state": literal(module.start()), "inputs": json.dumps(INPUTS)}
    scripts = [SCRIPT.format(code=code, **fill) for code in codes]
    return _in_cpython(function, module.start()), numba, scripts


def outcomes(seeds):
    """What became of each program, by its seed."""
    with (
        tempfile.TemporaryDirectory() as name,
        mock.patch.object(native, "cache_folder", lambda: Path(name)),
    ):
        found = {seed: _run(seed, Path(name)) for seed in seeds}
    ran = {seed: result for seed, result in found.items() if not isinstance(result, str)}
    in_node = iter(_in_node(script for _, _, scripts in ran.values() for script in scripts))
    for seed, (python, numba, scripts) in ran.items():
        checked = next(in_node)
        found[seed] = _verdict(python, numba, checked, next(in_node) if scripts[1:] else None)
    return found


if __name__ == "__main__":
    gc.set_threshold(200_000)  # as the command line does: numba makes many small objects
    first, count = map(int, sys.argv[1:])
    results = outcomes(range(first, first + count))
    for verdict, programs in Counter(results.values()).most_common():
        print(programs, verdict)
    if different := [seed for seed, verdict in results.items() if verdict == DIFFERENT]:
        sys.exit(f"These seeds differ: {different}")
