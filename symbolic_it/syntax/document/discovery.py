"""Finds the documents that a list of files and folders stands for."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from symbolic_it.syntax.document.files import DocumentError
from symbolic_it.syntax.document.load import MARKUP, load_document
from symbolic_it.syntax.settings import Settings, find_settings

_GENERATED = frozenset(("node_modules", "site-packages", "__pycache__", "_build", "_site", "_book", "venv"))


def documents(paths: Iterable[Path], force_exclude: bool = False) -> list[tuple[Path, Settings]]:
    """Each document once, with its settings. A file that is named is taken even if they exclude it, unless forced."""
    found: dict[str, tuple[Path, Settings]] = {}
    for path in paths:
        if os.path.isdir(path):
            entries = _without_parts(list(_walk(path, find_settings(path))))
        else:
            settings = find_settings(path.parent)
            entries = [] if force_exclude and settings.excludes(path) else [(path, settings)]
        for entry in entries:
            found.setdefault(os.path.realpath(entry[0]), entry)
    return list(found.values())


def _walk(top: Path, outer: Settings) -> Iterator[tuple[Path, Settings]]:
    refused: list[OSError] = []
    for name, folders, files in os.walk(top, onerror=refused.append):
        folder = Path(name)
        settings = outer if folder == top else find_settings(folder)
        folders[:] = sorted(
            child
            for child in folders
            if not child.startswith(".") and child not in _GENERATED and not settings.excludes(folder / child)
        )
        for file in sorted(files):
            path = folder / file
            special = os.path.exists(path) and not os.path.isfile(path)  # reading a pipe would wait for ever
            if path.suffix.lower() in MARKUP and not (file.startswith(".") or special or settings.excludes(path)):
                yield path, settings
    # Opening these fails in turn, which reports them.
    yield from ((Path(error.filename), outer) for error in refused)


def _without_parts(entries: list[tuple[Path, Settings]]) -> list[tuple[Path, Settings]]:
    """Leaves out a file that another one inputs. It is checked there, with the macros and the context that it needs."""
    parts: set[str] = set()
    for path, settings in entries:
        if MARKUP.get(path.suffix.lower()) == "latex" and os.path.realpath(path) not in parts:
            with suppress(DocumentError):
                parts.update(os.path.realpath(source.path) for source in load_document(path, settings).sources[1:])
    return [entry for entry in entries if os.path.realpath(entry[0]) not in parts]
