"""The types that the look of a formula shows beyond doubt: vectors, matrices, sets and events."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from functools import lru_cache

from symbolic_it.meaning.formula.names import core, is_capital, is_word, law_key, unbold
from symbolic_it.meaning.formula.symbols import Type
from symbolic_it.syntax.document.model import LetterKind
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
    letters_in,
    parts_of,
    run_of,
    spelling,
    split,
    unbraced,
)

NOT_NUMBERS = (LetterKind.VECTOR, LetterKind.MATRIX, LetterKind.SET, LetterKind.EVENT)
_MATRIX, _VECTOR = Type(LetterKind.MATRIX, (None, None)), Type(LetterKind.VECTOR, (None,))
_SET, _EVENT = Type(LetterKind.SET), Type(LetterKind.EVENT)
_ORDERS = (r"\succeq", r"\succ", r"\preceq", r"\prec")


def shown_types(trees: Sequence[Syntax]) -> dict[str, Type]:
    """A type whose shape is written wins over one whose shape is not."""
    found: dict[str, Type] = {}
    for tree in trees:
        inside = [pair for member in _members([tree]) for pair in _shown_inside(member)]
        for name, shown in (*_of_relations([tree] if isinstance(tree, Related) else []), *inside):
            if name not in found or (any(shown.shape) and not any(found[name].shape)) or shown.is_partial:
                found[name] = shown
    return found


def plainly_scalar_or_random(trees: Sequence[Syntax]) -> set[str]:
    """The letters whose use rules out a vector, a matrix, a set or an event, whatever was said of them before."""
    found: set[str] = set()
    for tree in _members(trees):
        for run in tree.find(Run):
            for item, after in itertools.pairwise(run.items):
                letter = v.measure_letter(head_name(item))
                if letter in (r"\sum", r"\prod") and isinstance(high := parts_of(item).sup, Sym):
                    found.add(high.name)
                elif letter in v.PROBABILISTIC and isinstance(after, Group) and after.bracket in ("(", "["):
                    is_call = isinstance(after.body, Row | Related) or is_letter(after.body) or letter == "E"
                    entries = split(after.body, ",", ";", "|") if is_call and letter in ("H", "I") else []
                    found.update([head_name(item)] if is_call else [])
                    found.update(head_name(entry) for entry in entries if is_capital(head_name(entry) or "x"))
    return found


def _members(trees: Sequence[Syntax]) -> list[Syntax]:
    """The sides of statements, which several steps and scopes share, and which remember what is found in them."""
    return [member for tree in trees for member in getattr(tree, "members", [tree])]


@lru_cache(maxsize=1024)
def _shown_inside(tree: Syntax) -> tuple[tuple[str, Type], ...]:
    return (*_of_relations(tree.find(Related) if tree.has(Related) else []), *_of_operators(tree))


def _names(trees: Sequence[Syntax]) -> list[str]:
    """Of the whole letters among `trees`. `x_i` may be an entry or a member of a family, and so shows nothing."""
    return [spelling(tree) for tree in trees if is_letter(tree) and _is_whole(parts_of(tree))]


def _is_whole(parts: Scripted) -> bool:
    return parts.sup is None and (parts.sub is None or all(map(is_word, letters_in(parts.sub))))


def _of_relations(relations: Sequence[Related]) -> Iterator[tuple[str, Type]]:
    for found in relations:
        for left, sign, right in zip(found.members, found.signs, found.members[1:], strict=False):
            shown = None
            if sign == r"\in":
                shown = _in_space(right)
            elif sign == r"\notin":
                yield from ((name, _SET._replace(is_partial=True)) for name in _names([right]))
            elif sign in _ORDERS and is_capital(head_name(left) or "x"):
                shown = _MATRIX
            elif sign in ("=", ":="):
                shown = _written_out(unbraced(right, "(", "["))
            elif sign in (r"\subset", r"\supset"):
                part, whole = (left, right) if sign == r"\subset" else (right, left)
                yield from ((name, _SET._replace(is_partial=True)) for name in _names(split(part, ",")))
                yield from ((name, _SET) for name in _names([whole]) if not name.startswith(r"\mathbb"))
            if shown is not None:
                yield from ((name, shown) for name in _names(split(left, ",")))


def _in_space(space: Syntax) -> Type | None:
    r"""For `\mathbb{R}^n` and `\mathbb{R}^{m \times n}`."""
    power = parts_of(space).sup
    if head_name(space) not in (r"\mathbb{R}", r"\mathbb{C}") or power is None or isinstance(power, Related):
        return None
    items = items_of(unbraced(power, "("))
    if all(is_sign(item, "+", "-", r"\times") for item in items):
        return None
    cuts = itertools.groupby(items, lambda item: is_sign(item, r"\times"))
    return _of_shape([run_of(part) for is_cut, part in cuts if not is_cut])


def _written_out(tree: Syntax) -> Type | None:
    if not isinstance(tree, Command) or tree.name != "matrix":
        return None
    rows = [split(row, ",") for row in tree.args]
    is_counted = all(isinstance(entry, Number) or not entry.has(Sym) for row in rows for entry in row)
    counts = (len(rows), max(map(len, rows)))
    return _of_shape([Number(str(count)) if is_counted or count == 1 else None for count in counts])


def _of_shape(lengths: Sequence[Syntax | None]) -> Type | None:
    shape = tuple(length for length in lengths if length != Number("1"))
    return Type(LetterKind.VECTOR if len(shape) == 1 else LetterKind.MATRIX, shape) if shape else None


def _of_operators(tree: Syntax) -> Iterator[tuple[str, Type]]:
    for found in tree.find(Scripted):
        name = head_name(found)
        is_transposed = found.sup == Sym(r"\top") or (found.sup == Sym("T") and unbold(name) != name)
        if is_transposed and is_letter(found) and found.sub is None:
            yield name, _MATRIX if is_capital(name) else _VECTOR
    in_probability = set()
    for run in tree.find(Run):
        for item, after in itertools.pairwise(run.items):
            if head_name(item) in (r"\det", r"\tr", r"\rank"):
                inside = [parts_of(each) for each in items_of(unbraced(after, "(", "["))]
                names = [head_name(each) for each in inside if is_letter(each) and each.sub is None]
                yield from ((name, _MATRIX) for name in names if is_capital(name) and len(inside) == len(names))
            elif law_key(head_name(item)) == "p" and is_bracket(after, "(", "[", r"\{"):
                in_probability.update(after.find(Run))
        if any(isinstance(item, Sym) and item.name in v.SET_SIGNS for item in run.items):
            names = [name for name in _names(run.items) if is_capital(name) and not name.startswith(r"\mathbb")]
            is_plain = all(is_letter(item) or is_sign(item, *v.SET_SIGNS) for item in run.items)
            # `P(X \cap Y)` is also written for a joint law.
            names = [name for name in names if is_plain and (run not in in_probability or core(name) not in "XYZ")]
            yield from ((name, _EVENT if run in in_probability else _SET) for name in names)
