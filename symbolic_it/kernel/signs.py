"""The signs that a polynomial can take. Each method gives a set that holds the true sign; the answer is their meet."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import chain
from typing import TYPE_CHECKING

from symbolic_it.core import terms as t
from symbolic_it.core.budget import OutOfWork
from symbolic_it.core.claims import Relation
from symbolic_it.core.errors import LimitError
from symbolic_it.kernel import balls
from symbolic_it.kernel.algebra import factor, multiply, power, primitive_part
from symbolic_it.kernel.axioms import Axiom
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.facts import facts_about
from symbolic_it.kernel.polynomial import Atom, Kind, Monomial, Poly, Rational, quotient
from symbolic_it.kernel.powers import LARGE, exponential, logarithm, magnitude
from symbolic_it.kernel.signset import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    SIGNS_OF,
    Signs,
    plus,
    raised,
    times,
)
from symbolic_it.kernel.witnesses import witnessed

if TYPE_CHECKING:
    from symbolic_it.kernel.context import Context
    from symbolic_it.kernel.sums import Index

DEPTH = 3  # facts that one answer may chain
MAX_TERMS_FOR_BOUNDS = 12
MAX_BOUNDED_ATOMS = 3
MIN_FACTS_FOR_WITNESSES = 4  # with fewer, the methods cost less than the numbers
MAX_LOG_COEFFICIENT = 4


def of_number(number: Rational) -> Signs:
    return POSITIVE if number > 0 else NEGATIVE if number < 0 else NULL


def sign(context: Context, poly: Poly, depth: int) -> Signs:
    if (number := poly.constant) is not None:
        return of_number(number)
    depth = min(depth, DEPTH if len(poly.terms) <= 4 else DEPTH - 1)
    reached, signs = context.signs.get(poly, (-1, ANY))
    if reached >= depth or len(signs) <= 1:
        return signs
    context.budget.spend(len(poly.terms) + 1)
    memo = context.signs
    memo[poly] = (depth, signs)  # a circular question gets what is known so far
    try:
        for found in _estimates(context, poly, depth):
            signs &= found
            memo[poly] = (depth, signs)
            if len(signs) <= 1:
                break
    except (Rejected, LimitError):
        pass
    except OutOfWork:
        memo[poly] = (reached, signs)  # so that a longer search asks again
        raise
    return signs


def _estimates(context: Context, poly: Poly, depth: int) -> Iterator[Signs]:
    single = poly.single
    yield _of_atom(context, single) if single else _termwise(context, poly)
    known = [(base, fact) for base in poly.atoms for fact in facts_about(context, base)]
    for _, (gap, signs) in known:
        if gap.terms.keys() == poly.terms.keys():
            yield from _by_difference(context, poly, gap, signs, 0)
    if len(poly.terms) == 1:
        # The bounds that every mass has add nothing to the sign of a product.
        known = [(base, fact) for base, fact in known if not _only_masses(fact[0]) and not fact[0].single]
    if not depth or (len(poly.terms) == 1 and not known):
        return
    # Most questions have no better answer, and a few numbers show that sooner than the dear methods do.
    seen = witnessed(context, poly, context.signs[poly][1]) if len(known) >= MIN_FACTS_FOR_WITNESSES else frozenset()
    dear = _by_shape(context, poly, depth) if len(poly.terms) > 1 else iter(())
    if len(poly.terms) <= MAX_TERMS_FOR_BOUNDS and not seen >= NONZERO:
        dear = chain(dear, _by_facts(context, poly, [fact for _, fact in known], depth - 1))
    while not context.signs[poly][1] <= seen and (found := next(dear, None)) is not None:
        yield found


def _by_shape(context: Context, poly: Poly, depth: int) -> Iterator[Signs]:
    yield _by_factors(context, poly, depth)
    yield _through_exp_or_log(context, poly, depth - 1)


def _by_facts(context: Context, poly: Poly, known: list[tuple[Poly, Signs]], depth: int) -> Iterator[Signs]:
    for gap, signs in dict.fromkeys(known):
        yield from _by_difference(context, poly, gap, signs, depth)
    # Bounding one atom leads on to the others, so a few starting points are enough.
    for base in sorted(poly.atoms, key=lambda base: isinstance(base.term, t.Mass))[:MAX_BOUNDED_ATOMS]:
        yield from _by_bounds(context, poly, base, depth)


def _only_masses(gap: Poly) -> bool:
    return (
        all(isinstance(base.term, t.Mass) for base in gap.atoms)
        and sorted(gap.terms.values()) == [-1, 1]
        and (gap.terms.get((), 1) > 0 and len({base.term.parts[0] for base in gap.atoms}) == 1)
    )


def _termwise(context: Context, poly: Poly) -> Signs:
    """Terms that differ only in a numeric factor, such as `x ln 2` and `x`, are taken together."""
    groups: dict[Monomial, dict[Monomial, Rational]] = {}
    numbers = [base for base in poly.atoms if balls.is_numeric(base)]
    for monomial, coefficient in poly:
        symbolic = tuple(item for item in monomial if item[0] not in numbers) if numbers else monomial
        groups.setdefault(symbolic, {})[tuple([item for item in monomial if item[0] in numbers])] = coefficient
    if list(groups) != [((LARGE, 1),)] and ((LARGE, 1),) in groups:
        parts = poly.powers_of(LARGE)
        if set(parts) == {0, 1} and context.sign(parts[1]) <= NONZERO and all(map(context.is_finite, parts.values())):
            return context.sign(parts[1])
    total = NULL
    for monomial, numeric in groups.items():
        powers = [raised(context.sign(Poly.of(base)), k.numerator) for base, k in monomial]
        total = plus(total, reduce(times, powers, _of_constant(context, Poly(numeric))))
        if total == ANY:
            break
    return total


def _of_constant(context: Context, poly: Poly) -> Signs:
    if poly.constant is not None:
        return of_number(poly.constant)
    context.uses(Axiom.BALLS)
    return balls.sign(poly)


def _of_atom(context: Context, base: Atom) -> Signs:
    if base.kind is Kind.EXP or base.term in (t.PI, t.INFINITY):
        return POSITIVE
    if base.kind is Kind.LOG:
        return context.sign(magnitude(context, base.inner) - 1)
    if base.kind in (Kind.ABS, Kind.DENOMINATOR):
        return raised(context.sign(base.inner), 2 if base.kind is Kind.ABS else 1)
    if base.kind is Kind.SUM:
        return of_sum(context, *context.open_sum(base))
    match base.term:
        case t.Indicator(Relation(op=op)):
            return frozenset(int(possible in SIGNS_OF[op]) for possible in context.sign(base.inner))
        case t.Mass() | t.Entropy():
            return NONNEGATIVE
        case t.Fn("gamma") if context.sign(base.inner) <= POSITIVE:
            return POSITIVE
        case t.Pow(root) if context.sign(context.normal(root)) <= NONNEGATIVE:
            return NONNEGATIVE
        case t.Product():
            inner, index = context.enter(base.term.domain, base.term)
            signs = inner.sign(inner.at(context.blank.normal(base.term.body), base.term.vars[0], index.var))
            return signs | POSITIVE if signs <= NONNEGATIVE else ANY if 0 in signs else NONZERO
    return _of_constant(context, Poly.of(base)) if balls.is_numeric(base) else ANY


def of_sum(outer: Context, inner: Context, indices: list[Index], body: Poly, signs: Signs | None = None) -> Signs:
    """The sign of a sum whose terms have the signs `signs`."""
    signs = inner.sign(body) if signs is None else signs
    if signs <= NULL:
        return NULL
    if signs >= NONZERO or not all(inner.is_ordered(index) for index in indices):
        return ANY
    if 0 not in signs and all(inner.is_ordered(index, inhabited=True) for index in indices):
        return signs
    # Weights that add up to something positive cannot all be 0.
    for base in body.atoms if len(body.terms) == 1 else ():
        weight = (base.inner.single or base) if base.kind is Kind.INDICATOR else base
        total = weight.term
        for index in reversed(indices):
            total = index.over(total)
        if weight.kind is Kind.PLAIN and body.single is not weight and inner.sign(Poly.of(weight)) <= NONNEGATIVE:
            strict = inner.where_nonzero(((weight, 1),)).sign(body) <= signs - NULL
            if strict and (outer.normal(total).constant or 0) > 0:
                return signs - NULL
    return signs | NULL


def _by_difference(context: Context, poly: Poly, gap: Poly, signs: Signs, depth: int) -> Iterator[Signs]:
    """`poly` is a multiple of a known `gap`, plus a rest."""
    ratios = [quotient(poly.terms[monomial], c) for monomial, c in gap if monomial and monomial in poly.terms]
    for ratio in dict.fromkeys(ratios):
        rest = poly + gap * -ratio
        if not rest or signs != NONZERO:
            yield plus(times(signs, of_number(ratio)), context.sign(rest, depth))


def _by_factors(context: Context, poly: Poly, depth: int) -> Signs:
    coefficient, factors = factor(context, poly)
    if [part for part, _ in factors] == [primitive_part(poly)[1]] and factors[0][1] == 1:
        return ANY
    return reduce(times, [raised(context.sign(part, depth), k) for part, k in factors], of_number(coefficient))


def _through_exp_or_log(context: Context, poly: Poly, depth: int) -> Signs:
    """`u` has the sign of `e^u - 1`, and a difference of positive terms has the sign of that of their logs."""
    logs = [(m, c) for m, c in poly if any(base.kind is Kind.LOG for base, _ in m)]
    plain = all(Poly({m: 1}).single and max(c, -c, c.denominator) <= MAX_LOG_COEFFICIENT for m, c in logs)
    if logs and plain and len(poly.terms) <= MAX_LOG_COEFFICIENT and context.is_finite(poly):
        return context.sign(exponential(context, poly) - 1, depth)
    if len(poly.terms) == 2 and not logs and any(base.kind in (Kind.EXP, Kind.ABS) for base in poly.atoms):
        first, second = (Poly({monomial: coefficient}) for monomial, coefficient in poly)
        above, below = (first, -second) if context.sign(first, 0) <= NONNEGATIVE else (second, -first)
        signs = context.sign(above, 0) | context.sign(below, 0)
        if signs <= NONNEGATIVE and all(base.kind is not Kind.EXP for base in poly.atoms):
            return context.sign(power(context, above, 2) - power(context, below, 2), depth)
        if signs <= POSITIVE:
            return context.sign(logarithm(context, above) - logarithm(context, below), depth)
    return ANY


def _by_bounds(context: Context, poly: Poly, base: Atom, depth: int) -> Iterator[Signs]:
    """With `b` a bound of the atom `a`, `poly(a) = poly(b) + (a - b) slope`. A line is also judged by its two ends."""
    powers = poly.powers_of(base)
    if any(k < 0 or k.denominator != 1 for k in powers) or (max(powers) == 1 and powers[1].constant is not None):
        return
    itself, ends = Poly.of(base), dict[Signs, list[tuple[Signs, bool]]]()
    for gap, signs in facts_about(context, base):
        parts = gap.powers_of(base)
        if set(parts) <= {0, 1} and (scale := parts.get(1, Poly({})).constant) and not signs >= NONZERO:
            bound, side = parts.get(0, Poly({})) * quotient(-1, scale), times(signs, of_number(scale))
            value, slope = Poly({}), Poly({})
            for k in range(int(max(powers)), -1, -1):  # Horner's scheme gives the value and the divided difference
                slope = multiply(context, slope, itself) + value
                value = multiply(context, value, bound) + powers.get(k, Poly({}))
            at_bound = context.sign(value, depth)
            if at_bound != ANY:
                yield plus(at_bound, times(side, context.sign(slope, depth)))
                ends.setdefault(side - NULL, []).append((at_bound, 0 in side))
    for low, low_reached in ends.get(POSITIVE, []) if max(powers) == 1 else []:
        for high, high_reached in ends.get(NEGATIVE, []):
            yield plus(low, high).union(low if low_reached else (), high if high_reached else ())
