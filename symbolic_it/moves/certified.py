"""Chains read off a certificate, for claims that the search over moves does not reach."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

from symbolic_it.core.binding import free_vars, fresh, substitute
from symbolic_it.core.chain import Chain, Line, Prose
from symbolic_it.core.claims import ForAll, Relation
from symbolic_it.core.terms import ONE, ZERO, Derivative, Integral, Interval, Mul, Prop, Term, Var
from symbolic_it.core.unfold import MEASURES
from symbolic_it.moves.algebra import common_denominator
from symbolic_it.moves.calculus import derivative
from symbolic_it.moves.entropy_space import EntropySpace
from symbolic_it.moves.link_checks import Found, LinkChecker
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.search import Link, Why
from symbolic_it.moves.settle import settled
from symbolic_it.moves.shape import TOTALS, add, plus_first, summands, tidy, times
from symbolic_it.moves.simplest import rational_forms
from symbolic_it.render.latex import latex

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


def by_slopes(
    goal: Relation, facts: Sequence[tuple[str, Prop]], scope: Scope, holds: Callable[[Relation], object]
) -> list[Link]:
    """Write each side as the integral of its slope, from a point at which they meet, and compare the slopes."""
    if goal.op == "=" or goal.has(*TOTALS, *MEASURES) or (found := _anchor(goal, facts)) is None:
        return []
    var, anchor = found
    dummy = fresh(Var("t"), goal.find(Var))
    slopes = [settled(derivative(side, var, scope)) for side in (goal.lhs, goal.rhs)]
    first, second = (
        add([_at(side, var, anchor), tidy(Integral((dummy,), Interval(anchor, var), substitute(slope, {var: dummy})))])
        for side, slope in zip((goal.lhs, goal.rhs), slopes, strict=True)
    )
    gap = settled(slopes[0] - slopes[1] if goal.op == ">=" else slopes[1] - slopes[0])
    gap = next((step.term for step in common_denominator.rewrites(gap, scope)), gap)
    gap = plus_first(summands(gap))
    beyond = settled(var - anchor)
    reason = "compare the integrands"
    if holds(Relation(times(gap, beyond), ">=", ZERO)):
        shown, side = (latex(substitute(term, {var: dummy})) for term in (gap, beyond))
        sign = "is nonnegative" if scope.sign(beyond) > 0 else f"has the sign of ${side}$"
        reason = f"the integrands differ by ${shown}$, which {sign}"
    return [
        Link(goal.lhs, "=", first, _BY_CALCULUS),
        Link(first, goal.op, second, Why("slopes", reason, "")),
        Link(second, "=", goal.rhs, _BY_CALCULUS),
    ]


def by_least_gap(goal: Relation, facts: Sequence[tuple[str, Prop]], scope: Scope, checker: LinkChecker) -> Found | None:
    """The difference of the sides falls up to a point at which it is 0, and rises after it."""
    if goal.op == "=" or goal.has(*TOTALS, *MEASURES) or (found := _anchor(goal, facts)) is None:
        return None
    var, anchor = found
    gap = goal.lhs - goal.rhs if goal.op == ">=" else goal.rhs - goal.lhs
    start, slope, beyond = Derivative(gap, var), settled(derivative(gap, var, scope)), settled(var - anchor)
    links = [Link(start, "=", slope, Why("differentiate", "differentiate term by term", ""))]
    for step in islice(rational_forms(slope), 1):
        links += [Link(slope, "=", step.term, Why("lowest terms", step.reason, ""))] if step.term != slope else []
    said = [Relation(Mul((links[-1].after, beyond)), ">=", ZERO), Relation(substitute(gap, {var: anchor}), "=", ZERO)]
    if not all(map(checker.check, [*(link.relation for link in links), *said])):
        return None
    slopes = checker.found(start, links)
    prose = (
        f"This has the sign of ${latex(beyond)}$. So the difference is least where that is 0, and there it vanishes:"
    )
    chain = Chain(goal.lhs, (Line(goal.op, goal.rhs, "the least difference is 0"),))
    return replace(slopes, chain=chain, groundwork=(slopes.chain, Prose(prose)))


def _at(term: Term, var: Var, value: Term) -> Term:
    return settled(substitute(term, {var: value}))


def _anchor(goal: Relation, facts: Sequence[tuple[str, Prop]]) -> tuple[Var, Term] | None:
    """A letter, and the value of it from which the proof starts or at which the sides are equal."""
    for _, fact in facts:
        match fact:
            case ForAll(_, Interval(Var() as var, anchor), body) if not isinstance(anchor, Var) or var not in free_vars(
                body
            ):
                return var, anchor
            case ForAll(_, Interval(anchor, Var() as var)):
                return var, anchor
    match goal.find(Var):
        case [var]:
            return next(((var, at) for at in (ZERO, ONE) if _at(goal.lhs, var, at) == _at(goal.rhs, var, at)), None)
    return None
