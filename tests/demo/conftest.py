import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.demo.visiting import ODD_NAME, THROWER
from tests.support import ROOT

expect.set_options(timeout=20_000)

# `tempo` with few schedulers, and without the waits that these small files do not need.
TEMPO = """
from harness import run
from harness.catalogue.built_in import BUILT_IN
from harness.measure import sharing
from harness.measure.launchers import driven
kept = "b0 b1 forecast predictor pretrained-online pretrained-frozen always-lowest".split()
for name in BUILT_IN.keys() - kept:
    del BUILT_IN[name]
sharing.REHEARSAL_S, driven.SETTLE_S = 0.1, 0
run.main()
"""


@pytest.fixture(scope="package")
def window(chromium_path):
    """One window, held open: a tab in it costs each test far less than a window of its own."""
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=chromium_path)
        window = chromium.new_context(viewport={"width": 420, "height": 700})
        window.new_page()
        yield window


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
