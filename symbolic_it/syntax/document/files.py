"""Bytes to text, and the other files that a document may read, within its project and the limits."""

from __future__ import annotations

import io
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

from symbolic_it.syntax.document import limits
from symbolic_it.syntax.document.model import Input, Source
from symbolic_it.syntax.settings import Settings


class DocumentError(ValueError):
    """A file that cannot be opened, or is not a document. The message gives the cause, without the path."""


def read_text(path: Path, encoding: str = "utf-8") -> str:
    try:
        with path.open("rb") as file:
            return read_stream(file, path, encoding)
    except OSError as error:
        raise DocumentError(f"it cannot be opened: {(error.strerror or str(error)).lower()}") from None


def read_stream(file: BinaryIO, name: Path, encoding: str) -> str:
    limit = limits.FILE_BYTES
    if name.suffix.lower() == ".ipynb":  # Jupyter writes UTF-8 in any project
        limit, encoding = limits.NOTEBOOK_BYTES, "utf-8"
    data = file.read(limit + 1)
    if len(data) > limit:
        raise DocumentError(f"it is larger than the limit of {limit:,} bytes")
    advice = f"save it as {encoding.upper()}, or name the project's `encoding` in the settings"
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding=encoding).read().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        cause = f"line {line} has the byte 0x{error.object[error.start]:02x}"
        raise DocumentError(f"it is not {encoding.upper()} text: {cause}; {advice}") from None
    except UnicodeError as error:
        raise DocumentError(f"it is not {encoding.upper()} text: {error}; {advice}") from None
    if (nul := text.find("\0")) >= 0:
        cause = f"line {text.count(chr(10), 0, nul) + 1} has a NUL byte, as binary files and UTF-16 do"
        raise DocumentError(f"it is not {encoding.upper()} text: {cause}; {advice}")
    return text


def real(path: str | Path) -> Path:
    """Unlike `Path.resolve`, this does not raise on a link that points to itself."""
    return Path(os.path.realpath(path))


class Project:
    """The files around one document, and what it has read of them so far."""

    def __init__(self, path: str, settings: Settings, drafts: Mapping[Path, str] | None = None) -> None:
        self.path, self.settings, self._drafts = Path(path), settings, drafts or {}
        self.inputs: list[Input] = []
        self._reading = [real(path)]
        self._size = os.path.getsize(path) if os.path.isfile(path) and self.path.suffix.lower() != ".ipynb" else 0

    @cached_property
    def root(self) -> Path | None:
        """The nearest folder with `.git` or with settings."""
        folder = real(self.path.parent)
        above = (folder, *folder.parents)
        return next((up for up in above if up == self.settings.root or os.path.exists(up / ".git")), None)

    def folders(self) -> list[Path]:
        """The document's folder and those above it, in which a main file or a site's settings may be."""
        own = real(self.path.parent)
        count = len(own.relative_to(self.root).parts) if self.root else min(limits.FOLDERS_UP, len(own.parents))
        return [Path(os.path.normpath(self.path.parent.joinpath(*[".."] * up))) for up in range(count + 1)]

    def holds(self, path: Path) -> bool:
        return self.root is None or real(path).is_relative_to(self.root)

    def find(self, names: Iterable[str], folders: Collection[Path], suffixes: Collection[str]) -> Path:
        """The first of the names that one of the folders has. Raises `DocumentError` with the reason if none has."""
        cause = "it is not found"
        for name in names:
            if PureWindowsPath(name).anchor:  # which knows the absolute paths of both systems
                raise DocumentError("only relative paths are followed")
            for path in (Path(os.path.normpath(folder / name)) for folder in folders):
                if not os.path.isfile(path):
                    continue
                if not self.holds(path):
                    cause = f"it lies outside the project, {self.root}"
                elif real(path).suffix.lower() not in suffixes:
                    cause = f"only these kinds of file are followed: {' '.join(sorted(suffixes))}"
                else:
                    return path
        raise DocumentError(cause)

    @contextmanager
    def reading(self, path: Path, parent: Source, at: int, silent: bool) -> Iterator[Source]:
        if real(path) in self._reading:
            raise DocumentError("it is already being read, so the files form a cycle")
        if len(self._reading) > limits.INPUT_DEPTH:
            raise DocumentError(f"inputs are nested deeper than the limit of {limits.INPUT_DEPTH}")
        if len(self.inputs) >= limits.INPUT_FILES:
            raise DocumentError(f"the document inputs more than the limit of {limits.INPUT_FILES:,} files")
        if self._size <= limits.FILE_BYTES:
            draft = self._drafts.get(real(path))
            source = Source(read_text(path, self.settings.encoding) if draft is None else draft, str(path))
            self._size += len(source.text)
        if self._size > limits.FILE_BYTES:
            raise DocumentError(f"the document grows beyond the limit of {limits.FILE_BYTES:,} bytes")
        self.inputs.append(Input(parent, at, source, silent))
        self._reading.append(real(path))
        try:
            yield source
        finally:
            self._reading.pop()
