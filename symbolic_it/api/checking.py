"""Checks documents: each relation sign in them gets a verdict."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import cast

from symbolic_it.api.results import ShownStep
from symbolic_it.api.workers import in_parallel
from symbolic_it.checker.cache import Cache, document_key
from symbolic_it.core.errors import ReadError
from symbolic_it.core.memory import rare_collections
from symbolic_it.core.reports import FileReport, Notice, Report
from symbolic_it.core.results import Code, Step, Verdict
from symbolic_it.syntax.document.discovery import documents
from symbolic_it.syntax.document.files import DocumentError, real
from symbolic_it.syntax.document.load import load_document, scan_text
from symbolic_it.syntax.document.model import Document, Place, Problem
from symbolic_it.syntax.settings import Settings, find_settings

_TIMEOUT = 10
_LONG_FILE = 20_000  # bytes
_GRAVITY = (Verdict.REFUTED, Verdict.CONDITIONAL, Verdict.OPEN, Verdict.UNREAD, Verdict.PROVED, Verdict.GIVEN)


def check(
    *paths: str | os.PathLike[str], assume: str | Sequence[str] = (), timeout: float = _TIMEOUT, jobs: int = 1
) -> Report:
    """Checks files, and the documents within folders, under the settings nearest to each.

    `assume` holds throughout every file, and `timeout` is in seconds for each step. A file that cannot be opened, a
    wrong setting, a misspelt directive and an assumption that cannot be read each raise a `ValueError`.
    """
    found = documents(map(Path, paths))
    tasks = [Task(path, settings) for path, settings in found.documents]
    options = Options((assume,) if isinstance(assume, str) else tuple(assume), timeout, jobs)
    report = run(tasks, options, passed_over=found.passed_over)
    for file in report.files:
        _raise_errors(file)
    return report


def checked_document(path: Path) -> tuple[Document, tuple[Step, ...]]:
    """A document together with its steps, for typesetting. It raises as `check` does."""
    settings = find_settings(path.parent)
    try:
        document = load_document(path, settings)
    except DocumentError as error:
        raise DocumentError(f"{path}: {error}") from None
    report = _report(document, settings, Options())
    _raise_errors(report)
    return document, report.steps


@dataclass(frozen=True)
class Task:
    path: Path
    settings: Settings
    text: str | None = None  # of standard input; `path` then only gives the name and the format

    @property
    def size(self) -> int:
        return os.path.getsize(self.path) if os.path.isfile(self.path) else 0


@dataclass(frozen=True)
class Options:
    assume: tuple[str, ...] = ()
    timeout: float = _TIMEOUT
    jobs: int = 1
    cache: Cache | None = None
    keeps_terms: bool = True  # without them and the certificates, the cache can hold all the steps of a document


def run(
    tasks: Sequence[Task],
    options: Options,
    done: Callable[[int, FileReport], None] = lambda index, file: None,
    passed_over: tuple[str, ...] = (),
) -> Report:
    """Reports what is wrong with a file, and goes on. `done` gets the index and the report of each task that ends."""
    if not tasks:
        others = f", only documents in other formats, such as {passed_over[0]}" if passed_over else ""
        raise DocumentError(f"nothing checked: no Markdown, LaTeX, notebook or text file was found{others}")
    if not options.timeout > 0 or options.jobs < 1:
        raise ValueError("`timeout` must be above 0" if options.jobs >= 1 else "`jobs` must be 1 or more")
    reports = {}
    for index, report in _as_they_end(tasks, options):
        reports[index] = report
        done(index, report)
    return Report(tuple(_without_repeats([reports[index] for index in range(len(tasks))])), passed_over)


def _as_they_end(tasks: Sequence[Task], options: Options) -> Iterator[tuple[int, FileReport]]:
    """Workers take whole files, but all of them share one that would keep a single worker busy after the rest."""
    sizes = [task.size for task in tasks]
    least = max(_LONG_FILE, sum(sizes) / options.jobs / 2) if len(tasks) > 1 else 0
    for is_long, group in groupby(range(len(tasks)), key=lambda index: sizes[index] >= least):
        indices = list(group)
        within, across = (options.jobs, 1) if is_long else (1, options.jobs)
        calls = [(tasks[index], replace(options, jobs=within)) for index in indices]
        yield from ((indices[number], report) for number, report in in_parallel(_check, calls, across))


def is_final(file: FileReport) -> bool:
    """Whether it stands in the whole report as it is. What a document inputs, another may input too."""
    entries: list[Step | Notice] = [*file.steps, *file.problems]
    return all(entry.path == file.path for entry in entries)


def _without_repeats(files: list[FileReport]) -> Iterator[FileReport]:
    """What several documents input is reported once. If they judge a step differently, the gravest verdict stands."""
    real_path = cache(real)

    def identity(entry: Step | Notice) -> tuple[object, ...]:
        content = (entry.lhs, entry.relation, entry.rhs) if isinstance(entry, Step) else entry.message
        return real_path(entry.path), entry.cell, entry.line, entry.column, content

    steps = sorted((step for file in files for step in file.steps), key=lambda step: _GRAVITY.index(step.verdict))
    kept: dict[object, Step | Notice] = {}
    entries: list[Step | Notice] = [*steps, *(problem for file in files for problem in file.problems)]
    for entry in entries:
        kept.setdefault(identity(entry), entry)
    for file in files:
        own = tuple(step for step in file.steps if kept[identity(step)] is step)
        problems = tuple(problem for problem in file.problems if kept[identity(problem)] is problem)
        if own or problems or not (file.steps or file.problems):
            yield replace(file, steps=own, problems=problems)


def _check(task: Task, options: Options) -> FileReport:
    path = str(task.path)
    try:
        if task.text is None:
            document = load_document(task.path, task.settings)
        else:
            document = scan_text(task.text, task.path.suffix, path, task.settings)
        return _report(document, task.settings, options)
    except DocumentError as error:
        return FileReport(path, problems=(Notice(severity="error", message=str(error), path=path),))
    except (ReadError, ChildProcessError):  # an assumption or a worker is at fault, and not the file
        raise
    except Exception as error:  # a defect of ours must not cost the other files their check
        cause = f"symbolic-it failed on this file, and none of it is checked: {error!r}"
        return FileReport(path, (_unread(cause, Place(1, 1, None, path)),))


def _steps(document: Document, settings: Settings, options: Options) -> Sequence[Step]:
    cache = None if options.keeps_terms else options.cache
    key = document_key(document, settings, options.assume, options.timeout) if cache else ""
    if cache and (stored := cache.load(key)) is not None:
        return cast("Sequence[Step]", stored)
    from symbolic_it.api.long_files import Job, steps_of  # late: what the cache holds needs no prover

    with rare_collections():
        steps, is_in_time = steps_of(
            Job(document, settings, options.assume, options.timeout, options.cache), options.jobs
        )
    if not options.keeps_terms:
        steps = [replace(step, terms=None, theorems=()) for step in steps]
    if cache and is_in_time and all(step.code is not Code.DEFECT for step in steps):
        cache.store(key, tuple(steps))
    return steps


def _report(document: Document, settings: Settings, options: Options) -> FileReport:
    return file_report(document, _steps(document, settings, options))


def file_report(document: Document, found: Sequence[Step]) -> FileReport:
    """The steps, with what the scanner lost or warns of."""
    problems = [item for item in document.root.leaves() if isinstance(item, Problem)]
    steps: list[Step] = [ShownStep(**vars(replace(step, path=step.path or document.path))) for step in found]
    if lost := [_unread(problem.cause, problem.place) for problem in problems if problem.kind == "unread"]:
        ranks = {source.path: rank for rank, source in enumerate(document.sources)}
        steps = sorted(steps + lost, key=lambda step: (ranks.get(step.path, 0), step.cell or 0, step.line, step.column))
    notices = [
        Notice(severity=problem.kind, message=problem.cause, **vars(problem.place))
        for problem in problems
        if problem.kind != "unread"
    ]
    sources = {(source.path, source.cell): source for source in document.sources}
    spots = {(step.path, step.cell, step.line) for step in steps}
    spots |= {(problem.place.path, problem.place.cell, problem.place.line) for problem in problems}
    excerpts = {spot: sources[spot[:2]].line(spot[2]) for spot in spots if spot[:2] in sources}
    return FileReport(document.path, tuple(steps), tuple(notices), excerpts)


def _unread(cause: str, place: Place) -> Step:
    return ShownStep(verdict=Verdict.UNREAD, reason=cause, lhs="", relation="", rhs="", **vars(place))


def _raise_errors(file: FileReport) -> None:
    for problem in file.problems:
        if problem.severity == "error":
            place = Place(problem.line, problem.column or 1, problem.cell, problem.path) if problem.line else file.path
            raise DocumentError(f"{place}: {problem.message}")
