"""Gives a function of a built script the name, file and line that its author knows."""

import base64
import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote, unquote_to_bytes, urljoin, urlsplit

from harness.judge.mappings import Mapping, SourceMap
from harness.judge.timeline import Place

ANONYMOUS = "(anonymous)"
NAME = r"#?(?:[^\W\d]|\$)[\w$]*"
NEAR = 200  # characters between a function's name and its parameters, at most
_MAP_COMMENT = re.compile(r"/[/*][#@] ?sourceMappingURL=(\S+?)\s*(?:\*/)?(?:\s*//.*)*\s*\Z")
_LINE_END = re.compile("\r\n|[\n\r\u2028\u2029]")
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")  # columns count UTF-16 units
# From a name to the parameters: in `f(`, `f = (`, `f: async function* (` and the like.
_NAMED = re.compile(rf"({NAME})\s*(?:[=:]\s*(?:async\b\s*)?(?:function\b\s*\*?\s*)?)?\Z")
_DECLARED = re.compile(rf"(?:async\s+)?function\b\s*\*?\s*({NAME})")

Read = Callable[[str], bytes | None]


class Original(NamedTuple):
    name: str
    file: str
    line: int  # from 1


class Built(NamedTuple):
    lines: list[str]
    map: SourceMap
    map_url: str


def locator(read: Read) -> Callable[[Place], Original]:
    """`read` gives the body at a URL, if it can. Without a usable map, a place stays as built."""
    built_at = cache(lambda url: _built(url, read))

    def locate(place: Place) -> Original:
        built = built_at(place.url)
        mapping = built.map.at(place.line, place.column)[1] if built else None
        if built is None or mapping is None or place.line >= len(built.lines):
            return Original(place.name or ANONYMOUS, _file(place.url), place.line + 1)
        name = _name(built, place) if place.name else _inlined_name(mapping)
        file = _file(mapping.source, built.map_url)
        return Original(name or place.name or ANONYMOUS, file, mapping.line + 1)

    return locate


def _built(url: str, read: Read) -> Built | None:
    try:
        code = (read(url) or b"").decode("utf-8-sig", "replace")
        comment = _MAP_COMMENT.search(code, max(0, code.rfind("sourceMappingURL=") - 4))
        if comment is None:
            return None
        if comment[1].startswith("data:"):
            kind, _, data = comment[1].partition(",")
            document = base64.b64decode(data) if "base64" in kind else unquote_to_bytes(data)
        else:
            url = urljoin(url, comment[1])
            document = read(url) or b""
        return Built(_lines(code[: comment.start()]), SourceMap(document), url)
    except ValueError:
        return None


def _lines(code: str) -> list[str]:
    return _LINE_END.split(_TWO_UNITS.sub("??", code))


def _name(built: Built, place: Place) -> str | None:
    """Finds where the built name stands, and reads what the map has there."""
    accessor, _, path = place.name.rpartition(" ")  # as in "get size"
    name = path.rpartition(".")[2]
    before = built.lines[place.line][: place.column]
    found = _NAMED.search(before, max(0, place.column - NEAR))
    if found is None:
        return None
    where = (place.line, found.start()) if found[1] == name else None
    if found[1] == "constructor":
        where = _class_name(built, place, name)
    if where is None:
        return None
    column, mapping = built.map.at(*where)
    if mapping is None or column != where[1]:
        return None
    written = re.match(NAME, _around(mapping)[1])
    original = mapping.name or (written and written[0])
    return f"{accessor} {original}".lstrip() if original else None


def _class_name(built: Built, place: Place, name: str) -> tuple[int, int] | None:
    """A constructor is named after its class."""
    name = re.escape(name)
    declared = re.compile(rf"(?<=\bclass ){name}(?![\w$])|(?<![\w$]){name}(?= ?= ?class\b)")
    for line in range(place.line, -1, -1):
        end = place.column if line == place.line else len(built.lines[line])
        if found := list(declared.finditer(built.lines[line], 0, end)):
            return line, found[-1].start()
    return None


def _inlined_name(mapping: Mapping) -> str | None:
    """A minifier moves a function that is used once to its use, and drops its name."""
    before, after = _around(mapping)
    found = _DECLARED.match(after) or _NAMED.search(before, max(0, len(before) - NEAR))
    return found[1] if found and found[1] not in ("function", "async", "return") else None


def _around(mapping: Mapping) -> tuple[str, str]:
    """The source's line, cut at the mapping."""
    lines = _lines(mapping.text or "")
    line = lines[mapping.line] if mapping.line < len(lines) else ""
    return line[: mapping.column], line[mapping.column :]


def _file(url: str, base: str = "") -> str:
    """The path from the site's root. A build that is served alone has its sources above that."""
    try:
        parts = urlsplit(urljoin(base, url))
    except ValueError:
        return url
    if parts.scheme in ("data", "blob"):
        return f"({parts.scheme} URL)"
    return unquote(parts.path).lstrip("/") or "index.html"
