"""`symbolic-it handout`."""

from __future__ import annotations

import gc
import os
import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from symbolic_it.core.chain import Worked

_MOST_WORKERS = 4
_ALLOCATIONS_PER_COLLECTION = 50_000  # terms hold no cycles, so frequent collections only cost time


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
    variants: Annotated[
        int | None, typer.Option(metavar="N", help="A class set: N worksheets, each with its key, named after OUT.")
    ] = None,
    marks: Annotated[
        str, typer.Option(metavar="all|errors|none", help="Which steps of your notes get their verdict in the margin.")
    ] = "errors",
    reasons: Annotated[
        bool, typer.Option("--reasons", help="Add a reason, or the missing lines, to the proved steps of your notes.")
    ] = False,
) -> None:
    """Make a handout that is ready to print, from derivations or from your notes."""
    from symbolic_it.api import handouts
    from symbolic_it.handouts.model import HandoutWarning
    from symbolic_it.render.report_safety import one_line

    handouts.checked_options(output, layout, paper, base)
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    found = [part for source in sources for part in handouts.resolved(source)]
    with warnings.catch_warnings(record=True, action="always", category=HandoutWarning) as caught:
        handouts.handout(
            *_proved(found, partial(handouts.draw_ahead, output=output, base=base)),
            output=output,
            title=title,
            author=author,
            paper=paper,
            layout=layout,
            base=base,
            exercises=exercises,
            solutions=solutions,
            seed=seed,
            variants=variants,
            marks=marks,
            reasons=reasons,
        )
    for warning in caught or ():
        print(f"warning: {one_line(str(warning.message))}", file=sys.stderr)


def _proved(sources: list[Any], warm_up: Callable[[list[Worked]], None]) -> list[Any]:
    """Proofs take most of the time, so topics of the catalogue go to processes of their own."""
    if len({source.topic for source in sources if not isinstance(source, Path)}) < 2:
        return sources
    from symbolic_it.api.workers import in_parallel
    from symbolic_it.derivations import catalogue

    names = {id(entry): entry.name for entry in catalogue()}
    topics: dict[str, list[str]] = {}
    for source in sources:
        if id(source) in names:
            topics.setdefault(source.topic, []).append(names[id(source)])
    calls = [(topic,) for topic in sorted(topics.values(), key=len, reverse=True)]
    proved: dict[str, Worked] = {}
    for _, topic in in_parallel(_prove_entries, calls, min(os.cpu_count() or 1, _MOST_WORKERS)) if calls else ():
        proved |= {worked.name: worked for worked in topic}
        warm_up(topic)
    return [proved[names[id(source)]] if id(source) in names else source for source in sources]


def _prove_entries(names: list[str]) -> list[Worked]:
    from symbolic_it.derivations import load

    try:
        return [entry.derivation.worked for name in names for entry in load(name)]
    except ValueError as error:  # a subclass with arguments of its own would not survive the way back
        raise ValueError(str(error)) from None
