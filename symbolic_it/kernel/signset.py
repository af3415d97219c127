"""Sets of possible signs. The empty set says that the context is contradictory."""

from __future__ import annotations

from functools import cache
from typing import TypeAlias

from symbolic_it.core.claims import Op

Signs: TypeAlias = frozenset[int]
NEGATIVE, NULL, POSITIVE = frozenset([-1]), frozenset([0]), frozenset([1])
NONPOSITIVE, NONZERO, NONNEGATIVE = NEGATIVE | NULL, NEGATIVE | POSITIVE, NULL | POSITIVE
ANY = NONZERO | NULL

# The signs of `lhs - rhs` that a relation allows.
SIGNS_OF: dict[Op, Signs] = {
    "=": NULL,
    "!=": NONZERO,
    "<": NEGATIVE,
    "<=": NONPOSITIVE,
    ">": POSITIVE,
    ">=": NONNEGATIVE,
}


@cache
def times(left: Signs, right: Signs) -> Signs:
    return frozenset([a * b for a in left for b in right])


@cache
def plus(left: Signs, right: Signs) -> Signs:
    if (1 in left and -1 in right) or (-1 in left and 1 in right):
        return ANY
    return frozenset([a or b for a in left for b in right])


def raised(signs: Signs, exponent: int) -> Signs:
    return signs if exponent % 2 else frozenset(map(abs, signs))
