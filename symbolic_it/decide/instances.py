"""Values of plain arithmetic at arbitrary points, in floating point. It is a sieve, and no evidence."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import lru_cache
from random import Random

from symbolic_it.core import terms as t

_MOST_UNKNOWNS = 3
_MOST_ROUNDS = 25
_SMALLEST = 1e-3


class Point:
    """Every letter lies between 0 and 1, so that `1 - p` has a log."""

    def __init__(self, seed: int, fixed: Mapping[t.Var, float] | None = None) -> None:
        self._seed = seed
        self._known: dict[t.Term, float] = dict((fixed or {}).items())

    def with_values(self, values: Mapping[t.Var, float]) -> Point:
        return Point(self._seed, values)

    def meeting(self, left: t.Term, right: t.Term) -> Point | None:
        """This point with one letter moved, by the secant method, to a positive value that makes the two equal."""
        letters = [part for side in (left, right) for part in side.walk() if isinstance(part, t.Var)]
        gap = left - right
        for letter in sorted(dict.fromkeys(letters), key=letters.count)[:_MOST_UNKNOWNS]:
            old, new = self.value(letter), self.value(letter) * 1.01
            was = self.value(gap)
            for _ in range(_MOST_ROUNDS):
                point = self.with_values({letter: new})
                now = point.value(gap)
                if abs(now) <= 1e-14 * (abs(point.value(left)) + 1) and new > _SMALLEST:
                    return point
                if not math.isfinite(now) or now == was or not _SMALLEST < new < 1 / _SMALLEST:
                    break
                old, was, new = new, now, max(new - now * (new - old) / (now - was), new / 8)
        return None

    def value(self, term: t.Term) -> float:
        """`nan` where there is none."""
        if term not in self._known:
            try:
                self._known[term] = self._computed(term)
            except (ArithmeticError, ValueError):
                self._known[term] = math.nan
        return self._known[term]

    def _computed(self, term: t.Term) -> float:
        match term:
            case t.Var(name):
                return _arbitrary(self._seed, name)
            case t.Num(value):
                return float(value)
            case t.Const("e"):
                return math.e
        values = [self.value(part) for part in term.children if isinstance(part, t.Term)]
        match term:
            case t.Add():
                return math.fsum(values)
            case t.Neg():
                return -values[0]
            case t.Mul():
                return math.prod(values)
            case t.Div():
                return values[0] / values[1]
            case t.Pow():
                return math.pow(*values)
            case t.Log():
                return math.log(*values)
            case t.Fn("abs"):
                return abs(values[0])
            case t.Fn("factorial"):
                return math.gamma(values[0] + 1)
            case t.Fn("binomial"):
                return _binomial(*values)
        return math.nan


@lru_cache(maxsize=4096)
def _arbitrary(seed: int, name: str) -> float:
    return Random(f"{seed} {name}").uniform(0.1, 0.9)


def _binomial(n: float, k: float) -> float:
    if any(x < 0 and x.is_integer() for x in (k, n - k)):
        return 0.0
    return math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1)


def are_equal(first: float, second: float) -> bool:
    return math.isfinite(first) and math.isclose(first, second, rel_tol=1e-9, abs_tol=1e-13)
