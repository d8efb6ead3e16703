import gc
import json
import logging
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

from harness import run
from harness.measure.launchers.chromium import SETTING, find_chromium

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
gc.set_threshold(200_000)  # as the command line does

# The same engine without the browser around it, which is most of the cost of a launch.
SHELL = shutil.which("chromium-headless-shell")
if SHELL:
    os.environ.setdefault(SETTING, SHELL)

# Files whose tests share a process. Any other file is a group of its own.
GROUPS = {
    "spawning": ("measure/test_cluster", "measure/test_faults"),  # they take the machine's lock
    "compiling": ("catalogue/test_modules", "catalogue/test_runtime", "cli/", "core/", "sim/"),
    "demo": ("demo/",),  # one server
}
LONGEST_FIRST = ("spawning", "compiling", "measure/", "demo", "study/", "")


def group_of(item):
    file = item.path.relative_to(Path(__file__).parent).as_posix()
    return next((group for group, files in GROUPS.items() if file.startswith(files)), file)


def turn_of(item):
    return next(turn for turn, name in enumerate(LONGEST_FIRST) if group_of(item).startswith(name))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))
    items.sort(key=turn_of)
    gc.freeze()  # what was imported need not be searched for garbage again


@dataclass
class Done:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def tempo(tmp_path, monkeypatch, capsys):
    """Runs a command line in an empty folder. An exception that would be a traceback gets out."""
    monkeypatch.chdir(tmp_path)

    def call(line, *more):
        monkeypatch.setattr(sys, "argv", ["tempo", *line.split(), *map(str, more)])
        with pytest.raises(SystemExit) as stop:
            run.main()
        logging.getLogger("harness").handlers.clear()
        return Done(stop.value.code or 0, *capsys.readouterr())

    return call


@pytest.fixture(scope="module")
def spawn():
    """Starts a command as a process of its own, and ends it afterwards."""
    started = []

    def start(*words, **options):
        command = [sys.executable, "-m", "harness.run", *map(str, words)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(command, **pipes, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def whole_chromium(monkeypatch):
    """The browser that users get, in place of the shell."""
    if SHELL and os.environ[SETTING] == SHELL:
        monkeypatch.delenv(SETTING)


@pytest.fixture(scope="session")
def chromium_path():
    with sync_playwright() as playwright:
        return find_chromium(playwright.chromium.executable_path)


@pytest.fixture(scope="module")
def browser(chromium_path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path)


@pytest.fixture(scope="module")
def window(browser):
    """A new window costs most of a CPU second, so an empty tab holds this one open."""
    context = browser.new_context()
    context.new_page()
    return context


@pytest.fixture
def page(window):
    """Fails its test on a console error, or on a request that leaves this machine."""
    page, problems = window.new_page(), []
    own = ("http://127.0.0.1:", "file:", "data:", "blob:")
    page.on("console", lambda m: m.type == "error" and problems.append(m.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", lambda r: r.url.startswith(own) or problems.append(r.url))
    yield page
    page.close()
    assert problems == []
