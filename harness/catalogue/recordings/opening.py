"""Opens a recording, gzipped or not, and tells its kind by its content."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness.errors import InputError
from harness.files import require_size

LARGEST_MB = 2000
SNIFFED_BYTES = 4096
RECORD_IN_CHROME = "Record the page with the Performance panel of Chrome's DevTools"

_GZIP = b"\x1f\x8b"
_JSON = re.compile(rb'\s*(\{\s*(["}]|$)|\[\s*([][{"]|null|[-+.\deE]+\s*,|[.\d]+\s*\]\s*$|$))')
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x19]")


@contextmanager
def opened(path: Path, limit_mb: int) -> Iterator["io.BufferedReader[_Limited]"]:
    """The file's unpacked bytes, after any byte-order mark."""
    require_size(path, limit_mb)
    try:
        with path.open("rb") as stored:
            unpacked = gzip.GzipFile(fileobj=stored) if stored.peek().startswith(_GZIP) else stored
            file = io.BufferedReader(_Limited(unpacked, path, limit_mb))
            if file.peek().startswith(codecs.BOM_UTF8):
                file.read(len(codecs.BOM_UTF8))
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not a whole gzip file: {error}") from None


def holds_json(path: Path) -> bool:
    """Otherwise it holds text. Anything else is refused for what it is."""
    with opened(path, LARGEST_MB) as file:
        start = file.read(SNIFFED_BYTES)
    if not _BINARY.search(start):
        return bool(_JSON.match(start)) or path.name.lower().endswith((".json", ".json.gz"))
    if start.startswith(b"\n"):  # in protobuf, the tag of a trace's first packet
        raise InputError(
            f"{path} looks like a Perfetto trace, which cannot be replayed. {RECORD_IN_CHROME}"
        )
    if start.startswith(b"PK"):
        raise InputError(f"{path} is a workbook or a zip archive; save it as CSV, or unpack it")
    raise InputError(f"{path} is not UTF-8 text; a recording is CSV, JSON or a list, in UTF-8")


class _Limited(io.RawIOBase):
    """The size of a gzipped file shows only as it unpacks."""

    def __init__(self, file: io.BufferedIOBase, path: Path, limit_mb: int) -> None:
        self.file, self.path, self.limit_mb = file, path, limit_mb
        self.bytes_read = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self.file.readinto(buffer)
        self.bytes_read += count
        if self.bytes_read > self.limit_mb * 1e6:
            raise InputError(f"{self.path} unpacks to more than the limit of {self.limit_mb} MB")
        return count
