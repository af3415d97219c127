"""The measures as SymPy expressions. `doit(deep=False)` unfolds one to its defining `Sum` or `Integral`.

Each takes a `base`; with none it has the base of a plain `\\log`.
"""

from __future__ import annotations

from typing import Any

import sympy

from symbolic_it.symbolic.laws import (
    AlphabetSize,
    Distribution,
    Log,
    Mass,
    Notation,
    RandomVariable,
    as_base,
    several,
    strict,
    subscript,
)

MAIN = Distribution("p")


class Measure(Notation):
    def _unfolded(self) -> Any:
        # The bridge is built on these classes, and the definitions are kept in one place, in terms.
        from symbolic_it.symbolic.export import unfold

        return unfold(self)

    def doit(self, **hints: Any) -> Any:
        # Never deeper than that: SymPy cannot add up a sum of masses, and spends long in trying.
        return self._unfolded()

    def _eval_rewrite(self, rule: Any, args: Any, **hints: Any) -> Any:
        return self.func(*args)._unfolded() if rule in (sympy.Sum, sympy.Integral) else None

    def _eval_derivative(self, symbol: Any) -> Any:
        return self._unfolded().diff(symbol)


def _variables(values: Any) -> Any:
    variables = several(values)
    if not variables or not all(isinstance(variable, RandomVariable) for variable in variables):
        raise TypeError(f"expected random variables, not {values}; `evaluate` puts numbers into a measure")
    return variables


def _conditions(given: Any) -> Any:
    """Random variables, and events `Eq(X, x)`, which are kept as pairs so that `subs` cannot decide them."""
    conditions = [sympy.Tuple(*c.args) if isinstance(c, sympy.Eq) else c for c in several(given)]
    for condition in conditions:
        _variables(condition[0] if isinstance(condition, sympy.Tuple) else condition)
    return sympy.Tuple(*conditions)


def _listed(show: Any, items: Any) -> str:
    return ", ".join(" = ".join(map(show, item)) if isinstance(item, sympy.Tuple) else show(item) for item in items)


def _of_variables(letter: str, subject: str, measure: Any, show: Any, bar: str) -> tuple[str, str]:
    given, law, base = measure.args[-3:]
    head = subscript(letter, show, base) if law == MAIN else subscript(f"{letter}^{{{show(law)}}}", show, base)
    return head, subject + (bar + _listed(show, given) if given else "")


class Entropy(Measure):
    """`H(X, Y | Z, W = w)`, under the law `p`; or `H(q)` of a distribution. It is differential if they are continuous.

    >>> X, Y = RandomVariable("X"), RandomVariable("Y")
    >>> Entropy(Y, given=X).doit()
    -Sum(log(p(y | x))*p(x, y), (y, 1, |Y|), (x, 1, |X|))
    """

    def __new__(cls, *of: Any, given: Any = (), base: Any = None) -> Any:
        if len(of) == 4 and isinstance(of[0], sympy.Tuple):  # SymPy rebuilds an object from its args
            return super().__new__(cls, *of)
        law = MAIN
        if len(of) == 1 and isinstance(of[0], Distribution):
            law, of = of[0].of(), of[0].variables
            if not given:
                return LawEntropy(law.of(*_variables(of)), as_base(base))
        return super().__new__(cls, _variables(of), _conditions(given), law, as_base(base))

    def _written(self, show: Any, bar: str) -> tuple[str, str]:
        return _of_variables(_entropy_letter(self.args[0]), _listed(show, self.args[0]), self, show, bar)


def _entropy_letter(variables: Any) -> str:
    return "h" if any(variable.continuous for variable in variables) else "H"


class LawEntropy(Entropy):
    def __new__(cls, law: Any, base: Any) -> Any:
        return sympy.Expr.__new__(cls, law, base)

    def _written(self, show: Any, bar: str) -> tuple[str, str]:
        law, base = self.args
        return subscript(_entropy_letter(law.variables), show, base), show(law)


class MutualInformation(Measure):
    """`I(X; Y | Z)`, under the law `p`. Each side may be a list of variables."""

    def __new__(cls, left: Any, right: Any, given: Any = (), law: Any = MAIN, base: Any = None) -> Any:
        return super().__new__(cls, _variables(left), _variables(right), _conditions(given), law.of(), as_base(base))

    def _written(self, show: Any, bar: str) -> tuple[str, str]:
        return _of_variables("I", "; ".join(_listed(show, side) for side in self.args[:2]), self, show, bar)


class _OfTwoLaws(Measure):
    def __new__(cls, p: Any, q: Any, base: Any = None) -> Any:
        if not isinstance(p, Distribution) or not isinstance(q, Distribution):
            raise TypeError(f"expected two distributions, not {p} and {q}; `evaluate` puts numbers into a measure")
        if set(_variables(p.variables)) != set(q.variables):
            raise ValueError(f"{p} and {q} must be distributions of the same variables")
        return super().__new__(cls, p, q, as_base(base))


class CrossEntropy(_OfTwoLaws):
    """`H(p, q)`."""

    def _written(self, show: Any, bar: str) -> tuple[str, str]:
        return subscript("H", show, self.args[2]), _listed(show, self.args[:2])


class KL(_OfTwoLaws):
    """`D(p || q)`: a sum, or an integral if the variables are continuous."""

    def _written(self, show: Any, bar: str) -> tuple[str, str]:
        between = r" \| " if r"\mid" in bar else " || "
        return subscript("D", show, self.args[2]), between.join(map(show, self.args[:2]))


class SelfInformation(Measure):
    """`-log p(x)`, of a mass `p(x)`."""

    def __new__(cls, mass: Any, base: Any = None) -> Any:
        if not isinstance(mass, Mass):
            raise TypeError(f"expected a mass such as p(x), not {mass}")
        return super().__new__(cls, mass, as_base(base))

    def _unfolded(self) -> Any:
        return -Log(*self.args)

    def _written(self, show: Any, bar: str) -> tuple[str, str]:
        mass, base = self.args
        letter = "I" if mass.args[0] == MAIN else f"I^{{{show(mass.args[0])}}}"
        return subscript(letter, show, base), mass._written(show, bar)[1]


class Expectation(Measure):
    """The mean of `body` under the distribution `law`, which binds the outcomes of its variables."""

    def __new__(cls, body: Any, law: Any, outcomes: Any = None) -> Any:
        if not isinstance(law, Distribution):
            raise TypeError(f"expected a distribution, not {law}")
        if outcomes is None:
            body = _at_outcomes(strict(body), _variables(law.variables))
            outcomes = sympy.Tuple(*(variable.outcome for variable in law.variables))
        return super().__new__(cls, body, law, outcomes)

    @property
    def bound_symbols(self) -> list[Any]:
        return list(self.args[2])

    @property
    def free_symbols(self) -> set[Any]:
        return set(self.args[0].free_symbols - set(self.args[2]) | self.args[1].free_symbols)

    def _eval_subs(self, old: Any, new: Any) -> Any:
        body, law, outcomes = self.args
        if old.free_symbols & set(outcomes):
            return self.func(body, law.subs(old, new), outcomes)
        taken = {symbol.name for symbol in self.atoms(sympy.Symbol) | new.atoms(sympy.Symbol)}
        renaming = {}
        for outcome in new.free_symbols & set(outcomes):
            name = outcome.name
            while name in taken:
                name += "'"
            renaming[outcome] = sympy.Symbol(name)
        return self.func(body.xreplace(renaming).subs(old, new), law.subs(old, new), outcomes.xreplace(renaming))

    def _written(self, show: Any, bar: str) -> tuple[str, str]:
        body, law, outcomes = self.args
        if r"\mid" in bar:
            return rf"\mathbb{{E}}_{{{_listed(show, outcomes)} \sim {show(law)}}}", show(body)
        return f"E_{show(law)}", show(body)


def _at_outcomes(body: Any, variables: Any) -> Any:
    """`X**2` as `x**2`. Within a mass or a measure, `X` goes on naming the variable."""
    if body in variables:
        return body.outcome
    if isinstance(body, Mass | Measure | AlphabetSize) or not body.has(*variables):
        return body
    return body.func(*(_at_outcomes(arg, variables) for arg in body.args))
