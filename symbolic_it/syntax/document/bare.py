"""Finds formulas that have no delimiters, as in a web page that was saved as text.

Saving also drops signs and superscripts, and what is left of such a formula is false through no fault of its author.
So a run of symbols counts only if it still holds LaTeX, or is made of nothing but information measures.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from symbolic_it.syntax.tokens import COMMAND

_ATOM = re.compile(rf"(?P<command>{COMMAND})|(?P<word>[A-Za-z]{{2,}}(?:['’][a-z]+)?)|(?P<stop>[.,:;](?!\S))|\s+|.")
_SYMBOL = re.compile(r"[-+*/=<>|!'^_&~.,;:()\[\]{}0-9A-Za-z\u0370-\u03ff\u2016\u2190-\u22ff·×]")
_FUNCTION = re.compile(r"log|ln|lg|exp|max|min|sup|inf|lim|sin|cos|tanh?|det|Pr|KL|Var|Cov|bits?|nats?")
_SHORT_WORD = re.compile(r"a[mnst]|b[ey]|[dgnst]o|[hmw]e|i[efnst]|o[fnr]|u[ps]|eg|vs", re.IGNORECASE)
_RELATION = re.compile(r"[=<>≤≥≠≈]|\\(?:[lg]eq?|neq?|approx|equiv|sim|in|perp|to|triangleq|[lg]eqslant)(?![A-Za-z])")
_LATEX = re.compile(r"\\[A-Za-z]{2}|[_^]\{")
_MEASURES = re.compile(r"(?:[HID]\([A-Z][A-Z0-9_,;| ]*\)|[-+=<>≤≥\d\s])+")
_CONTINUES = re.compile(r"(?:[-+=<>]|\\\\|\\(?:cdot|times|[lg]eq?))[ \t]*$")


def bare_formulas(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for first, last in _runs(text, start, end):
        first, last = _trimmed(text, first, last)
        run = text[first:last]
        if _RELATION.search(run) and (_LATEX.search(run) or ("(" in run and _MEASURES.fullmatch(run))):
            yield first, last


def _runs(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The stretches that no word, no end of a sentence and no end of a line interrupts."""
    first, braces, brackets = start, 0, 0
    for atom in _ATOM.finditer(text, start, end):
        piece = atom[0]
        if "\n" in piece:
            before = text[max(first, atom.start() - 20) : atom.start()]
            joined = braces > 0 or _CONTINUES.search(before) or text.startswith(("+", "&"), atom.end())
            ends = piece.count("\n") > 1 or not joined or before.strip() == "-"
        elif braces > 0 or atom["command"] or piece.isspace():
            ends = False
        elif atom["word"]:
            ends = _is_prose(piece, text[atom.start() - 1 : atom.start()], text[atom.end() : atom.end() + 1])
        else:
            ends = brackets <= 0 if atom["stop"] else not _SYMBOL.match(piece)
        braces += (piece == "{") - (piece == "}")
        brackets += (piece in "([") - (piece in ")]")
        if ends:
            yield first, atom.start()
            first, braces, brackets = atom.end(), 0, 0
    yield first, end


def _is_prose(word: str, before: str, after: str) -> bool:
    if _FUNCTION.fullmatch(word) or before in ("_", "^") or after in ("_", "^") or (before, after) == ("(", ")"):
        return False
    if len(word) == 2:
        return _SHORT_WORD.fullmatch(word) is not None
    return not (after == "(" and (len(word) == 3 or word.endswith(("log", "ln"))))


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """Without a bullet, an article, an equation's number, or a bracket that belongs to the sentence."""
    run = text[start:end]
    opens_line = start == 0 or text[start - 1] == "\n"
    lead = r"\s*(?:(?:\*|\(?\d+\)|-(?! \\(?:sum|int|log|ln|frac))) +)?" if opens_line else r"\s*"
    head = re.match(lead + r"(?:[aA] +(?=[A-Z]))?", run)
    first = head.end() if head else 0
    run = run[first:].rstrip()
    tail = re.search(r" \(\d+(?:\.\d+)?\)$", run[-12:])
    if tail and not re.search(r"(?:[-+=/]|\\[a-z]+|log|ln)$", run[: -len(tail[0])].rstrip()[-20:]):
        run = run[: -len(tail[0])].rstrip()
    if text[end : end + 1].isalpha() and run.endswith((" a", " A", " I", " (", " -")):
        run = run[:-2].rstrip()
    surplus = run.count("(") - run.count(")")
    if surplus > 0 and run.startswith("("):
        first, run = first + 1, run[1:]
    elif surplus < 0 and run.endswith(")"):
        run = run[:-1]
    return start + first, start + first + len(run)
