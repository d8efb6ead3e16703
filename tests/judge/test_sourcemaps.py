import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.judge.mappings import DIGITS, SourceMap
from harness.judge.sourcemaps import locator
from harness.judge.timeline import Place

ESBUILD = Path(sys.prefix, "js", "node_modules", ".bin", "esbuild")
URL = "http://app.test/assets/app.js"
SOURCES, NAMES = ["a.js", "b.js", "c.js"], ["one", "two", "three"]

index, far = st.integers(0, 2), st.integers(0, 2**24)
origins = st.just(()) | st.tuples(index, far, far) | st.tuples(index, far, far, index)
tables = st.lists(st.dictionaries(st.integers(0, 5000), origins, max_size=8), max_size=5)


def digits(number):
    bits = f"{abs(number):b}{int(number < 0)}"
    groups = [int(bits[max(0, end - 5) : end], 2) for end in range(len(bits), 0, -5)]
    return "".join(DIGITS[group + 32] for group in groups[:-1]) + DIGITS[groups[-1]]


def written(table):
    last, lines = [0] * 5, []
    for line in table:
        last[0], segments = 0, []
        for column, origin in line.items():
            fields = [column, *origin]
            segments.append("".join(digits(new - last[i]) for i, new in enumerate(fields)))
            last[: len(fields)] = fields
        lines.append(",".join(segments))
    return {"version": 3, "sources": SOURCES, "names": NAMES, "mappings": ";".join(lines)}


@given(tables, st.integers(0, 5000), st.integers(0, 3), st.integers(0, 50))
def test_a_place_has_the_last_segment_at_or_before_it(table, anywhere, down, right):
    section = {"offset": {"line": down, "column": right}, "map": written(table)}
    plain = SourceMap(json.dumps(written(table)).encode())
    indexed = SourceMap(json.dumps({"sections": [section]}).encode())
    for line, segments in enumerate(table):
        for column in (anywhere, *segments):
            origin = segments.get(max((c for c in segments if c <= column), default=None))
            expected = None
            if origin:
                name = NAMES[origin[3]] if len(origin) == 4 else None
                expected = (SOURCES[origin[0]], origin[1], origin[2], name, None)
            assert plain.at(line, column)[1] == expected
            assert indexed.at(line + down, column + (0 if line else right))[1] == expected


junk = st.recursive(
    st.none() | st.integers(-2, 9) | st.text(DIGITS + ",;!", max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("map"), inner),
    max_leaves=4,
)


@pytest.mark.parametrize(
    "key", ["mappings", "sources", "names", "sourcesContent", "sourceRoot", "sections"]
)
@given(damage=junk)
def test_a_damaged_map_never_raises(key, damage):
    document = written([{9: (0, 4, 9, 1)}]) | {key: damage}
    files = {URL: b"function f(){}\n//# sourceMappingURL=app.js.map"}
    files[f"{URL}.map"] = json.dumps(document).encode()
    found = locator(files.get)(Place("f", URL, 0, 10))
    assert found.name
    assert found.line >= 1


@pytest.mark.parametrize("link", ["gone.map", "cut.map", "data:;base64,e3", "http://[", ""])
def test_without_a_usable_map_a_function_stays_as_built(link):
    files = {URL: f"\nfunction f(){{}}\n//# sourceMappingURL={link}".encode()}
    files["http://app.test/assets/cut.map"] = b'{"version": 3, "sour'
    assert locator(files.get)(Place("f", URL, 1, 10)) == ("f", "assets/app.js", 2)


SOURCE = """globalThis.smile = "😀😀😀";
function declared(a1) { return a1; }
const arrow = (a2) => a2;
const bare = async a3 => a3;
let assigned = function (a4) { return a4; };
class Shape {
  constructor(a5) { this.a = a5; }
  method(a6) { return a6; }
  set size(a7) { this.a = a7; }
}
globalThis.kept = [declared, arrow, bare, assigned, Shape, (a8) => a8];
"""

FUNCTIONS = ["declared", "arrow", "bare", "assigned", "Shape", "method", "set size", "(anonymous)"]


@pytest.mark.parametrize("flags", [[], ["--sources-content=false"]])
def test_each_kind_of_function_gets_its_name_back_from_a_minified_build(tmp_path, page, flags):
    (tmp_path / "shapes.js").write_text(SOURCE)
    build = [ESBUILD, "shapes.js", "--bundle", "--minify", "--charset=utf8", "--sourcemap=inline"]
    code = subprocess.run([*build, *flags], cwd=tmp_path, capture_output=True, check=True).stdout
    assert b"declared" not in code.partition(b"//#")[0]
    page.add_script_tag(content=code.decode())
    members = "Object.getOwnPropertyDescriptors(kept[4].prototype)"
    listed = f"[...kept.slice(0, 5), {members}.method.value, {members}.size.set, kept[5]]"
    devtools, locate, found = page.context.new_cdp_session(page), locator({URL: code}.get), []
    for i in range(len(FUNCTIONS)):
        handle = devtools.send("Runtime.evaluate", {"expression": f"{listed}[{i}]"})["result"]
        facts = devtools.send("Runtime.getProperties", {"objectId": handle["objectId"]})
        values = {
            fact["name"]: fact.get("value", {}).get("value")
            for fact in facts["result"] + facts["internalProperties"]
        }
        at = values["[[FunctionLocation]]"]
        found.append(locate(Place(values["name"], URL, at["lineNumber"], at["columnNumber"])))
    assert [function.name for function in found] == FUNCTIONS
    assert [function.line for function in found] == [2, 3, 4, 5, 7, 8, 9, 11]
    assert {function.file for function in found} == {"assets/shapes.js"}
