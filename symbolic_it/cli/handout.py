"""`symbolic-it handout`."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from symbolic_it.core.chain import Worked
    from symbolic_it.derivations import Entry

_MOST_WORKERS = 4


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

    handouts.check_output(output, layout)
    handouts.handout(
        *_proved([found for source in sources for found in _resolved(source)]),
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

    return list(catalogue() if source == "all" else load(source))


def _proved(sources: list[Entry | Path]) -> list[Entry | Worked | Path]:
    """Proofs take most of the time, so topics of the catalogue go to processes of their own."""
    entries = [source for source in sources if not isinstance(source, Path)]
    if len({entry.topic for entry in entries}) < 2:
        return list(sources)
    from symbolic_it.api.workers import in_parallel
    from symbolic_it.derivations import catalogue

    names = {id(entry): entry.name for entry in catalogue()}
    topics: dict[str, list[str]] = {}
    for entry in entries:
        if id(entry) in names:
            topics.setdefault(entry.topic, []).append(entry.name)
    calls = [(topic,) for topic in sorted(topics.values(), key=len, reverse=True)]
    done = in_parallel(_prove_entries, calls, min(os.cpu_count() or 1, _MOST_WORKERS)) if calls else ()
    proved = {worked.name: worked for _, topic in done for worked in topic}
    return [proved[names[id(source)]] if id(source) in names else source for source in sources]


def _prove_entries(names: list[str]) -> list[Worked]:
    from symbolic_it.derivations import load

    try:
        return [entry.derivation.worked for name in names for entry in load(name)]
    except ValueError as error:  # a subclass with arguments of its own would not survive the way back
        raise ValueError(str(error)) from None
