"""What every report says about one verdict, and about a whole run."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath

from symbolic_it.core.reports import FileReport, Notice, Report
from symbolic_it.core.results import Result, Step, Verdict
from symbolic_it.render.report_causes import causes
from symbolic_it.render.report_safety import one_line, shortened
from symbolic_it.render.report_selection import UNCHECKED

NOTHING_CHECKED = "nothing checked: no step was found in this file"
_SHORT_VALUE = 16  # characters; values as short as this share a line
_MOST_CAUSES = 5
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
    if isinstance(result, Step) and result.verdict not in SOUND:
        yield "code", result.code + ", ignored" * result.ignored


def severity(step: Step, strict: bool) -> str:
    if step.verdict in SOUND or step.ignored:
        return "note"
    return "error" if strict or step.verdict is Verdict.REFUTED else "warning"


def is_empty(file: FileReport) -> bool:
    return not file.steps and not file.has_error


def place(spot: Step | Notice) -> str:
    parts = (one_line(spot.path), spot.cell and f"cell {spot.cell}", spot.line, spot.column)
    return ":".join(str(part) for part in parts if part)


def summary(report: Report, is_listed: bool = False) -> str:
    """Why steps were not checked, unless each of them `is_listed`, and then a count of each verdict."""
    steps = [step for step in report.steps if step.verdict in UNCHECKED and not step.ignored]
    return "\n".join([*(_not_checked(steps) if steps and not is_listed else ()), _counts(report)])


def _not_checked(steps: Sequence[Step]) -> Iterator[str]:
    found, is_one = causes(steps), len(steps) == 1
    lead = f"{_counted(len(steps), 'step')} {'was' if is_one else 'were'} not checked"
    yield f"{lead} (`--unchecked` lists {'it' if is_one else 'them'}):"
    width = len(str(len(steps))) + 2
    for cause in found[:_MOST_CAUSES]:
        where = "first at " * (len(cause.steps) > 1) + place(cause.steps[0])
        yield f"{len(cause.steps):>{width}}  {shortened(cause.text)} ({where})"
        if cause.hint:
            yield f"{'':>{width}}  help: {shortened(cause.hint)}"
    if rest := found[_MOST_CAUSES:]:
        yield f"{sum(len(cause.steps) for cause in rest):>{width}}  for other causes"
    yield ""


def _counts(report: Report) -> str:
    counts = ", ".join(f"{count} {verdict}" for verdict, count in report.counts.items())
    files = _counted(len(report.files), "file")
    sentences = [f"{_counted(len(report.steps), 'step')} in {files}: {counts}." if report.steps else "nothing checked."]
    if ignored := sum(step.ignored and step.verdict not in SOUND for step in report.steps):
        sentences.append(f"{_counted(ignored, 'step')} ignored.")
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
