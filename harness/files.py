"""Small file operations that several layers share."""

import hashlib
import importlib.util
import os
import sys
import uuid
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic_core import to_json

from harness.errors import InputError

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the page inside the package; a checkout has it alongside.
PAGE = _PACKAGE / "page" if (_PACKAGE / "page").is_dir() else _PACKAGE.parent / "page"


def digest(*parts: bytes | memoryview) -> str:
    hashed = hashlib.sha256()
    for index, part in enumerate(parts):
        hashed.update(b"\0" * bool(index))
        hashed.update(part)
    return hashed.hexdigest()


def write_atomically(path: Path, data: bytes) -> None:
    """A reader sees the old file or the whole new one, even after a crash."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise naming(error, path) from error


def remove_drafts(folder: Path) -> None:
    """Those that `write_atomically` left when its process was killed."""
    for draft in folder.glob(f".*.{'[0-9a-f]' * 32}"):
        draft.unlink()


def naming(error: OSError, path: Path) -> OSError:
    """A failed write does not say which file it was."""
    return OSError(error.errno, error.strerror, str(path))


def require_size(path: Path, limit_mb: int) -> None:
    if path.stat().st_size > limit_mb * 1e6:
        raise InputError(f"{path} is larger than the limit of {limit_mb} MB for such a file")


def import_file(path: Path) -> ModuleType:
    """Import a Python file under a name that follows its content, so an edit is never missed."""
    source = path.read_bytes()
    name = f"tempo_{digest(bytes(path.resolve()), source)[:20]}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            exec(compile(source, str(path), "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def read_text(path: Path, limit_mb: int) -> str:
    require_size(path, limit_mb)
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None


def dump(value: Any, indent: int | None = None) -> bytes:
    """JSON and a newline. Infinity, which JSON lacks, is written as null."""
    return to_json(value, indent=indent, inf_nan_mode="null") + b"\n"
