"""Letters that the text makes something else than free real numbers. Where that matters, a step is not checked."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from symbolic_it.meaning import shapes
from symbolic_it.meaning.declarations import Aspect
from symbolic_it.meaning.formula.calculus import derivative_parts
from symbolic_it.meaning.formula.scope import Unmodelled
from symbolic_it.meaning.scopes import Scopes
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import (
    Command,
    Group,
    Run,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_letter,
    is_sign,
    letters_in,
    parts_of,
    split,
)


def bindings_shown(link: Chain) -> Iterator[tuple[str, Aspect, bool | frozenset[str]]]:
    r"""By `z \in \mathbb{C}` and `y = y(x)`."""
    left, right = link.members[0].tree, link.members[-1].tree
    if link.signs[0].name == r"\in" and parts_of(right).base == Sym(r"\mathbb{C}"):
        yield from ((head_name(entry), Aspect.COMPLEX, True) for entry in split(left, ",") if is_letter(entry))
    call = shapes.call_in(right)
    if link.signs[0].name == "=" and call is not None and left == Sym(call[0]):
        yield call[0], Aspect.DEPENDS, frozenset(letters_in(call[1]))


def within_the_model(chain: Chain, scopes: Scopes, position: int) -> Chain:
    """With an error on each member that would be misjudged if its letters were read as usual."""
    members = []
    for member in chain.members:
        cause = None if member.error else next(_causes(member.tree, chain, scopes, position), None)
        members.append(member if cause is None else replace(member, error=Unmodelled(cause, member.start)))
    return replace(chain, members=tuple(members))


def _causes(tree: Syntax, chain: Chain, scopes: Scopes, position: int) -> Iterator[str]:
    for letter in letters_in(tree):
        if scopes.binding(Aspect.COMPLEX, letter, position):
            yield f"`{letter}` is a complex number, and those are not modelled"
        if scopes.binding(Aspect.NONCOMMUTING, letter, position):
            yield f"`{letter}` need not commute, and its algebra is not modelled"
        if scopes.binding(Aspect.ROW, letter, position) and _is_transposed(letter, tree):
            yield f"`{letter}` is a row, and a transposed letter is modelled only as a column"
        depends = scopes.binding(Aspect.DEPENDS, letter, position)
        if depends and isinstance(depends.value, frozenset) and not scopes.definitions(letter, position):
            moved = {head_name(wrt) for by, _ in _derivatives(tree) for wrt in by}
            written = [operand for member in chain.members for _, operand in _derivatives(member.tree)]
            if moved & depends.value and (Sym(letter),) not in written and not _is_applied(letter, tree):
                yield f"no formula says how `{letter}` depends on `{min(moved & depends.value)}`"


def _is_transposed(letter: str, tree: Syntax) -> bool:
    marks = (found.sup for found in tree.find(Scripted) if head_name(found) == letter)
    return any(mark is not None and is_sign(mark, r"\top", "T") for mark in marks)


def _derivatives(tree: Syntax) -> list[tuple[list[Syntax], tuple[Syntax, ...]]]:
    fractions = (found.args for found in tree.find(Command) if found.name == r"\frac" and len(found.args) == 2)
    return [parts for args in fractions if (parts := derivative_parts(*args))]


def _is_applied(letter: str, tree: Syntax) -> bool:
    pairs = (pair for run in tree.find(Run) for pair in pairwise(run.items))
    return any(head_name(head) == letter and isinstance(parts_of(after).base, Group) for head, after in pairs)
