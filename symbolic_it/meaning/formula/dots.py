r"""`a_1 + a_2 + \cdots + a_n` as a sum, and likewise a product, by finding what differs between the ends."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

from symbolic_it.meaning.formula.scope import Unmodelled
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    DOTS,
    Group,
    Number,
    Related,
    Row,
    Run,
    Scripted,
    Sym,
    Syntax,
    is_sign,
    items_of,
    letters_in,
    parts_of,
    replaced,
    run_of,
    spelling,
    split,
    with_scripts,
)

_NO_PATTERN = "the pattern of these dots is not understood"


def without_dots(items: Sequence[Syntax]) -> list[Syntax]:
    """The items of a run, with a big operator in brackets for each stretch of terms or factors that has dots."""
    at = items[items.index(DOTS)].at
    taken = letters_in(Run(tuple(items)))
    index = Sym(next(letter for letter in ("i", "j", "k", "l", "i'", "i''") if letter not in taken), at)
    terms: list[list[Syntax]] = [[Sym("+")]]
    for item in items:
        terms.append([item]) if is_sign(item, "+", "-") else terms[-1].append(item)
    terms = [term for term in terms if len(term) > 1]
    for place, term in enumerate(terms):
        if term[1:] == [DOTS]:
            if 1 < place == len(terms) - 1 and terms[place - 2][0] == terms[place - 1][0] == term[0]:
                count, made = _series([run_of(other[1:]) for other in terms[:place]], index)
                if any(other[0] != term[0] for other in terms[place - count : place]):
                    raise Unmodelled(_NO_PATTERN, at)
                terms[place - count :] = [[term[0], made]]
                break
            if not 0 < place < len(terms) - 1 or len({other[0] for other in terms[place - 1 : place + 2]}) > 1:
                raise Unmodelled(_NO_PATTERN, at)
            before, last = [run_of(other[1:]) for other in terms[:place]], run_of(terms[place + 1][1:])
            count, made = _growing(r"\sum", before, last, index) or _operator(r"\sum", before, last, index)
            if any(other[0] != term[0] for other in terms[place - count : place]):
                raise Unmodelled(_NO_PATTERN, at)
            terms[place - count : place + 2] = [[term[0], made]]
            break
        if DOTS in term:
            terms[place] = [term[0], *_product(term[1:], index)]
            break
    out = [item for term in terms for item in term]
    return without_dots(out) if DOTS in out else out


def _product(items: list[Syntax], index: Sym) -> list[Syntax]:
    items = [item for item in items if not is_sign(item, r"\cdot", r"\times")]
    cut = items.index(DOTS)
    width = len(items) - cut - 1
    if not width or width > cut or any(is_sign(item, *v.INFIX) for item in items):
        raise Unmodelled(_NO_PATTERN, index.at)
    start = cut % width
    before = [run_of(items[i : i + width]) for i in range(start, cut, width)]
    last = run_of(items[cut + 1 :])
    count, made = _growing(r"\prod", before, last, index) or _operator(r"\prod", before, last, index)
    return [*items[: cut - count * width], made]


def _operator(sign: str, before: list[Syntax], last: Syntax, index: Sym) -> tuple[int, Syntax]:
    """How many of `before` the pattern takes in, and the operator."""
    ends: list[tuple[Syntax, Syntax]] = []
    pattern = _pattern(before[-1], last, index, ends)
    if len(set(ends)) != 1 or not isinstance(first := ends[0][0], Number) or not first.digits.isdigit():
        raise Unmodelled(_NO_PATTERN, index.at)
    low, count = int(first.digits), 1
    while count < len(before) and before[-count - 1] == _at(pattern, index, low - 1):
        low, count = low - 1, count + 1
    if count == 1 and low > 1 and len(before) > 1:  # `1 + 3 + ... + n` does not count in ones
        raise Unmodelled(_NO_PATTERN, index.at)
    return count, _big(sign, index, low, ends[0][1], pattern)


def _at(pattern: Syntax, index: Sym, value: int) -> Syntax:
    """One term, as people write it: `x` for `x^1`, and `1` for `x^0`."""

    def plain(tree: Syntax) -> Syntax:
        if isinstance(tree, Scripted) and tree.sup == Number("1"):
            return with_scripts(tree, tree.sub, None, tree.primes)
        return Number("1") if isinstance(tree, Scripted) and tree.sup == Number("0") else tree.map(plain)

    return plain(replaced(pattern, {index: Number(str(value))}))


def _series(before: list[Syntax], index: Sym) -> tuple[int, Syntax]:
    r"""`1 + x + x^2 + \cdots`, of which at least three terms must show the pattern."""
    ends: list[tuple[Syntax, Syntax]] = []
    pattern = _pattern(before[-2], before[-1], index, ends)
    digits = [spelling(end) for end in ends[0]] if len(set(ends)) == 1 else []
    if not digits or not all(map(str.isdigit, digits)) or int(digits[1]) != int(digits[0]) + 1:
        raise Unmodelled(_NO_PATTERN, index.at)
    low, count = int(digits[0]), 2
    while count < len(before) and before[-count - 1] == _at(pattern, index, low - 1):
        low, count = low - 1, count + 1
    if count < 3:
        raise Unmodelled(_NO_PATTERN, index.at)
    return count, _big(r"\sum", index, low, Sym(r"\infty"), pattern)


def _big(sign: str, index: Sym, low: int, high: Syntax, body: Syntax) -> Syntax:
    head = Scripted(Sym(sign, index.at), Related((index, Number(str(low))), ("=",)), high, at=index.at)
    return Group("(", Run((head, Group("{", body, body.at)), index.at), index.at)


def _growing(sign: str, before: list[Syntax], last: Syntax, index: Sym) -> tuple[int, Syntax] | None:
    r"""The terms of a chain rule, each of which is the last, `H(X_n | X_1, \ldots, X_{n-1})`, at a smaller `n`."""
    subscripts = [found.sub for found in last.find(Scripted) if isinstance(found.sub, Sym)]
    if not subscripts or not any("|" in row.separators or DOTS in row.walk() for row in last.find(Row)):
        return None
    end = subscripts[0]
    for low, count in itertools.product((1, 2), range(1, min(len(before), 4) + 1)):
        if all(_lists(term, end, k) == _lists(last, end, k) for k, term in enumerate(before[-count:], low)):
            return count, _big(sign, index, low, end, replaced(last, {end: index}))
    return None


def _lists(term: Syntax, letter: Syntax, value: int) -> tuple[object, ...]:
    """A measure as its head and the sets between its bars, with `value` for `letter` and its dots written out."""
    *head, group = items_of(term)
    if not isinstance(group, Group):
        return (term,)

    def place(entry: Syntax) -> int | None:
        text = spelling(replaced(parts_of(entry).sub or entry, {letter: Number(str(value))}))
        return sum(map(int, re.findall(r"[+-]?\d+", text))) if re.fullmatch(r"\d{1,3}([+-]\d{1,3})?", text) else None

    sides = []
    for side in split(group.body, "|", ";"):
        entries = dict.fromkeys(item for entry in split(side, ",") for item in _side_by_side(entry))
        if DOTS in entries:
            cut = list(entries).index(DOTS)
            stem = parts_of(list(entries)[cut - 1]).base
            members = [entry for entry in entries if parts_of(entry).base == stem]
            ends = [place(entry) for entry in members if letter in entry.walk()]
            if None in ends or not ends or parts_of(members[0]).sub != Number("1") != parts_of(members[-1]).sub:
                return (term,)
            listed = [Scripted(stem, Number(str(k))) for k in range(1, max(filter(None, ends), default=0) + 1)]
            entries = dict.fromkeys([*listed, *(entry for entry in entries if entry not in (*members, DOTS))])
        sides.append(
            {(parts_of(e).base, parts_of(e).sub if place(e) is None else place(e), parts_of(e).sup) for e in entries}
        )
    marks = [mark for mark in getattr(group.body, "separators", ()) if mark != ","]
    return (*head, *((mark, side) for mark, side in zip(("", *marks), sides, strict=False) if side))


def _side_by_side(entry: Syntax) -> tuple[Syntax, ...]:
    r"""The variables of `X_1 X_2 \ldots X_n`."""
    items = items_of(entry)
    return items if all(item == DOTS or parts_of(item).sub for item in items) else (entry,)


def _pattern(first: Syntax, last: Syntax, index: Sym, ends: list[tuple[Syntax, Syntax]]) -> Syntax:
    if first == last:
        return first
    if isinstance(last, Scripted) and last.sup is not None and last.sub is None and first == last.base:  # `x` is `x^1`
        return Scripted(first, None, _pattern(Number("1"), last.sup, index, ends))
    empty = Sym("")
    if isinstance(first, Number) or first.map(lambda _: empty) != last.map(lambda _: empty):
        ends.append((first, last))
        return index
    others = iter(last.children)
    return first.map(lambda child: _pattern(child, next(others), index, ends))  # type: ignore[arg-type]
