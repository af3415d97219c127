"""Finds the documents that a list of files and folders stands for."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from symbolic_it.syntax.document.files import read_text, real
from symbolic_it.syntax.document.load import MARKUP, REFUSED, load_document
from symbolic_it.syntax.settings import Settings, find_settings

_GENERATED = frozenset(("node_modules", "site-packages", "__pycache__", "_build", "_site", "_book", "venv"))
_TEMPLATES = frozenset(("_layouts", "_includes", "layouts", "templates", "_templates", "overrides"))
_OTHER_FORMATS = frozenset((".rst", ".org", ".html", ".htm", ".adoc", *REFUSED))
_HOUSEKEEPING = re.compile(
    r"(?:licen[cs]e|copying|notice|authors)(?:[-_.].*)?\.(?:txt|md|rst)"
    r"|(?:.*[-_])?(?:requirements|constraints)(?:[-_.].*)?(?<=[a-z0-9])\.txt|(?:cmakelists|robots|runtime|apt)\.txt",
    re.IGNORECASE,
)
_MAY_INPUT = re.compile(
    r"\\(?:sub)?(?:[iI]nput|include|import|file)|SweaveInput|\{[{<%#\s-]{0,9}include|child ?=|child:"
)


class Found(NamedTuple):
    documents: list[tuple[Path, Settings]]
    passed_over: tuple[str, ...]  # documents in the folders whose format is not read


def documents(paths: Iterable[Path], force_exclude: bool = False) -> Found:
    """Each document once, with its settings. A file that is named is taken even if they exclude it, unless forced."""
    found: dict[Path, tuple[Path, Settings]] = {}
    others: dict[Path, str] = {}
    for path in paths:
        if os.path.isdir(path):
            for file, settings in _walk(path, find_settings(path)):
                if file.suffix.lower() in _OTHER_FORMATS:
                    others.setdefault(real(file), str(file))
                else:
                    found.setdefault(real(file), (file, settings))
        elif not ((settings := find_settings(path.parent)).excludes(path) and force_exclude):
            found.setdefault(real(path), (path, settings))
    return Found(_without_parts(found), tuple(name for key, name in others.items() if key not in found))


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
        stems = {Path(file).stem for file in files if Path(file).suffix.lower() in MARKUP}
        is_template = not _TEMPLATES.isdisjoint(folder.relative_to(top).parts)
        for path in (folder / file for file in sorted(files)):
            suffix = path.suffix.lower()
            # Another format beside a document of the same name is made from it.
            is_document = suffix in MARKUP or (suffix in _OTHER_FORMATS and path.stem not in stems and not is_template)
            if not is_document or path.name.startswith(".") or _HOUSEKEEPING.fullmatch(path.name):
                continue
            is_special = os.path.exists(path) and not os.path.isfile(path)  # reading a pipe would wait for ever
            if not is_special and not settings.excludes(path):
                yield path, settings
    # Opening these fails in turn, which reports them.
    yield from ((Path(error.filename), outer) for error in refused)


def _without_parts(found: dict[Path, tuple[Path, Settings]]) -> list[tuple[Path, Settings]]:
    """Leaves out a file that another one inputs. It is checked there, with the macros and the context that it needs."""
    parts: set[Path] = set()
    for key, (path, settings) in found.items() if len(found) > 1 else ():
        with suppress(Exception):  # whatever is wrong with the file is reported when it is checked
            if key not in parts and os.path.isfile(path) and _may_input(path, settings):
                parts.update({real(source.path) for source in load_document(path, settings).sources} - {key})
    return [entry for key, entry in found.items() if key not in parts]


def _may_input(path: Path, settings: Settings) -> bool:
    return path.suffix.lower() != ".ipynb" and _MAY_INPUT.search(read_text(path, settings.encoding)) is not None
