"""Our own files for the browser: the pages, and the probe."""

import functools
import json
import re
from collections.abc import Callable, Mapping

from harness.catalogue.modules import core_module
from harness.compiler.javascript import translate
from harness.compiler.link import link
from harness.core import score
from harness.files import PAGE
from harness.measure.site import Site

SHARED = (
    "workloads/loop.js",
    "probe/errors.js",
    "probe/log.js",
    "probe/period.js",
    "runtime/sensors.js",
)
MEASURING = (
    "probe/entrance.html",
    "probe/entrance.js",
    "workloads/stage.html",
    "workloads/stage.js",
)
PROBE = ("log", "recorder", "graphics", "errors", "faults", "handover", "activity", "run", "main")
SCORING: tuple[Callable[..., object], ...] = (
    score.is_warming_up,
    score.step_on_grid,
    score.vsyncs_missed,
    score.share_of_slots,
    score.loss,
)
_IMPORT_OR_EXPORT = re.compile(r"^(?:import|export) \{[^}]*\}[^;]*;\n|^export ", re.MULTILINE)
# All that may stand before a script without putting the page into quirks mode.
_PROLOGUE = re.compile(rb"(?:\xef\xbb\xbf)?(?:(?:\s|<!--.*?-->)*<!doctype[^>]*>)?", re.I | re.S)


@functools.cache
def _generated() -> dict[str, str]:
    entries = {function.__name__: function for function in SCORING}
    constants = {"QUALITY_WEIGHT": score.QUALITY_WEIGHT, "WARMUP_MS": score.WARMUP_MS}
    scoring = translate(link(entries, constants), entries)
    exports = ", ".join([*entries, *constants])
    return {"core.js": core_module(), "score.js": f"{scoring}export {{ {exports} }};\n"}


def page_site(*names: str, index: str | None = None) -> Site:
    files = {name: (PAGE / name).read_bytes() for name in (*SHARED, *names)}
    files |= {name: code.encode() for name, code in _generated().items()}
    if index:
        files["index.html"] = (PAGE / index).read_bytes()
    return Site(dict(files))


@functools.cache
def probe_code() -> str:
    """As one classic script, since only that runs before all of a page's own."""
    modules = [(PAGE / "probe" / f"{name}.js").read_text(encoding="utf-8") for name in PROBE]
    return _IMPORT_OR_EXPORT.sub("", "".join([*_generated().values(), *modules]))


def probe_script(orders: Mapping[str, object]) -> str:
    return f'(() => {{\n"use strict";\n{probe_code()}\nprobe({json.dumps(orders)});\n}})();\n'


def with_script(html: bytes, url: str) -> bytes:
    prologue = _PROLOGUE.match(html)
    assert prologue
    return (
        html[: prologue.end()] + f'<script src="{url}"></script>'.encode() + html[prologue.end() :]
    )
