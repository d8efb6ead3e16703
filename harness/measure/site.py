"""The files that a page may ask for."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from harness.files import require_size

FILE_LIMIT_MB = 1000


@dataclass(frozen=True)
class Mount:
    """A folder under a URL prefix. Dot files are hidden, but for the folders that lead `home`."""

    prefix: str
    folder: Path
    home: Path

    def locate(self, url: str) -> Path | None:
        parts = PurePosixPath(url.removeprefix(self.prefix)).parts
        if not url.startswith(self.prefix) or "\0" in url or ".." in parts:
            return None
        path = self.folder.joinpath(*parts)
        if os.path.isdir(path):  # noqa: PTH112 - pathlib raises on a name that is too long
            path /= "index.html"
        if not (os.path.isfile(path) and path.resolve().is_relative_to(self.folder)):  # noqa: PTH113
            return None
        own = path.relative_to(os.path.commonpath([path, self.home]))
        return None if any(part.startswith(".") for part in own.parts) else path


@dataclass(frozen=True)
class Site:
    """A URL that starts with / is from the server's root, and any other from the site's own."""

    files: dict[str, bytes | Path] = field(default_factory=dict)
    mounts: tuple[Mount, ...] = ()

    def __or__(self, other: "Site") -> "Site":
        return Site(self.files | other.files, self.mounts + other.mounts)

    def locate(self, url: str) -> bytes | Path | None:
        if url in self.files:
            return self.files[url]
        return next(filter(None, (mount.locate(url) for mount in self.mounts)), None)

    def read(self, url: str) -> bytes | None:
        found = self.locate(url)
        if not isinstance(found, Path):
            return found
        if not found.is_file():
            return None
        require_size(found, FILE_LIMIT_MB)
        return found.read_bytes()

    def only(self, urls: Iterable[str]) -> "Site":
        """With no folder left open."""
        found = {url: self.locate(url) for url in urls}
        return Site({url: file for url, file in found.items() if file is not None})

    def contents(self) -> dict[str, bytes]:
        return {url: self.read(url) or b"" for url in self.files}
