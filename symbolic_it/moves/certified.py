"""Chains read off a certificate, for claims that the search over moves does not reach."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic_it.core.binding import fresh, substitute
from symbolic_it.core.claims import ForAll, Relation
from symbolic_it.core.latex import latex
from symbolic_it.core.terms import Integral, Interval, Prop, Var
from symbolic_it.moves.algebra import brackets, common_denominator
from symbolic_it.moves.calculus import derivative
from symbolic_it.moves.entropy_space import EntropySpace
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.search import Link, Why
from symbolic_it.moves.settle import settled
from symbolic_it.moves.shape import add, negate, signed, tidy

_BY_CALCULUS = Why("integrate", "fundamental theorem of calculus", "")
_AS_JOINT = Why("joint entropies", "write each measure in joint entropies", "")
_AS_MEASURES = Why("joint entropies", "gather the joint entropies into measures", "")


def by_joint_entropies(space: EntropySpace, facts: Sequence[tuple[str, Prop]]) -> list[Link]:
    """Write the start in joint entropies, and add the facts one to a line, each time the one that leaves least."""
    op = space.op
    if not space.covers([fact for _, fact in facts]):
        return []
    sign = -1 if op == ">=" else 1
    left = {
        (name, fact): tuple((measure, sign * weight) for measure, weight in space.linear(fact.lhs - fact.rhs))
        for name, fact in facts
        if isinstance(fact, Relation)
    }
    left = {label: row for label, row in left.items() if space.in_joint_entropies(row)}
    line = space.in_joint_entropies(space.start)
    links = [Link(space.term(space.start), "=", space.term(line), _AS_JOINT)] if set(line) != set(space.start) else []
    while left:
        name, fact = min(left, key=lambda label: len(space.in_joint_entropies(line + left[label])))
        before, line = line, space.in_joint_entropies(line + left.pop((name, fact)))
        why = Why("lemma", f"{name}: ${latex(fact)}$", "")
        links.append(Link(space.term(before), "=" if fact.op == "=" else op, space.term(line), why))
    if set(line) != set(space.in_joint_entropies(space.end)):
        return []
    if set(line) != set(space.end):
        links.append(Link(space.term(line), "=", space.term(space.end), _AS_MEASURES))
    return links if len(links) > 1 else []


def by_slopes(goal: Relation, facts: Sequence[tuple[str, Prop]], scope: Scope) -> list[Link]:
    """For a proof by the sign of a derivative: write each side as the integral of its slope, and compare the slopes."""
    spans = [fact.domain for _, fact in facts if isinstance(fact, ForAll) and isinstance(fact.domain, Interval)]
    if not spans:
        return []
    low, high = spans[0].low, spans[0].high
    var, anchor = (high, low) if isinstance(high, Var) else (low, high)
    if not isinstance(var, Var):
        return []
    dummy = fresh(Var("t"), goal.find(Var))
    slopes = [settled(derivative(side, var, scope)) for side in (goal.lhs, goal.rhs)]
    areas = [Integral((dummy,), Interval(low, high), substitute(slope, {var: dummy})) for slope in slopes]
    first, second = (
        add([settled(substitute(side, {var: anchor})), signed(var == low, tidy(area))])
        for side, area in zip((goal.lhs, goal.rhs), areas, strict=True)
    )
    gap = add([slopes[0], negate(slopes[1])])
    gap = signed((goal.op == "<=") != (var == low), substitute(gap, {var: dummy}))
    gap = next(
        (
            step.term
            for step in common_denominator.rewrites(gap, scope)
            if scope.sign(step.term) or not brackets(step.term)
        ),
        gap,
    )
    compare = Why("slopes", f"the integrands differ by ${latex(gap)}$, which is nonnegative", "")
    links = [Link(goal.lhs, "=", first, _BY_CALCULUS), Link(first, goal.op, second, compare)]
    return [link for link in (*links, Link(second, "=", goal.rhs, _BY_CALCULUS)) if link.before != link.after]
