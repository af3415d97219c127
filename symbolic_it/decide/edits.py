"""The small edits that mend a slip of the pen, the likeliest first."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import Relation
from symbolic_it.core.node import Node

Change = Callable[[Node], Iterator[Node]]


def _with_child(tree: Node, place: int, child: Node) -> Node:
    places = count()
    return tree.map(lambda old: child if next(places) == place else old)


def _anywhere(tree: Node, change: Change) -> Iterator[Node]:
    """`tree` with one part changed, the outermost first. The variables that a binder introduces stay."""
    yield from change(tree)
    for place, child in enumerate(tree.children):
        if not (isinstance(tree, t.Binder) and place < len(tree.vars) and child in tree.vars):
            yield from (_with_child(tree, place, edited) for edited in _anywhere(child, change))


def _negated(term: t.Term) -> t.Term:
    return term.arg if isinstance(term, t.Neg) else -term


def signs(part: Node) -> Iterator[Node]:
    if isinstance(part, t.Add):
        yield from (_with_child(part, place, _negated(term)) for place, term in enumerate(part.terms))
    elif isinstance(part, t.Pow):
        yield replace(part, exponent=_negated(part.exponent))
    elif isinstance(part, t.Neg):
        yield part.arg


def swaps(part: Node) -> Iterator[Node]:
    match part:
        case t.Div(top, bottom):
            yield t.Div(bottom, top)
            yield top * bottom
            yield _swapped(part)
        case t.Divergence() | t.CrossEntropy():
            yield replace(part, p=part.q, q=part.p)
        case t.Entropy(of, given) if given:
            yield replace(part, of=given, given=of)
        case t.Information(_, right, given) if given:
            yield replace(part, right=given, given=right)
        case t.Mass(law, at, given) if given:
            yield t.Mass(law, given, at)
        case t.Mul((first, second)):
            yield from (t.Div(first, second), t.Div(second, first))


def _swapped(fraction: t.Div) -> t.Term:
    """`a b / c` as `a c / b`."""
    if isinstance(fraction.top, t.Mul):
        *rest, last = fraction.top.factors
        return t.Div(t.Mul((*rest, fraction.bottom)), last)
    return fraction.top


def numbers(part: Node) -> Iterator[Node]:
    if isinstance(part, t.Num) and part.value.denominator == 1:
        yield from (
            t.Num(value)
            for value in dict.fromkeys([part.value + 1, part.value - 1, part.value / 2])
            if value >= 0 and value.denominator == 1
        )
    elif isinstance(part, t.Mul):
        for place in range(len(part.factors)):
            rest = part.factors[:place] + part.factors[place + 1 :]
            yield rest[0] if len(rest) == 1 else t.Mul(rest)
    elif isinstance(part, t.Pow):
        yield part.base
    elif isinstance(part, t.Log):
        yield from (t.Log(part.arg, base) for base in (t.E, t.TWO) if base != part.base)
        yield part.arg


def additions(variables: Sequence[t.RandomVariable]) -> Change:
    """A forgotten condition, square, or `+ 1`."""

    def change(part: Node) -> Iterator[Node]:
        if isinstance(part, t.Entropy | t.Information):
            used = part.find(t.RandomVariable)
            yield from (replace(part, given=(*part.given, other)) for other in variables if other not in used)
            yield from [replace(part, given=part.given[:-1])] if part.given else []
        elif isinstance(part, t.Var | t.Apply):
            yield from (part**2, 1 - part, part + 1)

    return change


def renamings(goal: Relation) -> Change:
    """One letter, index, law, variable or mass for another of the claim."""
    kinds = (t.Var, t.Apply, t.Law, t.RandomVariable, t.Mass)
    others: dict[type[Node], list[Node]] = {kind: list(goal.find(kind)) for kind in kinds}

    def change(part: Node) -> Iterator[Node]:
        for other in others.get(type(part), ()):
            if other != part and getattr(other, "sort", None) == getattr(part, "sort", None):
                yield other

    return change


def _is_well_formed(edited: Relation, goal: Relation) -> bool:
    events = [mass.at + mass.given for mass in edited.find(t.Mass)]
    fitting = all(
        getattr(value, "sort", None) in (variable.alphabet, None, *t.Sort)
        for event in events
        for variable, value in event
    )
    return fitting and edited.lhs != edited.rhs and free_vars(edited) <= free_vars(goal) and edited != goal


def edited_sides(goal: Relation) -> Iterator[Relation]:
    """Slips are likelier in the newer side, so that one goes first."""
    if goal.rhs != t.ZERO:
        yield replace(goal, rhs=_negated(goal.rhs))
    for change in (signs, swaps, renamings(goal), numbers, additions(goal.find(t.RandomVariable))):
        for place in (1, 0):
            for side in _anywhere(goal.children[place], change):
                edited = _with_child(goal, place, side)
                if isinstance(edited, Relation) and _is_well_formed(edited, goal):
                    yield edited
