"""The options that several commands share, and the two streams that they write to."""

from __future__ import annotations

import os
import re
import sys
from enum import StrEnum
from typing import Annotated, TextIO

import typer

EXIT_STATUS = {"proved": 0, "refuted": 1, "conditional": 1, "open": 3}


class ChainFormat(StrEnum):
    TEXT = "text"
    LATEX = "latex"
    MARKDOWN = "markdown"


def not_an_option(text: str) -> str:
    if re.match(r"--[a-z]{2}", text):
        raise typer.BadParameter(f"there is no option {text!r}")
    return text


def _positive(seconds: float) -> float:
    if not 0 < seconds < float("inf"):
        raise typer.BadParameter("it must be a number of seconds above 0")
    return seconds


Assume = Annotated[
    list[str] | None, typer.Option("--assume", metavar="FORMULA", help="A hypothesis or a definition. Repeatable.")
]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", callback=_positive, help="The time limit for each claim.")]


def has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def emit(text: str, end: str = "\n") -> None:
    """Writes a result. A closed pipe ends the run as SIGPIPE would: silently, and with no status of a verdict."""
    try:
        print(text.rstrip("\n"), end=end, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        raise typer.Exit(141) from None
