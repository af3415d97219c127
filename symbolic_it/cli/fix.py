"""The options `--fix` and `--diff`."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from symbolic_it.api.checking import Options, Task
from symbolic_it.api.fixing import rewrites
from symbolic_it.cli.diagnostics import print_problems
from symbolic_it.cli.options import emit
from symbolic_it.core.reports import Report
from symbolic_it.core.results import Verdict
from symbolic_it.render.report_safety import one_line, printable
from symbolic_it.syntax.document.files import DocumentError


def repair(tasks: Sequence[Task], report: Report, options: Options, writes: bool) -> int:
    """Writes the repairs, or else prints them. The exit status is 2 if a file had to be left alone, and otherwise 0."""
    # A file with an error, such as a misspelt directive, may not say what its author means.
    sound = (file for file in report.files if not file.has_error)
    mendable = {file.path for file in sound for step in file.steps if step.verdict is Verdict.REFUTED and step.repair}
    status = count = 0
    for task in (task for task in tasks if str(task.path) in mendable):
        try:
            for rewrite in rewrites(task.path, task.settings, options.assume, options.timeout, options.cache):
                if writes:
                    rewrite.write()
                    _say(f"{rewrite.path}: {_repairs(rewrite.repairs)} applied")
                else:  # for `patch` it must be exact
                    emit(printable(rewrite.diff().replace("\r\n", "\n")) if sys.stdout.isatty() else rewrite.diff())
                count += rewrite.repairs
        except DocumentError as error:
            _say(f"error: {task.path} is not repaired: {error}")
            status = 2
    if not writes:
        print_problems(report)
        _say(f"--fix would apply {_repairs(count)}; steps refuted: {report.counts[Verdict.REFUTED]}")
    return status


def _repairs(count: int) -> str:
    return f"{count} repair{'s' * (count != 1)}"


def _say(text: str) -> None:
    print(one_line(text), file=sys.stderr)
