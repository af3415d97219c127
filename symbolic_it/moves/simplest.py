"""The shortest way to write a term as a rational function of its other parts, such as logs, sums and exponentials."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly_ctx

from symbolic_it.core.terms import ZERO, Add, Div, Mul, Neg, Num, Pow, Term
from symbolic_it.moves.keys import key, outline
from symbolic_it.moves.move import Rewrite, move
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.settle import settled
from symbolic_it.moves.shape import (
    factors,
    negate,
    number,
    numeral,
    over,
    plus_first,
    power,
    signed,
    size,
    summands,
    times,
    unsigned,
)

_LARGEST_POWER = 8
_MOST_PARTS = 12


class _Ratio(NamedTuple):
    top: Any
    bottom: Any


def _whole_power(term: Term) -> tuple[Term, int] | None:
    """`term` as a small whole power of something else. `e^{2z}` is the square of `e^z`."""
    if not isinstance(term, Pow):
        return None
    base, count = term.base, number(term.exponent)
    if count is None:
        count = abs(Fraction(outline(term.exponent).coefficient))
        if count <= 1:
            return None
        base = power(term.base, settled(over(term.exponent, numeral(count))), term)
    return (base, int(count)) if count.denominator == 1 and abs(count) <= _LARGEST_POWER else None


def _raised(part: Term, count: int) -> Term:
    if isinstance(part, Pow) and number(part.exponent) is None:
        return power(part.base, times(numeral(count), part.exponent), part)
    return power(part, numeral(count))


def _parts(term: Term) -> Iterator[Term]:
    """What `term` is a rational function of."""
    if whole := _whole_power(term):
        yield from _parts(whole[0])
    elif isinstance(term, Add | Neg | Mul | Div):
        yield from (part for child in term.children if isinstance(child, Term) for part in _parts(child))
    elif not isinstance(term, Num):
        yield term


class _Field:
    """The rational functions of the parts of one term."""

    def __init__(self, term: Term, parts: dict[str, Term]) -> None:
        self.parts = parts
        self.ring = fmpq_mpoly_ctx.get(("x", len(parts)))
        self.generators = dict(zip(parts, self.ring.gens(), strict=True))
        self.brackets = {outline(bracket).body: bracket for bracket in term.find(Add)}

    def ratio(self, term: Term) -> _Ratio:
        """In lowest terms. Raises `ZeroDivisionError` if a denominator is 0."""
        top, bottom = self._unreduced(term)
        if bottom == 0:
            raise ZeroDivisionError
        common = top.gcd(bottom)
        return _Ratio(top / common, bottom / common)

    def _unreduced(self, term: Term) -> _Ratio:
        one = self.ring.constant(1)
        match term:
            case Num(value):
                return _Ratio(one * fmpq(value.numerator, value.denominator), one)
            case Neg(arg):
                top, bottom = self.ratio(arg)
                return _Ratio(-top, bottom)
            case Add(terms):
                top, bottom = one * 0, one
                for other in map(self.ratio, terms):
                    top, bottom = top * other.bottom + other.top * bottom, bottom * other.bottom
                return _Ratio(top, bottom)
            case Mul(factors):
                return _Ratio(*map(math.prod, zip(*map(self.ratio, factors), strict=True)))
            case Div():
                above, below = self.ratio(term.top), self.ratio(term.bottom)
                return _Ratio(above.top * below.bottom, above.bottom * below.top)
            case Pow() if whole := _whole_power(term):
                base, count = whole
                top, bottom = (side ** abs(count) for side in self.ratio(base))
                return _Ratio(top, bottom) if count >= 0 else _Ratio(bottom, top)
        return _Ratio(self.generators[key(term)], one)

    def expanded(self, polynomial: Any) -> Term:
        terms = [
            times(_numeral(coefficient), *map(_raised, self.parts.values(), map(int, exponents)))
            for exponents, coefficient in polynomial.terms()
        ]
        return plus_first(terms)

    def factored(self, polynomial: Any) -> Term:
        """A factor that the term holds as a bracket keeps that spelling, as `1 - p` does."""
        content, factors = polynomial.factor()
        negative, bare = unsigned(_numeral(content))
        product = []
        for factor, count in sorted(factors, key=lambda pair: len(pair[0])):
            plain = self.expanded(factor)
            spelt = self.brackets.get(outline(plain).body, plain)
            negative ^= key(spelt) != key(plain) and count % 2 == 1
            product.append(_raised(spelt, int(count)))
        differences = [part for part in product if isinstance(part, Add) and unsigned(part.terms[-1])[0]]
        new = [part for part in differences if outline(part).body not in self.brackets]
        if negative and new:  # x (b - a) rather than -x (a - b)
            product[product.index(new[0])], negative = plus_first([negate(part) for part in new[0].terms]), False
        return signed(negative, times(bare, *product))


def _numeral(value: Any) -> Term:
    return numeral(Fraction(int(value.p), int(value.q)))


def rational_forms(term: Term) -> Iterator[Rewrite]:
    """`term` in lowest terms: factorised and then, if it has no denominator, multiplied out."""
    parts = {key(part): part for part in _parts(term)}
    if not 0 < len(parts) <= _MOST_PARTS:
        return
    field = _Field(term, parts)
    try:
        top, bottom = field.ratio(term)
    except ZeroDivisionError:
        return
    had_fractions = any(not above and number(f) is None for part in summands(term) for f, above in factors(part))
    if top == 0:
        yield Rewrite(ZERO, reason="everything cancels")
    elif bottom.is_constant():
        reason = "cancel the denominators, and collect" if had_fractions else "multiply out and collect"
        yield Rewrite(field.factored(top / bottom), reason=reason if had_fractions else "collect and factorise")
        yield Rewrite(field.expanded(top / bottom), reason=reason)
    else:
        reason = "put over a common denominator, and collect" if isinstance(term, Add) else "collect and cancel"
        yield Rewrite(over(field.factored(top), field.factored(bottom)), reason=reason)


@move("lowest terms", (Add, Mul, Div), "collect and cancel", cost=None)
def lowest_terms(term: Term, scope: Scope) -> Iterator[Rewrite]:
    """Only forms that are no longer than `term`."""
    shorter = [step for step in rational_forms(term) if size(step.term) <= size(term) and key(step.term) != key(term)]
    yield from sorted(shorter, key=lambda step: size(step.term))
