"""Arithmetic with infinities, and with the undefined values that a zero factor excuses (`docs/meaning.md`, Zeros)."""

from __future__ import annotations

import math
from collections.abc import Sequence
from enum import Enum

from symbolic_it.refute import values
from symbolic_it.refute.errors import Undefined, Unsure
from symbolic_it.refute.values import ONE, ZERO, Value, sign

INFINITE = math.inf


class Void(Enum):
    """These travel as values and not as exceptions, so that the rest of the term is still checked for definedness."""

    LOG_OF_NOTHING = "any zero factor excuses it"
    OFF_SUPPORT = "only a zero weight excuses it"


def is_finite(value: Value) -> bool:
    return type(value) is not float and type(value) is not Void


def finite(value: Value) -> Value:
    if is_finite(value):
        return value
    raise Undefined if type(value) is Void else Unsure


def _void_among(operands: Sequence[Value]) -> Void | None:
    voids = [operand for operand in operands if type(operand) is Void]
    return None if not voids else Void.OFF_SUPPORT if Void.OFF_SUPPORT in voids else Void.LOG_OF_NOTHING


def add(terms: Sequence[Value]) -> Value:
    odd = [term for term in terms if not is_finite(term)]
    if not odd:
        return values.total(terms)
    return _void_among(odd) or (odd[0] if min(odd) == max(odd) else Void.OFF_SUPPORT)


def negate(value: Value) -> Value:
    return value if type(value) is Void else -value


def multiply(factors: Sequence[Value]) -> Value:
    product, odd = None, []
    for factor in factors:
        if not is_finite(factor):
            odd.append(factor)
        else:
            product = factor if product is None else product * factor
    if product is None:
        product = ONE
    if not odd:
        return product
    void = _void_among(odd)
    if void is Void.OFF_SUPPORT:
        return void
    side = sign(product)
    return ZERO if not side else void or side * math.prod(odd)


def weigh(weight: Value, value: Value) -> Value:
    """`weight * value` in a sum that runs over the support of the weight."""
    if type(value) is Void and is_finite(weight) and not sign(weight):
        return ZERO
    return multiply((weight, value))


def log_of_ratio(top: Value, bottom: Value) -> Value:
    """The natural log of `top / bottom`, either of which may be zero."""
    if void := _void_among((top, bottom)):
        return void
    sides = sign(finite(top)), sign(finite(bottom))
    if sides[0] * sides[1] > 0:
        return values.log(top if bottom is ONE else top / bottom)
    if min(sides) < 0:
        raise Undefined
    return INFINITE if sides[0] else -INFINITE if sides[1] else Void.LOG_OF_NOTHING


def compare(left: Value, right: Value) -> int:
    """The sign of `left - right`, with an infinity equal to itself."""
    if is_finite(left) and is_finite(right):
        return sign(left - right)
    if _void_among((left, right)):
        raise Undefined
    first, second = (side if type(side) is float else 0 for side in (left, right))
    return (first > second) - (first < second)
