"""Exit code 1 means that a gate failed, and nothing else does."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT

WITH_A_COMMAND = """
from pathlib import Path
import typer
from harness.cli.app import app
from harness.cli.output import publish
from harness.report.document import Document
from harness.run import main

@app.command()
def trial():
    {}

main()
"""


def python(*words, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.run([sys.executable, *map(str, words)], cwd=ROOT, **pipes | options)


def command(body, **options):
    return python("-c", WITH_A_COMMAND.format(body), "trial", **options)


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize(
    "error", ["KeyError", "EOFError", "BrokenPipeError", "SystemExit", "typer.Abort"]
)
def test_an_unexpected_end_is_a_crash_that_shows_its_cause(error):
    done = command(f"raise {error}()")
    assert done.returncode == 5
    assert b"in trial" in done.stderr


def test_a_broken_install_is_a_crash():
    done = python(
        "-c", "import sys; sys.modules['typer'] = None; import harness.run as r; r.main()"
    )
    assert done.returncode == 5
    assert b"typer" in done.stderr


@pytest.mark.parametrize("code", [0, 1, 3])
def test_a_reader_that_leaves_changes_no_verdict(closed_pipe, code):
    body = (
        "publish({}, Document('A', 'b', []), False); typer.echo('c', err=True); "
        f"raise typer.Exit({code})"
    )
    assert command(body, stdout=closed_pipe, stderr=closed_pipe).returncode == code


def test_help_may_go_unread(closed_pipe):
    done = python("-m", "harness.run", "--help", stdout=closed_pipe)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_report_is_written_even_if_it_cannot_be_printed(tmp_path):
    with Path(os.devnull).open() as unwritable:
        body = f"publish(1, Document('A', '', []), True, Path('{tmp_path}'))"
        assert command(body, stdout=unwritable).returncode == 2
    assert (tmp_path / "report.json").read_text() == "1\n"


def test_a_name_that_is_not_utf8_is_bad_input(tempo):
    done = tempo("simulate --json --workloads", os.fsdecode(b"caf\xe9.txt"))
    assert (done.code, done.out) == (2, "")
    assert "caf\\udce9.txt' is not UTF-8" in done.err


def test_output_is_utf8_in_any_locale():
    body = "publish('\\u2013', Document('', '', []), True)"
    done = command(body, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stdout.decode()) == (0, '"–"\n')
