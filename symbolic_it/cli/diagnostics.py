"""Runs a check and prints its report. Text appears file by file, in an order that does not depend on the workers."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

from symbolic_it.api.checking import Options, Task, is_final, run
from symbolic_it.cli.options import emit, has_colour
from symbolic_it.cli.progress import progress
from symbolic_it.core.reports import FileReport, Report
from symbolic_it.render.report_data import check_github, check_json
from symbolic_it.render.report_details import summary
from symbolic_it.render.report_text import file_text, problems_text


class Style(NamedTuple):
    format: str
    strict: bool
    verbose: bool
    unchecked: bool


def checked(
    tasks: Sequence[Task],
    options: Options,
    passed_over: tuple[str, ...],
    show: Callable[[FileReport], None] = lambda file: None,
) -> Report:
    """`show` gets each file that is final once those before it have ended, or when the run is interrupted."""
    early: dict[int, FileReport] = {}
    with progress([task.size for task in tasks]) as bar:

        def done(index: int, file: FileReport) -> None:
            early[index] = file
            bar.done.append(index)
            with bar.hidden():
                while (turn := len(bar.done) - len(early)) in early:
                    if is_final(ready := early.pop(turn)):
                        show(ready)

        try:
            return run(tasks, options, done, passed_over)
        except (KeyboardInterrupt, SystemExit):
            with bar.hidden():
                for index in sorted(early):
                    show(early[index])
            raise


def print_problems(report: Report) -> None:
    if problems := problems_text(report, colour=has_colour(sys.stderr)):
        print(problems, file=sys.stderr)


def print_report(tasks: Sequence[Task], options: Options, passed_over: tuple[str, ...], style: Style) -> Report:
    which = {"strict": style.strict, "verbose": style.verbose, "unchecked": style.unchecked}
    if style.format != "text":
        print_problems(report := checked(tasks, options, passed_over))
        is_json = style.format == "json"
        emit(check_json(report) if is_json else check_github(report, **which))
        return report
    shown: set[str] = set()

    def show(file: FileReport) -> None:
        shown.add(file.path)
        print_problems(Report((file,)))
        if text := file_text(file, **which, colour=has_colour(sys.stdout)):
            emit(text, end="\n\n")

    report = checked(tasks, options, passed_over, show)
    for file in report.files:
        if file.path not in shown:
            show(file)
    emit(summary(report, is_listed=any(which.values())))
    return report
