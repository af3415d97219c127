"""Closed forms of real numbers, for telling a tie from a near miss.

A closed form is a ratio of polynomials in atoms: logs of primes, exponentials, and numbers known only by name. Every
rewriting here is an identity, so a zero numerator proves that the number is 0. A nonzero one proves nothing.
"""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from flint import fmpz

from symbolic_it.refute.errors import Unsure

Atom: TypeAlias = tuple[str, Any]
Monomial: TypeAlias = frozenset[tuple[Atom, Fraction | int]]
Polynomial: TypeAlias = dict[Monomial, Fraction]

_UNIT: Monomial = frozenset()
_ONE: Polynomial = {_UNIT: Fraction(1)}
_NO_ATOM: Atom = ("", None)
_MOST_PRODUCTS = 2000
_MOST_EXPANDED = 200  # of two sums: this work is not counted, and swells where equations are solved in turn
_MOST_BITS = 6000  # in all the coefficients of a factor, which swell likewise
_LARGEST_EXPONENT = 4096


class Closed(NamedTuple):
    top: Polynomial
    bottom: Polynomial = _ONE

    def as_fraction(self) -> Fraction | None:
        if not self.top:
            return Fraction(0)
        if self.top.keys() != self.bottom.keys():
            return None
        ratios = {self.top[monomial] / self.bottom[monomial] for monomial in self.top}
        return ratios.pop() if len(ratios) == 1 else None

    def key(self) -> Hashable:
        return frozenset(self.top.items()), frozenset(self.bottom.items())


def number(value: Fraction) -> Closed:
    return Closed({_UNIT: value} if value else {})


def named(kind: str, name: Hashable) -> Closed:
    return Closed({frozenset([((kind, name), 1)]): Fraction(1)})


def _term(coefficient: Fraction, exponents: dict[Atom, Fraction | int]) -> tuple[Monomial, Fraction]:
    """Whole powers of `exp(ln prime)` move into the coefficient."""
    for atom, exponent in exponents.items():
        if atom[0] == "root" and not 0 <= exponent < 1:
            whole, exponents[atom] = divmod(exponent, 1)
            if abs(whole) > _LARGEST_EXPONENT:
                raise Unsure
            coefficient *= Fraction(atom[1]) ** int(whole)
    return frozenset(item for item in exponents.items() if item[1]), coefficient


def _accumulate(total: Polynomial, monomial: Monomial, coefficient: Fraction) -> None:
    if coefficient := coefficient + total.pop(monomial) if monomial in total else coefficient:
        total[monomial] = coefficient


def _bits(polynomial: Polynomial) -> int:
    return sum(value.numerator.bit_length() + value.denominator.bit_length() for value in polynomial.values())


def _times(left: Polynomial, right: Polynomial) -> Polynomial:
    if left is _ONE or right is _ONE:
        return right if left is _ONE else left
    if len(left) * len(right) > (_MOST_PRODUCTS if 1 in (len(left), len(right)) else _MOST_EXPANDED):
        raise Unsure
    if max(map(_bits, (left, right))) > _MOST_BITS:
        raise Unsure
    product: Polynomial = {}
    for first, a in left.items():
        for second, b in right.items():
            if not first or not second:
                _accumulate(product, first or second, a * b)
                continue
            exponents = dict(first)
            for atom, exponent in second:
                exponents[atom] = exponents.get(atom, 0) + exponent
            _accumulate(product, *_term(a * b, exponents))
    return product


def add(*forms: Closed) -> Closed:
    top: Polynomial = {}
    bottom = _ONE
    for form in forms:
        extra = form.top
        if form.bottom != bottom:
            top, extra, bottom = dict(_times(top, form.bottom)), _times(extra, bottom), _times(bottom, form.bottom)
        for monomial, coefficient in extra.items():
            _accumulate(top, monomial, coefficient)
    return Closed(top, bottom) if top else Closed({})


def multiply(left: Closed, right: Closed) -> Closed:
    product = Closed(_times(left.top, right.top), _times(left.bottom, right.bottom))
    if product.bottom is not _ONE and (value := product.as_fraction()) is not None:
        return number(value)
    return product


def invert(form: Closed) -> Closed:
    if len(form.top) != 1:
        return Closed(form.bottom, form.top)
    [(monomial, coefficient)] = form.top.items()
    return Closed(_times(form.bottom, dict([_term(1 / coefficient, {atom: -power for atom, power in monomial})])))


def _log_of_integer(value: int, weight: Fraction | int) -> list[Closed]:
    # A large cofactor stays whole: that can only hide a tie.
    factors = fmpz(value).factor_smooth(16) if value.bit_length() < 512 else [(value, 1)]
    return [multiply(number(Fraction(weight * int(power))), named("ln", int(prime))) for prime, power in factors]


def log(form: Closed) -> Closed:
    """Of a positive number."""
    if len(form.top) == 1 and form.bottom == _ONE:
        [(monomial, coefficient)] = form.top.items()
        if all(atom[0] in ("exp", "root") for atom, _ in monomial):
            parts = _log_of_integer(coefficient.numerator, 1) + _log_of_integer(coefficient.denominator, -1)
            for (kind, inner), power in monomial:
                parts += _log_of_integer(inner, power) if kind == "root" else [Closed({inner: Fraction(power)})]
            return add(*parts)
    return named("log", form.key())


def exp(form: Closed) -> Closed:
    if form.bottom != _ONE:
        form = named("ratio", form.key())
    exponents: dict[Atom, Fraction | int] = {}
    whole = Closed(_ONE)
    for monomial, coefficient in form.top.items():
        (kind, inner), power = next(iter(monomial)) if len(monomial) == 1 else (_NO_ATOM, 0)
        if kind == "log" and power == 1 and abs(coefficient) == 1:
            argument = Closed(dict(inner[0]), dict(inner[1]))
            whole = multiply(whole, argument if coefficient > 0 else invert(argument))
        else:
            exponents[("root", inner) if kind == "ln" and power == 1 else ("exp", monomial)] = coefficient
    return multiply(whole, Closed(dict([_term(Fraction(1), exponents)])))


PI = exp(named("ln pi", None))
