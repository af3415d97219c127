"""Entries are built, and so proved, only when they are asked for."""

from __future__ import annotations

import difflib
import runpy
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from symbolic_it import Derivation


@dataclass
class Entry:
    name: str
    title: str
    topic: str
    build: Callable[[], Derivation] = field(repr=False)
    topic_name: str = ""  # by which `load` knows the topic

    @cached_property
    def derivation(self) -> Derivation:
        return self.build().named(self.name, self.title, self.topic)


@dataclass
class Topic:
    name: str
    title: str
    entries: list[Entry] = field(default_factory=list)

    def entry(self, title: str) -> Callable[[Callable[[], Derivation]], Entry]:
        """Adds the decorated function, under its own name with hyphens."""

        def add(build: Callable[[], Derivation]) -> Entry:
            self.entries.append(Entry(build.__name__.replace("_", "-"), title, self.title, build, self.name))
            return self.entries[-1]

        return add


def choose(name: str, topics: Sequence[Topic]) -> list[Entry]:
    named = {entry.name: [entry] for topic in topics for entry in topic.entries}
    named |= {topic.name: list(topic.entries) for topic in topics}
    if name in named:
        return named[name]
    if len(topics) == 1:  # a user's file, which is short
        known = ", ".join(entry.name for entry in topics[0].entries)
        raise ValueError(f"there is no derivation {name!r} in {topics[0].name}, which has {known}")
    containing = [known for known in named if name.lower() in known]
    nearest = list(dict.fromkeys(containing + difflib.get_close_matches(name.lower(), named, cutoff=0.3)))[:4]
    raise ValueError(
        f"there is no derivation {name!r}" + (f"; the nearest are {', '.join(nearest)}" if nearest else "")
    )


def read_file(path: Path) -> Topic:
    """Runs a Python file, and takes the `Derivation`s among its global names."""
    if not path.is_file():
        raise ValueError(f"there is no file {path}")
    try:
        found = runpy.run_path(str(path))
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        cause = error if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
        raise ValueError(f"{path}{f':{lines[-1]}' if lines else ''}: {cause}") from error
    entries = [_entry(name, value, path.stem) for name, value in found.items() if isinstance(value, Derivation)]
    if not entries:
        raise ValueError(f"{path} assigns no Derivation to a name")
    return Topic(str(path), path.stem, entries)


def _entry(variable: str, derivation: Derivation, topic: str) -> Entry:
    worked = derivation.worked
    name = worked.name or variable.replace("_", "-")
    return Entry(name, worked.title or name, worked.topic or topic, lambda: derivation)
