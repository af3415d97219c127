"""Reports for programs: JSON, and the annotations of GitHub Actions."""

from __future__ import annotations

import json
import os
from dataclasses import asdict
from pathlib import Path

from symbolic_it.core.reports import Notice, Report
from symbolic_it.core.results import Result, Step
from symbolic_it.render.report_details import NOTHING_CHECKED, details, is_empty, severity, summary
from symbolic_it.render.report_safety import printable
from symbolic_it.render.report_selection import diagnostics

_VERSION = 1
_FIRST = ("path", "cell", "line", "column", "lhs", "relation", "rhs")
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def check_json(report: Report) -> str:
    files = [
        {
            "path": file.path,
            "steps": [_record(step) for step in file.steps],
            "problems": [_record(problem) for problem in file.problems],
            "note": NOTHING_CHECKED if is_empty(file) else None,
        }
        for file in report.files
    ]
    passed_over = {"passed_over": report.passed_over} if report.passed_over else {}
    return json.dumps({"version": _VERSION, "files": files, "counts": report.counts, **passed_over})


def result_json(claim: str, assume: list[str], result: Result) -> str:
    return json.dumps({"version": _VERSION, "claim": claim, "assume": assume, **result.record()})


def _record(entry: Step | Notice) -> dict[str, object]:
    fields = entry.record() if isinstance(entry, Step) else asdict(entry)
    record = {key: fields[key] for key in _FIRST if key in fields} | fields
    if entry.cell is None:
        del record["cell"]
    return record


def check_github(report: Report, *, strict: bool = False, verbose: bool = False, unchecked: bool = False) -> str:
    """Errors come first, as GitHub shows only the first few annotations."""
    entries: list[tuple[str, str, str, Step | Notice]] = []
    for file in report.files:
        entries += [(problem.severity, "symbolic-it", problem.message, problem) for problem in file.problems]
        for step in diagnostics(file.steps, strict=strict, verbose=verbose, unchecked=unchecked):
            message = "\n".join([step.reason, *(f"{label}: {text}" for label, text in details(step))])
            level = severity(step, strict).replace("note", "notice")
            entries.append((level, f"symbolic-it ({step.verdict})", message, step))
        if is_empty(file):
            notice = Notice(severity="error" if strict else "warning", message=NOTHING_CHECKED, path=file.path)
            entries.append((notice.severity, "symbolic-it", notice.message, notice))
    entries.sort(key=lambda entry: entry[0] != "error")
    # The summary quotes the document, and the runner obeys `##[command]` wherever it stands in a line.
    closing = summary(report, is_listed=strict or verbose or unchecked).replace("##[", "## [")
    return "\n".join([*(_annotation(*entry) for entry in entries), closing])


def _from_the_root(path: str) -> str:
    """GitHub places an annotation by its path within the repository, in whichever folder the command ran."""
    whole = Path(os.path.realpath(path))
    root = next((folder for folder in whole.parents if os.path.exists(folder / ".git")), None)
    return (whole.relative_to(root) if root else Path(path)).as_posix()


def _annotation(level: str, title: str, message: str, spot: Step | Notice) -> str:
    properties = {"file": _from_the_root(spot.path)}
    if spot.cell is not None:  # a line of a cell is no line of the notebook's file
        message = f"cell {spot.cell}, line {spot.line}, column {spot.column}: {message}"
    elif spot.line is not None:
        properties |= {"line": str(spot.line), "col": str(spot.column)}
    properties["title"] = title
    listed = ",".join(f"{key}={printable(value.translate(_PROPERTY_ESCAPES))}" for key, value in properties.items())
    return f"::{level} {listed}::{printable(message.translate(_MESSAGE_ESCAPES))}"
