"""Products, quotients and factors of polynomials, by what the context knows of signs."""

from __future__ import annotations

import math
from functools import lru_cache

from flint import fmpq, fmpq_mpoly_ctx

from symbolic_it.core.claims import Relation
from symbolic_it.core.errors import LimitError
from symbolic_it.core.terms import Fn, Indicator, Mass
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.polynomial import (
    UNIT,
    Atom,
    Kind,
    Monomial,
    Poly,
    Rational,
    atom,
    exact,
    quotient,
    rational_power,
)
from symbolic_it.kernel.signset import NONNEGATIVE, NONPOSITIVE, NONZERO, SIGNS_OF
from symbolic_it.kernel.stretches import lies_within

MAX_EXPANDED_POWER = 64
MAX_FACTORED_DEGREE = 200
_UNTIDY = (Kind.INDICATOR, Kind.ABS, Kind.DENOMINATOR, Kind.SINE)


def multiply(context: Context, *factors: Poly) -> Poly:
    product = factors[0] if factors else UNIT
    for other in factors[1:]:
        context.budget.spend(len(product.terms) * len(other.terms))
        product = product * other
    return tidy(context, product)


def tidy(context: Context, poly: Poly) -> Poly:
    """Drop idle indicators, and bring the powers of absolute values and denominators into their ranges."""
    if not any(base.kind in _UNTIDY for base in poly.atoms):
        return poly
    return Poly.sum(_tidy_monomial(context, monomial) * coefficient for monomial, coefficient in poly)


def _tidy_monomial(context: Context, monomial: Monomial) -> Poly:
    for place, (base, exponent) in enumerate(monomial):
        if base.kind in _UNTIDY:
            rest = monomial[:place] + monomial[place + 1 :]
            if (simpler := _simpler_power(context, base, exponent, rest)) is not None:
                return multiply(context, Poly({rest: 1}), simpler)
    return Poly({monomial: 1})


def _simpler_power(context: Context, base: Atom, exponent: Rational, rest: Monomial) -> Poly | None:
    match base.term:
        case Indicator(Relation(op=op)):
            signs = context.sign(base.inner)
            if signs <= SIGNS_OF[op] or (op == "!=" and vanishes_with(context, rest, base.inner)):
                return UNIT
            return Poly({}) if signs.isdisjoint(SIGNS_OF[op]) else None
        case Fn("sin", angle):
            cosine = atom(Fn("cos", angle), inner=base.inner)
            return (UNIT - Poly.of(cosine, 2)) * Poly.of(base, exponent - 2) if exponent >= 2 else None
        case _ if base.kind is Kind.DENOMINATOR:
            return power(context, base.inner, int(exponent)) if exponent > 0 else None
    if 0 < exponent < 1:
        return None
    signs = context.sign(base.inner)
    known = signs <= NONNEGATIVE or signs <= NONPOSITIVE
    whole = math.floor(exponent) if known else 2 * math.floor(exponent / 2)
    if not whole:
        return None
    return power(context, -base.inner if signs <= NONPOSITIVE else base.inner, whole) * Poly.of(base, exponent - whole)


def dominates(larger: Atom, smaller: Atom) -> bool:
    """Whether `larger` is 0 wherever `smaller` is, as a joint mass is where its marginal is."""
    if isinstance(larger.term, Indicator) and getattr(larger.term.condition, "op", None) == "!=":
        larger = larger.inner.single or larger
    a, b = larger.term, smaller.term
    return larger is smaller or (isinstance(a, Mass) and isinstance(b, Mass) and lies_within(a, b))


def vanishes_with(context: Context, monomial: Monomial, poly: Poly) -> bool:
    """Whether the monomial is 0 wherever `poly` is."""
    if (single := poly.single) and any(dominates(base, single) for base, _ in monomial):
        return True
    if single and not any(fact.premises for fact in context.facts):
        return False
    return context.where_nonzero(monomial).sign(poly) <= NONZERO


def power(context: Context, base: Poly, exponent: int) -> Poly:
    if exponent == 0 or not base:
        return base if exponent else UNIT
    if len(base.terms) == 1:
        [(monomial, coefficient)] = base
        powers = tuple((a, 1 if a.kind is Kind.INDICATOR else exact(k * exponent)) for a, k in monomial)
        return tidy(context, Poly({powers: rational_power(coefficient, exponent)}))
    if exponent < 0:
        coefficient, factors = factor(context, base)
        inverses = [
            Poly.of(atom(part.term, Kind.DENOMINATOR, part), k * exponent)
            if len(part.terms) > 1
            else power(context, part, k * exponent)
            for part, k in factors
        ]
        return multiply(context, *inverses) * rational_power(coefficient, exponent) if coefficient else Poly({})
    if exponent > MAX_EXPANDED_POWER:
        raise LimitError(f"a sum is raised to a power above {MAX_EXPANDED_POWER}")
    return multiply(context, *[base] * exponent)


def divide(context: Context, top: Poly, bottom: Poly) -> Poly:
    return multiply(context, top, power(context, bottom, -1))


def absolute(context: Context, poly: Poly, exponent: Rational = 1) -> Poly:
    """`|poly|^exponent`, for an irreducible polynomial or a whole number."""
    if (single := poly.single) and single.kind in (Kind.EXP, Kind.ABS, Kind.INDICATOR):
        return tidy(context, Poly.of(single, 1 if single.kind is Kind.INDICATOR else exponent))
    return tidy(context, Poly.of(atom(Fn("abs", (poly.term,)), Kind.ABS, poly), exponent))


def as_fraction(context: Context, poly: Poly) -> tuple[Poly, list[tuple[Atom, Rational]]]:
    """A numerator, and the negative powers that multiply it. Only what is known not to be 0 is cleared."""
    cleared: list[tuple[Atom, Rational]] = []
    if all(k > 0 for monomial in poly.terms for _, k in monomial):
        return poly, cleared
    for base in sorted(poly.atoms, key=lambda a: (a.kind is not Kind.DENOMINATOR, a.key)):
        groups = poly.powers_of(base)
        lowest = min(groups, default=0)
        if lowest < 0 and context.sign(Poly.of(base)) <= NONZERO:
            poly = Poly.sum(multiply(context, rest, Poly.of(base, k - lowest)) for k, rest in groups.items())
            cleared.append((base, lowest))
    return poly, cleared


def factor(context: Context, poly: Poly) -> tuple[Rational, list[tuple[Poly, int]]]:
    """A coefficient and powers of factors: irreducible polynomials, atoms, and roots of atoms."""
    if poly not in context.factored:
        context.factored[poly] = _factor(context, poly)
    return context.factored[poly]


def _factor(context: Context, poly: Poly) -> tuple[Rational, list[tuple[Poly, int]]]:
    numerator, cleared = (poly, []) if len(poly.terms) == 1 else as_fraction(context, poly)
    plain = all(k > 0 and base.kind not in _UNTIDY for monomial in numerator.terms for base, k in monomial)
    if plain and context is not context.blank:  # no sign matters here, so all contexts share the work
        coefficient, factors = factor(context.blank, numerator)
    else:
        coefficient, factors = _factor_numerator(context, numerator)
    powers: dict[Poly, int] = {}
    for part, k in [*factors, *_monomial_factors(tuple(cleared))]:
        powers[part] = powers.get(part, 0) + k  # opposite powers meet only in what was cleared, which is not 0
    return coefficient, [(part, k) for part, k in powers.items() if k]


def _monomial_factors(monomial: Monomial) -> list[tuple[Poly, int]]:
    return [
        (base.inner if base.kind is Kind.DENOMINATOR else Poly.of(base, quotient(1, k.denominator)), k.numerator)
        for base, k in monomial
    ]


def _factor_numerator(context: Context, poly: Poly) -> tuple[Rational, list[tuple[Poly, int]]]:
    if len(poly.terms) <= 1:
        return next(((c, _monomial_factors(monomial)) for monomial, c in poly), (0, []))
    for root in poly.atoms:  # beside its own root, a nonnegative atom counts as a power of that root
        if root.kind is Kind.ABS and (whole := root.inner.single) and context.sign(root.inner) <= NONNEGATIVE:
            poly = Poly.sum(rest * Poly.of(root, k) for k, rest in poly.powers_of(whole).items())
    context.budget.spend(5 + len(poly.terms) * len(poly.atoms) // 2)
    coefficient, parts = _irreducible_parts(poly)
    factors = []
    for part, multiplicity in parts:
        if not (tidied := tidy(context, part)):
            return 0, []
        scale, primitive = primitive_part(tidied)
        coefficient *= scale**multiplicity
        factors += [] if primitive == UNIT else [(primitive, multiplicity)]
    return exact(coefficient), sorted(factors, key=lambda item: repr(item[0].in_order())) if factors[1:] else factors


@lru_cache(maxsize=4096)  # no hypothesis bears on this
def _irreducible_parts(poly: Poly) -> tuple[Rational, tuple[tuple[Poly, int], ...]]:
    # An atom and its reciprocal are separate unknowns, as their product is not 1 at 0.
    steps: dict[tuple[Atom, bool], int] = {}
    for base, k in sorted(item for monomial in poly.terms for item in monomial):
        steps[base, k > 0] = math.lcm(steps.get((base, k > 0), 1), k.denominator)
    rows = {}
    for monomial, c in poly:
        degrees = {(base, k > 0): max(k, -k) for base, k in monomial}
        rows[tuple(int(degrees.get(key, 0) * step) for key, step in steps.items())] = fmpq(c.numerator, c.denominator)
    if max(map(sum, rows), default=0) > MAX_FACTORED_DEGREE:
        raise LimitError(f"a polynomial has a degree above {MAX_FACTORED_DEGREE}")
    content, parts = fmpq_mpoly_ctx.get(("x", len(steps))).from_dict(rows).factor()
    units = [(base, quotient(1 if positive else -1, step)) for (base, positive), step in steps.items()]
    found = [(Poly.sum(_from_row(units, *row) for row in part.to_dict().items()), int(k)) for part, k in parts]
    return quotient(int(content.p), int(content.q)), tuple(found)


def _from_row(units: list[tuple[Atom, Rational]], row: tuple[int, ...], coefficient: fmpq) -> Poly:
    product = Poly.number(quotient(int(coefficient.p), int(coefficient.q)))
    for (base, unit), degree in zip(units, row, strict=True):
        if degree:
            product = product * Poly.of(base, unit * int(degree))
    return product


def primitive_part(poly: Poly) -> tuple[Rational, Poly]:
    """A number, and the polynomial with coprime whole coefficients and a positive lead that it multiplies."""
    coefficients = [c for _, c in poly.in_order()]
    scale = quotient(math.gcd(*[c.numerator for c in coefficients]), math.lcm(*[c.denominator for c in coefficients]))
    scale = scale if coefficients[0] > 0 else -scale
    return scale, poly * quotient(1, scale)


def cancel(context: Context, poly: Poly) -> Poly:
    """The same value in lowest terms."""
    if len(poly.terms) < 2 or not any(base.kind is Kind.DENOMINATOR for base in poly.atoms):
        return poly
    coefficient, factors = factor(context, poly)
    return multiply(context, *[power(context, part, k) for part, k in factors]) * coefficient
