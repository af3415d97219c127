"""Small edits of a formula's own text that may turn a step into its repair. Whoever asks must read each one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from symbolic_it.core.claims import Relation
from symbolic_it.render.latex import SIGNS, latex
from symbolic_it.syntax.document.changes import Change, changed
from symbolic_it.syntax.document.model import Formula
from symbolic_it.syntax.formula.layout import Member, Sign
from symbolic_it.syntax.tokens import TOKEN, Token, split, tokenize

_LAYOUT = ("&", "\\\\")
_OPENERS, _CLOSERS = ("(", "[", "{", r"\{"), (")", "]", "}", r"\}")
# What stands between two operands, the loosest first.
_BETWEEN = (("|", r"\|", r"\mid", r"\vert", r"\Vert", r"\parallel"), (";",), (",",), ("-", "+"), ("/",))
_PADDING = re.compile(r"\\(left|right|middle|[bB]igg?[lmr]?|[,;:! ])")
_MIRRORED = {"le": "ge", "ge": "le", "lt": "gt", "gt": "lt", "<": ">", ">": "<", "≤": "≥", "≥": "≤"}
_SLACK = 3  # tokens by which the author's spelling may be longer or shorter than ours


class Patch(NamedTuple):
    """New text for a range of a formula's text. A range in its place stands for the text that is there."""

    start: int
    end: int
    new: str | tuple[int, int]


def visible(text: str) -> list[str]:
    return [token.text for token in tokenize(text) if not token.is_blank]


def tokens_of(formula: Formula, member: Member) -> list[Token]:
    found = (token for token in tokenize(formula.text[member.start :], member.start) if not token.is_blank)
    return [token for token in found if token.text not in _LAYOUT][: len(visible(member.text))]


def end_of(token: Token) -> int:
    return token.at + len(token.text)


def for_sign(sign: Sign, repair: Relation) -> Iterator[list[Patch]]:
    mirrored = re.sub("|".join(_MIRRORED), lambda found: _MIRRORED[found[0]], sign.text, count=1)
    for text in dict.fromkeys((mirrored, SIGNS[repair.op])):
        yield [Patch(sign.start, sign.start + len(sign.text), text)]


def for_side(tokens: Sequence[Token], old: str, new: str) -> Iterator[list[Patch]]:
    """`old` and `new` are the side as we print it, before and after. Edits that keep more of the text come first."""
    gone, come = _difference(old, new)
    ranges = [
        (start, start + size)
        for size in sorted(range(max(0, len(gone) - _SLACK), len(gone) + _SLACK + 1), key=lambda n: abs(n - len(gone)))
        for start in range(len(tokens) - size + 1)
    ]
    ranges.sort(key=lambda found: [token.text for token in tokens[found[0] : found[1]]] != gone)
    if gone and come:
        yield from _swaps(tokens)
    for start, stop in ranges:
        if start < stop:
            yield [Patch(tokens[start].at, end_of(tokens[stop - 1]), come)]
        elif come:
            is_after = start == len(tokens) or (start > 0 and come[0] in "^_")
            at = end_of(tokens[start - 1]) if is_after else tokens[start].at
            yield [Patch(at, at, come)]


def printed_sides(goal: Relation) -> tuple[str, str]:
    return latex(goal.lhs, among=[goal]), latex(goal.rhs, among=[goal])


def _difference(old: str, new: str) -> tuple[list[str], str]:
    """The tokens that go, and the text that comes."""
    before, after = split(old), split(new)
    same = _shared_start(before, after)
    before, after = before[same:], after[same:]
    same = _shared_start(before[::-1], after[::-1])
    return visible("".join(before[: len(before) - same])), "".join(after[: len(after) - same]).strip()


def _shared_start(first: list[str], second: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, first, second)))


def _swaps(tokens: Sequence[Token]) -> Iterator[list[Patch]]:
    texts = [token.text for token in tokens]
    for at, text in enumerate(texts[:-1]):
        rank = next((rank for rank, signs in enumerate(_BETWEEN) if text in signs), None)
        is_double = (text, texts[at + 1]) in (("}", "{"), ("|", "|"))
        if rank is None and not is_double:
            continue
        stops = [] if rank is None else [sign for signs in _BETWEEN[: rank + 1] for sign in signs]
        left = _operand(tokens[:at][::-1], _CLOSERS, _OPENERS, stops)[::-1]
        right = _operand(tokens[at + 1 + is_double :], _OPENERS, _CLOSERS, stops)
        if left and right:
            first, second = (left[0].at, end_of(left[-1])), (right[0].at, end_of(right[-1]))
            yield [Patch(*first, second), Patch(*second, first)]


def _operand(tokens: Sequence[Token], inward: Sequence[str], outward: Sequence[str], stops: list[str]) -> list[Token]:
    found, depth = [], 0
    for token in tokens:
        depth += (token.text in inward) - (token.text in outward)
        if depth < 0 or (depth == 0 and token.text in stops):
            break
        found.append(token)
    solid = [number for number, token in enumerate(found) if not _PADDING.fullmatch(token.text)]
    if not solid:
        return []
    # A `\left` belongs to the bracket after it, which in reverse order comes before it.
    first, last = solid[0], solid[-1]
    if inward == _OPENERS:
        first -= first > 0 and found[first].text in _OPENERS
    else:
        last += last + 1 < len(found) and found[last].text in _OPENERS
    return found[first : last + 1]


def patched(formula: Formula, patches: Sequence[Patch]) -> str:
    text = formula.text
    return changed(
        text, [_spaced(text, a, b, new if isinstance(new, str) else text[slice(*new)]) for a, b, new in patches]
    )


def in_source(formula: Formula, patches: Sequence[Patch]) -> tuple[Change, ...]:
    """Where a patch cuts through a macro, these do not make the same formula, so the caller must scan them again."""
    text = formula.source.text
    return tuple(
        _spaced(text, *_span(formula, a, b), new if isinstance(new, str) else text[slice(*_span(formula, *new))])
        for a, b, new in patches
    )


def _span(formula: Formula, start: int, end: int) -> tuple[int, int]:
    if start == end and start < len(formula.text) and formula.text[start] not in " \n})":
        return formula.origins[start], formula.origins[start]
    last = formula.origins[end - 1]
    token = TOKEN.match(formula.source.text, last)
    stop = token.end() if token else last
    if start == end:
        return stop, stop
    return min(formula.origins[start], stop), stop


def _spaced(text: str, start: int, end: int, new: str) -> Change:
    """Keeps a command from running into a letter, and leaves no doubled space."""
    if not new and text[end : end + 1] == " " and text[start - 1 : start] in (" ", "{", "("):
        end += 1
    ends_in_command = re.compile(r"\\[A-Za-z]+\Z").search
    if ends_in_command(new) and text[end : end + 1].isalpha():
        new += " "
    if ends_in_command(text[max(0, start - 40) : start]) and (new or text[end:])[:1].isalpha():
        new = " " + new
    return Change(start, end, new)
