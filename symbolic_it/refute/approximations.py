"""Integrals, series, limits and derivatives to about 20 digits, where the refuter cannot enclose them with certainty.

They serve examples and `evaluate`. No verdict rests on them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from flint import arb, fmpq

from symbolic_it.refute.calculus import Function
from symbolic_it.refute.errors import Undefined
from symbolic_it.refute.infinities import INFINITE, Void, is_finite
from symbolic_it.refute.values import ZERO, Real, Value, ball

DIGITS = 24
_FAR = 10_000
_SETTLED = 1e-9  # within which the values near a point count as its limit


@cache
def _floats() -> Any:
    import mpmath

    context = mpmath.mp.clone()
    context.dps = DIGITS
    return context


def as_float(value: Value) -> Any:
    """As a number of mpmath."""
    if type(value) is Void:
        raise Undefined
    if type(value) is float:
        return _floats().mpf(value)
    if (enclosure := ball(value)).contains(0):
        return _floats().zero
    return _floats().mpf(tuple(map(int, enclosure.mid().man_exp())))


def _as_value(number: Any) -> Value:
    if _floats().isnan(number):
        raise Undefined
    if _floats().isinf(number):
        return INFINITE if number > 0 else -INFINITE
    return Real(arb(_as_point(number))) if number else ZERO


def _as_point(number: Any) -> Value:
    negative, mantissa, exponent, _ = _floats().mpf(number)._mpf_
    return fmpq(-int(mantissa) if negative else int(mantissa)) * fmpq(2) ** int(exponent)


def _on_floats(function: Function) -> Callable[[Any], Any]:
    return lambda number: as_float(function(_as_point(number)))


def integral(function: Function, low: Value, high: Value, cuts: Sequence[Value]) -> Value:
    """Quadrature must be told where a density jumps, and where its mass lies: at the `cuts`."""
    first, last = as_float(low), as_float(high)
    inner = {cut for cut in map(as_float, cuts) if min(first, last) < cut < max(first, last)}
    points, integrand = [first, *sorted(inner, reverse=bool(last < first)), last], _on_floats(function)
    total, error = _floats().quad(integrand, points, error=True)
    if error > _SETTLED * (1 + abs(total)):
        raise Undefined("the integral does not settle on a number")
    return _as_value(total)


def series(function: Function, first: int, cuts: Sequence[Value]) -> Value:
    """Term by term up to the last of the `cuts`, as extrapolation would take small first terms for the end."""
    term = _on_floats(function)
    start = max([first, *(int(as_float(cut)) for cut in cuts if is_finite(cut))])
    try:
        tail = _floats().nsum(term, [start, _floats().inf], strict=True, tol=_SETTLED**2)
    except _floats().NoConvergence:
        raise Undefined("the series does not settle on a number") from None
    # Extrapolation also gives a value to `1 + 2 + 4 + ...`.
    if (far := abs(term(start + _FAR))) and far >= abs(term(start + _FAR // 2)):
        raise Undefined("the terms of the series do not go to 0")
    return _as_value(_floats().fsum(map(term, range(first, start))) + tail)


def derivative(function: Function, point: Value) -> Value:
    step = fmpq(1, 10 ** (DIGITS // 3))
    return _as_value(as_float((function(point + step) - function(point - step)) / (2 * step)))


def limit(function: Function, point: Value, side: str) -> Value:
    """The value so near the point that it no longer changes."""
    steps = [fmpq(1, 10**digits) for digits in (15, 25)]
    if is_finite(point):
        near = [point + sign * step for step in steps for sign in {"+": [1], "-": [-1], "both": [1, -1]}[side]]
    else:
        near = [(1 if point > 0 else -1) / step for step in steps]
    values = [as_float(function(at)) for at in near]
    if not max(values) - min(values) <= _SETTLED:
        raise Undefined("the limit does not settle on a number")
    return _as_value(values[-1])
