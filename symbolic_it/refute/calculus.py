"""Integrals, series, limits and extrema of a function of one value. Each is enclosed with certainty, or is `Unsure`."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cmp_to_key
from typing import TypeAlias

from flint import acb, arb, fmpq

from symbolic_it.core.budget import Budget
from symbolic_it.refute import infinities, values
from symbolic_it.refute.closed_functions import CONSTANT, Form, Shape, Span, Split, pieces
from symbolic_it.refute.errors import Undefined, Unsure
from symbolic_it.refute.infinities import INFINITE, compare, finite, is_finite
from symbolic_it.refute.values import HALF, ONE, ZERO, Real, Value, ball, exp, is_zero, log, power, sign, slope_of

Function: TypeAlias = Callable[[Value], Value]
_QUADRATURE_PIECES = 24
_LONGEST_HEAD = 200
_LONGEST_TAIL = 4000
_HIGHEST_MOMENT = 24


def _terms(value: Value, span: Span) -> list[tuple[Shape, Value]]:
    if isinstance(value, Form) and value.span is span:
        return value.terms
    return [] if is_zero(value) else [(CONSTANT, value)]


def integral(function: Function, low: Value, high: Value, budget: Budget) -> Value:
    """A divergent integral of finite values is `Unsure`: an author who writes one down takes it to converge."""
    order = compare(low, high)
    if order >= 0:
        return infinities.negate(integral(function, high, low, budget)) if order else ZERO
    with suppress(Unsure):
        return _in_closed_form(function, low, high, budget)
    # Forms have their logs and roots at 0, so each finite end is tried there.
    length = high - low if is_finite(low) and is_finite(high) else INFINITE
    with suppress(Unsure):
        return _in_closed_form(lambda u: function(finite(high) - u), ZERO, length, budget)
    with suppress(Unsure):
        return _in_closed_form(lambda u: function(finite(low) + u), ZERO, length, budget)
    return _quadrature(function, finite(low), finite(high))


def _in_closed_form(function: Function, low: Value, high: Value, budget: Budget) -> Value:
    parts = []
    for piece, value in pieces(function, low, high, budget):
        if is_finite(value):
            parts += [c * _integral_of(shape, piece.span) for shape, c in _terms(value, piece.span)]
        else:
            parts.append(value)
    return infinities.add(parts)


def _integral_of(shape: Shape, span: Span) -> Value:
    logs, degree = values.whole(shape.logs), shape.power
    if logs is None or not shape.only("square", "rate", "power", "logs"):
        raise Unsure
    if (
        not logs
        and type(degree) is fmpq
        and degree.q == 1
        and 0 <= degree <= _HIGHEST_MOMENT
        and not shape.only("power")
    ):
        return _moment(int(degree.p), shape.square, shape.rate, span)
    if shape.only("power", "logs"):
        return _power_primitive(degree, logs, span.high) - _power_primitive(degree, logs, span.low)
    if not is_zero(shape.square) or compare(span.low, ZERO) or is_finite(span.high):
        raise Unsure
    if sign(shape.rate) >= 0 or sign(degree + 1) <= 0:
        raise Unsure
    return _gamma_integral(degree + 1, -shape.rate, logs)


def _gamma_integral(order: Value, rate: Value, logs: int) -> Value:
    """Of `x^(order - 1) (ln x)^logs exp(-rate x)` over the positive numbers."""
    if logs:
        return slope_of(lambda moved: _gamma_integral(moved, rate, logs - 1), order)
    return values.gamma(order) / power(rate, order)


def _power_primitive(degree: Value, logs: int, x: Value) -> Value:
    """A primitive of `x^degree (ln x)^logs`, at `x`."""
    growth = sign(degree + 1)
    if not is_finite(x) or ((logs or type(degree) is not fmpq or degree.q != 1 or degree < 0) and not sign(x)):
        if growth != (1 if is_finite(x) else -1):
            raise Unsure
        return ZERO
    if not growth:
        return values.whole_power(log(x), logs + 1) / (logs + 1)
    main = power(x, degree + 1)
    if logs:
        main = main * values.whole_power(log(x), logs) - _power_primitive(degree, logs - 1, x) * logs
    return main / (degree + 1)


def _moment(degree: int, square: Value, rate: Value, span: Span) -> Value:
    """The integral of `x^degree exp(square x^2 + rate x)`, by parts."""

    def at(x: Value, n: int) -> Value:
        if is_finite(x):
            return values.whole_power(x, n) * exp(x * (rate + x * square))
        if is_zero(square) and sign(rate) * x > 0:
            raise Unsure
        return ZERO

    def ends(n: int) -> Value:
        return at(span.high, n) - at(span.low, n)

    if is_zero(square):
        sign(rate)
        result = ZERO
        for n in range(degree + 1):
            result = (ends(n) - result * n) / rate
        return result
    if sign(square) >= 0:
        raise Unsure
    scale, centre = power(-square, HALF), -rate / (square * 2)
    low, high = (
        values.erf((x - centre) * scale) if is_finite(x) else fmpq(1 if x > 0 else -1) for x in (span.low, span.high)
    )
    before, result = ZERO, exp(rate * centre * HALF) * power(values.pi(), HALF) / scale * (high - low) * HALF
    for n in range(degree):
        before, result = result, (ends(n) - before * n - result * rate) / (square * 2)
    return result


def _quadrature(function: Function, low: Value, high: Value) -> Value:
    """The midpoint rule, with the second derivative enclosed on each step."""
    step = (high - low) / _QUADRATURE_PIECES
    width, result = ball(step), arb(0)
    for number in range(_QUADRATURE_PIECES):
        start = low + step * number
        anywhere = Real(ball(start).union(ball(start + step)))
        try:
            curvature = ball(slope_of(lambda x: slope_of(function, x), anywhere))
            result += width * ball(function(start + step * HALF)) + width**3 / 24 * curvature
        except Unsure:
            result += width * ball(function(anywhere))
    return Real(result)


def series(function: Function, first: int, budget: Budget) -> Value:
    """The sum from `first` on: term by term up to the last change of sign, and from there by the closed form."""
    start = max(first, 3)
    while start - first <= _LONGEST_HEAD:
        span = Span(start - HALF, INFINITE, budget, integer=True)
        try:
            tail = function(span.variable())
        except Split as split:
            if split.span is not span:
                raise
            start = int(values.floor(split.point).p) + 2
            continue
        parts = [c * _tail(shape, start, budget) for shape, c in _terms(tail, span)] if is_finite(tail) else [tail]
        return infinities.add([*(function(fmpq(k)) for k in range(first, start)), *parts])
    raise Unsure


def _tail(shape: Shape, start: int, budget: Budget) -> Value:
    if shape.only("rate", "power") and sign(shape.rate) < 0 and values.key(shape.power) in range(5):
        return _geometric_tail(shape.rate, start, int(shape.power.p))
    if shape.only("power") and sign(shape.power + 1) < 0:
        return Real(acb(-ball(shape.power)).zeta(start).real)
    factorial, square, rate, degree, logs, log_factorials, _ = map(ball, shape)
    if not (factorial <= 0 and square <= 0 and logs >= 0 and log_factorials >= 0):
        raise Unsure
    # From k >= 3 to k + 1, ln k grows by less than the factor 1 + 1/k, and ln k! by less than its cube.
    creep = degree.max(0) + logs + 3 * log_factorials
    result = arb(0)
    for k in range(start, start + _LONGEST_TAIL):
        budget.spend()
        x = arb(k)
        log_factorial = (x + 1).lgamma()
        term = (factorial * log_factorial + x * (rate + square * x)).exp() * x**degree
        term *= x.log() ** logs * log_factorial**log_factorials
        ratio = (rate + square * (2 * x + 1)).exp() * (x + 1) ** factorial * (1 + 1 / x) ** creep
        if ratio < 1 and (rest := term / (1 - ratio)) < 1e-25:
            return Real(result + rest.union(-rest))
        if factorial == 0 and square == 0 and not rate < 0:
            break
        result += -term if shape.flips and k % 2 else term
    raise Unsure


def _geometric_tail(rate: Value, start: int, degree: int) -> Value:
    """The sum of `k^degree exp(rate k)` from `start` on."""
    if degree:
        return slope_of(lambda moved: _geometric_tail(moved, start, degree - 1), rate)
    return exp(rate * start) / (ONE - exp(rate))


def limit(function: Function, point: Value, sides: tuple[int, ...], budget: Budget) -> Value:
    """The limit from those of the sides on which the function is defined."""
    found = []
    for side in sides if is_finite(point) else (1 if point > 0 else -1,):
        span = Span(ONE, INFINITE, budget, germ=True)
        far = span.variable() * side
        try:
            value = finite(function(point + ONE / far if is_finite(point) else far))
        except Undefined:
            continue
        found.append(value.limit() if isinstance(value, Form) and value.span is span else value)
    if not found or (len(found) > 1 and compare(*found)):
        raise Undefined
    return found[0]


def peaks(function: Function, allowed: Callable[[Value], bool], budget: Budget) -> list[Value]:
    """Points among which a function that is continuous where `allowed` attains its maximum."""

    def trend(x: Value) -> int | None:
        return sign(slope_of(function, x)) if allowed(x) else None

    found = []
    for piece, direction in pieces(trend, -INFINITE, INFINITE, budget):
        if is_finite(piece.high) and allowed(piece.high):
            found.append(piece.high)
        if direction is not None:
            end = piece.high if direction > 0 else piece.low
            if not direction or not is_finite(end) or not allowed(end):
                raise Unsure
    return found


BY_VALUE = cmp_to_key(compare)
