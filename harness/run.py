"""The entry point: `tempo`, or `python -m harness.run`.

CI reads exit code 1 as a failed gate, so nothing else may end in it.
"""

import atexit
import gc
import io
import logging
import os
import signal
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from types import TracebackType
from typing import Any, TextIO, cast

from harness.errors import HarnessError, InputError

CRASHED = 5
INTERRUPTED = 130


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # sys.stderr is looked up each time: a live display replaces it to keep messages above it.
        print(record.getMessage(), file=sys.stderr)


class _Outlet:
    """A standard stream whose reader may leave, as `head` does, and change no outcome by it."""

    def __init__(self, stream: TextIO | None) -> None:
        if isinstance(stream, io.TextIOWrapper):  # the locale's encoding may lack our characters
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        self._stream = stream or io.StringIO()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError as error:
            # What is still buffered would fail again when Python exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            if not isinstance(error, BrokenPipeError):
                raise
        return len(text)


def _crash(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    try:
        traceback.print_exception(kind, error, trace)
    finally:
        sys.exit(CRASHED)


def main() -> None:
    sys.excepthook = _crash
    # Importing numba and scipy makes millions of objects that live until exit. Collecting less
    # often, and not at all on exit, takes a quarter off a short command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # we need none, and idle ones spin
    log = logging.getLogger("harness")
    log.setLevel(logging.INFO)
    log.addHandler(_Messages())
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    out, err = cast(TextIO, _Outlet(sys.stdout)), cast(TextIO, _Outlet(sys.stderr))
    with redirect_stdout(out), redirect_stderr(err):
        try:
            # Imported here, where a broken install cannot end in 1.
            from harness.cli.app import run_command

            run_command()
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)
        except HarnessError as error:
            log.error("Error: %s", error)
            sys.exit(error.exit_code)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            log.error("Error: %s%s", place, error.strerror or error)
            sys.exit(InputError.exit_code)


if __name__ == "__main__":
    main()
