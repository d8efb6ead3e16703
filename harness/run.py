"""The entry point: `tempo`, or `python -m harness.run`."""

import atexit
import gc
import logging
import os
import signal
import sys

import typer

from harness.cli.catalogue import catalogue
from harness.cli.compare import compare
from harness.cli.doctor import doctor
from harness.cli.drift import drift
from harness.cli.experiments import experiments
from harness.cli.export import export
from harness.cli.gate import gate
from harness.cli.leaderboard import leaderboard
from harness.cli.parts import part1, part2
from harness.cli.pretrain import pretrain
from harness.cli.report import report
from harness.cli.serve import serve
from harness.cli.simulate import simulate
from harness.errors import HarnessError, InputError

app = typer.Typer(
    help="Which frame scheduler should this animation ship with?",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    compare,
    export,
    serve,
    gate,
    simulate,
    leaderboard,
    part1,
    part2,
    report,
    pretrain,
    drift,
    doctor,
    experiments,
):
    app.command()(command)
app.command("list")(catalogue)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # sys.stderr is looked up each time: a live display replaces it to keep messages above it.
        print(record.getMessage(), file=sys.stderr)


def main() -> None:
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
    try:
        app(prog_name="tempo")
    except HarnessError as error:
        log.error("Error: %s", error)
        sys.exit(error.exit_code)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        log.error("Error: %s%s", place, error.strerror or error)
        sys.exit(InputError.exit_code)


if __name__ == "__main__":
    main()
