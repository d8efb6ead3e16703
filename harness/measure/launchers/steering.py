"""What only a driven browser can do: run a user's script, and watch another server's answers."""

import sys
from contextlib import redirect_stdout
from urllib.parse import urlsplit

from playwright.async_api import Page, Request, Response

from harness.measure.collector import Collector
from harness.measure.host import UNASKED

SETUP_S = 120.0
STEP_MS = (
    10_000  # for one of a script's actions, so that it fails by name before the run is overdue
)
GONE = (404, 410)


async def follow_script(page: Page, collector: Collector) -> None:
    """`setup` ends before the run starts, and `run` goes on beside it until it ends."""
    if (script := collector.job.script) is None:
        return
    steps = script.steps()
    page.set_default_timeout(STEP_MS)
    await collector.loaded.wait()
    collector.allow(SETUP_S)
    try:
        with redirect_stdout(sys.stderr):
            if "setup" in steps:
                await steps["setup"](page)
            collector.may_start.set()
            if "run" in steps:
                await steps["run"](page)
    except (Exception, SystemExit) as error:
        collector.fail("script", script.explain(error))


def watch_requests(page: Page, collector: Collector) -> None:
    """For an app that has its own server, whose failures our host never sees."""
    app = urlsplit(collector.job.workload.url)

    def is_page(request: Request) -> bool:
        return request.is_navigation_request() and request.frame == page.main_frame

    def is_own(request: Request) -> bool:
        url = urlsplit(request.url)
        is_asked_for = not url.path.rpartition("/")[2].startswith(UNASKED)
        return url.netloc.lower() == app.netloc.lower() and is_asked_for

    def on_request(request: Request) -> None:
        url = urlsplit(request.url)
        is_same = is_own(request) and url.path.rstrip("/") == app.path.rstrip("/")
        # While a script logs in, the app may send the page anywhere.
        if (
            is_page(request)
            and request.redirected_from
            and not is_same
            and collector.may_start.is_set()
        ):
            advice = "give that address if it is the app, or log in with --script"
            collector.fail("workload", f"it redirects to {request.url}; {advice}")

    def on_response(response: Response) -> None:
        request, status = response.request, response.status
        is_refused = status >= 400 and is_page(request) and collector.may_start.is_set()
        if is_own(request) and (status in GONE or status >= 500 or is_refused):
            collector.fail("workload", f"{request.url} answers {status} {response.status_text}")

    def on_failure(request: Request) -> None:
        is_cancelled = "ABORTED" in (request.failure or "") or "cancel" in (request.failure or "")
        if (is_own(request) or is_page(request)) and not is_cancelled:
            collector.fail("workload", f"{request.url} does not load: {request.failure}")

    page.on("request", on_request)
    page.on("response", on_response)
    page.on("requestfailed", on_failure)
