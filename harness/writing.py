"""The rule for writing: replace only what the harness wrote and nobody has changed since.

A file that stands alone carries a digest of itself, its seal. Files that cannot, and are written
to a folder as a set, have their digests in a hidden ledger beside them.
"""

import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from harness.errors import InputError
from harness.files import digest, write_atomically

DIGITS = 16
BLANK_SEAL = "tempo-seal:" + "0" * DIGITS
NAMES_SHOWN = 8
_SEAL = re.compile(rb"tempo-seal:[0-9a-f]{%d}" % DIGITS)


def check_files(*paths: Path) -> None:
    """Call this before the work whose result goes to `write_files` or `write_scripts`."""
    for path in paths:
        _require_writable(path.parent)
    _refuse([path for path in paths if os.path.lexists(path) and not _is_sealed(path)])


def write_files(files: Mapping[Path, bytes]) -> None:
    """Each file has BLANK_SEAL wherever its format has room. If one is refused, none is written."""
    check_files(*files)
    for path, data in files.items():
        before, _, after = data.rpartition(BLANK_SEAL.encode())
        assert before, f"{path} has no place for a seal"
        write_atomically(path, before + _seal(before, after) + after)


def write_scripts(scripts: Mapping[Path, str]) -> None:
    """`write_files` for JavaScript and TypeScript. The seal comes last, so line numbers hold."""
    line = f"// Once edited, this file is never overwritten. {BLANK_SEAL}\n"
    write_files({path: f"{text.rstrip()}\n{line}".encode() for path, text in scripts.items()})


class FileSet:
    """Files that are written to a folder together, and take the place of the set before them."""

    def __init__(self, folder: Path, kind: str) -> None:
        self.folder = folder
        self._ledger = folder / f".tempo-{kind}.json"
        # Every version of a file counts: a crash, or git, may leave an earlier one in place.
        self.versions: dict[str, list[str]] = {}
        if self._ledger.is_file():
            self.versions = _read_ledger(self._ledger)

    def adopt(self, name: str, data: bytes) -> None:
        """Count this as something that the harness wrote under that name."""
        known = self.versions.setdefault(name, [])
        if _fingerprint(data) not in known:
            known.append(_fingerprint(data))

    def check(self, names: Iterable[str]) -> None:
        """Refuse unless all of these can be written."""
        paths = {name: self.folder / name for name in names}
        for parent in sorted({self.folder, *(path.parent for path in paths.values())}):
            _require_writable(parent)
        _refuse([p for name, p in paths.items() if os.path.lexists(p) and not self._is_ours(name)])

    def write(self, files: Mapping[str, bytes]) -> None:
        """If one is refused, none is written. What is left of the last set is removed."""
        changed = {n: data for n, data in files.items() if _content(self.folder / n) != data}
        self.check(changed)
        for name, data in changed.items():
            self.adopt(name, data)
        self._save()  # first, so that a crash leaves no file of ours that the ledger lacks
        for name, data in changed.items():
            write_atomically(self.folder / name, data)
        if stale := self.versions.keys() - files.keys():
            for name in stale:
                if self._is_ours(name):
                    (self.folder / name).unlink()
                del self.versions[name]
            self._save()

    def _is_ours(self, name: str) -> bool:
        data = _content(self.folder / name)
        return data is not None and _fingerprint(data) in self.versions.get(name, [])

    def _save(self) -> None:
        write_atomically(self._ledger, json.dumps(self.versions, indent=1).encode())


def _read_ledger(path: Path) -> dict[str, list[str]]:
    """A damaged ledger vouches for nothing, and no ledger for a file outside its folder."""
    try:
        versions = TypeAdapter(dict[str, list[str]]).validate_json(path.read_bytes())
    except ValidationError:
        return {}
    return {
        name: known
        for name, known in versions.items()
        if not Path(name).anchor and ".." not in Path(name).parts
    }


def _content(path: Path) -> bytes | None:
    """None for anything but a plain file: the harness makes no links, so a link is the user's."""
    return path.read_bytes() if path.is_file() and not path.is_symlink() else None


def _fingerprint(data: bytes) -> str:
    """Git's conversion of line ends is no edit."""
    return digest(data.replace(b"\r\n", b"\n"))[:DIGITS]


def _seal(before: bytes, after: bytes) -> bytes:
    return f"tempo-seal:{_fingerprint(before + after)}".encode()


def _is_sealed(path: Path) -> bool:
    data = _content(path) or b""
    seals = list(_SEAL.finditer(data))
    if not seals:
        return False
    last = seals[-1]
    return last[0] == _seal(data[: last.start()], data[last.end() :])


def _require_writable(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"{nearest} is not a folder; choose another place to write to")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"{nearest} cannot be written to; choose another place")


def _refuse(paths: list[Path]) -> None:
    if not paths:
        return
    names = ", ".join(map(str, paths[:NAMES_SHOWN]))
    if len(paths) > NAMES_SHOWN:
        names += f" and {len(paths) - NAMES_SHOWN} more"
    raise InputError(
        f"will not replace {names}: not written by the harness, or changed since. Choose another "
        "place to write to, or move away what is there. (What version 0.1.0 wrote has no proof "
        "of being unchanged: delete it once.)"
    )
