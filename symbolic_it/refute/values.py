"""Finite values and their arithmetic: rationals, balls that remember their closed form, and functions of a variable."""

from __future__ import annotations

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from flint import acb, arb, fmpq, fmpz

from symbolic_it.refute import closed_numbers
from symbolic_it.refute.errors import Undefined, Unsure

Value: TypeAlias = Any  # an `fmpq` or an `Arithmetic`; in `refute.infinities` also an infinity or a `Void`

PRECISION = 256  # bits; every entry point of this package sets it, as flint keeps it in a global
ZERO, ONE, HALF = fmpq(0), fmpq(1), fmpq(1, 2)
_MOST_BITS = 40_000  # a larger exact power is enclosed instead
_LARGEST_FACTORIAL = 5000
_serial = itertools.count(1)


def next_level() -> int:
    """Variables introduced later have higher levels, and treat the earlier ones as constants."""
    return next(_serial)


class Arithmetic(ABC):
    """The operators, from `plus`, `times` and `inverse`. The operand of the higher level does the work."""

    __slots__ = ()
    level: int

    @abstractmethod
    def plus(self, other: Value) -> Value: ...

    @abstractmethod
    def times(self, other: Value) -> Value: ...

    @abstractmethod
    def inverse(self) -> Value: ...

    @abstractmethod
    def log(self) -> Value: ...

    @abstractmethod
    def exp(self) -> Value: ...

    @abstractmethod
    def sign(self) -> int: ...

    @abstractmethod
    def key(self) -> Hashable:
        """Values with equal keys are equal."""

    def __add__(self, other: Value) -> Value:
        if isinstance(other, int):
            other = fmpq(other)
        return other.plus(self) if getattr(other, "level", 0) > self.level else self.plus(other)

    def __mul__(self, other: Value) -> Value:
        if isinstance(other, int):
            other = fmpq(other)
        return other.times(self) if getattr(other, "level", 0) > self.level else self.times(other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Value:
        return self.times(-ONE)

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other

    def __truediv__(self, other: Value) -> Value:
        return self * (other.inverse() if isinstance(other, Arithmetic) else ONE / other)

    def __rtruediv__(self, other: Value) -> Value:
        return self.inverse() * other


class Real(Arithmetic):
    """A ball around one real number. Its closed form is worked out only if the ball cannot settle a question."""

    __slots__ = ("_closed", "_operands", "_operation", "ball")
    level = 0

    def __init__(
        self, ball: arb, operation: Callable[..., closed_numbers.Closed] | None = None, *operands: Value
    ) -> None:
        self.ball, self._operation, self._operands = ball, operation, operands
        self._closed: closed_numbers.Closed | None = None

    def closed(self) -> closed_numbers.Closed:
        if self._closed is None:
            if self._operation is None:
                self._closed = closed_numbers.named("unknown", next_level())
            else:
                self._closed = self._operation(*map(_closed, self._operands))
        return self._closed

    def plus(self, other: Value) -> Value:
        return Real(self.ball + (other.ball if type(other) is Real else other), closed_numbers.add, self, other)

    def times(self, other: Value) -> Value:
        if type(other) is Real:
            return Real(self.ball * other.ball, closed_numbers.multiply, self, other)
        return Real(self.ball * other, closed_numbers.multiply, self, other) if other else ZERO

    def inverse(self) -> Value:
        return Real(1 / self.ball, closed_numbers.invert, self)

    def log(self) -> Value:
        return Real(self.ball.log(), closed_numbers.log, self)

    def exp(self) -> Value:
        return Real(self.ball.exp(), closed_numbers.exp, self)

    def sign(self) -> int:
        if self.ball > 0:
            return 1
        if self.ball < 0:
            return -1
        if self.ball.is_finite() and not self.closed().top:
            return 0
        raise Unsure

    def key(self) -> Hashable:
        value = simplest(self)
        return self.closed().key() if value is self else key(value)


class Dual(Arithmetic):
    """A differentiable function of one variable near a point: its value and its slope. Nesting gives higher orders."""

    __slots__ = ("level", "slope", "value")

    def __init__(self, level: int, value: Value, slope: Value) -> None:
        self.level, self.value, self.slope = level, value, slope

    def plus(self, other: Value) -> Value:
        if getattr(other, "level", 0) == self.level:
            return Dual(self.level, self.value + other.value, self.slope + other.slope)
        return Dual(self.level, self.value + other, self.slope)

    def times(self, other: Value) -> Value:
        if getattr(other, "level", 0) == self.level:
            return Dual(self.level, self.value * other.value, self.slope * other.value + self.value * other.slope)
        return Dual(self.level, self.value * other, self.slope * other)

    def chain(self, value: Value, derivative: Value) -> Value:
        return Dual(self.level, value, derivative * self.slope)

    def inverse(self) -> Value:
        inverse = ONE / self.value
        return self.chain(inverse, -(inverse * inverse))

    def log(self) -> Value:
        return self.chain(log(self.value), ONE / self.value)

    def exp(self) -> Value:
        value = exp(self.value)
        return self.chain(value, value)

    def sign(self) -> int:
        if result := sign(self.value):
            return result
        raise Unsure  # the sign may change here

    def key(self) -> Hashable:
        return self.level, key(self.value), key(self.slope)


def slope_of(function: Callable[[Value], Value], point: Value) -> Value:
    level = next_level()
    result = function(Dual(level, point, ONE))
    if not isinstance(result, Arithmetic | fmpq):
        raise Undefined
    return result.slope if isinstance(result, Dual) and result.level == level else ZERO


def rational(value: Fraction) -> Value:
    return fmpq(value.numerator, value.denominator)


def _closed(value: Value) -> closed_numbers.Closed:
    return value.closed() if type(value) is Real else closed_numbers.number(Fraction(int(value.p), int(value.q)))


def simplest(value: Value) -> Value:
    """The same value, as a rational if it is known to be one."""
    if type(value) is Real and value.ball.is_finite() and (found := value.closed().as_fraction()) is not None:
        return rational(found)
    return value


def ball(value: Value) -> arb:
    if type(value) is Real:
        return value.ball
    if type(value) is fmpq:
        return arb(value)
    raise Unsure


def key(value: Value) -> Hashable:
    if type(value) is fmpq:
        return int(value.p) if value.q == 1 else (int(value.p), int(value.q))
    if isinstance(value, Arithmetic):
        return value.key()
    raise Unsure


def sign(value: Value) -> int:
    if type(value) is fmpq:
        return 1 if value > 0 else -1 if value else 0
    return int(value.sign())


def is_zero(value: Value) -> bool:
    """Whether it is the rational 0. A False says nothing."""
    return type(value) is fmpq and not value


def whole(value: Value) -> int | None:
    """The integer that `value` is, or None if it is certainly not one."""
    if type(value) is Real and not value.ball.contains_integer():
        return None
    value = simplest(value)
    if type(value) is not fmpq:
        raise Unsure
    return int(value.p) if value.q == 1 else None


def total(values: Sequence[Value]) -> Value:
    """One flat sum, as a long chain of additions would be too deep to recurse on."""
    result, reals = ZERO, []
    for value in values:
        if type(value) is Real:
            reals.append(value)
        else:
            result = result + value
    if not reals:
        return result
    joined = reals[0] if len(reals) == 1 else Real(sum(real.ball for real in reals), closed_numbers.add, *reals)
    return joined if is_zero(result) else joined + result


def log(value: Value) -> Value:
    """Of a value known to be positive."""
    if type(value) is fmpq:
        return ZERO if value == 1 else Real(arb(value).log(), closed_numbers.log, value)
    return value.log()


def exp(value: Value) -> Value:
    if type(value) is fmpq:
        return Real(arb(value).exp(), closed_numbers.exp, value) if value else ONE
    return value.exp()


def pi() -> Value:
    return Real(arb.pi(), lambda: closed_numbers.PI)


def whole_power(base: Value, exponent: int) -> Value:
    if exponent < 0:
        if not sign(base):
            raise Undefined
        return whole_power(ONE / base, -exponent)
    if type(base) is fmpq and (base.height_bits() * exponent < _MOST_BITS or not base):
        return base**exponent if base or not exponent else ZERO
    if exponent > 64:
        side = sign(base)
        return ZERO if not side else exp(log(base * side) * exponent) * (side if exponent % 2 else 1)
    if exponent < 2:
        return base if exponent else ONE
    half = whole_power(base, exponent // 2)
    return half * half * base if exponent % 2 else half * half


def power(base: Value, exponent: Value) -> Value:
    """With `0^0 = 1`. A negative base takes only whole exponents."""
    if type(exponent) is fmpq and exponent.q == 1:
        return whole_power(base, int(exponent.p))
    if (side := sign(base)) > 0:
        return exp(log(base) * exponent)
    if side < 0:
        raise Unsure
    if (side := sign(exponent)) < 0:
        raise Undefined
    return ZERO if side else ONE


def _special(name: str, enclosure: arb, argument: Value) -> Value:
    return Real(enclosure, lambda closed: closed_numbers.named(name, closed.key()), argument)


def gamma(value: Value) -> Value:
    """Of a value known to be positive."""
    if type(value) is Dual:
        result = gamma(value.value)
        return value.chain(result, result * polygamma(0, value.value))
    if type(value) is fmpq and value.q == 1 and value < _LARGEST_FACTORIAL:
        return fmpq(fmpz.fac_ui(int(value.p) - 1))
    return _special("gamma", ball(value).gamma(), value)


def polygamma(order: int, value: Value) -> Value:
    if type(value) is Dual:
        return value.chain(polygamma(order, value.value), polygamma(order + 1, value.value))
    return _special(f"polygamma {order}", acb(ball(value)).polygamma(order).real, value)


def erf(value: Value) -> Value:
    if type(value) is Dual:
        return value.chain(erf(value.value), exp(-(value.value * value.value)) * 2 / power(pi(), HALF))
    return ZERO if is_zero(value) else _special("erf", ball(value).erf(), value)


def sin(value: Value) -> Value:
    if type(value) is Dual:
        return value.chain(sin(value.value), cos(value.value))
    return ZERO if is_zero(value) else _special("sin", ball(value).sin(), value)


def cos(value: Value) -> Value:
    if type(value) is Dual:
        return value.chain(cos(value.value), -sin(value.value))
    return ONE if is_zero(value) else _special("cos", ball(value).cos(), value)


def floor(value: Value) -> Value:
    if type(value) is Dual:
        result = floor(value.value)
        sign(value - result)  # there is no derivative at a jump
        return result
    if type(value) is Real and (found := value.ball.floor().unique_fmpz()) is not None:
        return fmpq(found)
    value = simplest(value)
    if type(value) is not fmpq:
        raise Unsure
    return fmpq(value.floor())
