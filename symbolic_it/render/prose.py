"""Prose in which `$...$` holds LaTeX and all else is text."""

from __future__ import annotations

import re

# As in Markdown, a price is no formula: "$5 and $6".
_MATH = re.compile(r"(?<!\\)\$(?=\S)([^$]+?)(?<=\S)\$(?!\d)")
TEX_ESCAPES = {
    **{character: "\\" + character for character in "%#&_${}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"},
}


def split_prose(prose: str) -> list[str]:
    """Text and formulas in turn, starting with text."""
    return _MATH.split(prose)
