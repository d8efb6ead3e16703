import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.demo.visiting import ODD_NAME, THROWER
from tests.support import ROOT

expect.set_options(timeout=20_000)

# The workload draws nothing, so a longer rehearsal would find nothing more.
TEMPO = """
from harness import run
from harness.measure import sharing
sharing.REHEARSAL_S = 0.1
run.main()
"""


@pytest.fixture(scope="package")
def browser(chromium_path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path)


@pytest.fixture(scope="package")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "work"
    (folder / ".git").mkdir(parents=True)
    for name in (".env", ".git/x.json", "asset.png", "private.json", "server.js", "../outside.js"):
        (folder / name).write_text("secret")
    (folder / ODD_NAME).write_text(
        '// The settings are in "private.json"\nfetch("asset.png");\nexport function draw() {}'
    )
    (folder / "mine.js").write_text(THROWER)
    return folder


@pytest.fixture(scope="package")
def url(folder):
    """A demo with a workload that draws nothing, and a scheduler that throws."""
    command = [sys.executable, "-c", TEMPO, "serve", "--workloads", ODD_NAME]
    command += ["--schedulers", "mine.js"]
    place = {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(ROOT)}}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **place) as server:
        yield server.stdout.readline().split()[-1]
        server.kill()
