"""The folder within which the pictures and the bibliography of a document may be read."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from symbolic_it.syntax.document.model import Document, Input

_ROOT_MARKS = (".git", "symbolic-it.toml", "pyproject.toml", "_quarto.yml", "_config.yml", "mkdocs.yml", "myst.yml")
_MOST_BYTES = 20_000_000


class Unavailable(Exception):
    """A file that cannot go into the handout. The message completes "it is left out: ..."."""


class Project:
    def __init__(self, document: Document) -> None:
        self.folder = Path(document.path).parent.resolve()
        # A chapter's paths start from the folder of its main file.
        self.starts = [self.folder, *(Path(found.source.path).parent.resolve() for found in main_files(document))]
        above = (self.folder, *self.folder.parents)
        marked = next((folder for folder in above if any(os.path.exists(folder / mark) for mark in _ROOT_MARKS)), None)
        self.root = marked or next((start for start in self.starts[1:] if start in above), self.folder)
        self.read: list[Path] = []

    def load(self, names: Iterable[str], suffixes: Iterable[str]) -> tuple[Path, bytes]:
        """The first of `names` that is a file, as it stands or with one of `suffixes`, and has such a suffix."""
        suffixes, cause = tuple(suffixes), "it is not found"
        for name in names:
            # On a web site, `/` is the project's own folder.
            places = [self.root / name.lstrip("/"), Path(name)] if name.startswith("/") else []
            for place in places or [start / name for start in (*self.starts, self.root)]:
                for path in (f"{place}{suffix}" for suffix in ("", *suffixes)):
                    if not os.path.isfile(path):
                        continue
                    found = Path(path).resolve()
                    if not found.is_relative_to(self.root):
                        cause = f"it lies outside the project's folder, {self.root}"
                    elif found.suffix.lower() not in suffixes:
                        cause = f"its name does not end in one of {' '.join(suffixes)}"
                    else:
                        return found, self._bytes(found)
        raise Unavailable(cause)

    def _bytes(self, path: Path) -> bytes:
        try:
            if path.stat().st_size > _MOST_BYTES:
                raise Unavailable(f"it is larger than the limit of {_MOST_BYTES:,} bytes")
            self.read.append(path)
            return path.read_bytes()
        except OSError as error:
            raise Unavailable(f"it cannot be opened: {error.strerror}") from None


def main_files(document: Document) -> list[Input]:
    """The main file that a chapter names, if it does."""
    own = (found for found in document.inputs if found.silent and found.parent is document.sources[0])
    return [found for found in own if document.markup == "latex" and not found.source.path.endswith((".sty", ".cls"))]
