"""The slowest frames of pages whose faults are known."""

import contextlib
import gzip
import http.server
import json
import subprocess
import sys
import threading
from dataclasses import astuple, replace
from functools import partial
from pathlib import Path

import pytest

from harness.measure.rig import unlocked_rig
from harness.measure.tracing import Traced, trace_slowest
from tests.measure.watching import ON_VSYNC, job

ESBUILD = Path(sys.prefix, "js", "node_modules", ".bin", "esbuild")
PHYSICS = """// Two lines
// of comment.
export function plantedSlowness(ms) {
  const end = performance.now() + ms;
  while (performance.now() < end);
}
"""
# It draws in bursts, and between them it rests, with a long task that draws nothing.
BURSTS = """import { plantedSlowness } from "./physics.js";
let frames = 0;
function step() {
  plantedSlowness(60);
  if (++frames % 4) return requestAnimationFrame(step);
  setTimeout(function unseen() { for (const end = Date.now() + 150; Date.now() < end; ); }, 100);
  setTimeout(() => requestAnimationFrame(step), 300);
}
requestAnimationFrame(step);
"""
THRASHING = """document.body.innerHTML = "<p>some words to wrap, and some more</p>".repeat(800);
let turn = 0;
function thrash() {
  for (let i = 0; i < 6; i++) {
    document.body.style.width = `${60 + (turn++ % 97)}px`;
    document.body.offsetHeight;
  }
  for (const end = performance.now() + 3; performance.now() < end; );
  foreign();
  requestAnimationFrame(thrash);
}
requestAnimationFrame(thrash);
"""
FOREIGN = "function foreign() { for (const end = Date.now() + 3; Date.now() < end; ); }"
SHADING = """const canvas = document.body.appendChild(document.createElement("canvas"));
const gl = canvas.getContext("webgl2");
const program = gl.createProgram();
for (const [kind, code] of [
  [gl.VERTEX_SHADER, `void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3. : -1., gl_VertexID == 2 ? 3. : -1., 0, 1); }`],
  [gl.FRAGMENT_SHADER, `out highp vec4 c; void main() {
    c = gl_FragCoord; for (int i = 0; i < 150; i++) c = sin(c + c.yzwx); c.a = 1.; }`],
]) {
  const shader = gl.createShader(kind);
  gl.shaderSource(shader, `#version 300 es\\n${code}`);
  gl.compileShader(shader);
  gl.attachShader(program, shader);
}
gl.linkProgram(program);
gl.useProgram(program);
requestAnimationFrame(function shade() {
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  requestAnimationFrame(shade);
});
"""


def build(folder, code, head=""):
    (folder / "src").mkdir()
    (folder / "src" / "physics.js").write_text(PHYSICS)
    (folder / "src" / "main.js").write_text(code)
    command = [ESBUILD, "src/main.js", "--bundle", "--minify", "--sourcemap", "--outdir=dist"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    page = f'<!doctype html><body>{head}<script src="/main.js"></script>'
    (folder / "dist" / "index.html").write_text(page)
    return folder / "dist"


@contextlib.contextmanager
def served(folder):
    asked = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    handler = partial(Handler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def traced(rig, app, duration_s=1.2):
    found = trace_slowest(job(None, app, duration_s=duration_s), rig)
    totals_ms = [frame.total_ms for frame in found.frames]
    assert totals_ms
    assert totals_ms == sorted(totals_ms, reverse=True)
    for frame in found.frames:
        assert sum(astuple(frame)[2:-1]) == pytest.approx(frame.total_ms, abs=0.02)
        assert not any("probe" in function.file for function in frame.functions)
    return found


def share(frames, part):
    return sum(getattr(f, part) for f in frames) / sum(f.total_ms for f in frames)


def test_a_planted_function_is_named_through_a_minified_build_and_rest_is_no_frame(rig, tmp_path):
    found = traced(rig, build(tmp_path, BURSTS), 1.5)
    for frame in found.frames:
        assert astuple(frame.functions[0])[:3] == ("plantedSlowness", "src/physics.js", 3)
        assert frame.script_ms >= frame.functions[0].ms > 30
    names = {event["name"] for event in json.loads(gzip.decompress(found.trace))["traceEvents"]}
    assert {"TracingStartedInBrowser", "ProfileChunk", "RunTask"} <= names


def test_forced_layout_is_layout_and_a_url_gives_only_its_own_maps(rig, tmp_path):
    dist = build(tmp_path, THRASHING, '<script src="/foreign.js"></script>')
    with served(dist) as (url, _), served(dist) as (elsewhere, asked):
        link = f"//# sourceMappingURL={elsewhere}/main.js.map"
        (dist / "foreign.js").write_text(f"{FOREIGN}\n{link}")
        frames = traced(rig, url).frames
    assert share(frames, "layout_ms") > max(0.4, share(frames, "script_ms"))
    blamed = {astuple(function)[:3] for frame in frames for function in frame.functions}
    assert blamed == {("thrash", "src/main.js", 3), ("foreign", "foreign.js", 1)}
    assert asked == []


def test_a_heavy_shader_is_waiting(rig, tmp_path):
    if not rig.platform().in_software:
        pytest.skip("a real GPU has no trouble with it")
    assert share(traced(rig, build(tmp_path, SHADING)).frames, "waiting_ms") > 0.6


def test_another_browser_makes_no_run():
    with unlocked_rig(replace(ON_VSYNC, engine="manual")) as rig:
        assert trace_slowest(job(None, "sawtooth"), rig) == Traced([], b"")
