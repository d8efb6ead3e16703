import json
import logging
import subprocess
import sys
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

from harness import run
from harness.measure.launchers.chromium import find_chromium

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

WITHOUT_RIG = (
    "test_asking",
    "test_cores",
    "test_sharing",
    "test_broken_pages",
    "test_apps",
    "test_tracing",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Only one harness may measure at a time, so the tests that do share a process."""
    for item in items:
        measures = item.path.parent.name == "measure" and item.path.stem not in WITHOUT_RIG
        group = "demo" if item.path.parent.name == "demo" else item.path.name  # one server
        item.add_marker(pytest.mark.xdist_group("measuring" if measures else group))
    items.sort(key=lambda item: item.path.parent.name != "measure")  # the longest group first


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


@pytest.fixture(scope="session")
def chromium_path():
    with sync_playwright() as playwright:
        return find_chromium(playwright.chromium.executable_path)


@pytest.fixture(scope="module")
def browser(chromium_path):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path)


@pytest.fixture
def page(browser):
    """Fails its test on a console error, or on a request that leaves this machine."""
    page, problems = browser.new_page(), []
    own = ("http://127.0.0.1:", "file:", "data:", "blob:")
    page.on("console", lambda m: m.type == "error" and problems.append(m.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", lambda r: r.url.startswith(own) or problems.append(r.url))
    yield page
    page.close()
    assert problems == []
