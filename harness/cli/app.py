"""The list of commands."""

import sys
from typing import Any

import typer
from typer.core import TyperGroup
from typer.main import get_command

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
from harness.cli.profile import profile
from harness.cli.report import report
from harness.cli.serve import serve
from harness.cli.simulate import simulate
from harness.errors import InputError


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        """Typer would exit with 1 for these, and a stray `sys.exit` could pass or fail a gate."""
        try:
            return super().invoke(ctx)
        except (EOFError, BrokenPipeError, SystemExit, typer.Abort) as error:
            raise RuntimeError("the command stopped before it had a result") from error


app = typer.Typer(
    cls=_Commands,
    help="Which frame scheduler should this animation ship with?",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    profile,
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


def run_command() -> None:
    """Always ends in SystemExit or another exception."""
    for word in sys.argv[1:]:
        try:
            word.encode()
        except UnicodeEncodeError:
            # Names go into records and reports, which are UTF-8.
            raise InputError(f"the name {word!r} is not UTF-8 text; rename it") from None
    get_command(app).main(prog_name="tempo")  # calling `app` would replace sys.excepthook
