"""Keeps verdicts between runs, in the user's cache folder. Whatever goes wrong here counts as a miss.

An entry is one file, which is put in place whole, so runs need no lock. It starts with a checksum of its name and its
content. The name is a digest of the key and of all the code that a verdict depends on.
"""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Iterator, MutableMapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from symbolic_it.checker.packing import pack, unpack
from symbolic_it.core.results import Result
from symbolic_it.syntax.document.model import Document
from symbolic_it.syntax.settings import Settings

_SHELVES = 256  # folders, named by the first byte of a digest
_BLOCK = 4096  # what even the smallest file takes on a disk
_CHECKSUM = 32
_LIBRARIES = ("highspy", "lark", "mpmath", "numpy", "python-flint")


@cache
def _code_digest() -> bytes:
    from importlib.metadata import version  # late: a run without the cache should not wait for it

    package = Path(__file__).parents[1]
    digest = sha256(repr([sys.version, *map(version, _LIBRARIES)]).encode())
    for folder, folders, names in os.walk(package):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(names):
            digest.update(name.encode() + Path(folder, name).read_bytes())
    return digest.digest()


@dataclass(frozen=True)
class Cache:
    folder: Path
    code: bytes
    most_bytes: int = 256 * 2**20

    def load(self, key: str) -> Any:
        """None if there is no sound entry."""
        path = self._path(key)
        with suppress(OSError, ValueError):
            with path.open("rb") as file:
                checksum, data = file.read(_CHECKSUM), file.read(self._shelf_bytes)
            if checksum == _checksum(path, data):
                with suppress(OSError):  # a folder that is read-only still serves
                    os.utime(path)
                return unpack(data)
        return None

    def store(self, key: str, value: object) -> None:
        path = self._path(key)
        with suppress(OSError, ValueError, RecursionError):
            if len(data := pack(value)) + _CHECKSUM > self._shelf_bytes:
                return
            path.parent.mkdir(exist_ok=True)
            descriptor, draft = tempfile.mkstemp(dir=path.parent)
            with open(descriptor, "wb") as file:
                file.write(_checksum(path, data) + data)
            os.replace(draft, path)
            self._make_room(path.parent)

    @property
    def _shelf_bytes(self) -> int:
        return self.most_bytes // _SHELVES

    def _path(self, key: str) -> Path:
        name = sha256(self.code + key.encode()).hexdigest()
        return self.folder / name[:2] / name[2:]

    def _make_room(self, shelf: Path) -> None:
        """What was used longest ago goes first."""
        with os.scandir(shelf) as found:
            entries = sorted(found, key=lambda entry: -entry.stat().st_mtime_ns)
        room = self._shelf_bytes
        for entry in entries:
            room -= -(-entry.stat().st_size // _BLOCK) * _BLOCK or _BLOCK
            if room < 0:
                os.unlink(entry)


def _checksum(path: Path, data: bytes) -> bytes:
    return sha256(path.name.encode() + data).digest()


def user_cache() -> Cache | None:
    """None if there is no folder that only this user can write to."""
    from platformdirs import user_cache_path

    with suppress(OSError, RuntimeError, ImportError):
        folder = user_cache_path("symbolic-it", appauthor=False) / "verdicts"
        if folder.is_absolute():  # a relative one would lie in the repository that is being checked
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            status = folder.stat()
            if sys.platform == "win32" or (status.st_uid == os.geteuid() and not status.st_mode & 0o022):
                return Cache(folder, _code_digest())
    return None


def document_key(document: Document, settings: Settings, assume: Sequence[str], timeout: float) -> str:
    """The blocks have their macros expanded, wherever those were defined."""
    texts = [(source.path, source.cell, source.text) for source in document.sources]
    return ascii((document, texts, settings, tuple(assume), float(timeout)))


class Verdicts(MutableMapping[str, tuple[int, Result]]):
    """Those of this run, in front of those of the cache."""

    def __init__(self, cache: Cache | None) -> None:
        self.cache = cache
        self.at_hand: dict[str, tuple[int, Result]] = {}

    def __getitem__(self, key: str) -> tuple[int, Result]:
        if key not in self.at_hand and self.cache and (found := self.cache.load(key)):
            self.at_hand[key] = found
        return self.at_hand[key]

    def __setitem__(self, key: str, found: tuple[int, Result]) -> None:
        self.at_hand[key] = found
        if self.cache:
            self.cache.store(key, found)

    def __delitem__(self, key: str) -> None:
        del self.at_hand[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.at_hand)

    def __len__(self) -> int:
        return len(self.at_hand)
