"""The small edits that mend a slip of the pen, the likeliest first."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import count

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import Relation
from symbolic_it.core.node import Node
from symbolic_it.render.latex import latex

Change = Callable[[Node], Iterator[Node]]


def _with_child(tree: Node, place: int, child: Node) -> Node:
    places = count()
    return tree.map(lambda old: child if next(places) == place else old)


def _anywhere(tree: Node, change: Change) -> Iterator[Node]:
    """`tree` with one part changed, the outermost first. The variables that a binder introduces stay."""
    yield from change(tree)
    if isinstance(tree, t.Covariance) and tree.left == tree.right:
        sides = (side for side in _anywhere(tree.left, change) if isinstance(side, t.Term))
        yield from (replace(tree, left=side, right=side) for side in sides)
        return
    for place, child in enumerate(tree.children):
        if isinstance(tree, t.Binder) and place < len(tree.vars):
            continue
        for edited in _anywhere(child, change):
            if not (isinstance(tree, t.Derivative) and place and type(edited) is not type(child)):
                yield _with_child(tree, place, edited)


def _negated(term: t.Term) -> t.Term:
    return term.arg if isinstance(term, t.Neg) else -term


def signs(part: Node) -> Iterator[Node]:
    if isinstance(part, t.Add):
        if len(part.terms) == 2 and isinstance(second := part.terms[1], t.Neg):
            yield second.arg - part.terms[0]
        yield from (_with_child(part, place, _negated(term)) for place, term in enumerate(part.terms))
    elif isinstance(part, t.Pow):
        yield replace(part, exponent=_negated(part.exponent))
    elif isinstance(part, t.Neg):
        yield part.arg


def swaps(part: Node) -> Iterator[Node]:
    match part:
        case t.Div(top, bottom) if top != t.ONE:
            yield from (t.Div(bottom, top), top * bottom, top)
            if isinstance(top, t.Mul):
                yield t.Div(t.Mul((*top.factors[:-1], bottom)), top.factors[-1])
        case t.Div(_, bottom):
            yield bottom
        case t.Log(t.Add((first, second)), base) if second.has(t.Var, t.Apply):
            yield t.Log(first / second.arg if isinstance(second, t.Neg) else first * second, base)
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


def _without_one(parts: tuple[t.Term, ...], join: Callable[[tuple[t.Term, ...]], t.Term]) -> Iterator[t.Term]:
    for place in range(len(parts)):
        rest = parts[:place] + parts[place + 1 :]
        if not parts[place].has(t.Log, t.Sum, t.Integral):  # to drop one of those is no small edit
            yield rest[0] if len(rest) == 1 else join(rest)


def numbers(part: Node) -> Iterator[Node]:
    """Another constant or base, or a stray factor, term, power or log."""
    match part:
        case t.Num(value):
            near = [value + 1, value - 1, value / 2, value * 2] if value.denominator == 1 else [Fraction(round(value))]
            yield from (t.as_term(other) for other in dict.fromkeys(near) if other >= 0 and other.denominator == 1)
        case t.Mul(factors):
            yield from _without_one(factors, t.Mul)
        case t.Add(terms):
            yield from _without_one(terms, t.Add)
        case t.Pow(base):
            yield base
        case t.Log(arg, base):
            yield from (t.Log(arg, other) for other in (t.E, t.TWO) if other != base)
            yield from [arg] if isinstance(arg, t.Log) else []


def additions(goal: Relation) -> Change:
    """A forgotten condition, square, complement or `+ 1`."""
    variables, sums = goal.find(t.RandomVariable), goal.find(t.Add)

    def change(part: Node) -> Iterator[Node]:
        if isinstance(part, t.Entropy | t.Information):
            used = part.find(t.RandomVariable)
            yield from (replace(part, given=(*part.given, other)) for other in variables if other not in used)
            yield from [replace(part, given=part.given[:-1])] if part.given else []
        elif isinstance(part, t.Apply) or (isinstance(part, t.Var) and isinstance(part.sort, t.Sort)):
            yield from (part**2, part + 1, *([1 - part] if 1 - part in sums else []))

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


def _idle_sums(goal: Relation) -> int:
    totals = [part for part in goal.walk() if isinstance(part, t.Sum | t.Product | t.Integral | t.Expectation)]
    return sum(free_vars(total.body).isdisjoint(total.vars) for total in totals)


def is_sensible(edited: Relation, goal: Relation) -> bool:
    events = [mass.at + mass.given for mass in edited.find(t.Mass)]
    fitting = all(
        getattr(value, "sort", None) in (variable.alphabet, None, *t.Sort)
        for event in events
        for variable, value in event
    )
    fitting &= _idle_sums(edited) <= _idle_sums(goal)
    return fitting and latex(edited.lhs) != latex(edited.rhs) and edited != goal


def edited_by(change: Change, goal: Relation) -> Iterator[Relation]:
    """Slips are likelier in the newer side, so that one goes first."""
    for place in (1, 0):
        for side in _anywhere(goal.children[place], change):
            edited = _with_child(goal, place, side)
            if isinstance(edited, Relation) and free_vars(side) <= free_vars(goal):
                yield edited


def edited_sides(goal: Relation) -> Iterator[Relation]:
    if goal.rhs != t.ZERO and not isinstance(goal.rhs, t.Add):
        yield replace(goal, rhs=_negated(goal.rhs))
    for change in (signs, swaps, renamings(goal), numbers, additions(goal)):
        yield from edited_by(change, goal)
    if isinstance(goal.rhs, t.Add):
        yield replace(goal, rhs=t.Add(tuple(map(_negated, goal.rhs.terms))))
