"""Random variables, their laws, and logs that keep their base, as SymPy objects."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import sympy
from sympy.core.symbol import Str
from sympy.printing.pretty.stringpict import prettyForm

from symbolic_it.render.text import plain


def strict(value: Any) -> Any:
    """`value` as a SymPy object. A string is refused, as SymPy would run it."""
    if isinstance(value, str):
        raise TypeError(f"expected a SymPy expression or a number, not the string {value!r}")
    return sympy.sympify(value, strict=True)


def several(value: Any) -> Any:
    """One object, or a list of them, as a `Tuple`."""
    return sympy.Tuple(*map(strict, value if isinstance(value, list | tuple | sympy.Tuple) else [value]))


class Notation(sympy.Expr):  # type: ignore[misc]
    """Prints as `head(arguments)`, in every printer, from one description."""

    is_commutative = True
    is_number = False

    def _written(self, show: Any, bar: str) -> tuple[str, str]:
        raise NotImplementedError

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        head, arguments = self._written(printer._print, r" \mid ")
        written = rf"{head}\left({arguments}\right)"
        return written if exp is None else f"{written}^{{{exp}}}"

    def _sympystr(self, printer: Any) -> str:
        head, arguments = self._written(printer._print, " | ")
        return f"{head.replace('{', '').replace('}', '')}({arguments})"

    def _pretty(self, printer: Any) -> Any:
        return prettyForm(plain(sympy.latex(self)) if printer._use_unicode else str(self))


class RandomVariable(sympy.Symbol):  # type: ignore[misc]
    """A random variable on a finite alphabet of any size, or, if `continuous`, one with a density.

    >>> X = RandomVariable("X")
    >>> X.outcome, X.size
    (x, |X|)
    """

    continuous = False

    def __new__(cls, name: str, continuous: bool = False, **assumptions: bool) -> Any:
        if name == name.lower():
            raise ValueError(f"name a random variable with a capital, so that {name} can name its outcome")
        return sympy.Symbol.__xnew__(_ContinuousVariable if continuous else cls, name, **assumptions)

    @property
    def outcome(self) -> Any:
        """The symbol for a value of this variable."""
        return sympy.Symbol(self.name.lower())

    @property
    def size(self) -> Any:
        """The number of outcomes."""
        if self.continuous:
            raise ValueError(f"{self} is continuous, so its alphabet has no size")
        return AlphabetSize(self)

    def takes(self, value: Any) -> bool:
        """Whether `value` is this variable's usual letter, with or without primes."""
        return isinstance(value, sympy.Symbol) and bool(value.name.rstrip("'") == self.name.lower())


class _ContinuousVariable(RandomVariable):
    continuous = True


class AlphabetSize(sympy.Expr):  # type: ignore[misc]
    is_commutative = is_integer = is_positive = True
    is_number = False

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        name = printer._print(self.args[0])
        size = rf"|\mathcal{{{name[0]}}}{name[1:]}|" if name[0].isalpha() else f"|{name}|"
        return size if exp is None else f"{size}^{{{exp}}}"

    def _sympystr(self, printer: Any) -> str:
        return f"|{printer._print(self.args[0])}|"


class Distribution(sympy.Basic):  # type: ignore[misc]
    """The joint law of some random variables. Calling it gives a joint, marginal or conditional mass or density.

    Distributions with one name and the same parameters are marginals of one law.

    >>> X, Y = RandomVariable("X"), RandomVariable("Y")
    >>> p = Distribution("p", X, Y)
    >>> p(Y.outcome, given=X.outcome), p(sympy.Eq(X, 1))
    (p(y | x), p(X = 1))
    """

    def __new__(cls, name: Any, *variables: Any, parameters: Iterable[Any] = ()) -> Any:
        if isinstance(name, Str):  # SymPy rebuilds an object from its args
            return super().__new__(cls, name, *variables)
        if not all(isinstance(variable, RandomVariable) for variable in variables):
            raise TypeError(f"a distribution is of random variables, not of {variables}")
        return super().__new__(cls, Str(name), several(variables), several(list(parameters)))

    name = property(lambda self: self.args[0].name)
    variables = property(lambda self: self.args[1])
    parameters = property(lambda self: self.args[2])

    def of(self, *variables: RandomVariable) -> Any:
        """The same law, of other variables."""
        return Distribution(self.name, *variables, parameters=self.parameters)

    def __call__(self, *at: Any, given: Any = ()) -> Any:
        if not at:
            raise TypeError(f"{self} needs an outcome")
        if len(at) == len(self.variables) and not any(self._names_variable(value) for value in at):
            event = [sympy.Tuple(variable, strict(value)) for variable, value in zip(self.variables, at, strict=True)]
        else:
            event = [self._paired(value) for value in several(at)]
        return Mass(self.of(), sympy.Tuple(*event), sympy.Tuple(*map(self._paired, several(given))))

    def _names_variable(self, value: Any) -> bool:
        return isinstance(value, sympy.Eq) or any(v == value or v.takes(value) for v in self.variables)

    def _paired(self, value: Any) -> Any:
        for variable in self.variables:
            if isinstance(value, sympy.Eq) and value.lhs == variable:
                return sympy.Tuple(*value.args)
            if value == variable or variable.takes(value):
                return sympy.Tuple(variable, variable.outcome if value == variable else value)
        raise ValueError(f"{value} names no outcome of {self}: write Eq(X, value) for one of {self.variables}")

    def _eval_subs(self, old: Any, new: Any) -> Any:
        if isinstance(old, Distribution) and isinstance(new, Distribution) and old.of() == self.of():
            return new.of(*self.variables)
        return None

    def _sympystr(self, printer: Any) -> str:
        name = printer._print(sympy.Symbol(self.name))
        return f"{name}_{{{', '.join(map(printer._print, self.parameters))}}}" if self.parameters else str(name)

    _latex = _sympystr


class Mass(Notation):
    """Its args are the law, and the pairs of variable and value before and after the bar."""

    is_real = is_nonnegative = True

    def _written(self, show: Any, bar: str) -> tuple[str, str]:
        law, *events = self.args
        sides = [
            ", ".join(
                show(value) if variable.takes(value) else f"{show(variable)} = {show(value)}"
                for variable, value in event
            )
            for event in events
        ]
        return show(law), bar.join(filter(None, sides))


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


ANY_BASE = _AnyBase()


def as_base(base: Any) -> Any:
    base = ANY_BASE if base is None else strict(base)
    if base.is_positive is False or base == 1:
        raise ValueError(f"a log needs a positive base other than 1, not {base}")
    return base


def subscript(letter: str, show: Any, base: Any) -> str:
    return letter if base == ANY_BASE else f"{letter}_{{{show(base)}}}"


class Log(Notation):
    """A log that stays as written. With no base it is the plain `\\log`, whose base the measures share.

    `rewrite(sympy.log)` turns it into natural logs.
    """

    def __new__(cls, arg: Any, base: Any = None) -> Any:
        return super().__new__(cls, strict(arg), as_base(base))

    def _written(self, show: Any, bar: str) -> tuple[str, str]:
        arg, base = self.args
        name = "ln" if base == sympy.E else subscript("log", show, base)
        return "\\" + name if r"\mid" in bar else name, show(arg)

    def _eval_rewrite(self, rule: Any, args: Any, **hints: Any) -> Any:
        return sympy.log(args[0]) / sympy.log(args[1]) if rule == sympy.log else None

    def _eval_derivative(self, symbol: Any) -> Any:
        return self.rewrite(sympy.log, deep=False).diff(symbol)

    def _eval_evalf(self, precision: int) -> Any:
        return self.rewrite(sympy.log)._eval_evalf(precision) if all(arg.is_number for arg in self.args) else None
