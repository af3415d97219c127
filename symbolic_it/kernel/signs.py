"""The signs that a polynomial can take: the meet of the sets that each method gives.

Atoms, terms and stated facts are looked at directly. Every other method runs only on a hint.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce

from symbolic_it.core import terms as t
from symbolic_it.core.budget import OutOfWork
from symbolic_it.core.claims import Relation
from symbolic_it.core.errors import LimitError
from symbolic_it.kernel import balls
from symbolic_it.kernel.algebra import factor, multiply, power
from symbolic_it.kernel.axioms import Axiom
from symbolic_it.kernel.context import SIGN_DEPTH, Context, Index
from symbolic_it.kernel.errors import Rejected, require
from symbolic_it.kernel.facts import facts_about
from symbolic_it.kernel.polynomial import LARGE, Atom, Kind, Monomial, Poly, Rational, quotient
from symbolic_it.kernel.powers import exponential, logarithm, magnitude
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


def of_number(number: Rational) -> Signs:
    return POSITIVE if number > 0 else NEGATIVE if number < 0 else NULL


def sign(context: Context, poly: Poly, depth: int) -> Signs:
    if (number := poly.constant) is not None:
        return of_number(number)
    depth = min(depth, SIGN_DEPTH if len(poly.terms) <= 4 else SIGN_DEPTH - 1)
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
    for gap, signs in facts_near(context, poly):
        if gap.terms.keys() == poly.terms.keys():
            for ratio in ratios(poly, gap):
                yield plus(times(signs, of_number(ratio)), context.sign(poly - gap * ratio, 0))
    for hint in context.record.advisor.on_sign(context, poly) if depth else ():
        if hint.rule in RULES:
            with suppress(Rejected):  # it may have been meant for the same polynomial in another context
                yield RULES[hint.rule](context, poly, depth, *hint.values)


def facts_near(context: Context, poly: Poly) -> list[tuple[Poly, Signs]]:
    return [fact for base in poly.atoms for fact in facts_about(context, base)]


def ratios(poly: Poly, gap: Poly) -> list[Rational]:
    """The multiples of `gap` that cancel a term of `poly`."""
    return list(dict.fromkeys(quotient(poly.terms[m], c) for m, c in gap if m and m in poly.terms))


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
            if strict and outer.sign(outer.normal(total), 0) <= POSITIVE:
                return signs - NULL
    return signs | NULL


def _known(context: Context, poly: Poly, term: t.Term) -> tuple[Poly, Signs]:
    found = [(gap, signs) for gap, signs in facts_near(context, poly) if gap.term == term]
    require(bool(found), "a hint names no known fact")
    return found[0][0], reduce(frozenset.intersection, [signs for _, signs in found])


def _by_fact(context: Context, poly: Poly, depth: int, fact: t.Term, multiplier: t.Term) -> Signs:
    """`poly` is a multiple of a known fact, plus a rest."""
    (gap, signs), scale = _known(context, poly, fact), context.normal(multiplier)
    rest = poly - (multiply(context, gap, scale) if scale.constant is None else gap * scale.constant)
    return plus(times(signs, context.sign(scale, depth - 1)), context.sign(rest, depth - 1))


def _by_ends(context: Context, poly: Poly, depth: int, slope: t.Term, *ends: t.Term) -> Signs:
    """For multiples `u`, `v` of facts, of opposite signs, it lies between its rests by `slope u` and `slope v`."""
    sides, values = [], []
    for fact, multiplier in (ends[:2], ends[2:]):
        (gap, signs), scale = _known(context, poly, fact), context.normal(multiplier)
        sides.append(times(signs, context.sign(scale, 0)))
        values.append(context.sign(poly - multiply(context, gap, scale, context.normal(slope)), depth - 1))
    require(1 not in times(*sides), "the ends may lie on one side")
    return plus(*values).union(*(value for value, side in zip(values, sides, strict=True) if 0 in side))


def _by_factors(context: Context, poly: Poly, depth: int) -> Signs:
    coefficient, factors = factor(context, poly)
    return reduce(times, [raised(context.sign(part, depth), k) for part, k in factors], of_number(coefficient))


def _by_exp(context: Context, poly: Poly, depth: int) -> Signs:
    """`u` has the sign of `e^u - 1`."""
    return context.sign(exponential(context, poly) - 1, depth - 1) if context.is_finite(poly) else ANY


def _by_squares(context: Context, poly: Poly, depth: int, minuend: t.Term) -> Signs:
    above = context.normal(minuend)
    require(context.sign(above, 0) | context.sign(above - poly, 0) <= NONNEGATIVE, "a side may be negative")
    return context.sign(power(context, above, 2) - power(context, above - poly, 2), depth - 1)


def _by_logs(context: Context, poly: Poly, depth: int, minuend: t.Term) -> Signs:
    above = context.normal(minuend)
    require(context.sign(above, 0) | context.sign(above - poly, 0) <= POSITIVE, "a side may not be positive")
    return context.sign(logarithm(context, above) - logarithm(context, above - poly), depth - 1)


RULES: dict[str, Callable[..., Signs]] = {
    "fact": _by_fact,
    "ends": _by_ends,
    "factors": _by_factors,
    "exp": _by_exp,
    "squares": _by_squares,
    "logs": _by_logs,
}
