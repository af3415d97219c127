"""The hunt for a sign: which of the kernel's rules to try on a polynomial, with which facts, and in what order."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, product
from typing import NamedTuple

from symbolic_it.core import terms as t
from symbolic_it.hints.witnesses import witnessed
from symbolic_it.kernel.algebra import factor, multiply, primitive_part
from symbolic_it.kernel.context import Context, Hint
from symbolic_it.kernel.facts import facts_about
from symbolic_it.kernel.polynomial import Atom, Kind, Poly, quotient
from symbolic_it.kernel.signs import facts_near, of_number, ratios
from symbolic_it.kernel.signset import ANY, NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, Signs, times

MAX_TERMS_FOR_BOUNDS = 12
MAX_BOUNDED_ATOMS = 3
MIN_FACTS_FOR_WITNESSES = 4  # with fewer, the methods cost less than the numbers
MAX_LOG_COEFFICIENT = 4


def sign_hints(context: Context, poly: Poly) -> Iterator[Hint]:
    """The kernel tries each before it asks for the next, so `context.signs` holds what is known by then."""
    depth, known = context.signs[poly][0], facts_near(context, poly)
    if len(poly.terms) == 1:
        # The bounds that every mass has add nothing to the sign of a product.
        known = [fact for fact in known if not _only_masses(fact[0]) and not fact[0].single]
        if not known:
            return
    # Most questions have no better answer, and a few numbers show that sooner than the dear methods do.
    seen = witnessed(context, poly, context.signs[poly][1]) if len(known) >= MIN_FACTS_FOR_WITNESSES else frozenset()
    dear = _by_shape(context, poly) if len(poly.terms) > 1 else iter(())
    if len(poly.terms) <= MAX_TERMS_FOR_BOUNDS and not seen >= NONZERO:
        dear = chain(dear, _by_facts(context, poly, known, depth - 1))
    while not context.signs[poly][1] <= seen and (hint := next(dear, None)) is not None:
        yield hint


def _only_masses(gap: Poly) -> bool:
    return (
        all(isinstance(base.term, t.Mass) for base in gap.atoms)
        and sorted(gap.terms.values()) == [-1, 1]
        and (gap.terms.get((), 1) > 0 and len({base.term.parts[0] for base in gap.atoms}) == 1)
    )


def _by_shape(context: Context, poly: Poly) -> Iterator[Hint]:
    if factor(context, poly)[1] != [(primitive_part(poly)[1], 1)]:
        yield Hint(poly.term, "factors")
    logs = [(m, c) for m, c in poly if any(base.kind is Kind.LOG for base, _ in m)]
    plain = all(Poly({m: 1}).single and max(c, -c, c.denominator) <= MAX_LOG_COEFFICIENT for m, c in logs)
    if logs and plain and len(poly.terms) <= MAX_LOG_COEFFICIENT:
        yield Hint(poly.term, "exp")
    if len(poly.terms) == 2 and not logs and any(base.kind in (Kind.EXP, Kind.ABS) for base in poly.atoms):
        first, second = (Poly({monomial: coefficient}) for monomial, coefficient in poly)
        above = first if context.sign(first, 0) <= NONNEGATIVE else second
        yield Hint(poly.term, "logs" if any(base.kind is Kind.EXP for base in poly.atoms) else "squares", (above.term,))


def _by_facts(context: Context, poly: Poly, known: list[tuple[Poly, Signs]], depth: int) -> Iterator[Hint]:
    for gap, signs in dict.fromkeys(known):
        for ratio in ratios(poly, gap) if signs != NONZERO else ():
            if context.sign(poly - gap * ratio, depth) != ANY:
                yield Hint(poly.term, "fact", (gap.term, t.as_term(ratio)))
    # Bounding one atom leads on to the others, so a few starting points are enough.
    for base in sorted(poly.atoms, key=lambda base: isinstance(base.term, t.Mass))[:MAX_BOUNDED_ATOMS]:
        yield from _by_bounds(context, poly, base, depth)


class _End(NamedTuple):
    """`fact` times `multiplier` is the distance of an atom from one of its bounds."""

    fact: t.Term
    multiplier: t.Term


def _by_bounds(context: Context, poly: Poly, base: Atom, depth: int) -> Iterator[Hint]:
    """With `b` a bound of the atom `a`, `poly(a) = poly(b) + (a - b) slope`. A line is also judged by its two ends."""
    powers = poly.powers_of(base)
    if any(k < 0 or k.denominator != 1 for k in powers) or (max(powers) == 1 and powers[1].constant is not None):
        return
    itself, ends = Poly.of(base), dict[Signs, list[_End]]()
    for gap, signs in facts_about(context, base):
        parts = gap.powers_of(base)
        if set(parts) <= {0, 1} and (scale := parts.get(1, Poly({})).constant) and not signs >= NONZERO:
            bound, value, slope = parts.get(0, Poly({})) * quotient(-1, scale), Poly({}), Poly({})
            for k in range(int(max(powers)), -1, -1):  # Horner's scheme gives the value and the divided difference
                slope = multiply(context, slope, itself) + value
                value = multiply(context, value, bound) + powers.get(k, Poly({}))
            if context.sign(value, depth) != ANY:
                yield Hint(poly.term, "fact", (gap.term, (slope * quotient(1, scale)).term))
                end = _End(gap.term, t.as_term(quotient(1, scale)))
                ends.setdefault(times(signs, of_number(scale)) - NULL, []).append(end)
    for low, high in product(ends.get(POSITIVE, []), ends.get(NEGATIVE, [])) if max(powers) == 1 else ():
        yield Hint(poly.term, "ends", (powers[1].term, *low, *high))
