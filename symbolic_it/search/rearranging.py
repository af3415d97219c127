"""Tactics that reshape a goal: cases, factors, completed squares, and monotone maps of both sides."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import relation
from symbolic_it.kernel.algebra import divide, factor, multiply, power
from symbolic_it.kernel.certificates import (
    EVIDENT,
    Bounded,
    Evident,
    Proof,
    Reason,
    Split,
    Square,
    Times,
    Using,
    by,
    scaled,
)
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.polynomial import Kind, Poly
from symbolic_it.kernel.powers import exponential, logarithm
from symbolic_it.kernel.rules import coverage
from symbolic_it.kernel.signset import NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from symbolic_it.search.goals import Goal
from symbolic_it.search.hopeless import looks_false


def pivots(context: Context, poly: Poly) -> list[Poly]:
    """Terms whose sign, once known, would simplify the polynomial: what stands in `|u|`, `[u > 0]`, `u^y` or `ln u`."""
    found, free = [], free_vars(poly.term)
    for part in poly.term.walk():
        match part:
            case t.Fn("abs", (inner,)) | t.Log(inner) | t.Indicator(condition=t.Prop(parts=(inner, _, _))):
                pass
            case t.Pow(inner, exponent) if not isinstance(exponent, t.Num) or exponent.value < 0:
                pass
            case _:
                continue
        if free_vars(inner) <= free:
            pivot = context.normal(inner)
            if len(context.sign(pivot)) > 1 and context.is_finite(pivot):
                found.append(pivot)
    return sorted(dict.fromkeys(found), key=lambda pivot: len(pivot.terms))


def split(context: Context, pivot: Poly, prove: Callable[[Context], Proof | None]) -> Proof | None:
    proofs = []
    for op in ("<", "=", ">"):
        case = context.assuming([relation(pivot.term, op, 0)])
        if (proof := EVIDENT if case.absurd else prove(case)) is None:
            return None
        proofs.append(proof)
    return Split(pivot.term, *proofs)


def by_cases(goal: Goal) -> Iterator[Proof]:
    for pivot in pivots(goal.context, goal.gap)[:1]:
        if proof := split(goal.context, pivot, lambda case: goal.within(case, cost=0).proof()):
            yield proof


def by_corners(goal: Goal) -> Iterator[Proof]:
    """An absolute value, an indicator or a doubtful denominator outside every sum is settled before all else."""
    context = goal.context
    for base in goal.gap.atoms:
        if base.kind in (Kind.ABS, Kind.INDICATOR, Kind.DENOMINATOR):
            signs = context.sign(base.inner)
            if signs >= NONZERO if base.kind is Kind.ABS else 0 in signs and len(signs) > 1:
                if proof := split(context, base.inner, lambda case: goal.within(case, cost=0).proof()):
                    yield proof
                return


def by_coverage(goal: Goal) -> Iterator[Proof]:
    """Where the larger side is finite. A weight such as `1 - t` is first split off where it is 0."""
    context = goal.context
    if goal.source is None or goal.strict or goal.depth < 2 or context.is_finite(goal.gap):
        return
    covered = context.assuming(known := coverage(context, goal.source))
    for weight in _coefficients(context, goal.gap) if known else ():
        if len(context.sign(weight)) > 1:
            if proof := split(context, weight, lambda case: goal.within(case, cost=0).proof()):
                yield proof
            return
    if known and (proof := replace(goal.within(covered, cost=0), source=None).proof()):
        yield Bounded(proof)


def _coefficients(context: Context, poly: Poly) -> Iterator[Poly]:
    for base in poly.atoms:
        if base.kind is Kind.SUM and not context.is_finite(Poly.of(base)):
            yield from (part for part, _ in factor(context, poly.powers_of(base).get(1, Poly({})))[1])


def by_factors(goal: Goal) -> Iterator[Proof]:
    context = goal.context
    coefficient, factors = factor(context, goal.gap)
    varying = [part for part, k in factors if not (k < 0 and part.term.has(t.Log))]
    if len(varying if goal.gap.term.has(t.Sum, t.Integral) else factors) < 2 or not context.is_finite(goal.gap):
        return
    reasons: list[Reason] = [Evident(t.as_term(coefficient))]
    needed, unknown = 1 if coefficient > 0 else -1, []
    for part, k in factors:
        signs = context.sign(part)
        if signs <= NONNEGATIVE or signs <= NONPOSITIVE or k % 2 == 0:
            reasons.append(Evident(power(context, part, k).term))
            needed *= -1 if signs <= NONPOSITIVE and k % 2 else 1
        else:
            unknown.append((part, k))
    for part, k in unknown:
        direction = needed if part is unknown[-1][0] else -1 if looks_false(context, part) else 1
        if k < 0 or (reason := goal.sub(part * direction, cost=0).reason()) is None:
            return
        reasons += [scaled(t.as_term(direction), reason), Evident(power(context, part, k - 1).term)]
        needed *= direction
    yield by(reduce(Times, reasons))


def by_completing_squares(goal: Goal) -> Iterator[Proof]:
    context = goal.context
    for base in goal.gap.atoms:
        powers = goal.gap.powers_of(base)
        top = max(powers)
        if top > 0 and top % 2 == 0 and top // 2 in powers and context.sign(powers[top]) <= POSITIVE:
            root = Poly.of(base, top // 2) + divide(context, powers[top // 2], powers[top] * 2)
            if reason := goal.sub(goal.gap - multiply(context, powers[top], root, root)).reason():
                yield by(scaled(powers[top].term, Square(root.term)), reason)


def by_monotone_map(goal: Goal) -> Iterator[Proof]:
    """Compare the logs, the squares or the exponentials of the two sides. The kernel's signs then close the gap."""
    context, gap = goal.context, goal.gap
    if not context.is_finite(gap):
        return
    images = []
    above, below = Poly({m: c for m, c in gap if c > 0}), -Poly({m: c for m, c in gap if c < 0})
    signs = context.sign(above) | context.sign(below)
    kinds = {base.kind for base in gap.atoms}
    if len(gap.terms) == 2 and signs <= POSITIVE and Kind.EXP in kinds:
        images.append(logarithm(context, above) - logarithm(context, below))
    if above and below and signs <= NONNEGATIVE and Kind.ABS in kinds and context.sign(above + below) <= NONZERO:
        if reason := goal.sub(power(context, above, 2) - power(context, below, 2)).reason():
            yield by(scaled(1 / (above + below).term, reason))
    elif len(gap.terms) == 2 and signs <= NONNEGATIVE and Kind.ABS in kinds:
        images.append(power(context, above, 2) - power(context, below, 2))
    logs = [Poly({m: 1}).single for m in gap.terms if any(base.kind is Kind.LOG for base, _ in m)]
    if logs and all(logs):
        images.append(exponential(context, gap) - 1)
    for image in images:
        if reason := goal.sub(image).reason():
            yield Using(reason, EVIDENT)
