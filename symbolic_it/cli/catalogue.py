"""The commands `list` and `show`."""

from __future__ import annotations

import json
from enum import StrEnum
from itertools import groupby
from typing import Annotated

import typer

from symbolic_it.cli.options import ChainFormat, emit


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def list_(format: Annotated[Format, typer.Option(help="How to print it.")] = Format.TEXT) -> None:
    """List the derivations of the catalogue, by topic."""
    from symbolic_it.derivations import catalogue

    entries = catalogue()
    if format is Format.JSON:
        emit(json.dumps([{"name": entry.name, "title": entry.title, "topic": entry.topic} for entry in entries]))
        return
    width = max(len(entry.name) for entry in entries)
    topics = [
        "\n".join([f"{title} ({name})", *(f"  {entry.name:{width}}  {entry.title}" for entry in members)])
        for (title, name), members in groupby(entries, lambda entry: (entry.topic, entry.topic_name))
    ]
    emit("\n\n".join(topics))


def show(
    name: Annotated[str, typer.Argument(metavar="NAME", help="An entry, a topic, `all`, or a Python file.")],
    format: Annotated[ChainFormat, typer.Option(help="How to print it.")] = ChainFormat.TEXT,
) -> None:
    """Print a derivation, with a reason for each line."""
    from symbolic_it.derivations import load
    from symbolic_it.render.chain import render

    emit(render([entry.derivation.worked for entry in load(name)], format.value))
