"""Random variables, their alphabets, and the masses of an arbitrary law."""

from __future__ import annotations

from typing import Any

import sympy

from symbolic_it.symbolic.notation import Notation, conditioned, listed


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

    @property
    def limits(self) -> tuple[Any, Any]:
        """Those of a sum or an integral over the whole alphabet."""
        return (-sympy.oo, sympy.oo) if self.continuous else (sympy.S.One, self.size)


class _ContinuousVariable(RandomVariable):
    continuous = True


def takes(variable: Any, value: Any) -> bool:
    """Whether `value` is the usual letter of a random variable, with or without primes."""
    if not isinstance(variable, RandomVariable) or not isinstance(value, sympy.Symbol):
        return False
    return bool(value.name.rstrip("'") == variable.name.lower().rstrip("'"))


def primed(symbol: Any, taken: set[Any]) -> Any:
    """`symbol`, with as many primes as it needs to differ from the symbols `taken`."""
    names, name = {getattr(other, "name", None) for other in taken}, symbol.name
    while name in names:
        name += "'"
    return sympy.Symbol(name)


class _SizeSymbols(set[Any]):
    """SymPy would differentiate `Sum(p(x)**2, (x, 1, |X|))` in `p(x)` as if the two `x` were one. It leaves a
    derivative unevaluated if the limits depend on its variable, so the size claims to depend on such masses.
    """

    def __contains__(self, item: object) -> bool:
        if isinstance(item, Mass):
            return any(variable in self and takes(variable, value) for variable, value in (*item.at, *item.given))
        return super().__contains__(item)


class AlphabetSize(sympy.Expr):  # type: ignore[misc]
    is_commutative = is_integer = is_positive = True
    is_number = False

    @property
    def free_symbols(self) -> set[Any]:
        return _SizeSymbols(self.args[0].free_symbols)

    def _eval_subs(self, old: Any, new: Any) -> Any:
        """A concrete law of the variable fixes its size."""
        variable = self.args[0]
        if not getattr(new, "is_concrete", False) or variable not in getattr(old, "variables", ()):
            return None
        rows = (new if variable in new.variables else new.renamed(old.variables)).of(variable).rows
        if rows is None or list(rows) != [(outcome,) for outcome in range(1, len(rows) + 1)]:
            raise ValueError(f"{self} counts outcomes from 1, and {new} does not: put the law in before you unfold")
        return sympy.Integer(len(rows))

    def _eval_derivative(self, symbol: Any) -> Any:
        return None if symbol == self.args[0] else sympy.S.Zero

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        name = printer._print(self.args[0])
        size = rf"|\mathcal{{{name[0]}}}{name[1:]}|" if name[0].isalpha() else f"|{name}|"
        return size if exp is None else f"{size}^{{{exp}}}"

    def _sympystr(self, printer: Any) -> str:
        return f"|{printer._print(self.args[0])}|"


class Mass(Notation):
    """Its args are the law, and the pairs of variable and value before and after the bar."""

    is_real = is_nonnegative = True
    is_symbol = True  # as for `Indexed`: `diff` then asks each node, and does not just look for this very mass
    is_Function = True  # or `solve` would take `p(x)` for a constant in `x`

    law = property(lambda self: self.args[0])
    at = property(lambda self: self.args[1])
    given = property(lambda self: self.args[2])

    @classmethod
    def class_key(cls) -> tuple[int, int, str]:
        return 5, 0, "Mass"  # a subclass sorts as this class does

    @property
    def name(self) -> str:
        return str(self)

    @property
    def _diff_wrt(self) -> bool:
        return not any(getattr(variable, "continuous", False) for variable, _ in self.at)

    def _written(self, printer: Any) -> tuple[str, str]:
        at, given = (listed(printer, [pair[1] if takes(*pair) else pair for pair in side]) for side in self.args[1:])
        return printer._print(self.law), conditioned(printer, at, given)

    def _eval_derivative(self, wrt: Any) -> Any:
        """In a mass, with the other entries of its table held fixed."""
        if not isinstance(wrt, Mass):
            return None
        if wrt.law != self.law:
            return sympy.S.Zero
        if self.given and not wrt.given:
            joint, condition = (self.func(self.law, at, sympy.Tuple()) for at in (self.at + self.given, self.given))
            return (joint / condition).diff(wrt)
        own, theirs = dict(iter(self.at + self.given)), dict(iter(wrt.at + wrt.given))
        if not own.keys() <= theirs.keys() or dict(iter(self.given)).keys() != dict(iter(wrt.given)).keys():
            return None
        return sympy.Mul(*(sympy.KroneckerDelta(value, theirs[variable]) for variable, value in own.items()))

    def _eval_nseries(self, x: Any, n: Any, logx: Any, cdir: int = 0) -> Any:
        return self._eval_as_leading_term(x)

    def _eval_as_leading_term(self, x: Any, logx: Any = None, cdir: int = 0) -> Any:
        if self.has_free(x):
            raise ValueError(f"nothing says how {self} changes with its arguments")
        return self

    def _pythoncode(self, printer: Any) -> str:
        raise ValueError(f"{self} has no numeric value: put in a law such as Distribution([a, 1 - a]) with subs")

    _numpycode = _mpmathcode = _lambdacode = _numexprcode = _pythoncode
