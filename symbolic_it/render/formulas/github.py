"""A formula's tree as LaTeX that GitHub's MathJax accepts, even in the cell of a table."""

from __future__ import annotations

import re

from symbolic_it.render.formulas.tex import TexPrinter
from symbolic_it.render.formulas.tree import Row, Words
from symbolic_it.render.report_safety import printable

_IN_MATH = {"\\": r"\backslash{}", "<": r"{\lt}", ">": r"{\gt}", "^": r"\hat{}", "~": r"{\sim}", "`": "{}'", "|": "|"}
_IN_MATH |= {character: "\\" + character for character in "%#&_${}"}


def _words(words: Words) -> str:
    """MathJax has no escapes inside `\\text`, so special characters step out into math."""
    parts = re.split(f"([{re.escape(''.join(_IN_MATH))}])", printable(words.text.replace("\n", " ")))
    shown = [_IN_MATH.get(part) or f"\\{words.font}{{{part}}}" for part in parts if part]
    return shown[0] if len(shown) == 1 else f"{{{''.join(shown)}}}"


def github_tex(row: Row) -> str:
    tex = TexPrinter(_words).row(row)
    tex = re.sub(r"\\operatorname\*?\{([^{}]*)\}", r"\\mathop{\\mathrm{\1}}", tex)  # GitHub refuses that command
    return re.sub(r"\\\\|\\?\|", lambda bar: {"|": r"\vert ", r"\|": r"\Vert "}.get(bar[0], bar[0]), tex).strip()
