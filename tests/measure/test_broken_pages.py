"""A broken page is no fast page."""

import pytest

from harness.measure import collector
from tests.measure.watching import measure

DRAW = "export function draw(level, { index }) { %s }"
GL = 'const gl = stage.appendChild(document.createElement("canvas")).getContext("webgl");'
SETUP = "export function draw() {}\nexport function setup(stage) { %s }"
IN_WORKER = """const canvas = stage.appendChild(document.createElement("canvas"));
  const offscreen = canvas.transferControlToOffscreen();
  new Worker(URL.createObjectURL(new Blob([]))).postMessage(offscreen, [offscreen]);"""
LOSE = 'gl.getExtension("WEBGL_lose_context").loseContext();'
BROKEN = {
    "boom (at bad.js:2)": ("scheduler", "export function decide() {\n throw Error('boom') }"),
    'returned "full"': ("scheduler", "export function decide() { return 'full' }"),
    "must declare": ("scheduler", "export const other = 1"),
    "SyntaxError": ("workload", "export function draw( {"),
    "gone.js, which is not found": ("workload", "import './gone.js'"),
    "gone.png, which is not found": ("workload", SETUP % 'new Image().src = "./gone.png"'),
    "later": ("workload", DRAW % "if (index === 9) Promise.reject(Error('later'))"),
    "context was lost": ("workload", SETUP % (GL + LOSE)),
    "draws in a worker": ("workload", SETUP % IN_WORKER),
    "the page reloaded": ("workload", DRAW % "if (index === 9) location.reload()"),
    "navigated to": ("workload", DRAW % "if (index === 9) location.href = './other.html'"),
    "hangs": ("workload", DRAW % "for (;;);"),
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_module_stops_at_once_with_its_file_and_the_cause(
    rig, tmp_path, monkeypatch, cause
):
    if cause == "hangs":
        monkeypatch.setattr(collector, "GRACE_S", 2.5)
    role, code = BROKEN[cause]
    (tmp_path / "bad.js").write_text(code)
    (tmp_path / "other.html").touch()
    pair = {"scheduler": "b0", "workload": "constant"} | {role: tmp_path / "bad.js"}
    outcome = measure(rig, **pair, duration_s=0.2)
    assert (outcome.status, outcome.final) == ("failed", True)
    assert "bad.js" in outcome.cause
    assert cause in outcome.cause


def test_errors_that_a_page_survives_are_noted_and_a_test_for_webgl_is_no_fault(rig, tmp_path):
    (tmp_path / "typo.js").write_text(
        SETUP
        % f"""{{ const gl = document.createElement("canvas").getContext("webgl"); {LOSE} }}
        {GL} const program = gl.createProgram();
        for (const kind of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {{
          const shader = gl.createShader(kind);
          gl.shaderSource(shader, "void main() {{ tyop; }}");
          gl.compileShader(shader);
          gl.attachShader(program, shader);
        }}
        gl.linkProgram(program);
        console.error("no sprite", 7);"""
    )
    logged, shader = measure(rig, "b0", tmp_path / "typo.js", duration_s=0.1).page.console_errors
    assert logged == "no sprite 7"
    assert "'tyop' : undeclared identifier" in shader
