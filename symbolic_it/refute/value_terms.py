"""The values of the evaluator as terms again, exactly."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from flint import fmpq

from symbolic_it.core import terms as t
from symbolic_it.refute import closed_numbers
from symbolic_it.refute.errors import Unsure
from symbolic_it.refute.values import Real, Value

_FUNCTIONS: dict[str, t.FunctionName] = {"gamma": "gamma", "polygamma 0": "digamma", "sin": "sin", "cos": "cos"}


def exact_term(value: Value) -> t.Term:
    """Raises `Unsure` if only an enclosure of the value is known."""
    if type(value) is float:
        return t.INFINITY if value > 0 else -t.INFINITY
    if type(value) is fmpq:
        return t.Num(Fraction(int(value.p), int(value.q)))
    if type(value) is not Real:
        raise Unsure
    return _ratio(value.closed().key())


def _ratio(key: Any) -> t.Term:
    top, bottom = (t.Add(tuple(t.Num(size) * _monomial(monomial) for monomial, size in side)) for side in key)
    return top / bottom


def _monomial(monomial: closed_numbers.Monomial) -> t.Term:
    return t.Mul(tuple(_power(kind, inner, t.as_term(exponent)) for (kind, inner), exponent in monomial))


def _power(kind: str, inner: Any, exponent: t.Term) -> t.Term:
    match kind:
        case "exp":
            return t.exp(exponent * _monomial(inner))
        case "root":
            return t.as_term(inner) ** exponent
        case "ln" | "ln pi" | "log":
            return t.ln(t.PI if kind == "ln pi" else inner if kind == "ln" else _ratio(inner)) ** exponent
        case "ratio":
            return _ratio(inner) ** exponent
        case _ if kind in _FUNCTIONS:
            return t.Fn(_FUNCTIONS[kind], (_ratio(inner),)) ** exponent
    raise Unsure
