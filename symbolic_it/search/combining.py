"""The gap as a nonnegative combination of known inequalities, found by a linear program."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from symbolic_it.core import terms as t
from symbolic_it.core.linear_systems import cone
from symbolic_it.kernel.algebra import multiply, power
from symbolic_it.kernel.certificates import Evident, Proof, Reason, by, scaled
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.polynomial import UNIT, Poly, Rational
from symbolic_it.kernel.rules import conclusion
from symbolic_it.kernel.signset import NONNEGATIVE, NONPOSITIVE, NONZERO, Signs, times
from symbolic_it.search.goals import Goal
from symbolic_it.search.known_inequalities import SOURCES, Later, Offer

MAX_COLUMNS = 150
MAX_MULTIPLIERS = 4


@dataclass(frozen=True)
class _Column:
    offer: Offer
    multiplier: Poly
    poly: Poly  # times the multiplier, and so nonnegative
    strict: bool


def _known(goal: Goal) -> Iterator[tuple[Offer, Poly, Signs]]:
    for source in SOURCES:
        with suppress(Rejected):
            for offer in source(goal):
                with suppress(Rejected):
                    if isinstance(offer, Later):
                        yield offer, goal.context.normal(offer.term), NONNEGATIVE
                    else:
                        yield offer, *conclusion(goal.context, offer)


def _multipliers(goal: Goal, poly: Poly) -> list[Poly]:
    """Monomials that turn a term of `poly` into a term of the gap."""
    found = [UNIT]
    for own in (monomial for monomial in poly.terms if monomial):
        main = {item for item in own if item[1] > 0}
        for target in goal.gap.terms:
            if main and main <= set(target):
                spare = Poly({tuple(item for item in target if item not in main): 1})
                divisor = Poly({tuple(item for item in own if item not in main): 1})
                found.append(multiply(goal.context, spare, power(goal.context, divisor, -1)))
    return list(dict.fromkeys(found))[:MAX_MULTIPLIERS]


def _columns(goal: Goal) -> list[_Column]:
    context, columns = goal.context, dict[Poly, _Column]()

    def add(offer: Offer, multiplier: Poly, poly: Poly, signs: Signs) -> None:
        for direction, wanted in ((1, NONNEGATIVE), (-1, NONPOSITIVE)):
            if poly and signs <= wanted:
                column = _Column(offer, multiplier * direction, poly * direction, 0 not in signs)
                columns.setdefault(column.poly, column)

    for offer, poly, signs in _known(goal):
        for multiplier in _multipliers(goal, poly) if len(columns) < MAX_COLUMNS else ():
            add(offer, multiplier, multiply(context, multiplier, poly), times(signs, context.sign(multiplier)))
    if columns:
        for monomial in dict.fromkeys(m for poly in (goal.gap, *columns) for m in poly.terms):
            alone = Poly({monomial: 1})
            if not (signs := context.sign(alone)) >= NONZERO:
                add(Evident(alone.term), UNIT, alone, signs)
    return list(columns.values())


def _weights(goal: Goal, columns: list[_Column]) -> list[Fraction] | None:
    vectors: list[dict[Hashable, Rational]] = [dict(column.poly.terms.items()) for column in columns]
    budget = goal.context.budget
    if not goal.strict:
        return cone(vectors, dict(goal.gap.terms.items()), budget)
    # Some strict column must count: fix their total weight at 1, and let the gap be scaled instead.
    for vector, column in zip(vectors, columns, strict=True):
        vector["strict"] = int(column.strict)
    weights = cone([*vectors, dict((-goal.gap).terms.items())], {"strict": 1}, budget)
    return [weight / weights[-1] for weight in weights[:-1]] if weights and weights[-1] else None


def by_combination(goal: Goal) -> Iterator[Proof]:
    columns = goal.remembered("columns", lambda: _columns(goal))
    while columns and (weights := _weights(goal, columns)):
        parts: list[Reason] = []
        for column, weight in zip(columns, weights, strict=True):
            offer = column.offer
            if weight and isinstance(offer, Later):
                reason = goal.sub(goal.context.normal(offer.term), strict=False).reason()
                if reason is None:
                    columns = [other for other in columns if other.offer != offer]
                    break
                offer = reason
            if weight and not isinstance(offer, Later):
                parts.append(scaled(t.as_term(weight) * column.multiplier.term, offer))
        else:
            yield by(*parts)
            return
