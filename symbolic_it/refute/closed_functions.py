"""Functions of one variable in closed form, on an open interval or as the variable tends to infinity.

Evaluating a term with a `Form` for its variable gives the term as a sum of `Shape`s, which can then be integrated,
summed or sent to its limit. What does not fit raises `Unsure`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cmp_to_key
from typing import NamedTuple, TypeVar

from flint import fmpq

from symbolic_it.core.budget import Budget
from symbolic_it.refute import values
from symbolic_it.refute.errors import Unsure
from symbolic_it.refute.infinities import INFINITE, compare, is_finite
from symbolic_it.refute.values import HALF, ONE, ZERO, Arithmetic, Value, is_zero, sign

T = TypeVar("T")
_EXPANSION_TERMS = 6
_MOST_TERMS = 60
_MOST_PIECES = 40


class Shape(NamedTuple):
    """`x!^factorial exp(square x^2 + rate x) x^power (ln x)^logs (ln x!)^log_factorials (-1)^(flips x)`."""

    factorial: Value = ZERO
    square: Value = ZERO
    rate: Value = ZERO
    power: Value = ZERO
    logs: Value = ZERO
    log_factorials: Value = ZERO
    flips: Value = ZERO

    def times(self, other: Shape) -> Shape:
        product = Shape(*[a if b is ZERO else a + b for a, b in zip(self, other, strict=True)])
        return product._replace(flips=fmpq(product.flips.p % 2)) if product.flips else product

    def inverse(self) -> Shape:
        return Shape(*[-exponent for exponent in self])._replace(flips=self.flips)

    def only(self, *names: str) -> bool:
        """Whether all other exponents are zero."""
        return all(name in names or is_zero(value) for name, value in zip(self._fields, self, strict=True))


CONSTANT = Shape()


def _growth(first: Shape, second: Shape) -> int:
    """1 if the first outgrows the second. The fields stand in that order, and a germ has no factorials or flips."""
    return next((side for a, b in zip(first, second, strict=True) if (side := sign(a - b))), 0)


_BY_GROWTH = cmp_to_key(_growth)


@dataclass(frozen=True)
class Span:
    """Where the variable lies: strictly between `low` and `high`, or, for a germ, beyond every bound."""

    low: Value
    high: Value
    budget: Budget
    germ: bool = False
    integer: bool = False
    level: int = field(default_factory=values.next_level)

    def variable(self) -> Value:
        return self.form([(Shape(power=ONE), ONE)])

    def form(self, terms: Iterable[tuple[Shape, Value]], errors: Iterable[Shape | None] = ()) -> Value:
        """The sum of the terms, up to a constant times the largest of the errors."""
        merged: dict[Hashable, tuple[Shape, Value]] = {}
        for shape, coefficient in terms:
            self.budget.spend()
            shape = Shape(*map(values.simplest, shape))
            name = tuple(map(values.key, shape))
            merged[name] = shape, (merged[name][1] + coefficient if name in merged else coefficient)
        error = max((shape for shape in errors if shape), key=_BY_GROWTH, default=None)
        kept = [
            (shape, coefficient)
            for shape, coefficient in merged.values()
            if not _vanishes(coefficient) and not (error and _growth(shape, error) <= 0)
        ]
        if len(kept) > _MOST_TERMS:
            raise Unsure
        if not error and all(shape.only() for shape, _ in kept):
            return kept[0][1] if kept else ZERO
        return Form(self, kept, error)

    def exclude(self, point: Value) -> None:
        if not self.germ and compare(self.low, point) < 0 and compare(point, self.high) < 0:
            raise Split(self, point)

    def inside(self) -> Value:
        if is_finite(self.low):
            return (self.low + self.high) * HALF if is_finite(self.high) else self.low + ONE
        return self.high - ONE if is_finite(self.high) else ZERO


def _vanishes(value: Value) -> bool:
    if type(value) is values.Real and value.ball.contains(0):
        value = values.simplest(value)
    return is_zero(value)


class Split(Exception):
    """A sign changes at `point`, so each side of it needs its own form."""

    def __init__(self, span: Span, point: Value) -> None:
        self.span, self.point = span, point


class Form(Arithmetic):
    """A sum of shapes with coefficients. Where it has a log, or a power that is no polynomial, `x` is positive."""

    __slots__ = ("error", "level", "span", "terms")

    def __init__(self, span: Span, terms: list[tuple[Shape, Value]], error: Shape | None) -> None:
        self.span, self.level, self.terms, self.error = span, span.level, terms, error

    def plus(self, other: Value) -> Value:
        if getattr(other, "level", 0) != self.level:
            return self.span.form([*self.terms, (CONSTANT, other)], [self.error])
        return self.span.form(self.terms + other.terms, [self.error, other.error])

    def times(self, other: Value) -> Value:
        if getattr(other, "level", 0) != self.level:
            return ZERO if is_zero(other) else self.span.form([(s, c * other) for s, c in self.terms], [self.error])
        errors = [a.error.times(b._order()) for a, b in ((self, other), (other, self)) if a.error]
        return self.span.form([(s.times(t), c * d) for s, c in self.terms for t, d in other.terms], errors)

    def _order(self) -> Shape:
        return max([shape for shape, _ in self.terms] or [self.error or CONSTANT], key=_BY_GROWTH)

    def leading(self) -> tuple[Shape, Value]:
        if not self.terms or not (self.span.germ or len(self.terms) == 1):
            raise Unsure
        shape, coefficient = max(self.terms, key=lambda term: _BY_GROWTH(term[0]))
        sign(coefficient)  # it must be known not to vanish
        if not is_zero(shape.power):
            self.span.exclude(ZERO)
        return shape, coefficient

    def _beyond_leading(self, shape: Shape, coefficient: Value) -> Value:
        """The small `r` in `self = leading term * (1 + r)`."""
        rest = [(s.times(shape.inverse()), c / coefficient) for s, c in self.terms if s is not shape]
        return self.span.form(rest, [self.error and self.error.times(shape.inverse())])

    def inverse(self) -> Value:
        shape, coefficient = self.leading()
        if not self.span.germ and not is_zero(shape.logs):
            raise Unsure
        series = _taylor(self._beyond_leading(shape, coefficient), lambda n: fmpq((-1) ** n))
        return self.span.form([(shape.inverse(), ONE / coefficient)]) * series

    def log(self) -> Value:
        shape, coefficient = self.leading()
        if not shape.only("factorial", "square", "rate", "power"):
            raise Unsure
        parts = [
            (CONSTANT, values.log(coefficient)),
            (Shape(log_factorials=ONE), shape.factorial),
            (Shape(power=fmpq(2)), shape.square),
            (Shape(power=ONE), shape.rate),
            (Shape(logs=ONE), shape.power),
        ]
        series = _taylor(self._beyond_leading(shape, coefficient), lambda n: fmpq(-((-1) ** n), n) if n else ZERO)
        return self.span.form(parts) + series

    def exp(self) -> Value:
        if self.error and _growth(self.error, CONSTANT) >= 0:
            raise Unsure
        exponents, factor, small = {}, ONE, []
        for shape, coefficient in self.terms:
            if shape.only():
                factor = values.exp(coefficient)
            elif name := _EXPONENT_OF.get(tuple(map(values.key, shape))):
                exponents[name] = coefficient
            elif self.span.germ and _growth(shape, CONSTANT) < 0:
                small.append((shape, coefficient))
            else:
                raise Unsure
        series = _taylor(self.span.form(small, [self.error]), lambda n: fmpq(1, math.factorial(n)))
        return self.span.form([(Shape(**exponents), factor)]) * series

    def sign(self) -> int:
        if self.span.germ:
            return sign(self.leading()[1])
        if compare(self.span.low, ZERO) >= 0 and all(
            shape.only("square", "rate", "power", "factorial") for shape, _ in self.terms
        ):
            sides = {sign(coefficient) for _, coefficient in self.terms}
            if len(sides) == 1:
                return sides.pop()
        return self._sign_of_quadratic()

    def _sign_of_quadratic(self) -> int:
        """Of `c + b x + a x^2` times a factor that all terms share."""
        lowest = min((shape for shape, _ in self.terms), key=_BY_GROWTH)
        if not lowest.only("factorial", "square", "rate", "power"):
            raise Unsure
        if not is_zero(lowest.power):
            self.span.exclude(ZERO)
        rest = self.span.form([(shape.times(lowest.inverse()), value) for shape, value in self.terms])
        if getattr(rest, "level", 0) != self.level:
            return sign(rest)
        c, b, a = rest.coefficients(2)
        if is_zero(a):
            self.span.exclude(-c / b)
        elif sign(discriminant := b * b - a * c * 4) >= 0:
            for side in (1, -1):
                self.span.exclude(values.simplest((values.power(discriminant, HALF) * side - b) / (a * 2)))
        x = self.span.inside()
        return sign(c + x * (b + x * a))

    def coefficients(self, degree: int) -> list[Value]:
        """Of a polynomial of at most this degree, from the constant up."""
        found = [ZERO] * (degree + 1)
        for shape, coefficient in self.terms:
            power = values.whole(shape.power)
            if self.error or not shape.only("power") or power is None or not 0 <= power <= degree:
                raise Unsure
            found[power] = coefficient
        return found

    def is_whole(self) -> bool:
        """A False says nothing."""
        return self.span.integer and all(values.whole(value) is not None for value in self.coefficients(2))

    def factorial(self) -> Value:
        shift, slope = map(values.whole, self.coefficients(1))
        if self.span.germ or not self.span.integer or slope != 1 or shift is None or not -1 <= shift <= 4:
            raise Unsure
        x, result = self.span.variable(), self.span.form([(Shape(factorial=ONE), ONE)])
        return result / x if shift < 0 else math.prod([x + step for step in range(1, shift + 1)], start=result)

    def parity(self) -> Value:
        """`(-1)` to this power."""
        shift, slope = map(values.whole, self.coefficients(1))
        if not self.span.integer or shift is None or slope is None:
            raise Unsure
        return self.span.form([(Shape(flips=fmpq(slope % 2)), fmpq(1 - 2 * (shift % 2)))])

    def limit(self) -> Value:
        if _growth(self._order(), CONSTANT) < 0:
            return ZERO
        shape, coefficient = self.leading()
        return coefficient if shape.only() else sign(coefficient) * INFINITE

    def key(self) -> Hashable:
        raise Unsure


_EXPONENT_OF = {
    tuple(map(values.key, shape)): name
    for name, shape in [("square", Shape(power=fmpq(2))), ("rate", Shape(power=ONE)), ("power", Shape(logs=ONE))]
}


def _taylor(small: Value, coefficient: Callable[[int], Value]) -> Value:
    """A power series at a germ that tends to 0."""
    if is_zero(small):
        return coefficient(0)
    error = CONSTANT
    for _ in range(_EXPANSION_TERMS):
        error = error.times(small._order())
    result = small.span.form([], [error])
    power = result + ONE
    for n in range(_EXPANSION_TERMS):
        result, power = result + power * coefficient(n), small.span.form([], [error]) + power * small
    return result


class Piece(NamedTuple):
    low: Value
    high: Value
    span: Span  # of `x`, or of `-x` on a piece left of 0


def pieces(function: Callable[[Value], T], low: Value, high: Value, budget: Budget) -> Iterator[tuple[Piece, T]]:
    """Cut an interval, from left to right, into open pieces on each of which `function` meets no change of sign."""
    waiting = [(low, high)]
    for _ in range(_MOST_PIECES):
        low, high = waiting.pop()
        side = -1 if compare(high, ZERO) <= 0 else 1
        span = Span(low, high, budget) if side > 0 else Span(-high, -low, budget)
        try:
            result = function(span.variable() * side)
        except Split as split:
            if split.span is not span:
                raise
            waiting += [(split.point * side, high), (low, split.point * side)]
            continue
        yield Piece(low, high, span), result
        if not waiting:
            return
    raise Unsure
