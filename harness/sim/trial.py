"""Tries a scheduler before it is exported, so that it fails here and not in a user's page."""

import logging
import re
import subprocess

from harness.catalogue.built_in import BUILT_IN
from harness.catalogue.schedulers import Scheduler
from harness.catalogue.workloads import SYNTHETIC, find_workloads
from harness.compiler.node import run_in_node
from harness.core.frame import COST_MS, INTERVAL_MS, LAG_MS, STEP_MS
from harness.errors import InputError
from harness.records.runs import BASE_SEED
from harness.sim import engine
from harness.sim.cases import all_cases, run_cases

log = logging.getLogger(__name__)

# Seconds of smooth and of late frames in turn. Exporting `decide` makes its absence a syntax error.
DRIVER = f"""
export {{ decide as $decide }};
{{
  const sense = (frame) => {{
    frame[{INTERVAL_MS}] = frame[{STEP_MS}];
    frame[{COST_MS}] = 0.6 * frame[{STEP_MS}];
    frame[{LAG_MS}] = 0;
  }};
  const scheduler = createScheduler({{ sense }});
  for (let ms = 0; ms < 12000; ms += (ms % 4000 < 3000 ? 1 : 2) * (1000 / 60)) scheduler.next(ms);
  globalThis.process.exit(0);
}}
"""
USES_THE_PAGE = re.compile(
    r"\b(globalThis|window|self|document|navigator|screen|location|localStorage|matchMedia"
    r"|devicePixelRatio|inner(Width|Height)|addEventListener|request\w+|\w+Observer)\b"
)


def try_out(scheduler: Scheduler, code: str) -> None:
    """Raise an InputError if the simulator refuses the scheduler, or its module `code` fails."""
    if scheduler.module and scheduler.name not in BUILT_IN:
        cases = all_cases([scheduler], find_workloads(SYNTHETIC), reps=1)
        for refresh_hz in (None, 60.0):
            run_cases(cases, engine.Conditions(refresh_hz=refresh_hz), BASE_SEED)
    try:
        done = run_in_node(code + DRIVER, engine.HANG_S)
    except subprocess.TimeoutExpired:
        raise InputError(f"{scheduler.name} hangs: no end in {engine.HANG_S:.0f} s") from None
    if done.returncode != 0:
        _explain(scheduler, done.stderr)


def _explain(scheduler: Scheduler, stderr: str) -> None:
    errors = re.findall(r"^\w*Error\b.*", stderr, re.MULTILINE)
    reason = errors[-1] if errors else stderr.strip()
    if scheduler.module or not scheduler.path:
        raise InputError(f"{scheduler.name} fails as JavaScript: {reason}")
    if "Export 'decide' is not defined" in reason:
        raise InputError(f"{scheduler.name} must declare `export function decide(frame)`")
    if "ERR_MODULE_NOT_FOUND" in reason or "ERR_UNSUPPORTED_ESM_URL_SCHEME" in reason:
        raise InputError(f"{scheduler.name} imports a module, and an export is one file; bundle it")
    source = scheduler.path.read_text(encoding="utf-8")
    if reason.startswith(("ReferenceError", "TypeError")) and USES_THE_PAGE.search(source):
        log.warning("%s needs a page, so only its syntax was checked (%s).", scheduler.name, reason)
        return
    # The user's text comes first in the module, so a line within it has the same number.
    lines = (int(line) for line in re.findall(r"\[eval\d*\]:(\d+)", stderr))
    place = next((f":{line}" for line in lines if line <= len(source.splitlines())), "")
    raise InputError(f"{scheduler.name}{place}: {reason}")
