"""Exact values of finite sums: rationals, and logs of primes."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import sympy

from symbolic_it.core import terms as t
from symbolic_it.core.chain import Example
from symbolic_it.refute.numeric import Model, Real, Scope, evaluate
from symbolic_it.symbolic.arithmetic import FUNCTIONS

_MAX_FACTOR = 10_000  # factoring further would only cost time


class _NeedsFloats(Exception):
    pass


def evaluate_exactly(term: t.Term, example: Example, hypotheses: Sequence[t.Prop] = ()) -> Any:
    """A SymPy number; or a float, if `term` needs an integral, a series, a derivative or a limit."""
    model = _ExactModel(example, hypotheses)
    try:
        return sympy.expand_mul(model.value(model.expanded(term), {}))
    except _NeedsFloats:
        return evaluate(term, example, hypotheses)


def _log(value: Any) -> Any:
    """In terms of primes, so that equal values come out alike and `log 4 / log 2` is 2."""
    if not value.is_Rational:
        return sympy.expand_log(sympy.log(value))
    return sympy.Add(*(power * sympy.log(prime) for prime, power in sympy.factorrat(value, _MAX_FACTOR).items()))


def _approximated(*arguments: object) -> Real:
    raise _NeedsFloats


class _ExactModel(Model):
    @cached_property
    def math(self) -> Any:
        constants = {"inf": sympy.oo, "e": sympy.E, "pi": sympy.pi}
        others = {"log": _log, "digamma": sympy.digamma, "fsum": lambda parts: sympy.Add(*parts), "nsum": _approximated}
        return SimpleNamespace(**constants, **others, **{str(name): function for name, function in FUNCTIONS.items()})

    def number(self, value: Fraction | float) -> Real:
        if isinstance(value, float):
            raise _NeedsFloats
        return sympy.Rational(value.numerator, value.denominator)

    def settled(self, value: Real) -> Real:
        return sympy.expand_mul(value)

    def total(self, values: list[Real]) -> Real:
        return self.settled(super().total(values))

    def calculus(self, term: t.Integral | t.Limit | t.Derivative, scope: Scope) -> Real:
        raise _NeedsFloats
