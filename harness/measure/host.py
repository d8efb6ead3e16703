"""Serves a job's files to its page, with the probe in front, and notes what was fetched."""

from collections.abc import Callable
from urllib.parse import unquote, urlsplit

from aiohttp import web

from harness.files import digest
from harness.measure.job import Job
from harness.measure.page import MEASURING, page_site, probe_script, with_script
from harness.measure.server import ISOLATED, file_response

COOKIE = "tempo-key"
ENTRANCE = "probe/entrance.html"
STAGE = "workloads/stage.html"
UNASKED = ("favicon", "apple-touch-icon")  # a browser tries these by itself
ANY_ORIGIN = {"Access-Control-Allow-Origin": "*"}


def root_for(key: str) -> str:
    return f"/__tempo/{key}/"


class Host:
    """Only the page that we opened has the key: in our URLs, and in a cookie for its own."""

    def __init__(self, job: Job, key: str, on_missing: Callable[[str, str], None]) -> None:
        self.job = job
        self.key = key
        self.root = root_for(key)
        self.on_missing = on_missing
        self.ours = page_site(*MEASURING)
        self.probe = ""
        self.fetched: dict[str, dict[str, str]] = {}

    @property
    def page_url(self) -> str:
        return self.job.workload.url if self.job.workload.is_app else self.root + STAGE

    def write_probe(self, origin: str, stays: bool) -> None:
        """If the browser `stays` for the next run, the page ends by going to the entrance."""
        job, settings, root = self.job, self.job.settings, origin + self.root
        self.probe = probe_script(
            {
                "root": root,
                "entrance": root + ENTRANCE,
                "returns": stays,
                "isApp": job.workload.is_app,
                "workload": root + job.workload.url,
                "scheduler": root + job.scheduler.url if job.scheduler else None,
                "needsScheduler": job.scheduler is not None and not job.may_ignore_scheduler,
                "seed": job.seed,
                "size": job.size,
                "atPeak": job.at_peak,
                "rendered": job.rendered,
                "senseAll": job.sense_all,
                "vsync": settings.pacing == "vsync",
                "budgetMs": settings.budget_ms,
                "durationMs": settings.duration_s * 1000,
                "warmupMs": settings.warmup_ms,
            }
        )

    async def get(self, request: web.Request) -> web.Response:
        url = request.path.removeprefix(self.root)
        if url == request.path and request.cookies.get(COOKIE) != self.key:
            raise web.HTTPNotFound
        body = self.probe.encode() if url == "probe.js" else self.ours.read(url)
        if body is None:
            body = self._from_targets(url)
        if url == STAGE or self._is_apps_page(request):
            body = with_script(body, f"{self.root}probe.js")
        # An app gets the clock that it has when it ships.
        headers = ANY_ORIGIN if self.job.workload.is_app and url != ENTRANCE else ISOLATED
        response = file_response(request, url, body, headers)
        if url == ENTRANCE:
            response.set_cookie(COOKIE, self.key, httponly=True, samesite="Strict")
        return response

    def _is_apps_page(self, request: web.Request) -> bool:
        """A script may log in on one page and go on to another."""
        is_document = request.headers.get("Sec-Fetch-Dest") == "document"
        is_first = request.path == unquote(urlsplit(self.page_url).path)
        return (is_first or is_document) and not request.path.startswith(self.root)

    def _from_targets(self, url: str) -> bytes:
        for target in self.job.targets:
            if url in target.generated:
                return target.generated[url]
            if (body := target.disk.read(url)) is not None:
                self.fetched.setdefault(target.label, {}).setdefault(url, digest(body))
                return body
        if not url.rpartition("/")[2].startswith(UNASKED):
            role = "scheduler" if url.startswith("scheduler/") else "workload"
            self.on_missing(role, url.removeprefix(f"{role}/"))
        raise web.HTTPNotFound
