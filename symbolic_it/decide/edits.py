"""The small edits that mend a slip of the pen, the likeliest first."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import count, islice, pairwise

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import Relation
from symbolic_it.core.node import Node
from symbolic_it.core.results import Edit
from symbolic_it.render.latex import latex

_MOST_OF_A_KIND = 40
Change = Callable[[Node], Iterator[Node]]


def with_child(tree: Node, place: int, child: Node) -> Node:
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
        if isinstance(tree, t.Pow) and tree.style == "root" and place:  # nobody typed its 1/2
            continue
        for edited in _anywhere(child, change):
            if not (isinstance(tree, t.Derivative) and place and type(edited) is not type(child)):
                yield with_child(tree, place, edited)


def _negated(term: t.Term) -> t.Term:
    return term.arg if isinstance(term, t.Neg) else -term


def signs(part: Node) -> Iterator[Node]:
    if isinstance(part, t.Add):
        if len(part.terms) == 2 and isinstance(second := part.terms[1], t.Neg):
            yield second.arg - part.terms[0]
        yield from (with_child(part, place, _negated(term)) for place, term in enumerate(part.terms))
    elif isinstance(part, t.Pow):
        yield replace(part, exponent=_negated(part.exponent))
    elif isinstance(part, t.Neg):
        yield part.arg


def _misplaced(part: Node) -> Iterator[Node]:
    """A log on the wrong side of a fraction bar, or two exponents on each other's bases."""
    match part:
        case t.Div(t.Log(top, base), t.Log(bottom, _)):
            yield t.Log(top / bottom, base)
        case t.Div(t.Num() as top, t.Log(bottom, base)):
            yield t.Log(top / bottom, base)
        case t.Mul(factors):
            raised = [(place, factor) for place, factor in enumerate(factors) if isinstance(factor, t.Pow)]
            for (here, first), (there, second) in pairwise(raised):
                half = with_child(part, here, replace(first, exponent=second.exponent))
                yield with_child(half, there, replace(second, exponent=first.exponent))


def swaps(part: Node) -> Iterator[Node]:
    yield from _misplaced(part)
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
        if rest and not parts[place].has(t.Log, t.Sum, t.Integral):  # to drop one of those is no small edit
            yield rest[0] if len(rest) == 1 else join(rest)


def numbers(part: Node) -> Iterator[Node]:
    """Another constant, or another base."""
    match part:
        case t.Num(value):
            near = [value + 1, value - 1, value / 2, value * 2] if value.denominator == 1 else [Fraction(round(value))]
            yield from (t.as_term(other) for other in dict.fromkeys(near) if other >= 0 and other.denominator == 1)
        case t.Log(arg, base):
            yield from (t.Log(arg, other) for other in (t.E, t.TWO) if other != base)


def limits(part: Node) -> Iterator[Node]:
    """A sum that runs one too far, or stops one short."""
    if isinstance(part, t.Range) and isinstance(part.high, t.Var):
        yield from (replace(part, high=part.high - 1), replace(part, high=part.high + 1))


def factors(part: Node) -> Iterator[Node]:
    """A stray or a lost factor, or a product where a sum belongs."""
    if isinstance(part, t.Mul):
        yield from _without_one(part.factors, t.Mul)
        if len(part.factors) == 2 and all(factor.has(t.Log, t.Entropy) for factor in part.factors):
            yield t.Add(part.factors)
    elif isinstance(part, t.Add):  # the 2 of a cross term
        for place, term in enumerate(part.terms):
            bare = term.arg if isinstance(term, t.Neg) else term
            if isinstance(bare, t.Mul | t.Sum | t.Expectation | t.Covariance):
                yield with_child(part, place, 2 * bare if bare is term else -(2 * bare))
    elif isinstance(part, t.Sum):
        yield t.Product(part.vars, part.domain, part.body, part.where)
    elif isinstance(part, t.Product):
        yield t.Sum(part.vars, part.domain, part.body, part.where)
    if isinstance(part, t.Div) and not isinstance(part.top, t.Num):
        yield from (t.Div(part.top, 2 * part.bottom), t.Div(2 * part.top, part.bottom))


def _is_letter(part: Node) -> bool:
    return isinstance(part, t.Apply) or (isinstance(part, t.Var) and isinstance(part.sort, t.Sort))


def powers(part: Node) -> Iterator[Node]:
    if isinstance(part, t.Pow):
        yield part.base
    elif isinstance(part, t.Term) and (_is_letter(part) or isinstance(part, t.Add)):
        yield part**2
    if isinstance(part, t.Div) and not isinstance(part.bottom, t.Num):
        yield t.Div(part.top, t.Pow(part.bottom, t.ONE / t.TWO, "root"))


def _is_often_logged(part: t.Term) -> bool:
    """A mass, a ratio of masses, or a partition function."""
    if isinstance(part, t.Sum | t.Integral):
        return isinstance(part.body, t.Pow)
    return isinstance(part, t.Mass) or (isinstance(part, t.Div) and part.has(t.Mass) and not part.has(t.Log))


def logs(goal: Relation) -> Change:
    """A stray or a lost log."""
    bases = [log.base for log in goal.find(t.Log)][:1] or [t.BASE]

    def change(part: Node) -> Iterator[Node]:
        if isinstance(part, t.Log):
            yield part.arg
        elif isinstance(part, t.Term) and _is_often_logged(part):
            yield t.Log(part, bases[0])

    return change


def terms(part: Node) -> Iterator[Node]:
    """A stray term, or a lost `+ 1`."""
    if isinstance(part, t.Add):
        yield from _without_one(part.terms, t.Add)
    elif isinstance(part, t.Term) and _is_letter(part):
        yield part + 1


def _differ_in_conditions(first: Node, second: Node) -> bool:
    """As `p(x)` and `p(x | y)` do, which an unstated independence makes equal."""
    if not isinstance(first, t.Mass) or not isinstance(second, t.Mass):
        return False
    return (first.law, first.at) == (second.law, second.at) and dict(first.given).keys() != dict(second.given).keys()


def additions(goal: Relation) -> Change:
    """A forgotten or a stray condition."""
    variables, masses = goal.find(t.RandomVariable), goal.find(t.Mass)

    def change(part: Node) -> Iterator[Node]:
        yield from (mass for mass in masses if _differ_in_conditions(part, mass))
        if isinstance(part, t.Entropy | t.Information):
            used = part.find(t.RandomVariable)
            yield from (replace(part, given=(*part.given, other)) for other in variables if other not in used)
            yield from [replace(part, given=part.given[:-1])] if part.given else []

    return change


def renamings(goal: Relation) -> Change:
    """One letter, index, law, variable or mass for another of the claim, or `p` for its `1 - p`."""
    sums = goal.find(t.Add)
    kinds = (t.Var, t.Apply, t.Law, t.RandomVariable, t.Mass)
    others: dict[type[Node], list[Node]] = {kind: list(goal.find(kind)) for kind in kinds}

    def change(part: Node) -> Iterator[Node]:
        for other in others.get(type(part), ()):
            is_alike = getattr(other, "sort", None) == getattr(part, "sort", None)
            if other != part and is_alike and not _differ_in_conditions(part, other):
                yield other
        if isinstance(part, t.Term) and _is_letter(part) and 1 - part in sums:
            yield 1 - part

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
            edited = with_child(goal, place, side)
            if isinstance(edited, Relation) and free_vars(side) <= free_vars(goal):
                yield edited


def edited_sides(goal: Relation) -> Iterator[tuple[Edit, Relation]]:
    if goal.rhs != t.ZERO and not isinstance(goal.rhs, t.Add):
        yield Edit.SIGN, replace(goal, rhs=_negated(goal.rhs))
    changes: dict[Edit, Change] = {
        Edit.SIGN: signs,
        Edit.SWAP: swaps,
        Edit.LETTER: renamings(goal),
        Edit.NUMBER: numbers,
        Edit.FACTOR: factors,
        Edit.POWER: powers,
        Edit.LOG: logs(goal),
        Edit.CONDITION: additions(goal),
        Edit.TERM: terms,
    }
    for edit, change in changes.items():
        yield from ((edit, edited) for edited in islice(edited_by(change, goal), _MOST_OF_A_KIND))
    yield from ((Edit.NUMBER, edited) for edited in edited_by(limits, goal))
    if isinstance(goal.rhs, t.Add):
        yield Edit.SIGN, replace(goal, rhs=t.Add(tuple(map(_negated, goal.rhs.terms))))
