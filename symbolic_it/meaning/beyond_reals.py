"""Letters that the text makes something else than free real numbers. Where that matters, a step is not checked."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from symbolic_it.core.memory import REMEMBERED_FORMULAS
from symbolic_it.meaning import shapes
from symbolic_it.meaning.declarations import Aspect
from symbolic_it.meaning.dependences import hidden_dependences
from symbolic_it.meaning.formula.letters import is_order
from symbolic_it.meaning.formula.names import is_capital
from symbolic_it.meaning.formula.scope import Unmodelled
from symbolic_it.meaning.scopes import Scopes
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import (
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
    orders = [head for head, inside in _calls(tree) if is_order(head, [inside])]
    if len(orders) > 1 and not scopes.definitions(orders[0], position):
        yield f"each `{orders[0]}(...)` may be another function, and orders of growth are not modelled"
    yield from hidden_dependences(tree, chain, scopes, position)
    for letter in letters_in(tree):
        if scopes.binding(Aspect.FUNCTION, letter, position) and _is_taken_for_a_factor(letter, tree, chain):
            yield f"`{letter}` is a function, and stands here as a factor"
        listed = scopes.binding(Aspect.LISTED, letter, position)
        is_a_set = listed and isinstance(listed.value, Chain) and is_bracket(listed.value.members[-1].tree, r"\{")
        if is_a_set and is_capital(letter) and _is_in_arithmetic(letter, tree):
            yield f"`{letter}` is a set, and no number"
        # A `\sigma` only loses its default formula.
        is_unusual = letter != r"\sigma" and scopes.binding(Aspect.UNUSUAL, letter, position)
        if is_unusual and not scopes.definitions(letter, position):
            yield f"the words give `{letter}` another meaning than its usual one, and no formula says which"
        if scopes.binding(Aspect.COMPLEX, letter, position):
            yield f"`{letter}` is a complex number, and those are not modelled"
        if scopes.binding(Aspect.NONCOMMUTING, letter, position):
            yield f"`{letter}` need not commute, and its algebra is not modelled"
        if scopes.binding(Aspect.ROW, letter, position) and _is_transposed(letter, tree):
            yield f"`{letter}` is a row, and a transposed letter is modelled only as a column"


def _is_transposed(letter: str, tree: Syntax) -> bool:
    marks = (found.sup for found in tree.find(Scripted) if head_name(found) == letter)
    return any(mark is not None and is_sign(mark, r"\top", "T") for mark in marks)


def _is_in_arithmetic(letter: str, tree: Syntax) -> bool:
    return Sym(letter) in items_of(tree) and any(is_sign(item, "+", "-", r"\times") for item in items_of(tree))


def _neighbours(tree: Syntax) -> Iterator[tuple[Syntax, Syntax]]:
    return (pair for run in tree.walk() if isinstance(run, Run) for pair in pairwise(run.items))


@lru_cache(2 * REMEMBERED_FORMULAS)
def _calls(tree: Syntax) -> list[tuple[str, Syntax]]:
    return [call for pair in _neighbours(tree) if (call := shapes.call_in(Run(pair)))]


def _is_taken_for_a_factor(letter: str, tree: Syntax, chain: Chain) -> bool:
    """The `f x` beside `f(x + y)`. A function that stands for its value, as in `f (1 - f)`, is none."""
    insides = [inside for member in chain.members for head, inside in _calls(member.tree) if head == letter]
    arguments = {name for inside in insides if letter not in letters_in(inside) for name in letters_in(inside)}
    beside = (after for item, after in _neighbours(tree) if item == Sym(letter))
    return any(head_name(after) in arguments for after in beside)
