r"""Events, finite sets and listed values, in the terms that there are. The kernel knows nothing of them.

A set is the condition that the point `\omega` of a finite space `\Omega` lies in it. That loses nothing, as finitely
many events cut any space into finitely many parts.
"""

from __future__ import annotations

from collections.abc import Sequence

from symbolic_it.core import terms as t
from symbolic_it.core.claims import And, ForAll, Op, Or, Relation, relation
from symbolic_it.core.node import Node

SPACE = t.Alphabet(r"\Omega_\bullet")  # no formula can name it, so it is the alphabet of no variable
POINT = t.Var(r"\omega_\bullet", SPACE)
DRAW = t.RandomVariable(POINT.name, SPACE)
EVERYTHING, NOTHING = And(()), Or(())


def named_set(name: str, indices: Sequence[t.Term] = ()) -> t.Prop:
    return relation(t.Apply(name, (*indices, POINT)), ">", 0)


def complement(event: t.Prop) -> t.Prop:
    return relation(t.Indicator(event), "=", 0)


def union_over(index: t.Var, domain: t.Domain, event: t.Prop) -> t.Prop:
    return relation(t.Sum((index,), domain, t.Indicator(event)), ">=", 1)


def intersection_over(index: t.Var, domain: t.Domain, event: t.Prop) -> t.Prop:
    return relation(t.Sum((index,), domain, t.Indicator(complement(event))), "<", 1)


def chance(event: t.Prop, given: t.Prop | None = None, law: t.Law = t.MAIN_LAW) -> t.Term:
    weight = t.Mass(law, ((DRAW, POINT),))
    if given is None:
        return t.Expectation((POINT,), weight, t.Indicator(event))
    both = t.Expectation((POINT,), weight, t.Mul((t.Indicator(event), t.Indicator(given))))
    return both / chance(given, law=law)


def count(members: t.Prop) -> t.Term:
    return t.Sum((POINT,), SPACE, t.Indicator(members))


def compared(left: t.Prop, op: Op, right: t.Prop) -> t.Prop:
    """Two sets are equal, or with `<=` the first lies in the second."""
    return ForAll((POINT,), SPACE, Relation(t.Indicator(left), op, t.Indicator(right)))


def has_events(tree: Node) -> bool:
    return SPACE in tree.find(t.Alphabet)


def takes_values(alphabet: t.Alphabet, values: Sequence[t.Term]) -> t.Prop:
    """No outcome lies outside the list."""
    value = t.Var("v", alphabet)
    return ForAll((value,), alphabet, Or(tuple(relation(value, "=", each) for each in values)))


def listed_values(prop: Node) -> tuple[t.Alphabet, tuple[t.Term, ...]] | None:
    """What `takes_values` was given."""
    match prop:
        case ForAll(_, t.Alphabet() as alphabet, Or(options)):
            values = tuple(option.rhs for option in options if isinstance(option, Relation))
            return (alphabet, values) if values and prop == takes_values(alphabet, values) else None
    return None
