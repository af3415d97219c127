"""Gibbs' argument in general: write the gap as sums of `w ln r`, and bound each term by `w - w/r`.

This one pattern finds Gibbs, log-sum, Jensen for the log, the evidence lower bound, `H(X) <= log |X|`, the convexity
of divergence and the concavity of entropy.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import chain

from symbolic_it.core import terms as t
from symbolic_it.core.linear_systems import cone, span
from symbolic_it.kernel.algebra import divide, factor, multiply, power
from symbolic_it.kernel.certificates import Plus, Proof, Reason, by, scaled
from symbolic_it.kernel.context import Context, Index
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.polynomial import UNIT, Kind, Monomial, Poly
from symbolic_it.kernel.powers import exponential, magnitude
from symbolic_it.kernel.rules import conclusion
from symbolic_it.kernel.signset import NONNEGATIVE, NONPOSITIVE
from symbolic_it.lemmas.logarithm import weighted_log
from symbolic_it.search.common_indices import Frame, open_frame
from symbolic_it.search.goals import Goal, in_nats, over, total

MAX_COLUMNS = 60
MAX_SHARERS = 2
MAX_PARTS = 4


@dataclass(frozen=True)
class _Weight:
    indices: tuple[Index, ...]
    value: Poly


def by_tangents(goal: Goal) -> Iterator[Proof]:
    gap, scale = in_nats(goal.context, goal.gap)
    roots = any(part.exponent == t.as_term(Fraction(1, 2)) for part in gap.term.find(t.Pow))
    sharper = tangent_bounds(goal, gap, sharp=True) if (goal.strict or roots) and gap.term.has(t.Sum) else ()
    for bound, rest in chain(tangent_bounds(goal, gap), sharper):
        if reason := goal.sub(rest, cost=int(goal.depth < 2 or rest.term.has(t.Log))).reason():
            yield by(scaled(scale.term, Plus((bound, reason))))


def tangent_bounds(goal: Goal, gap: Poly, *, sharp: bool = False) -> Iterator[tuple[Reason, Poly]]:
    """Reasons that take the logs out of the gap, each with what is left."""
    if not gap.term.has(t.Log):
        return
    frame = goal.remembered((gap, "frame"), partial(open_frame, goal.context, gap))
    seen = set[Reason]()
    for manner in ("first", "evenly", "absorb"):
        exponents = goal.remembered((gap, manner), partial(_shared_out, goal.context, frame, gap, manner))
        for choice, on_support in ((0, False), (0, True), (1, False)) if exponents else ():
            with suppress(Rejected):
                parts = (
                    _bound(frame.context, *x, choice, sharp=sharp, on_support=on_support) for x in exponents.items()
                )
                if (bound := Plus(tuple(parts))) not in seen:
                    seen.add(bound)
                    if (value := goal.remembered(bound, partial(_value, goal.context, bound))) is not None:
                        yield bound, gap - value


def _value(context: Context, bound: Reason) -> Poly | None:
    try:
        return conclusion(context, bound)[0]
    except Rejected:
        return None


def _shared_out(context: Context, frame: Frame, gap: Poly, manner: str) -> dict[_Weight, Poly]:
    """A log that several weights could carry goes to the first, or is shared evenly."""
    weights = _weights(frame)
    turns = len(weights) if manner == "evenly" and len(weights) <= MAX_SHARERS else 1
    exponents: dict[_Weight, Poly] = {}
    for k in range(turns):
        found = _exponents(context, frame, weights[k:] + weights[:k], gap, absorb=manner == "absorb")
        for weight, exponent in found.items():
            exponents[weight] = exponents.get(weight, Poly({})) + exponent * Fraction(1, turns)
    return exponents


def _logs_in(monomial: Monomial) -> bool:
    return any(base.kind is Kind.LOG or (base.kind is Kind.SUM and base.term.has(t.Log)) for base, _ in monomial)


def _weights(frame: Frame) -> list[_Weight]:
    """The coefficients of logs that keep one sign: those over the most indices first, and sums of others last."""
    found = []
    for indices, body in frame.pieces.items():
        for log in (base for base in body.atoms if base.kind is Kind.LOG):
            coefficient = body.powers_of(log).get(1, Poly({}))
            signs = frame.context.sign(coefficient)
            if coefficient and (signs <= NONNEGATIVE or signs <= NONPOSITIVE) and not coefficient.term.has(t.Log):
                size = abs(Fraction(coefficient.in_order()[0][1]))
                found.append(_Weight(indices, coefficient * ((1 if signs <= NONNEGATIVE else -1) / size)))
    found = list(dict.fromkeys(found))

    def rank(weight: _Weight) -> tuple[int, bool, bool, int]:
        others = [other.value.terms for other in found if other.indices == weight.indices and other != weight]
        is_sum = 2 <= len(others) <= MAX_PARTS and cone(others, weight.value.terms, frame.context.budget) is not None
        return -len(weight.indices), is_sum, weight.value.constant is not None, len(weight.value.terms)

    return sorted(found, key=rank)


def _exponents(
    context: Context, frame: Frame, weights: list[_Weight], gap: Poly, *, absorb: bool
) -> dict[_Weight, Poly]:
    """For each weight `w`, the `ln r` that it multiplies. With `absorb`, terms without logs go into it too."""
    logs = dict.fromkeys(base for body in frame.pieces.values() for base in body.atoms if base.kind is Kind.LOG)
    columns: list[tuple[_Weight, Poly, Poly]] = []
    for weight in weights:
        parts = [Poly.of(log) for log in logs]
        if absorb:
            others = (Poly({monomial: 1}) for monomial in frame.pieces[weight.indices].terms)
            quotients = (_quotient(other, weight.value) for other in others)
            parts += [UNIT, *(quotient for quotient in quotients if quotient and quotient not in parts)]
        absent = [index.var for index in frame.indices if index not in weight.indices]
        for part in (part for part in parts if not any(map(part.depends_on, absent))):
            if len(columns) < MAX_COLUMNS:
                columns.append((weight, part, context.normal(total(weight.indices, weight.value.term * part.term))))

    def counted(poly: Poly) -> dict[Monomial, int | Fraction]:
        return {monomial: c for monomial, c in poly if _logs_in(monomial) or (absorb and monomial in reachable)}

    reachable = {monomial for *_, image in columns for monomial in image.terms}
    exponents: dict[_Weight, Poly] = {}
    for (weight, part, _), c in zip(columns, span([counted(i) for *_, i in columns], counted(gap)) or [], strict=False):
        if c:
            exponents[weight] = exponents.get(weight, Poly({})) + part * c
    return exponents


def _quotient(top: Poly, bottom: Poly) -> Poly | None:
    """Of two monomials, if the second divides the first."""
    if len(bottom.terms) != 1:
        return None
    [(above, _)], [(below, _)] = top, bottom
    return Poly({tuple(item for item in above if item not in below): 1}) if set(below) <= set(above) else None


def _bound(context: Context, weight: _Weight, exponent: Poly, choice: int, *, sharp: bool, on_support: bool) -> Reason:
    powers = {log.inner: c for monomial, c in exponent if (log := Poly({monomial: 1}).single) and log.kind is Kind.LOG}
    plain = Poly({m: c for m, c in exponent if getattr(Poly({m: 1}).single, "kind", None) is not Kind.LOG})
    own = dict(factor(context, weight.value)[1])
    # The weight is scaled so that a log of its own factors, or else of what varies, has the coefficient 1.
    ranked = sorted(powers, key=lambda part: (part not in own, part.constant is not None))
    sizes = list(dict.fromkeys([*(abs(Fraction(powers[part])) for part in ranked), Fraction(1)]))
    if choice >= len(sizes):
        raise Rejected("no other scale")
    size = sizes[choice]
    powers = {part: c / size for part, c in powers.items()}
    growth = exponential(context, plain * (1 / size))
    top = multiply(context, growth, *[magnitude(context, part, c) for part, c in powers.items() if c > 0])
    bottom = multiply(context, *[magnitude(context, part, -c) for part, c in powers.items() if c < 0])
    # Cancelling by hand leaves no indicator of the weight's support, and so lets the shifted weights be summed.
    cancelled = [part for part, c in powers.items() if c >= 1 and own.get(part, 0) >= 1 and not on_support]
    coefficient = factor(context, weight.value)[0]
    remaining = multiply(context, *[power(context, part, k - (part in cancelled)) for part, k in own.items()])
    shifted = multiply(
        context,
        magnitude(context, remaining * coefficient),
        *[magnitude(context, part, (part in cancelled) - c) for part, c in powers.items() if (part in cancelled) != c],
    )
    cited = weighted_log(weight.value.term, top.term, bottom.term, divide(context, shifted, growth).term, sharp=sharp)
    return scaled(t.as_term(size), over(weight.indices, cited))
