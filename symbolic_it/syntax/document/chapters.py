"""Finds the main file of a chapter that is checked alone, for the macros that it has defined by then."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from symbolic_it.syntax.document import limits
from symbolic_it.syntax.document.collector import Collector
from symbolic_it.syntax.document.files import DocumentError, Project, read_text, real
from symbolic_it.syntax.document.model import Problem, Source
from symbolic_it.syntax.document.tex import SUFFIXES, ChapterReached, Tex

_NAMED = re.compile(
    r"^%+ *! *TeX +root *= *(.*\S)|^[ \t]*\\documentclass *\[([^\]\n]+)\] *\{subfiles\}|^%+ *TeX-master: *\"(.+)\"",
    re.IGNORECASE | re.MULTILINE,
)
_CLASS = re.compile(r"^[^%\n]{0,200}?\\(?:documentclass|begin\{document\})", re.MULTILINE)
_INPUT = re.compile(r"\\(?:sub)?(?:input|include|import|file)(?:from)?\b(.{0,200})")


def scan_tex(source: Source, collector: Collector, suffix: str) -> None:
    tex = Tex(collector, [Path(source.path).parent], suffix)
    named = _NAMED.search(source.text)
    if named is not None:
        name = named[named.lastindex or 0]
        try:
            main = collector.project.find((name, f"{name}.tex"), tex.folders, SUFFIXES)
            if real(main) != real(source.path) and not _adopt(main, source, named.start(), tex):
                _adopt(main, source, named.start(), tex, preamble_only=True)
        except DocumentError as error:
            collector.problem(f"the main file `{name}` is not read: {error}", source, named.start())
    elif os.path.isdir(tex.folders[0]) and source.path and not _CLASS.search(source.text):
        with suppress(DocumentError):
            _search(source, tex)
    tex.scan(source)


def _search(chapter: Source, tex: Tex) -> None:
    """A main file that inputs the chapter comes first, then one that names it or its folder, if only in a comment."""
    mains = sorted(_main_files(tex.collector.project), key=lambda entry: not entry[1])
    if not any(_adopt(main, chapter, 0, tex) for main, _ in islice(mains, limits.MAIN_FILES)) and mains and mains[0][1]:
        _adopt(mains[0][0], chapter, 0, tex, preamble_only=True)


def _main_files(project: Project) -> Iterator[tuple[Path, bool]]:
    """The whole documents nearby that input anything, each with whether it names the chapter or its folder."""
    for folder in project.folders():
        parts = Path(os.path.relpath(project.path, folder)).with_suffix("").parts
        mention = re.compile(rf"[{{/ ](?:{re.escape(parts[-1])}(?:\.\w+)?\}}|{re.escape(parts[0])}/)")
        for path in islice(sorted(folder.glob("*.tex")), limits.INPUT_FILES):
            if os.path.isfile(path) and project.holds(path) and real(path) != real(project.path):
                with suppress(DocumentError):
                    text = read_text(path, project.settings.encoding)
                    if _CLASS.search(text) and (inputs := _INPUT.findall(text)):
                        yield path, any(map(mention.search, inputs))


def _adopt(main: Path, chapter: Source, at: int, tex: Tex, preamble_only: bool = False) -> bool:
    """Takes the macros of the preamble, or those at the place where `main` inputs the chapter, if it does."""
    collector = tex.collector
    trial = Tex(Collector(chapter.path, collector.project.settings), [main.parent])
    trial.chapter, trial.preamble_only = real(chapter.path), preamble_only
    with suppress(ChapterReached), trial.collector.project.reading(main, chapter, at, silent=True) as source:
        trial.scan(source, silent=True)
        if not preamble_only:
            return False
    collector.macros, tex.styles = trial.collector.macros, trial.styles
    collector.project.inputs += trial.collector.project.inputs
    tex.folders.insert(0, main.parent)
    # What goes wrong among the other chapters is not this one's concern.
    body = source.place(max(source.text.find(r"\begin{document}"), 0)).line
    problems = [event for event in trial.collector.events if isinstance(event, Problem)]
    collector.events += [each for each in problems if each.place.path == source.path and each.place.line < body]
    return True
