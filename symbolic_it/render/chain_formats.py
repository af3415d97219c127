"""How each block of a derivation looks in each format. Prose is text, in which `$...$` holds LaTeX."""

from __future__ import annotations

import itertools
import math
import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from symbolic_it.core.chain import Chain
from symbolic_it.core.claims import Relation
from symbolic_it.core.terms import Prop
from symbolic_it.render.latex import SIGNS, latex
from symbolic_it.render.prose import TEX_ESCAPES, split_prose
from symbolic_it.render.report_safety import one_line
from symbolic_it.render.text import plain, text

WIDTH = 100  # of a terminal
PAGE = 108  # characters of a typeset line, roughly
_SHORT_START = 24  # a longer first line stands on a row of its own
_PER_ROW = 5
_TEX_ESCAPES = str.maketrans(TEX_ESCAPES)
_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2.2cm]{geometry}
\usepackage{amsmath,amssymb}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
\setlength{\emergencystretch}{4em}
\allowdisplaybreaks
\begin{document}"""


def _prose(prose: str, words: Callable[[str], str], formula: Callable[[str], str] = "${}$".format) -> str:
    pieces = split_prose(one_line(prose))
    return "".join(formula(piece) if place % 2 else words(piece) for place, piece in enumerate(pieces))


def _plain_prose(prose: str) -> str:
    return _prose(prose, str, plain)


def _tex_prose(prose: str) -> str:
    return _prose(prose, lambda words: words.translate(_TEX_ESCAPES))


class TextFormat:
    def document(self, blocks: list[str], titled: bool) -> str:
        return "\n\n".join(blocks)

    def heading(self, title: str, level: int) -> str:
        title = _plain_prose(title)
        return f"{title}\n{'=-'[level - 1] * len(title)}"

    def paragraph(self, prose: str, lead: str = "") -> str:
        return textwrap.fill(f"{lead} {_plain_prose(prose)}".strip(), WIDTH, break_on_hyphens=False)

    def aside(self, words: str, formulas: Sequence[str]) -> str:
        """Relations that are mentioned and not claimed."""
        return textwrap.fill(f"{words} {'; '.join(map(plain, formulas))}.", WIDTH)

    def givens(self, lead: str, props: Sequence[Prop]) -> str:
        return f"{lead}\n" + "\n".join(f"    {text(prop)}" for prop in props)

    def display(self, prop: Prop, reason: str = "") -> str:
        return f"    {text(prop)}" + (f"    [{_plain_prose(reason)}]" if reason else "")

    def chain(self, chain: Chain) -> str:
        rows = [
            (f"  {plain(SIGNS[line.op])} {text(line.term, among=chain.terms)}", _plain_prose(line.reason))
            for line in chain.lines
        ]
        column = max((_columns(row) for row, reason in rows if len(row) + len(reason) < WIDTH), default=0)
        shown = (f"{row}{' ' * (column - _columns(row))}    [{reason}]" if reason else row for row, reason in rows)
        return "\n".join([f"    {text(chain.start, among=chain.terms)}", *shown])


def _columns(row: str) -> int:
    """An accent takes no column of its own."""
    return sum(not unicodedata.combining(character) for character in row)


def _rows(chain: Chain, width: float = math.inf) -> str:
    """The rows of an alignment. If the reasons would not fit beside the lines, each goes under its own."""
    start = len(text(chain.start))
    left = start if start <= _SHORT_START else 0
    middle = max((len(text(line.term)) for line in chain.lines), default=0)
    right = max((len(_plain_prose(line.reason)) for line in chain.lines), default=0)
    between = " && " if left + middle + right <= width else " \\\\\n& \\qquad\\quad "
    first, *terms = (latex(term, among=chain.terms) for term in chain.terms)
    rows = [
        f"&{SIGNS[line.op]} {term}" + rf"{between}\text{{({_tex_prose(line.reason)})}}" * bool(line.reason)
        for line, term in zip(chain.lines, terms, strict=True)
    ]
    if not rows:
        return first
    return (f"{first}\n" if left else f"& {first} \\\\\n") + " \\\\\n".join(rows)


def _side_by_side(props: Sequence[Prop]) -> Iterator[str]:
    """Short relations share a row."""
    for short, group in itertools.groupby(props, lambda prop: isinstance(prop, Relation) and len(text(prop)) < 16):
        shown = list(map(latex, group))
        size = _PER_ROW if short else 1
        yield from (r", \qquad ".join(shown[at : at + size]) for at in range(0, len(shown), size))


def _with_reason(prop: Prop, reason: str) -> str:
    return latex(prop) + (rf" \qquad \text{{({_tex_prose(reason)})}}" if reason else "")


def _markdown_words(words: str) -> str:
    return re.sub(r"[\\`*_\[<>#$&|~]", lambda sign: f"&#{ord(sign[0])};", words)


class MarkdownFormat(TextFormat):
    r"""Formulas stand in GitHub's code-like delimiters. Between bare dollars, CommonMark would turn `\|` into `|`."""

    inline, block = "$`{}`$", "```math\n{}\n```"

    def heading(self, title: str, level: int) -> str:
        return f"{'#' * level} {self.paragraph(title)}"

    def paragraph(self, prose: str, lead: str = "") -> str:
        escaped = _prose(prose, _markdown_words, self.inline.format)
        return f"**{lead}** {escaped}".strip() if lead else escaped

    def aside(self, words: str, formulas: Sequence[str]) -> str:
        return f"{words} {'; '.join(f'`{plain(formula)}`' for formula in formulas)}."

    def givens(self, lead: str, props: Sequence[Prop]) -> str:
        displays = (f"<!-- it: given -->\n{self.block.format(row)}" for row in _side_by_side(props))
        return "\n\n".join([f"**{lead}**", *displays])

    def display(self, prop: Prop, reason: str = "") -> str:
        return self.block.format(_with_reason(prop, reason))

    def chain(self, chain: Chain) -> str:
        return self.block.format(f"\\begin{{aligned}}\n{_rows(chain)}\n\\end{{aligned}}")


class NotebookFormat(MarkdownFormat):
    """Jupyter takes formulas out before it reads the Markdown, and knows only dollars."""

    inline, block = "${}$", "$$\n{}\n$$"


class LatexFormat(TextFormat):
    def document(self, blocks: list[str], titled: bool) -> str:
        # A blank line before a display would leave a gap above it.
        body = re.sub(r"\n\n(?=\\begin|\\\[)", "\n", "\n\n".join(blocks))
        return f"{_PREAMBLE}\n\n{body}\n\n\\end{{document}}" if titled else body

    def heading(self, title: str, level: int) -> str:
        return rf"\{'sub' * (level - 1)}section*{{{_tex_prose(title)}}}"

    def paragraph(self, prose: str, lead: str = "") -> str:
        return rf"\textbf{{{lead}}} {_tex_prose(prose)}".strip() if lead else _tex_prose(prose)

    def aside(self, words: str, formulas: Sequence[str]) -> str:
        return f"{words} {'; '.join(f'${formula}$' for formula in formulas)}."

    def givens(self, lead: str, props: Sequence[Prop]) -> str:
        rows = " \\\\\n".join(_side_by_side(props))
        return f"\\textbf{{{lead}}}\n\\begin{{gather*}}\n{rows}\n\\end{{gather*}}"

    def display(self, prop: Prop, reason: str = "") -> str:
        return rf"\[ {_with_reason(prop, reason)} \]"

    def chain(self, chain: Chain) -> str:
        return f"\\begin{{align*}}\n{_rows(chain, PAGE)}\n\\end{{align*}}"
