"""A loopback server."""

import os
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import PurePosixPath

from aiohttp import web

from harness.errors import InputError
from harness.measure.site import Site

HOST = "127.0.0.1"
UPLOAD_LIMIT_BYTES = 2**31
HEADERS = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}
# Isolation gives a page a 5 µs clock in place of a 100 µs one.
ISOLATED = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
    "Cross-Origin-Resource-Policy": "same-origin",
}
# The types that a browser insists on. The system's own table is not used: on Windows it comes from
# the registry, which often calls .js plain text. Pictures, fonts and media are sniffed.
MIME_TYPES = {
    ".html": "text/html",
    ".htm": "text/html",
    ".js": "text/javascript",
    ".mjs": "text/javascript",
    ".cjs": "text/javascript",
    ".css": "text/css",
    ".json": "application/json",
    ".wasm": "application/wasm",
    ".svg": "image/svg+xml",
    ".xml": "application/xml",
    ".vtt": "text/vtt",
    ".txt": "text/plain",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".avif": "image/avif",
    ".mp3": "audio/mpeg",
    ".ogg": "audio/ogg",
    ".wav": "audio/wav",
    ".mp4": "video/mp4",
    ".webm": "video/webm",
}


def mime_type(url: str, body: bytes) -> str:
    """A URL with no suffix may be a folder's index page."""
    suffix = PurePosixPath(url).suffix.lower()
    if suffix not in MIME_TYPES and body.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return "text/html"
    return MIME_TYPES.get(suffix, "application/octet-stream")


def file_response(
    request: web.Request, url: str, body: bytes, headers: Mapping[str, str]
) -> web.Response:
    """With byte ranges, which video needs."""
    headers = {**HEADERS, **headers, "Accept-Ranges": "bytes"}
    kind = mime_type(url, body)
    if "Range" not in request.headers:
        return web.Response(body=body, content_type=kind, headers=headers)
    try:
        first, end, _ = request.http_range.indices(len(body))
    except ValueError:
        raise web.HTTPRequestRangeNotSatisfiable from None
    headers["Content-Range"] = f"bytes {first}-{end - 1}/{len(body)}"
    return web.Response(status=206, body=body[first:end], content_type=kind, headers=headers)


def site_route(site: Site, note: Callable[[str, bool], None] | None = None) -> web.RouteDef:
    """Serves a site from the root. `note` hears of each URL, and whether the site has it."""

    async def get(request: web.Request) -> web.Response:
        url = request.path.removeprefix("/") or "index.html"
        if site.locate(url) is None:
            url = request.path
        body = site.read(url)
        if note:
            note(url, body is not None)
        if body is None:
            raise web.HTTPNotFound
        return file_response(request, url, body, ISOLATED)

    return web.get("/{url:.*}", get)


def _own_host_only(route: web.RouteDef) -> web.RouteDef:
    """Another site's name that resolves to loopback must not get to read from us.

    This is no middleware because aiohttp caches those, which would keep 1,024 runs' frames alive.
    """

    async def guarded(request: web.Request) -> web.StreamResponse:
        if request.headers.get("Host", "").partition(":")[0].lower() not in (HOST, "localhost"):
            raise web.HTTPForbidden
        return await route.handler(request)

    return web.route(route.method, route.path, guarded)


@asynccontextmanager
async def serving(routes: Sequence[web.RouteDef], port: int = 0) -> AsyncIterator[str]:
    """Yields the server's origin."""
    app = web.Application(client_max_size=UPLOAD_LIMIT_BYTES)
    app.add_routes(map(_own_host_only, routes))
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, HOST, port).start()
        except OSError as error:
            reason = os.strerror(error.errno or 0)
            raise InputError(f"cannot listen on port {port}: {reason}; choose another") from None
        yield f"http://{HOST}:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()
