"""Diagnostics for a terminal: the place, the source with the sign marked, why, and what to do."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from rich.cells import cell_len

from symbolic_it.core.errors import ReadError
from symbolic_it.core.reports import FileReport, Notice, Report
from symbolic_it.core.results import Result, Step
from symbolic_it.render.report_details import NOTHING_CHECKED, SOUND, details, is_empty, place, severity, summary
from symbolic_it.render.report_safety import one_line, printable, shortened
from symbolic_it.render.report_selection import diagnostics
from symbolic_it.render.text import plain

_REACH = 55  # characters that a long line keeps on each side of the mark
_COLOURS = {"error": 31, "warning": 33, "note": 32}
_SIGN = re.compile(r"\\[A-Za-z]+|[<>:!]=|.?")


def check_text(
    report: Report, *, strict: bool = False, verbose: bool = False, unchecked: bool = False, colour: bool = False
) -> str:
    """The steps that need the author's eye, and then the summary."""
    texts = (file_text(f, strict=strict, verbose=verbose, unchecked=unchecked, colour=colour) for f in report.files)
    return "".join([*texts, summary(report, is_listed=strict or verbose or unchecked)])


def file_text(file: FileReport, *, strict: bool, verbose: bool, colour: bool, unchecked: bool = False) -> str:
    """An empty line follows each diagnostic."""
    blocks = []
    for step in diagnostics(file.steps, strict=strict, verbose=verbose, unchecked=unchecked):
        head = _head(severity(step, strict), f"[{step.verdict}]", step.reason, colour)
        blocks.append(_diagnostic(head, step, file, details(step, plain)))
    if is_empty(file):
        head = _head("error" if strict else "warning", "", NOTHING_CHECKED, colour)
        blocks.append(f"{head}\n --> {one_line(file.path)}\n")
    return "".join(f"{block}\n" for block in blocks)


def problems_text(report: Report, *, colour: bool = False) -> str:
    """What went wrong around the steps. It is empty if nothing did."""
    return "\n".join(
        _diagnostic(_head(problem.severity, "", problem.message, colour), problem, file, ())
        for file in report.files
        for problem in file.problems
    )


def result_text(claim: str, result: Result, *, axioms: bool = False) -> str:
    rows = [("because" if result.verdict in SOUND else "why", result.reason)]
    rows += details(result, plain)
    rows += [("then using" if result.holds_if else "using", plain(fact)) for fact in result.proof]
    if axioms and result.evidence == "certificate":
        rows += [("axioms", axiom) for axiom in result.axioms or ("none",)]
    return "\n".join([f"{result.verdict}: {one_line(claim)}", *_aligned(rows, "  ")])


def error_text(error: Exception) -> str:
    if not isinstance(error, ValueError | OSError):
        return f"error: symbolic-it failed, through a defect of its own: {shortened(repr(error))}"
    head = f"error: {printable(str(error))}"
    if not isinstance(error, ReadError) or not error.text:
        return head
    line, mark = _marked(error.text.replace("\n", " "), error.position)
    return f"{head}\n  | {line}\n  | {mark}"


def _head(level: str, code: str, message: str, colour: bool) -> str:
    message = shortened(message)
    if colour:
        return f"\x1b[1;{_COLOURS[level]}m{level}{code}\x1b[0;1m: {message}\x1b[0m"
    return f"{level}{code}: {message}"


def _diagnostic(head: str, spot: Step | Notice, file: FileReport, rows: Iterable[tuple[str, str]]) -> str:
    margin = " " * len(str(spot.line or 0))
    lines = [head, f"{margin}--> {place(spot)}"]
    source = file.excerpts.get((spot.path, spot.cell, spot.line or 0))
    if source is not None and spot.column:
        line, mark = _marked(source, spot.column - 1)
        lines += [f"{margin} |", f"{spot.line} | {line}", f"{margin} | {mark}"]
    return "\n".join([*lines, *_aligned(rows, f"{margin} = "), ""])


def _marked(line: str, offset: int) -> tuple[str, str]:
    """The part of the line around `offset`, and carets to go under it."""
    start = max(0, min(offset - _REACH, len(line) - 2 * _REACH))
    end = start + 2 * _REACH
    before = printable("…" * (start > 0) + line[start:offset])
    after = printable(line[offset:end] + "…" * (end < len(line)))
    sign = _SIGN.match(after)
    return (before + after).rstrip(), " " * cell_len(before) + "^" * max(1, cell_len(sign[0] if sign else ""))


def _aligned(rows: Iterable[tuple[str, str]], indent: str) -> Iterator[str]:
    """A label that repeats is printed once."""
    previous = None
    for label, text in rows:
        lead = f"{indent}{label}: "
        yield (" " * len(lead) if label == previous else lead) + shortened(text)
        previous = label
