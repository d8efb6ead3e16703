"""A loopback server for a fixed set of files."""

import mimetypes
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from aiohttp import web

from harness.errors import InputError

HOST = "127.0.0.1"
UPLOAD_LIMIT_BYTES = 2**31
# Isolation gives the page a 5 µs clock in place of a 100 µs one.
HEADERS = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
ASSET_SUFFIXES = frozenset(
    """.js .mjs .json .css .wasm .glsl .vert .frag .wgsl .png .jpg .jpeg .gif .webp .avif .svg .ktx2
    .hdr .gltf .glb .bin .obj .woff .woff2 .ttf .otf .mp3 .ogg .wav .mp4 .webm""".split()  # noqa: SIM905
)


@dataclass
class Site:
    """`files` are served as given. From `folders`, by URL prefix, only web assets are."""

    files: dict[str, bytes] = field(default_factory=dict)
    folders: dict[str, Path] = field(default_factory=dict)

    def __or__(self, other: "Site") -> "Site":
        return Site(self.files | other.files, self.folders | other.folders)

    def read(self, url: str) -> bytes | None:
        if url in self.files:
            return self.files[url]
        for prefix, folder in self.folders.items():
            if url.startswith(prefix) and "\0" not in url:
                path = (folder / url.removeprefix(prefix)).resolve()
                if is_asset(path, folder):
                    return path.read_bytes()
        return None


def is_asset(path: Path, folder: Path) -> bool:
    """Both paths must be resolved, so that a link cannot lead outside."""
    return (
        path.is_relative_to(folder)
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and path.suffix.lower() in ASSET_SUFFIXES
        and os.path.isfile(path)  # noqa: PTH113 - Path.is_file raises on a name that is too long
    )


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
async def serving(
    site: Site,
    port: int = 0,
    root: str = "/",
    routes: Sequence[web.RouteDef] = (),
    not_found: list[str] | None = None,
) -> AsyncIterator[str]:
    """Yields the site's URL. Requests for files that it lacks are noted in `not_found`."""

    async def get(request: web.Request) -> web.Response:
        url = request.match_info["url"] or "index.html"
        if (body := site.read(url)) is None:
            if not_found is not None:
                not_found.append(PurePosixPath(url).name)
            raise web.HTTPNotFound
        kind = mimetypes.guess_type(url)[0] or "application/octet-stream"
        return web.Response(body=body, content_type=kind, headers=HEADERS)

    app = web.Application(client_max_size=UPLOAD_LIMIT_BYTES)
    app.add_routes(map(_own_host_only, [*routes, web.get(root + "{url:.*}", get)]))
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, HOST, port).start()
        except OSError as error:
            reason = os.strerror(error.errno or 0)
            raise InputError(f"cannot listen on port {port}: {reason}; choose another") from None
        yield f"http://{HOST}:{runner.addresses[0][1]}{root}"
    finally:
        await runner.cleanup()
