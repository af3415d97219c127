"""Whether a polynomial's value is free of `L`. Integrals and series count as finite, and the theorem says so."""

from __future__ import annotations

from symbolic_it.core.terms import Const, Log
from symbolic_it.kernel.algebra import factor, vanishes_with
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.polynomial import LARGE, Atom, Kind, Monomial, Poly
from symbolic_it.kernel.signset import NONZERO


def is_finite(context: Context, poly: Poly) -> bool:
    suspects = [
        base for base in poly.atoms if base is LARGE or (base.kind is not Kind.PLAIN and base.term.has(Log, Const))
    ]
    if not suspects:
        return True
    if poly not in context.finite:
        context.finite[poly] = all(_harmless(context, poly, base) for base in suspects)
    return context.finite[poly]


def _harmless(context: Context, poly: Poly, base: Atom) -> bool:
    """Whether the atom is finite wherever something that is not 0 multiplies it."""
    if base is LARGE:
        return False
    if _is_finite_atom(context, base):
        return True
    for exponent, coefficient in poly.powers_of(base).items():
        if exponent and not all(_guarded(context, monomial, base) for monomial in coefficient.terms):
            divisors = [part for part, k in factor(context, coefficient)[1] if k > 0]
            if not (base.kind is Kind.LOG and base.inner in divisors and is_finite(context, base.inner)):
                return False
    return True


def _guarded(context: Context, weight: Monomial, base: Atom) -> bool:
    if base.kind is Kind.LOG:
        return is_finite(context, base.inner) and vanishes_with(context, weight, base.inner)
    return bool(weight) and _is_finite_atom(context.where_nonzero(weight), base)


def _is_finite_atom(context: Context, base: Atom) -> bool:
    if base.kind is Kind.SUM:
        inner, _, body = context.open_sum(base)
        return is_finite(inner, body)
    return is_finite(context, base.inner) and (base.kind is not Kind.LOG or context.sign(base.inner) <= NONZERO)
