"""Logs that keep their base."""

from __future__ import annotations

from typing import Any

import sympy

from symbolic_it.symbolic.notation import Computable, is_latex, shortest, strict

_LARGEST_FACTOR = 10_000  # factoring further would only cost time


class _AnyBase(sympy.AtomicExpr):  # type: ignore[misc]
    """The base of a plain `\\log`: fixed, unknown and above 1."""

    is_commutative = is_positive = True
    is_number = False

    def _sympystr(self, printer: Any) -> str:
        return "base"

    def _latex(self, printer: Any) -> str:
        return r"\mathrm{base}"

    def _eval_derivative(self, symbol: Any) -> Any:
        return sympy.S.Zero

    def _pythoncode(self, printer: Any) -> str:
        raise ValueError("a log or a measure with no base has no numeric value: give it one, such as base=2")

    _numpycode = _mpmathcode = _lambdacode = _numexprcode = _pythoncode


ANY_BASE = _AnyBase()


class BaseError(ValueError, ZeroDivisionError):
    """SymPy tries 0 and 1 for a symbol, and passes over a value that divides by zero, as `ln 1` does."""


def as_base(base: Any) -> Any:
    base = ANY_BASE if base is None else strict(base)
    if base.is_positive is False or (base - 1).is_zero:
        raise BaseError(f"a log needs a positive base other than 1, not {base}")
    return base


def with_base(letter: str, printer: Any, base: Any) -> str:
    return letter if base == ANY_BASE else f"{letter}_{{{printer._print(base)}}}"


class Log(Computable):
    """A log that stays as written. With no base it is the plain `\\log`, whose base the measures share.

    >>> Log(8, 2), Log(8, 2).doit(), Log(3, 2).rewrite(sympy.log)
    (log_2(8), 3, log(3)/log(2))
    """

    def __new__(cls, arg: Any, base: Any = None) -> Any:
        return super().__new__(cls, strict(arg), as_base(base))

    @property
    def is_number(self) -> bool:  # type: ignore[override]
        # `Log(0)` must not pass for an infinity, as `0 Log(0)` is 0.
        return all(arg.is_number for arg in self.args) and not self.args[0].is_zero

    def _written(self, printer: Any) -> tuple[str, str]:
        arg, base = self.args
        name = "ln" if base == sympy.E else with_base("log", printer, base)
        return "\\" + name if is_latex(printer) else name, printer._print(arg)

    def _plain(self) -> Any:
        arg, base = self.args
        return (-sympy.oo if arg.is_zero else sympy.log(arg)) / sympy.log(base)

    def _numeric(self) -> Any:
        return sympy.log(self.args[0]) / sympy.log(self.args[1])

    def _eval_evalf(self, precision: int) -> Any:
        return self._plain()._evalf(precision) if all(arg.is_number for arg in self.args) else None

    def _eval_derivative(self, symbol: Any) -> Any:
        return self._numeric().diff(symbol)

    def _special_value(self) -> Any:
        return self if self.args[0].is_zero else self.doit(deep=False)

    def _eval_is_real(self) -> bool | None:
        return True if all(arg.is_positive for arg in self.args) else None

    def doit(self, **hints: Any) -> Any:
        """A log that comes out rational or infinite becomes that number."""
        log = self.func(*(arg.doit(**hints) for arg in self.args)) if hints.get("deep", True) else self
        arg, base = log.args
        if arg.is_zero:
            return -sympy.oo if base == ANY_BASE else log._plain()
        if log.is_number and log.has(sympy.Float):
            return log.evalf()
        value = in_base(log_of_number(arg), base) if arg.is_number and arg.is_positive else log._plain()
        return value if value.is_Number else log

    def _eval_expand_log(self, deep: bool = True, **hints: Any) -> Any:
        arg, base = self.args
        if arg.is_zero:
            return self
        return in_base(sympy.expand_log(sympy.log(arg), deep=False, force=hints.get("force", False)), base)

    def _eval_expand_multinomial(self, **hints: Any) -> Any:
        # `simplify` tries this hint without the others, and keeps the result only if it is shorter. It is the one
        # place where `Log(a, 2)` can meet `log(a) / log(2)`, while `expand` keeps the notation.
        return self if hints.get("mul") or self.args[0].is_zero else sympy.expand_log(self._plain())

    def _eval_simplify(self, **options: Any) -> Any:
        log = self.func(*(sympy.simplify(arg, **options) for arg in self.args))
        return shortest(log.doit(deep=False), log.expand())

    def equals(self, other: Any, failing_expression: bool = False) -> Any:
        return self._plain().equals(strict(other).rewrite(sympy.log), failing_expression)


def log_of_number(value: Any) -> Any:
    """The natural log in terms of primes, so that equal values come out alike and `log 4 / log 2` is 2."""
    if not value.is_Rational:
        return sympy.expand_log(sympy.log(value))
    return sympy.Add(*(power * sympy.log(prime) for prime, power in sympy.factorrat(value, _LARGEST_FACTOR).items()))


def in_base(nats: Any, base: Any) -> Any:
    """`nats / ln(base)`, written with logs to that base."""
    if base == sympy.E:
        return nats
    unit = log_of_number(base) if base.is_Rational else sympy.log(base)
    parts, rest = [], []
    for term in sympy.Add.make_args(nats):
        logs = [factor for factor in sympy.Mul.make_args(term) if isinstance(factor, sympy.log)]
        if len(logs) != 1:
            rest.append(term)
            continue
        ratio = logs[0] / unit
        parts.append(term / logs[0] * (ratio if ratio.is_Number else Log(logs[0].args[0], base)))
    return sympy.Add(*parts, sympy.Add(*rest) * Log(sympy.E, base))
