"""Fano's inequality, wherever a goal holds the probability that a variable differs from its estimate."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from symbolic_it.core import terms as t
from symbolic_it.core.claims import Claim, Relation, relation
from symbolic_it.kernel.certificates import Plus, Proof, Reason, Shannon, by, scaled
from symbolic_it.kernel.entropic import Entropic
from symbolic_it.kernel.polynomial import Kind, Poly
from symbolic_it.lemmas.fano import fano
from symbolic_it.search.entropic.finding import find_entropic
from symbolic_it.search.goals import Goal


class _Instance(NamedTuple):
    reason: Reason
    error: t.Term  # its probability
    uncertainty: t.Entropy  # of the variable given its estimate
    allowance: t.Term  # the bound on that where the error is 0


def by_fano(goal: Goal) -> Iterator[Proof]:
    """Fano's inequality takes the terms that hold the error, and Shannon's inequalities take the others."""
    context, source = goal.context, goal.source
    if source is None or not source.has(t.Indicator, t.Sum):
        return
    gap, divisor = _cleared(source)
    for instance in _instances(goal, source):
        yield by(scaled(1 / divisor, instance.reason))
        errorless = _without(gap, context.normal(instance.error), goal)
        rest = relation(errorless + instance.uncertainty, ">=", instance.allowance)
        if isinstance(found := find_entropic(Claim(rest, context.props), context.budget), Entropic):
            yield by(scaled(1 / divisor, Plus((instance.reason, Shannon(rest, found)))))


def _cleared(source: Relation) -> tuple[t.Term, t.Term]:
    """`lhs - rhs` as a fraction, for a form such as `P_e >= (H(X|Y) - log 2) / log |X|`."""
    if isinstance(source.rhs, t.Div):
        return source.lhs * source.rhs.bottom - source.rhs.top, source.rhs.bottom
    return source.lhs - source.rhs, t.ONE


def _instances(goal: Goal, source: Relation) -> Iterator[_Instance]:
    """The form of the inequality is chosen by the logarithms that the goal holds."""
    base = next((part.base for part in source.walk() if isinstance(part, t.Entropy | t.Information | t.Log)), t.BASE)
    joints = [(mass.law, *[v for v, _ in mass.at + mass.given]) for mass in source.find(t.Mass)]
    for joint in dict.fromkeys(joints):
        match joint:
            case (t.Law() as law, t.RandomVariable() as a, t.RandomVariable() as b) if a.alphabet == b.alphabet:
                x, size, half = t.Var("x", a.alphabet), t.Size(a.alphabet), t.ONE / 2
                agreement = t.Sum((x,), a.alphabet, t.Mass(law, ((a, x), (b, x))))
                others = size - 1 if _has_log_of(size - 1, goal) else size
                exact = _has_log_of(agreement, goal)
                right, wrong = (agreement, 1 - agreement) if exact else (half, half)
                allowance = t.ZERO if exact else t.ONE if base == t.TWO else t.Log(t.TWO, base)
                for hidden, estimate in (a, b), (b, a):
                    reason = scaled(1 / t.ln(base), fano(hidden, estimate, law, right, wrong / others))
                    uncertainty = t.Entropy((hidden,), (estimate,), law=law, base=base)
                    yield _Instance(reason, 1 - agreement, uncertainty, allowance)


def _has_log_of(argument: t.Term, goal: Goal) -> bool:
    poly = goal.context.normal(argument)
    return any(atom.kind is Kind.LOG and atom.inner in (poly, -poly) for atom in goal.gap.atoms)


def _without(term: t.Term, error: Poly, goal: Goal) -> t.Term:
    """`term` where the error is 0."""
    if not term.has(t.Mass):
        return term
    if isinstance(term, t.Add | t.Neg | t.Mul | t.Div):
        term = term.map(lambda part: _without(part, error, goal))
        return t.ZERO if isinstance(term, t.Mul) and t.ZERO in term.factors else term
    return t.ONE if goal.context.normal(1 - term) == error else t.ZERO
