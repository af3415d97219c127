"""The command `check`."""

from __future__ import annotations

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symbolic_it.cli.certificates import Certificates, place_of, write_certificates
from symbolic_it.cli.options import Assume, Timeout

if TYPE_CHECKING:
    from symbolic_it.api.checking import Task


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"


def check(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files, folders, or - for standard input.")],
    format: Annotated[Format, typer.Option(help="How to report.")] = Format.TEXT,
    strict: Annotated[
        bool, typer.Option("--strict", help="Fail unless every step is proved or given, and nothing is left unread.")
    ] = False,
    assume: Assume = None,
    timeout: Timeout = 10,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Use this many cores. The default is all.")
    ] = None,
    unchecked: Annotated[bool, typer.Option("--unchecked", help="List the open and unread steps too.")] = False,
    verbose: Annotated[bool, typer.Option("--verbose", help="Show every step.")] = False,
    stdin_filename: Annotated[
        str, typer.Option(metavar="NAME", help="The name of standard input, which gives its format.")
    ] = "-",
    force_exclude: Annotated[
        bool, typer.Option("--force-exclude", help="Apply the setting `exclude` to named files too.")
    ] = False,
    certificates: Certificates = None,
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Neither use nor keep earlier verdicts.")] = False,
    fix: Annotated[bool, typer.Option("--fix", help="Apply the repairs that leave no doubt.")] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Print what --fix would change, and change nothing.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Check again whenever a file is saved.")] = False,
) -> None:
    """Check every step of notes in Markdown, LaTeX, notebooks or text.

    Exit status: 0 if nothing is refuted, 1 if a step is, 2 for a bad call or a file that cannot be opened.
    """
    from symbolic_it.api.checking import Options, Task
    from symbolic_it.api.workers import cores
    from symbolic_it.checker.cache import user_cache
    from symbolic_it.cli.diagnostics import Style, checked, print_report
    from symbolic_it.syntax.document.discovery import documents

    if "-" in paths and (fix or diff or watch):
        raise typer.BadParameter("--fix, --diff and --watch need files, and not standard input")
    if diff and (fix or format is not Format.TEXT):
        raise typer.BadParameter("--diff goes with neither --fix nor --format")
    cache = None if no_cache else user_cache()
    options = Options(tuple(assume or ()), timeout, jobs or cores(), cache, keeps_terms=certificates is not None)
    style = Style(format.value, strict, verbose, unchecked)
    named = [Path(path) for path in paths if path != "-"]

    def once() -> int:
        found = documents(named, force_exclude)
        tasks = [Task(path, settings) for path, settings in found.documents]
        if "-" in paths:
            tasks.append(_standard_input(Path(stdin_filename)))
        if not tasks and force_exclude and not any(path.is_dir() for path in named):
            print("nothing checked: the settings exclude every file", file=sys.stderr)
            return 0
        failure = 0
        if fix or diff:
            from symbolic_it.cli.fix import repair

            report = checked(tasks, options, found.passed_over)
            failure = repair(tasks, report, options, writes=fix)
        if not diff:
            report = print_report(tasks, options, found.passed_over, style)
        write_certificates(certificates, ((place_of(step), step) for step in report.steps))
        return failure or report.exit_status(strict=strict)

    if watch:
        from symbolic_it.cli.watch import on_every_save

        on_every_save(named, once)
    else:
        raise typer.Exit(once())


def _standard_input(name: Path) -> Task:
    from symbolic_it.api.checking import Task
    from symbolic_it.syntax.document.files import DocumentError, read_stream
    from symbolic_it.syntax.settings import find_settings

    settings = find_settings(name.parent)
    try:
        return Task(name, settings, read_stream(sys.stdin.buffer, name, settings.encoding))
    except DocumentError as error:
        raise DocumentError(f"standard input: {error}") from None
