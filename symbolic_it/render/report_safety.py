"""Keeps users' text from acting on the terminal that shows it."""

from __future__ import annotations

import re

_LONGEST = 600  # characters of a reason or a detail
# Control characters but the line feed, the marks that reorder text, and halves of surrogate pairs.
_ACTIVE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One character takes the place of each one that is replaced, so columns stay where they are."""
    return _ACTIVE.sub(lambda match: " " if match[0] == "\t" else "\ufffd", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def shortened(text: str) -> str:
    return one_line(text[:_LONGEST]) + "…" * (len(text) > _LONGEST)
