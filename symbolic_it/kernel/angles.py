"""Sines and cosines. The addition formulas take an angle apart, term by term; `algebra.tidy` removes squared sines."""

from __future__ import annotations

from fractions import Fraction
from functools import partial, reduce

from symbolic_it.core import terms as t
from symbolic_it.kernel.algebra import multiply
from symbolic_it.kernel.axioms import Axiom
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.polynomial import UNIT, Kind, Poly, atom

MAX_MULTIPLE = 8
_ROOT_2, _ROOT_6 = (t.as_term(n) ** Fraction(1, 2) for n in (2, 6))
_TWELFTH_OF_PI = (_ROOT_6 + _ROOT_2) / 4, (_ROOT_6 - _ROOT_2) / 4


def cosine_and_sine(context: Context, angle: Poly) -> tuple[Poly, Poly]:
    context.uses(Axiom.ANGLES)
    turns: list[tuple[Poly, Poly]] = []
    for monomial, k in angle:
        if Poly({monomial: 1}).term == t.PI and (12 * k).denominator == 1:
            turns += [(context.normal(_TWELFTH_OF_PI[0]), context.normal(_TWELFTH_OF_PI[1]))] * (int(12 * k) % 24)
            continue
        times = k.numerator if abs(k.numerator) <= MAX_MULTIPLE else 1 if k > 0 else -1
        part = Poly({monomial: 1}) * Fraction(k, times)
        sine = Poly.of(atom(t.Fn("sin", (part.term,)), Kind.SINE, part))
        turns += [(Poly.of(atom(t.Fn("cos", (part.term,)), inner=part)), sine if times > 0 else -sine)] * abs(times)
    return reduce(partial(_added, context), turns, (UNIT, Poly({})))


def _added(context: Context, first: tuple[Poly, Poly], second: tuple[Poly, Poly]) -> tuple[Poly, Poly]:
    (a, b), (c, d), times = first, second, partial(multiply, context)
    return times(a, c) - times(b, d), times(a, d) + times(b, c)
