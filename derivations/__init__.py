"""The catalogue of derivations, written with the public API alone."""

from __future__ import annotations

import os
import re
from pathlib import Path

from . import (
    channel_coding,
    coding,
    divergence,
    entropy,
    families,
    generative_models,
    learning,
    logarithm,
    matrices,
    sequences,
    variables,
)
from .entries import Entry, choose, read_file

__all__ = ["Entry", "catalogue", "load"]

_MODULES = (
    logarithm,
    entropy,
    divergence,
    coding,
    variables,
    channel_coding,
    sequences,
    learning,
    generative_models,
    families,
    matrices,
)
_TOPICS = [module.TOPIC for module in _MODULES]


def catalogue() -> list[Entry]:
    """Every entry, topic by topic. Nothing is proved until an entry's `derivation` is asked for."""
    return [entry for topic in _TOPICS for entry in topic.entries]


def load(source: str | os.PathLike[str]) -> list[Entry]:
    """The entries that `source` names: one entry, a topic, `all`, a file `mine.py`, or its entry `mine.py:name`.

    A Python file is run. An unknown name raises a `ValueError` that gives the nearest ones.
    """
    source = os.fspath(source)
    if match := re.fullmatch(r"(.+\.py)(?::(.+))?", source):
        topic = read_file(Path(match[1]))
        return choose(match[2], [topic]) if match[2] else topic.entries
    return catalogue() if source == "all" else choose(source, _TOPICS)
