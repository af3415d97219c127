"""The phrases of every language, as patterns. Their scripts differ, so no language has to be detected."""

from __future__ import annotations

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

FORMULA = "\ufffc"  # stands for each formula in the text of a sentence
_NOTHING = "(?!)"


@cache
def _languages() -> list[dict[str, Any]]:
    folder = files(__package__).joinpath("phrases")
    return [tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(folder.iterdir(), key=str)]


@cache
def source(table: str, key: str) -> str:
    """A regular expression for any of the phrases under this key."""
    choices = []
    for language in _languages():
        if phrases := language.get(table, {}).get(key):
            choice = "|".join(phrases).replace("@", FORMULA)
            # Not `\b`: to it, a Chinese character beside an English word is a part of the word.
            choices.append(rf"(?:(?<![a-z])|(?![a-z]))(?:{choice})(?![a-z])" if language["whole_words"] else choice)
    return f"(?:{'|'.join(choices) or _NOTHING})"


@cache
def phrase(table: str, key: str) -> re.Pattern[str]:
    return re.compile(source(table, key), re.IGNORECASE)


@cache
def keys(table: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(key for language in _languages() for key in language.get(table, {})))
