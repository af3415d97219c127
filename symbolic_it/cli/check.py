"""The command `check`."""

from __future__ import annotations

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symbolic_it.cli.certificates import Certificates, place_of, write_certificates
from symbolic_it.cli.options import Assume, Timeout, emit, has_colour
from symbolic_it.cli.progress import progress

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
    jobs: Annotated[int, typer.Option(min=1, metavar="N", help="Check this many files at a time.")] = 1,
    unchecked: Annotated[bool, typer.Option("--unchecked", help="List the open and unread steps too.")] = False,
    verbose: Annotated[bool, typer.Option("--verbose", help="Show every step.")] = False,
    stdin_filename: Annotated[
        str, typer.Option(metavar="NAME", help="The name of standard input, which gives its format.")
    ] = "-",
    force_exclude: Annotated[
        bool, typer.Option("--force-exclude", help="Apply the setting `exclude` to named files too.")
    ] = False,
    certificates: Certificates = None,
) -> None:
    """Check every step of notes in Markdown, LaTeX, notebooks or text.

    Exit status: 0 if nothing is refuted, 1 if a step is, 2 for a bad call or a file that cannot be opened.
    """
    from symbolic_it.api.checking import Task, run
    from symbolic_it.render.report_data import check_github, check_json
    from symbolic_it.render.report_text import check_text, problems_text
    from symbolic_it.syntax.document.discovery import documents

    named = [Path(path) for path in paths if path != "-"]
    found = documents(named, force_exclude)
    tasks = [Task(path, settings) for path, settings in found.documents]
    if "-" in paths:
        tasks.append(_standard_input(Path(stdin_filename)))
    if not tasks and force_exclude and not any(path.is_dir() for path in named):
        print("nothing checked: the settings exclude every file", file=sys.stderr)
        return
    with progress([task.size for task in tasks]) as done:
        report = run(tasks, assume or (), timeout, jobs, done, found.passed_over)
    if problems := problems_text(report, colour=has_colour(sys.stderr)):
        print(problems, file=sys.stderr)
    if format is Format.JSON:
        emit(check_json(report))
    elif format is Format.GITHUB:
        emit(check_github(report, strict=strict, verbose=verbose, unchecked=unchecked))
    else:
        emit(check_text(report, strict=strict, verbose=verbose, unchecked=unchecked, colour=has_colour(sys.stdout)))
    write_certificates(certificates, ((place_of(step), step) for step in report.steps))
    raise typer.Exit(report.exit_status(strict=strict))


def _standard_input(name: Path) -> Task:
    from symbolic_it.api.checking import Task
    from symbolic_it.syntax.document.files import DocumentError, read_stream
    from symbolic_it.syntax.settings import find_settings

    settings = find_settings(name.parent)
    try:
        return Task(name, settings, read_stream(sys.stdin.buffer, name, settings.encoding))
    except DocumentError as error:
        raise DocumentError(f"standard input: {error}") from None
