"""Normal forms of logs, exponentials and powers. A log is `ln |x|`, so that it splits over factors of any sign."""

from __future__ import annotations

from fractions import Fraction
from itertools import combinations

from flint import fmpz

from symbolic_it.core.claims import relation
from symbolic_it.core.terms import E, Indicator, Log, Pow
from symbolic_it.kernel.algebra import absolute, cancel, dominates, factor, multiply, power
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.facts import rewritten
from symbolic_it.kernel.polynomial import LARGE, UNIT, Kind, Poly, Rational, Value, atom
from symbolic_it.kernel.signset import NONNEGATIVE, NONZERO, POSITIVE

TRIAL_DIVISORS = 1000


def _divisors(number: Rational) -> list[tuple[Poly, int]]:
    """`|number|` as powers of whole numbers: primes, but for a rest that is too hard to split."""
    return [
        (Poly.number(int(prime)), sign * int(k))
        for sign, whole in ((1, abs(number.numerator)), (-1, number.denominator))
        for prime, k in fmpz(whole).factor(trial_limit=TRIAL_DIVISORS)
    ]


def _log_atom(poly: Poly) -> Poly:
    return Poly.of(atom(Log(Value(poly.term), E), Kind.LOG, poly))


def logarithm(context: Context, poly: Poly) -> Poly:
    """`ln |poly|`, which tends to `-oo` exactly where `poly` is 0."""
    coefficient, factors = factor(context, poly)
    if not coefficient:
        return -Poly.of(LARGE)
    if not _zeros_prevail(context, factors):
        return _log_atom(poly)
    return Poly.sum(_log_of_factor(context, part) * k for part, k in [*_divisors(coefficient), *factors])


def _zeros_prevail(context: Context, factors: list[tuple[Poly, int]]) -> bool:
    """Whether, wherever factors with negative powers are 0, more factors with positive powers are 0 too."""
    powers = [
        (part, monomial[0][0] if len(part.terms) == 1 else None, k * (monomial[0][1] if len(part.terms) == 1 else 1))
        for part, k in factors
        for monomial in [next(iter(part.terms))]
    ]
    poles = [(base, k) for part, base, k in powers if k < 0 and not context.sign(part) <= NONZERO]
    for chosen in (subset for size in range(len(poles)) for subset in combinations(poles, size + 1)):
        context.budget.spend()
        zeros = [k for _, base, k in powers if k > 0 and base and any(b and dominates(base, b) for b, _ in chosen)]
        if sum(zeros) + sum(k for _, k in chosen) <= 0:
            return False
    return True


def _log_of_factor(context: Context, part: Poly) -> Poly:
    match list(part):
        case [(((base, k),), 1)]:
            if base.kind is Kind.EXP:
                return base.inner * k
            if base.kind in (Kind.ABS, Kind.DENOMINATOR):
                return logarithm(context, base.inner) * k
            return rewritten(context, _log_atom(Poly.of(base))) * k
    return rewritten(context, _log_atom(part))


def exponential(context: Context, poly: Poly) -> Poly:
    factors = []
    for monomial, coefficient in cancel(context, poly):
        single = Poly({monomial: 1}).single
        if single and single.kind is Kind.LOG and context.sign(single.inner) <= NONZERO:
            factors.append(absolute(context, single.inner, coefficient))
        else:
            inner = Poly({monomial: 1})
            factors.append(Poly.of(atom(Pow(E, Value(inner.term)), Kind.EXP, inner), coefficient))
    return multiply(context, *factors)


def magnitude(context: Context, poly: Poly, exponent: Rational = 1) -> Poly:
    """`|poly|^exponent`."""
    coefficient, factors = factor(context, poly)
    if not coefficient:
        return Poly({})
    parts = []
    for part, k in [*_divisors(coefficient), *factors]:
        match list(part):
            case [(((base, root),), 1)]:
                parts.append(absolute(context, Poly.of(base), Fraction(exponent) * k * root))
            case _:
                parts.append(absolute(context, part, Fraction(exponent) * k))
    return multiply(context, *parts)


def raised_to(context: Context, base: Poly, exponent: Poly) -> Poly:
    """`base^exponent`. Where the exponent is not a whole number, the base counts by its absolute value."""
    number = exponent.constant
    if number is not None:
        return power(context, base, int(number)) if number.denominator == 1 else magnitude(context, base, number)
    if not base:
        return context.normal(Indicator(relation(exponent.term, "=", 0)))
    signs = context.sign(base)
    if signs <= POSITIVE:
        return exponential(context, multiply(context, exponent, logarithm(context, base)))
    if signs <= NONNEGATIVE and context.sign(exponent) <= POSITIVE:
        offset = exponent.terms.get((), 0)
        support = context.normal(Indicator(relation(base.term, "!=", 0)))
        growth = exponential(context, multiply(context, exponent - offset, logarithm(context, base)))
        return multiply(context, support, growth, magnitude(context, base, offset) if offset else UNIT)
    if context.is_integer(exponent):
        return _whole_power(context, base, exponent)
    return Poly.of(atom(Pow(base.term, exponent.term)))


def _whole_power(context: Context, base: Poly, exponent: Poly) -> Poly:
    if len(base.terms) == 1 and not base.single and base.constant != -1:
        [(monomial, c)] = base
        if all(k.denominator == 1 and k > 0 for _, k in monomial):
            parts = [
                (Poly.number(max(c, -c)), 1),
                (Poly.number(1 if c > 0 else -1), 1),
                *((Poly.of(a), k) for a, k in monomial),
            ]
            return multiply(context, *[power(context, raised_to(context, b, exponent), int(k)) for b, k in parts])
    offset = exponent.terms.get((), 0)
    if offset and (context.sign(base) <= NONZERO or (offset > 0 and context.sign(exponent - offset) <= NONNEGATIVE)):
        return multiply(context, raised_to(context, base, exponent - offset), power(context, base, int(offset)))
    steps = [Poly({monomial: 1}) * c for monomial, c in exponent]
    if len(steps) > 1 and all(context.sign(step) <= NONNEGATIVE for step in steps):
        return multiply(context, *[raised_to(context, base, step) for step in steps])
    return Poly.of(atom(Pow(base.term, exponent.term)))


def require_finite(context: Context, poly: Poly) -> Poly:
    """Only sums and products commute with the limit in `L`: any other function needs a finite argument."""
    if not context.is_blank and not context.is_finite(poly):
        raise Rejected("a value that may be infinite stands inside a function")
    return poly
