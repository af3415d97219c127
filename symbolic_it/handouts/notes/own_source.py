r"""From `.tex` to `.tex`: the author's own source, with marks added and nothing else changed.

A file that it inputs is written out in place only if it has a mark in it.
"""

from __future__ import annotations

import os
import re
from collections import defaultdict
from pathlib import Path

from symbolic_it.core.results import Step
from symbolic_it.handouts import model as m
from symbolic_it.handouts.notes.marks import Marking
from symbolic_it.handouts.notes.project import main_files
from symbolic_it.handouts.notes.reading import Checked
from symbolic_it.handouts.writers.engine import template
from symbolic_it.handouts.writers.tex import mark_tex, remarks_tex
from symbolic_it.render.formulas.symbols import ATOMS
from symbolic_it.render.prose import TEX_ESCAPES
from symbolic_it.syntax.document.model import Problem, Source

_BEGIN, _END = (re.compile(rf"(?m)^(?:\\.|[^%\\\n])*?(\\{end}\s*\{{document\}})") for end in ("begin", "end"))
_INPUT = re.compile(r"\\(?:(?:sub)?import\s*\{[^{}]*\}|(input|include|subfile))\s*(?:\{[^{}]*\}|[^\s\\{}%]+)")
_SIGN = re.compile(r"(\\[a-zA-Z]+|[=<>])(?![a-zA-Z]*\s*[\^_=:'])")
_TAKES_SIGN = re.compile(r"\\(?:stackrel|overset|underset|not|mathrel|mathop)\b[^=<>&]*\Z")
_SUBFILE = re.compile(r"\\documentclass\s*\[[^\]]*\]\s*\{subfiles\}")
# Only where the author has nothing of the kind: loaded this late, they clash with some other packages.
_SYMBOLS = "\\ifdefined\\checkmark\\else\\usepackage{amssymb}\\fi\n"
_DISPLAYS = "\\ifdefined\\align\\else\\usepackage{amsmath}\\fi\n"
_PLAIN_PREAMBLE = r"""\documentclass{{{}}}
\usepackage{{amsmath, amssymb, amsthm, graphicx, hyperref}}
"""


def marked_source(checked: Checked, marking: Marking, output: Path, titles: dict[str, str]) -> tuple[bytes, list[str]]:
    """The source and the warnings. `titles` has the text for `title` and `author` where it is to be replaced."""
    document = checked.document
    main = document.sources[0]
    warnings = [f"{item.place}: {item.cause}" for item in document.root.leaves() if isinstance(item, Problem)]
    marker = _Marker(checked, marking)
    preamble, body, ending = _parts(marker.marked(main))
    folder = Path(main.path).parent
    if (roots := main_files(document)) and (not preamble or _SUBFILE.search(preamble)):
        preamble, folder = _parts(roots[0].source.text)[0], Path(roots[0].source.path).parent
    elif not preamble:
        preamble = _PLAIN_PREAMBLE.format("report" if r"\chapter" in body else "article")
        advice = "name its main file in a first line `% !TeX root = main.tex`"
        warnings.append(f"{main.place(0)}: this file has no preamble, so it gets a plain one; {advice}")
    added = [rf"\{name}{{{text.translate(str.maketrans(TEX_ESCAPES))}}}" + "\n" for name, text in titles.items()]
    remarks = marker.remarks(slides="{beamer}" in preamble)
    added += [template("marks.tex"), _SYMBOLS] * bool(marker.count) + [_DISPLAYS] * bool(marker.notes)
    page = _search_path(preamble, {folder, Path(main.path).parent}, output.parent)
    return f"{page}{''.join(added)}\\begin{{document}}{body}{remarks}\\end{{document}}{ending}".encode(), warnings


def _parts(text: str) -> tuple[str, str, str]:
    """The preamble, the body, and what follows it."""
    begin, end = _BEGIN.search(text), _END.search(text)
    start, stop = begin.span(1) if begin else (0, 0), end.span(1) if end else (len(text), len(text))
    body = text[start[1] : stop[0]]
    return text[: start[0]], body if begin and end else f"\n{body}\n", text[stop[1] :] if end else "\n"


def _search_path(preamble: str, folders: set[Path], own: Path) -> str:
    """So that TeX finds the author's files from the folder of the output."""
    others = sorted({Path(os.path.relpath(folder.resolve(), own.resolve())).as_posix() for folder in folders} - {"."})
    paths = "".join(rf"{{\detokenize{{{folder}/}}}}" for folder in others if not re.search(r"[%#{}\\\n]|\^\^", folder))
    if not paths:
        return preamble
    comments = re.match(r"(?:%.*\n)*", preamble)  # those that name the engine must stay first
    start = comments.end() if comments else 0
    return f"{preamble[:start]}\\makeatletter\\edef\\input@path{{{paths}}}\\makeatother\n{preamble[start:]}"


class _Marker:
    def __init__(self, checked: Checked, marking: Marking) -> None:
        self.document, self.marking = checked.document, marking
        self.steps: dict[str, list[Step]] = defaultdict(list)
        self.notes: list[m.Blocks] = []
        self.count = 0
        for step in checked.steps:
            self.steps[step.path].append(step)
        self.summary = marking.summary(checked.steps)

    def marked(self, source: Source) -> str:
        starts = [0, *(found.end() for found in re.finditer("\n", source.text))]
        waiting = [(starts[step.line - 1] + step.column - 1, step) for step in self.steps.pop(source.path, ())]
        inputs = [
            (found.at, found.source) for found in self.document.inputs if found.parent is source and not found.silent
        ]
        begin = _BEGIN.search(source.text)
        shown, done = "", 0
        places: list[tuple[int, Step | Source]] = [*waiting, *inputs]
        for at, subject in sorted(places, key=lambda pair: pair[0]):
            if isinstance(subject, Source):
                end, added = self._input(source.text, at, subject)
            else:
                at = end = _place_for_mark(source.text, at)
                added = self._mark(subject) if begin is None or at > begin.end() else ""
            shown += source.text[done:at] + added
            done = max(done, end)
        return shown + source.text[done:]

    def _input(self, text: str, at: int, part: Source) -> tuple[int, str]:
        """Where the command ends, and what takes its place."""
        command, count = _INPUT.match(text, at), self.count
        marked = self.marked(part)
        if command is None or count == self.count:
            return at, ""
        body = re.split(r"(?m)^\s*\\endinput\b", _parts(marked)[1] if _BEGIN.search(marked) else marked)[0]
        new_page = "\\clearpage\n" * (command[1] == "include")
        return command.end(), f"%\n{new_page}{body.rstrip()}\n{new_page}\\relax "

    def _mark(self, step: Step) -> str:
        marks, remarks = self.marking.marks_of([step]), self.marking.remarks([step], [step])
        if remarks:
            self.notes.append(remarks)
            tone = marks[0].tone if marks else "plain"
            marks = (m.Mark(f"{marks[0].text if marks else 'see'} [{len(self.notes)}]", tone),)
        self.count += len(marks)
        return "".join(map(mark_tex, marks))

    def remarks(self, slides: bool) -> str:
        """They follow the author's text, where they can break nothing of it."""
        numbered = tuple((f"[{number}]",) for number in range(1, len(self.notes) + 1))
        listed = (m.Heading(1, ("Remarks",)), m.Items(tuple(self.notes), markers=numbered)) if self.notes else ()
        return remarks_tex((*listed, *self.summary), slides) if listed or self.summary else ""


def _place_for_mark(text: str, at: int) -> int:
    r"""Before the sign, where it moves nothing. A sign that may be an argument, as in `\stackrel{a}=`, goes first."""
    sign = _SIGN.match(text, at)
    is_plain = sign is not None and sign[1] in ATOMS and ATOMS[sign[1]].kind == "rel"
    return sign.end() if sign and is_plain and _TAKES_SIGN.search(text, max(at - 200, 0), at) else at
