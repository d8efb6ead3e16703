"""Whole ES modules: a translated program joined to the hand-written code that drives it."""

import re
import textwrap

from harness.core import frame, workloads
from harness.core.display import judge, new_display
from harness.export.javascript import literal, translate
from harness.export.link import link
from harness.export.subset import check_state
from harness.study.errors import InputError
from harness.study.files import PAGE, read_text
from harness.study.records import BASE_SEED
from harness.study.schedulers import ORACLE, Scheduler
from harness.study.workloads import Workload

SCRIPT_LIMIT_MB = 50
CONSTANTS = {
    name: value
    for module in (workloads, frame)
    for name, value in vars(module).items()
    if name.isupper() and isinstance(value, int | float)
}
PAGE_SIGNALS = frame.SIGNAL_NAMES[frame.HEAP_GROWTH_BYTES : frame.ANNOUNCED_MS]
_CORE_IMPORT = re.compile(r'import \{([^}]*)\} from "\./core\.js";\n')
_TYPE_COMMENT = re.compile(r" */\*\*(?:(?!\*/).)*@(?:(?!\*/).)*\*/\n", re.DOTALL)


def _drivers(*names: str) -> tuple[str, dict[str, float]]:
    """The code of some page files, and the constants that they take from the core."""
    text = "".join((PAGE / name).read_text(encoding="utf-8") for name in names)
    imported = re.findall(r"\w+", " ".join(_CORE_IMPORT.findall(text)))
    code = _TYPE_COMMENT.sub("", _CORE_IMPORT.sub("", text))
    return code, {name: CONSTANTS[name] for name in imported if name in CONSTANTS}


def _quality() -> str:
    return f"const QUALITY = {list(frame.MULTIPLIERS)};\n"


def core_module() -> str:
    """The constants, for page files that are served as they are."""
    constants = "".join(f"export const {n} = {literal(v)};\n" for n, v in CONSTANTS.items())
    names = f"export const SIGNAL_NAMES = {list(frame.SIGNAL_NAMES)};\n"
    return f"{constants}{names}export {_quality()}"


def scheduler_module(scheduler: Scheduler, seed: int = BASE_SEED) -> str:
    """The module that is measured, and the module that is shipped."""
    if scheduler.name == ORACLE:
        raise InputError("the oracle knows each frame's cost, so it exists only in the simulator")
    if scheduler.module is None:
        return _around_script(scheduler)
    state = scheduler.start(seed)
    check_state(state, scheduler.name)
    entries = {"decide": scheduler.module.decide, "judge": judge}
    if idle := scheduler.idle_step():
        entries["idle"] = idle
    senses = any(name.upper() in link(entries).constants for name in PAGE_SIGNALS)
    driver, constants = _drivers("pacer.js", *["sensors.js"] * senses)
    absent = ["idle"] * (not idle) + ["watchPage"] * (not senses)
    return (
        translate(link(entries, constants), entries)
        + _initial_state(literal(state, "  "), absent)
        + driver
    )


def _initial_state(state: str, absent: list[str]) -> str:
    display = literal(new_display(True, frame.DEFAULT_BUDGET_MS), "  ")
    return (
        f"\nconst initialState = () => ({{\n  state: {state},\n  display: {display},\n}});\n"
        + "".join(f"const {name} = null;\n" for name in absent)
        + _quality()
    )


def _around_script(scheduler: Scheduler) -> str:
    """The user's text comes first, so that its line numbers hold; ours has a scope of its own."""
    assert scheduler.path
    driver, constants = _drivers("adapter.js", "pacer.js")
    ours = (
        translate(link({"judge": judge}, constants), ["judge"])
        + _initial_state("{}", ["idle", "watchPage"])
        + driver.replace("export function", "function")
    )
    return (
        f"{read_text(scheduler.path, SCRIPT_LIMIT_MB)}\n;\n"
        f"export const createScheduler = ((usersDecide) => {{\n{textwrap.indent(ours, '  ')}"
        '  return createScheduler;\n})(typeof decide === "function" ? decide : null);\n'
    )


def workload_module(workload: Workload, seed: int) -> str:
    """A synthetic or recorded workload, with the interface of any other."""
    driver, constants = _drivers("busy.js")
    program = translate(link({"advance": workloads.advance}, constants), ["advance"])
    return f"{program}\nconst initialLoad = () => ({literal(workload.start(seed))});\n{driver}"
