"""`symbolic-it handout`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from symbolic_it.derivations import Entry


def handout(
    sources: Annotated[
        list[str],
        typer.Argument(metavar="SOURCE...", help="A name or a topic from `list`, `all`, a Python file, or notes."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT", help="A .pdf, .tex, .html or .md file.")],
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="By default, the topic's.")] = None,
    author: Annotated[str, typer.Option(metavar="TEXT", help="Printed under the title.")] = "",
    paper: Annotated[str, typer.Option(metavar="a4|letter|a5", help="The paper size.")] = "a4",
    layout: Annotated[
        str, typer.Option(metavar="article|slides|fragment", help="Slides are .tex or .pdf; a fragment is .tex.")
    ] = "article",
    base: Annotated[
        str | None, typer.Option(metavar="2|e|10", help="The base of logs in examples and figures.")
    ] = None,
    exercises: Annotated[bool, typer.Option("--exercises", help="Set exercises in place of the working.")] = False,
    solutions: Annotated[bool, typer.Option("--solutions", help="Set exercises, and add their key.")] = False,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Which variant of the exercises.")] = None,
) -> None:
    """Make a handout that is ready to print, from derivations or from your notes."""
    from symbolic_it.api import handouts

    handouts.handout(
        *(found for source in sources for found in _resolved(source)),
        output=output,
        title=title,
        author=author,
        paper=paper,
        layout=layout,
        base=base,
        exercises=exercises,
        solutions=solutions,
        seed=seed,
    )


def _resolved(source: str) -> list[Entry] | list[Path]:
    """A bare word is a name in the catalogue, even if a file is called that: `./name` means the file."""
    if not re.fullmatch(r"[\w-]+|.+\.py(:.+)?", source):
        return [Path(source)]
    from symbolic_it.derivations import catalogue, load

    return catalogue() if source == "all" else load(source)
