"""TeX's tokens, each with the offset at which it was written."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

COMMAND = r"\\[A-Za-z]+|\\."
TOKEN = re.compile(rf"{COMMAND}|%.*\n?[ \t]*|\s+|.")


class Token(NamedTuple):
    """A command, a comment, a run of white space or one other character."""

    text: str
    at: int

    @property
    def is_blank(self) -> bool:
        return self.text.isspace() or self.text[0] == "%"


def tokenize(text: str, offset: int = 0) -> list[Token]:
    return [Token(match[0], offset + match.start()) for match in TOKEN.finditer(text)]


def split(text: str) -> list[str]:
    return TOKEN.findall(text)


def joined(tokens: Iterable[Token]) -> str:
    return spelled(tokens)[0]


def spelled(tokens: Iterable[Token]) -> tuple[str, list[int]]:
    """The text of the tokens without their comments, and the origin of each of its characters."""
    parts: list[str] = []
    origins: list[int] = []
    after_word = False
    for text, at in tokens:
        if text[0] == "%":
            continue
        if after_word and text[0].isalpha() and text.isascii():
            parts.append(" ")
            origins.append(at)
        parts.append(text)
        origins += [at] * len(text)
        after_word = text[0] == "\\" and text[-1].isalpha()
    return "".join(parts), origins
