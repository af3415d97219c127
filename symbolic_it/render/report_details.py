"""What every report says about one verdict, and about a whole run."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import PurePath

from symbolic_it.core.reports import FileReport, Report
from symbolic_it.core.results import Result, Step, Verdict

NOTHING_CHECKED = "nothing checked: no step was found in this file"
_SHORT_VALUE = 16  # characters; values as short as this share a line
SOUND = (Verdict.PROVED, Verdict.GIVEN)


def details(result: Result, show: Callable[[str], str] = str) -> Iterator[tuple[str, str]]:
    """Labels and their texts. `show` prints the formulas that are only to be read; a repair is to be pasted."""
    if result.reading:
        yield "read as", result.reading
    if example := result.counterexample:
        values = [f"{show(name)} = {show(value)}" for name, value in example.values.items()]
        for row in [", ".join(values)] if all(len(value) < _SHORT_VALUE for value in values) else values:
            yield "counterexample", row or "the numbers as they stand"
        if example.lhs or example.rhs:
            yield "left side", show(example.lhs)
            yield "right side", show(example.rhs)
    for hypothesis in result.holds_if:
        yield "holds if", hypothesis
    if result.provided:
        yield "provided", "; ".join(map(show, result.provided))
    if result.remainder:
        yield "remains", show(result.remainder)
    if result.repair:
        yield "did you mean", result.repair
    if isinstance(result, Step) and result.hint:
        yield "help", result.hint


def severity(step: Step, strict: bool) -> str:
    if step.verdict in SOUND:
        return "note"
    return "error" if strict or step.verdict is Verdict.REFUTED else "warning"


def is_empty(file: FileReport) -> bool:
    return not file.steps and not file.has_error


def summary(report: Report) -> str:
    counts = ", ".join(f"{count} {verdict}" for verdict, count in report.counts.items())
    files = _counted(len(report.files), "file")
    sentences = [f"{_counted(len(report.steps), 'step')} in {files}: {counts}." if report.steps else "nothing checked."]
    if report.steps and (empty := sum(map(is_empty, report.files))):
        sentences.append(f"In {_counted(empty, 'file')}, nothing checked.")
    if failed := sum(file.has_error for file in report.files):
        sentences.append(f"{_counted(failed, 'file')} with errors.")
    if report.passed_over:
        suffixes = ", ".join(sorted({PurePath(path).suffix.lower() for path in report.passed_over}))
        sentences.append(f"{_counted(len(report.passed_over), 'document')} in other formats not read ({suffixes}).")
    return " ".join(sentences)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
