"""Chains read off a certificate, for claims that are too large for the search."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic_it.core.claims import Relation
from symbolic_it.core.latex import latex
from symbolic_it.core.terms import Prop
from symbolic_it.moves.entropy_space import EntropySpace
from symbolic_it.moves.search import Link, Why

_AS_JOINT = Why("joint entropies", "write each measure in joint entropies", "")
_AS_MEASURES = Why("joint entropies", "gather the joint entropies into measures", "")


def by_joint_entropies(space: EntropySpace, facts: Sequence[tuple[str, Prop]]) -> list[Link]:
    """Write the start in joint entropies, and add the facts one to a line, each time the one that leaves least."""
    op = space.op
    sign = -1 if op == ">=" else 1
    left = {
        (name, fact): tuple((measure, sign * weight) for measure, weight in space.linear(fact.lhs - fact.rhs))
        for name, fact in facts
        if isinstance(fact, Relation)
    }
    line = space.in_joint_entropies(space.start)
    links = [Link(space.term(space.start), "=", space.term(line), _AS_JOINT)] if set(line) != set(space.start) else []
    while left:
        name, fact = min(left, key=lambda label: len(space.in_joint_entropies(line + left[label])))
        before, line = line, space.in_joint_entropies(line + left.pop((name, fact)))
        why = Why("lemma", f"{name}: ${latex(fact)}$", "")
        links.append(Link(space.term(before), "=" if fact.op == "=" else op, space.term(line), why))
    if set(line) != set(space.in_joint_entropies(space.end)):
        return []
    return (
        links
        if set(line) == set(space.end)
        else [*links, Link(space.term(line), "=", space.term(space.end), _AS_MEASURES)]
    )
