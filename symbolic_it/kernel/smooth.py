"""Where a polynomial is continuous, or smooth, as a function of one real letter."""

from __future__ import annotations

from collections.abc import Callable

from symbolic_it.core import terms as t
from symbolic_it.kernel.algebra import factor
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.polynomial import Atom, Kind, Poly, Rational
from symbolic_it.kernel.signset import NONZERO


def is_smooth(context: Context, poly: Poly, var: t.Var, at: t.Term | None = None) -> bool:
    """Whether it has every derivative near `var = at`, or else near each value of `var` that the context allows."""

    def nonzero(inside: Context, part: Poly) -> bool:
        return inside.sign(part if at is None else inside.at(part, var, at)) <= NONZERO

    return _regular(context, poly, var, nonzero, corners=False)


def is_continuous(context: Context, poly: Poly, var: t.Var) -> bool:
    """Beyond what is smooth, this allows `|u|`, roots and `u ln u` at `u = 0`."""
    for log in poly.atoms:
        if log.kind is Kind.LOG and var in log.free and not context.sign(log.inner) <= NONZERO:
            powers = poly.powers_of(log)
            if set(powers) - {0, 1} or not any(p == log.inner and k > 0 for p, k in factor(context, powers[1])[1]):
                return False
            parts = (powers[1], powers.get(0, Poly({})), log.inner)
            return all(is_continuous(context, part, var) for part in parts)
    return _regular(context, poly, var, lambda inside, part: inside.sign(part) <= NONZERO, corners=True)


def _regular(
    context: Context, poly: Poly, var: t.Var, nonzero: Callable[[Context, Poly], bool], *, corners: bool
) -> bool:
    def regular(inside: Context, part: Poly) -> bool:
        constants = (Poly({tuple(item for item in m if var not in item[0].free): 1}) for m in part.terms)
        moving = (item for monomial in part.terms for item in monomial if var in item[0].free)
        return all(map(inside.is_finite, constants)) and all(power(inside, base, k) for base, k in moving)

    def power(inside: Context, base: Atom, exponent: Rational) -> bool:
        if base.kind is Kind.SUM:
            inner, indices, body = inside.open_sum(base)
            fixed = not any(index.endless or var in index.domain.walk() for index in indices)
            return fixed and regular(inner, body) and (exponent > 0 or nonzero(inside, Poly.of(base)))
        if base.kind is Kind.EXP or (base.kind is Kind.ABS and corners):
            return regular(inside, base.inner)
        if isinstance(base.term, t.Fn) and base.term.name in ("sin", "cos"):
            return regular(inside, base.inner) and (exponent > 0 or nonzero(inside, Poly.of(base)))
        if base.kind in (Kind.LOG, Kind.ABS, Kind.DENOMINATOR):
            invertible = base.kind is not Kind.LOG or exponent > 0 or nonzero(inside, Poly.of(base))
            return regular(inside, base.inner) and nonzero(inside, base.inner) and invertible
        return base.term == var and (exponent > 0 or nonzero(inside, Poly.of(base)))

    return regular(context, poly)
