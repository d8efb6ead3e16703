"""A user's Playwright script, which logs in, scrolls or drags."""

import inspect
import sys
import traceback
from collections.abc import Awaitable, Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.errors import InputError
from harness.files import read_text

LIMIT_MB = 1
STEPS = ("setup", "run")

Step = Callable[[Any], Awaitable[None]]


@dataclass(frozen=True)
class Script:
    """It is held as text, so that it can travel to a cluster."""

    name: str
    source: str

    def steps(self) -> dict[str, Step]:
        scope: dict[str, Any] = {"__name__": "tempo_script", "__file__": self.name}
        try:
            with redirect_stdout(sys.stderr):
                exec(compile(self.source, self.name, "exec"), scope)
        except (Exception, SystemExit) as error:
            raise InputError(self.explain(error)) from None
        steps = {name: scope[name] for name in STEPS if name in scope}
        if not steps or not all(map(inspect.iscoroutinefunction, steps.values())):
            raise InputError(
                f"{self.name} must define `async def run(page)`, `async def setup(page)`, or both"
            )
        return steps

    def explain(self, error: BaseException) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f":{frame.lineno}" for frame in frames if frame.filename == self.name]
        reason = str(error).partition("\n")[0]
        return f"{self.name}{''.join(lines[-1:])}: {type(error).__name__}: {reason}"


def read_script(path: Path) -> Script:
    script = Script(str(path), read_text(path, LIMIT_MB))
    script.steps()
    return script
