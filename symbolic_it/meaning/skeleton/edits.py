"""The slips of the pen, as edits of what was written."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from itertools import count

from symbolic_it.core.results import Edit
from symbolic_it.meaning.skeleton import runs
from symbolic_it.meaning.skeleton.runs import BRACKETS, Items
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    Command,
    Group,
    Number,
    Related,
    Row,
    Run,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_bracket,
    is_letter,
    is_sign,
    items_of,
    parts_of,
    replaced,
    run_of,
    spelling,
    unbraced,
    with_scripts,
)

Sides = tuple[Syntax, Syntax]
Change = Callable[[Items], Iterator[Items]]
_PLUS, _MINUS, _ONE, _TWO = Sym("+"), Sym("-"), Number("1"), Number("2")
_TIMES = Sym(r"\cdot")
_MOST_LETTERS = 14
_INVERSE = Run((_MINUS, _ONE))
_HALF = Command(r"\frac", (_ONE, _TWO))


def edited(sides: Sides, kinds: Container[Edit], known: Sequence[Syntax] = ()) -> Iterator[tuple[Edit, Sides]]:
    """The step after each edit, the likeliest first. The `known` formulas show more that may have been meant."""
    left, right = sides
    trees = [*sides, *known]
    changes: list[tuple[Edit, Change]] = [
        (Edit.SIGN, _signs),
        (Edit.LETTER, _letters(trees)),
        (Edit.SWAP, _swaps),
        (Edit.FACTOR, _factors),
        (Edit.FACTOR, _stray_factors),
        (Edit.POWER, _powers(trees)),
        (Edit.NUMBER, _numbers),
        (Edit.LOG, _logs(trees)),
        (Edit.OPERATOR, _totals),
        (Edit.TERM, _terms),
        (Edit.FACTOR, _lost_factors(sides)),
    ]
    for edit, change in changes:
        if edit in kinds:  # slips are likelier in the newer side
            yield from ((edit, (left, side)) for side in _anywhere(right, change))
            yield from ((edit, (side, right)) for side in _anywhere(left, change))
    for edit, side in _wholesale(right):
        yield from [(edit, (left, side))] if edit in kinds else ()
    if Edit.OPERATOR in kinds:
        yield from ((Edit.OPERATOR, (left, side)) for side in _operators(right, left))
        yield from ((Edit.OPERATOR, (side, right)) for side in _operators(left, right))


def _anywhere(tree: Syntax, change: Change) -> Iterator[Syntax]:
    items = items_of(tree)
    yield from (run_of(found) for found in change(items) if found)
    for k, item in enumerate(items):
        yield from (run_of(_put(items, k, inner)) for inner in _inside(item, change))


def _inside(item: Syntax, change: Change) -> Iterator[Syntax]:
    """Subscripts and the limits of operators are labels, and stay."""
    if isinstance(item, Scripted):
        yield from (replace(item, base=base) for base in _inside(item.base, change))
        if item.sup is not None and not runs.is_label(item.sup) and head_name(item) not in v.PREFIX:
            sups = () if runs.is_transpose(item.sup) else _anywhere(item.sup, change)
            yield from (replace(item, sup=sup) for sup in sups)
    elif isinstance(item, Group | Command | Row | Related):
        for k, child in enumerate(item.children):
            if isinstance(child, Syntax) and not (isinstance(item, Command) and item.name == r"\sqrt" and not k):
                yield from (_with_child(item, k, new) for new in _anywhere(child, change))


def _with_child(tree: Syntax, place: int, child: Syntax) -> Syntax:
    places = count()
    return tree.map(lambda old: child if next(places) == place else old)


def _put(items: Items, place: int, *new: Syntax) -> Items:
    return (*items[:place], *new, *items[place + 1 :])


def _term_starts(items: Items) -> list[int]:
    """After the sign, if there is one."""
    return [start + is_sign(items[start], "+", "-") for start, _ in runs.summands(items)] if items else []


def _signs(items: Items) -> Iterator[Items]:
    for k, item in enumerate(items):
        if is_sign(item, "+"):
            yield _put(items, k, _MINUS)
        elif is_sign(item, "-"):
            yield _put(items, k, _PLUS) if k and head_name(items[k - 1]) not in v.INFIX else _put(items, k)
    if items and not is_sign(items[0], "+", "-") and not isinstance(items[0], Row | Related):
        yield (_MINUS, *items)
    if len(ranges := runs.summands(items)) > 1:  # a minus that did not reach the terms in its brackets
        terms = [items[start:end] for start, end in ranges]
        for first in range(len(terms) - 1):
            yield (*items[: ranges[first][0]], *_flipped(terms[first:], is_leading=not first))


def _flipped(terms: Sequence[Items], is_leading: bool) -> Items:
    found: list[Syntax] = []
    for term in terms:
        found += [_PLUS if is_sign(term[0], "-") else _MINUS, *term[is_sign(term[0], "+", "-") :]]
    return tuple(found[1:] if is_leading and found[0] == _PLUS else found)


def _numbers(items: Items) -> Iterator[Items]:
    for k, item in enumerate(items):
        if isinstance(item, Number) and item.digits.isdigit() and len(item.digits) < 3:
            value = int(item.digits)
            near = dict.fromkeys([value + 1, value - 1, value * 2, value // 2, value + 10, value - 10])
            yield from (_put(items, k, Number(str(other))) for other in near if other > 0 and other != value)
        elif head_name(item) in (r"\sum", r"\prod") and isinstance(item, Scripted) and item.sup is not None:
            limit = items_of(item.sup)
            for end in (
                ((), (_MINUS, _ONE), (_PLUS, _ONE)) if is_letter(limit[0]) and limit[2:] in ((), (_ONE,)) else ()
            ):
                yield from [_put(items, k, replace(item, sup=run_of((limit[0], *end))))] if end != limit[1:] else ()


def _factors(items: Items) -> Iterator[Items]:
    """A lost or a stray 2, or a product where a sum belongs."""
    for start in _term_starts(items):
        first = items[start : start + 1]
        if first and (isinstance(first[0], Number) or first[0] == _HALF):
            yield from [_put(items, start)] if items[start + 1 :] and head_name(items[start + 1]) not in v.INFIX else ()
        elif first:
            yield from (_put(items, start, factor, *first) for factor in (_TWO, _HALF))
    for k, item in enumerate(items):
        if head_name(item) in v.LOGS and any(head_name(before) in v.LOGS for before in items[:k]):
            if is_sign(items[k - 1], *runs.TIMES):
                yield _put(items, k - 1, _PLUS)
            elif head_name(items[k - 1]) not in v.NOT_LETTERS:
                yield _put(items, k, _PLUS, item)


def _totals(items: Items) -> Iterator[Items]:
    """A product for a sum, or a sum for a product."""
    for k, item in enumerate(items):
        if (name := head_name(item)) in (r"\sum", r"\prod"):
            other = Sym(r"\prod" if name == r"\sum" else r"\sum")
            yield _put(items, k, replace(item, base=other) if isinstance(item, Scripted) else other)


def _powers(trees: Sequence[Syntax]) -> Change:
    """A lost or a stray square, root or inverse."""
    inverted = {found.base for tree in trees for found in tree.find(Scripted) if found.sup == _INVERSE}

    def change(items: Items) -> Iterator[Items]:
        for k, item in enumerate(items):
            parts = parts_of(item)
            if parts.sup in (_TWO, _INVERSE):
                yield _put(items, k, with_scripts(parts, parts.sub, None, parts.primes))
            elif isinstance(item, Command) and item.name == r"\sqrt":
                yield _put(items, k, Group("(", item.args[1]) if isinstance(item.args[1], Run) else item.args[1])
            elif parts.sup is None and (is_letter(item) or is_bracket(item, *BRACKETS, "|", "||")):
                yield _put(items, k, replace(parts, sup=_TWO))
                yield _put(items, k, Command(r"\sqrt", (_TWO, item)))
                yield from [_put(items, k, replace(parts, sup=_INVERSE))] if parts.base in inverted else ()

    return change


def _swaps(items: Items) -> Iterator[Items]:
    for k, item in enumerate(items):
        if isinstance(item, Command) and item.name == r"\frac" and not runs.is_higher_derivative(item):
            top, bottom = item.args
            yield _put(items, k, replace(item, args=(bottom, top)))
            (log, *above), (other, *below) = (items_of(part) or (part,) for part in item.args)
            if log == other and head_name(log) in v.LOGS:  # the quotient of two logs for the log of a quotient
                yield _put(items, k, log, replace(item, args=(run_of(above), run_of(below))))


def _logs(sides: Sequence[Syntax]) -> Change:
    """A stray log, or one that is lost before a call."""
    logs = [found for side in sides for found in side.find(Sym) if found.name in v.LOGS][:1]

    def change(items: Items) -> Iterator[Items]:
        for k, item in enumerate(items):
            if head_name(item) in v.LOGS:
                yield _put(items, k)
            elif not (k and head_name(items[k - 1]) in v.LOGS) and head_name(item) not in v.INFIX:
                is_operand = is_letter(item) or isinstance(item, Command) or head_name(item) in (r"\sum", r"\int")
                yield from (_put(items, k, log, item) for log in logs if is_operand)

    return change


def _wholesale(side: Syntax) -> Iterator[tuple[Edit, Syntax]]:
    """The same stray square in several places, and the lost -2 of the derivative of a square."""
    squares = Counter(part for part in side.walk() if isinstance(part, Scripted) and part.sup == _TWO)
    for square in (square for square, uses in squares.items() if uses > 1):
        yield Edit.POWER, replaced(side, {square: with_scripts(square, square.sub, None, square.primes)})
    yield from ((Edit.FACTOR, Run((_MINUS, factor, Group("[", side)))) for factor in (_TWO, _HALF))


def _operators(side: Syntax, other: Syntax) -> Iterator[Syntax]:
    """A derivative or a log that the other side has, and the whole of this one has lost."""
    for item in dict.fromkeys(items_of(other)[:1] + tuple(part for found in other.find(Run) for part in found.items)):
        if (derivative := runs.quotient_of_differentials(item)) is not None:
            yield runs.differentiated(side, derivative[1])
        elif head_name(item) in (r"\nabla", *v.LOGS):
            yield Run((item, Group("[", side)))
    if head_name(items_of(side)[0]) == r"\exp" and len(items_of(side)) == 2:
        yield unbraced(items_of(side)[1], *BRACKETS)


def _stray_factors(items: Items) -> Iterator[Items]:
    for k, item in enumerate(items) if items[1:] else ():
        if _is_plain_factor(item) and not (is_letter(item) and items[k + 1 :] and is_bracket(items[k + 1], *BRACKETS)):
            yield (*items[:k], *items[k + 1 + (items[k + 1 : k + 2] == (_TIMES,)) :])


def _lost_factors(sides: Sequence[Syntax]) -> Change:
    """A letter or a reciprocal that the step has elsewhere."""
    items = (item for side in sides for run in side.find(Run) for item in run.items)
    factors = list(filter(_is_plain_factor, dict.fromkeys(items)))[:_MOST_LETTERS]

    def change(items: Items) -> Iterator[Items]:
        for start in _term_starts(items):
            if items[start:] and (len(items) > 1 or isinstance(items[0], Group | Command)):
                yield from (_put(items, start, factor, _TIMES, items[start]) for factor in factors)

    return change


def _is_plain_factor(item: Syntax) -> bool:
    r"""Not `1 / \ln 2`, which comes and goes with the base."""
    is_reciprocal = isinstance(item, Command) and item.name == r"\frac" and item.args[0] == _ONE
    return is_letter(item) or (is_reciprocal and all(found.name not in v.LOGS for found in item.find(Sym)))


def _letters(sides: Sequence[Syntax]) -> Change:
    """The scripts that the same letter has elsewhere in the step, the other law, or the other event."""
    scripted = (_unraised(found) for side in sides for found in side.find(Scripted) if is_letter(found))
    plain = (found for side in sides for found in side.find(Sym) if found.name in ("p", "q", "P", "Q"))
    names = [parts_of(name) for name in dict.fromkeys((*scripted, *plain))]
    events = [found for side in sides for found in side.find(Related)]

    def change(items: Items) -> Iterator[Items]:
        for k, item in enumerate(items):
            if is_letter(item):
                own, sup = parts_of(_unraised(item)), parts_of(item).sup
                for other in (other for other in names if _may_be_confused(own, other)):
                    new = with_scripts(other, other.sub, other.sup if own.sup == sup else sup, other.primes)
                    yield _put(items, k, new)
            elif isinstance(item, Related):
                alike = (other for other in events if other != item and other.members[0] == item.members[0])
                yield from (_put(items, k, other) for other in alike)
            elif isinstance(item, Row) and item.separators == ("|",):
                yield _put(items, k, replace(item, entries=item.entries[::-1]))

    return change


def _may_be_confused(first: Scripted, second: Scripted) -> bool:
    """`A_{12}` and `A_{21}` may be equal, and so may two expectations under laws that are spelt differently."""
    if v.measure_letter(head_name(first)) in runs.MOMENTS:
        return False
    if first.base != second.base:
        return {head_name(first), head_name(second)} in ({"p", "q"}, {"P", "Q"}) and first.sub == second.sub
    marks = [sorted(re.sub(r"[][(){}]", "", spelling(name))) for name in (first, second)]
    return marks[0] != marks[1]


def _unraised(letter: Syntax) -> Syntax:
    parts = parts_of(letter)
    is_power = parts.sup is not None and not runs.is_label(parts.sup)
    return with_scripts(parts, parts.sub, None, parts.primes) if is_power else letter


def _terms(items: Items) -> Iterator[Items]:
    """A term that the other side has lost."""
    ranges = runs.summands(items)
    for start, end in ranges if len(ranges) > 1 else ():
        rest = (*items[:start], *items[end:])
        yield rest[is_sign(rest[0], "+") :]
