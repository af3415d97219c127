"""The derivative of plain arithmetic."""

from __future__ import annotations

from collections.abc import Callable

from symbolic_it.core import terms as t
from symbolic_it.core.errors import ReadError


def slope(term: t.Term, of_letter: Callable[[t.Var], t.Term]) -> t.Term:
    """`of_letter` gives the derivative of each letter. What is constant gives 0 itself."""

    def inner(part: t.Term) -> t.Term:
        return slope(part, of_letter)

    match term:
        case t.Num() | t.Const():
            return t.ZERO
        case t.Var():
            return of_letter(term)
        case t.Add(terms):
            return _sum([inner(part) for part in terms])
        case t.Neg(arg):
            return _product(-t.ONE, inner(arg))
        case t.Mul(factors):
            return _sum([_product(*factors[:k], inner(part), *factors[k + 1 :]) for k, part in enumerate(factors)])
        case t.Div(top, bottom):
            return _sum([_product(1 / bottom, inner(top)), _product(-top / bottom**2, inner(bottom))])
        case t.Pow(base, exponent):
            by_base = _product(exponent, base ** (exponent - 1), inner(base))
            return _sum([by_base, _product(term, t.ln(base), inner(exponent))])
        case t.Log(arg, base):
            return _product(1 / (arg * t.ln(base)), inner(arg))
        case t.Fn("abs", (arg,)):
            return _product(term / arg, inner(arg))
        case t.Fn(_, args) if all(inner(arg) == t.ZERO for arg in args):
            return t.ZERO
    raise ReadError("this derivative is not plain arithmetic", 0)


def _sum(terms: list[t.Term]) -> t.Term:
    kept = tuple(term for term in terms if term != t.ZERO)
    return t.Add(kept) if kept else t.ZERO


def _product(*factors: t.Term) -> t.Term:
    return t.ZERO if t.ZERO in factors else t.Mul(factors)
