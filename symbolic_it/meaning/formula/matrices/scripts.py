"""What the scripts on a letter or a bracket say: labels, indices, transposes and powers."""

from __future__ import annotations

from typing import NamedTuple

from symbolic_it.meaning.formula.abbreviations import index_parts, is_mark, upper_index
from symbolic_it.syntax.formula.tree import (
    Number,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_sign,
    items_of,
    parts_of,
    run_of,
    unbraced,
)

TRANSPOSES = (r"\top", "T", r"\mathrm{T}", r"\mathbf{T}")


class Upper(NamedTuple):
    """A superscript, such as that of `x^{(i)T}` or `A^{-T}`."""

    member: Syntax | None = None  # the index of a member of a family
    mark: Syntax | None = None
    power: Syntax | None = None
    is_transposed: bool = False


def upper_of(item: Syntax) -> Upper:
    sup = parts_of(item).sup
    if sup is None:
        return Upper()
    items, stem = list(items_of(unbraced(sup))), head_name(item)
    if len(items) == 1 and isinstance(nested := items[0], Scripted) and nested.sub is None and nested.sup is not None:
        items = [nested.base, nested.sup] if is_sign(nested.sup, *TRANSPOSES) else items  # `x^{(i)^T}`
    marks = (r"\top",) if stem == "e" else TRANSPOSES
    is_transposed = bool(items) and is_sign(items[-1], *marks) and _ends_a_script(items[:-1])
    items = items[:-1] if is_transposed else items
    if is_transposed and items == [Sym("-")]:
        items.append(Number("1"))
    index = upper_index(items[0], stem) if stem and len(items) == 1 else None
    mark = items[0] if stem and len(items) == 1 and is_mark(items[0]) else None
    return Upper(index, mark, run_of(items) if items and not index and not mark else None, is_transposed)


def _ends_a_script(before: list[Syntax]) -> bool:
    """Whether a `T` after these is a transpose, and no part of an exponent such as `1/T`."""
    if before in ([], [Sym("-")], [Sym("-"), Number("1")]):
        return True
    return len(before) == 1 and (is_mark(before[0]) or upper_index(before[0], "") is not None)


def lower_of(item: Syntax) -> list[Syntax]:
    sub = parts_of(item).sub
    return [] if sub is None else index_parts(unbraced(sub))


def is_inverse(power: Syntax | None) -> bool:
    return power is not None and items_of(power) == (Sym("-"), Number("1"))
