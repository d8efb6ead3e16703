"""An app as it ships: a built folder, an HTML file or a URL."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from harness.catalogue.names import distinct, split_list
from harness.catalogue.workloads import RENDERED, SYNTHETIC, Workload, find_workloads
from harness.errors import InputError

INDEX = "index.html"
BUILD_FOLDERS = ("dist", "build", "out")


@dataclass(frozen=True)
class BuiltApp:
    """`path` is the folder or the HTML file, and `query` is what followed it: `?a=b#c`."""

    name: str
    path: Path
    query: str = ""


@dataclass(frozen=True)
class ServedApp:
    name: str
    url: str


App = BuiltApp | ServedApp
Subject = Workload | App


def find_app(text: str) -> App | None:
    """None if the text names something else."""
    if re.match(r"(localhost|127\.0\.0\.1):\d+", text, re.IGNORECASE):
        text = f"http://{text}"
    if re.match(r"https?://", text, re.IGNORECASE):
        return _served(text)
    if text.lower() in (*SYNTHETIC, *RENDERED):
        return None
    name = text if Path(text).exists() else re.split(r"[?#]", text)[0]
    path = Path(name)
    if name and path.is_dir():
        _require_built(path)
    elif not (path.suffix.lower() in (".html", ".htm") and path.is_file()):
        return None
    query = text.removeprefix(name)
    return BuiltApp(f"{path}{query}", path, query)


def _served(url: str) -> ServedApp:
    try:
        if urlsplit(url).hostname and urlsplit(url).port != 0:
            return ServedApp(url, url)
    except ValueError:
        pass
    raise InputError(f"{url} is not a URL that can be opened")


def _require_built(folder: Path) -> None:
    built = [folder / name for name in BUILD_FOLDERS if (folder / name / INDEX).is_file()]
    if built and (folder / "package.json").is_file():
        raise InputError(f"{folder} is the app's source; give its build, {built[0]}")
    if not (folder / INDEX).is_file():
        raise InputError(f"{folder} has no {INDEX}; give the folder that the build wrote")


def find_subjects(names: str | Iterable[str], **options: str | float | None) -> list[Subject]:
    """The options are those of recordings."""
    texts = split_list(names)
    apps = [find_app(text) for text in texts]
    others = [text for text, app in zip(texts, apps, strict=True) if app is None]
    workloads = find_workloads(others, **options) if others else []
    subjects: list[Subject] = [*workloads, *filter(None, apps)]
    return distinct(subjects)
