"""Rigorous enclosures of numeric polynomials, by flint's ball arithmetic."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction

from flint import arb, fmpq

from symbolic_it.core import terms as t
from symbolic_it.core.budget import Budget
from symbolic_it.core.precision import precision
from symbolic_it.kernel.polynomial import Atom, Kind, Poly, Rational
from symbolic_it.kernel.signset import ANY, NEGATIVE, POSITIVE, Signs

PRECISIONS = (64, 256, 2048)
MAX_BISECTIONS = 40
_FUNCTIONS = (Kind.LOG, Kind.EXP, Kind.ABS, Kind.DENOMINATOR)
_NAMED = {"gamma": arb.gamma, "digamma": arb.digamma, "sin": arb.sin, "cos": arb.cos}


def is_numeric(base: Atom) -> bool:
    if base.free:
        return False
    if base.kind in _FUNCTIONS or (isinstance(base.term, t.Fn) and base.term.name in _NAMED):
        return all(map(is_numeric, base.inner.atoms))
    return base.term == t.PI


def _ball(number: Rational) -> arb:
    return arb(fmpq(number.numerator, number.denominator))


def enclose(poly: Poly, values: Mapping[t.Term, arb]) -> arb:
    """A ball that holds the value. It is NaN if an atom is unknown or may be singular."""
    total = arb(0)
    for monomial, coefficient in poly:
        product = _ball(coefficient)
        for base, k in monomial:
            value = _enclose_atom(base, values)
            product *= value ** int(k) if k.denominator == 1 else value ** _ball(k)
        total += product
    return total


def _enclose_atom(base: Atom, values: Mapping[t.Term, arb]) -> arb:
    if base.kind in _FUNCTIONS:
        inner = enclose(base.inner, values)
        if base.kind is Kind.DENOMINATOR:
            return inner
        return inner.exp() if base.kind is Kind.EXP else abs(inner) if base.kind is Kind.ABS else abs(inner).log()
    if isinstance(base.term, t.Fn) and base.term.name in _NAMED:
        return _NAMED[base.term.name](enclose(base.inner, values))
    return arb.pi() if base.term == t.PI else values.get(base.term, arb.nan())


def _sign_of(ball: arb) -> Signs:
    # A comparison of balls is True only if it holds for all their points.
    return POSITIVE if ball > 0 else NEGATIVE if ball < 0 else ANY


def sign(poly: Poly) -> Signs:
    for bits in PRECISIONS:
        with precision(bits):
            if (signs := _sign_of(enclose(poly, {}))) != ANY:
                return signs
    return ANY


def ceiling(poly: Poly) -> int | None:
    with precision(PRECISIONS[1]):
        ball = enclose(poly, {})
        whole = ball.ceil().unique_fmpz() if ball.is_finite() and abs(ball) < 2**200 else None
    return None if whole is None else int(whole)


def sign_on_box(poly: Poly, box: Mapping[t.Term, tuple[Fraction, Fraction]], budget: Budget) -> Signs:
    """The strict sign that the polynomial keeps on a box, by bisection."""
    signs: Signs = frozenset()
    pending = [(dict(box), 0)]
    with precision(PRECISIONS[0]):
        while pending and len(signs) < 2:
            part, depth = pending.pop()
            budget.spend(len(poly.terms))
            found = _sign_of(enclose(poly, {var: _ball(low).union(_ball(high)) for var, (low, high) in part.items()}))
            if found != ANY or depth == MAX_BISECTIONS or not part:
                signs |= found
                continue
            widest = max(part, key=lambda var: part[var][1] - part[var][0])
            low, high = part[widest]
            pending += [
                ({**part, widest: half}, depth + 1) for half in ((low, (low + high) / 2), ((low + high) / 2, high))
            ]
    return signs if len(signs) < 2 else ANY
