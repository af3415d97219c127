"""Taking terms apart and putting them together again as a person would: no `+ -`, no factor 1, no lost order."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import wraps
from typing import NamedTuple, TypeAlias, TypeVar

from symbolic_it.core.node import Node
from symbolic_it.core.terms import (
    ONE,
    ZERO,
    Add,
    Derivative,
    Div,
    Expectation,
    Integral,
    Limit,
    Log,
    Mul,
    Neg,
    Num,
    Pow,
    Product,
    Sum,
    Term,
)

N = TypeVar("N", bound=Node)
T = TypeVar("T")
Total: TypeAlias = Sum | Integral | Expectation
TOTALS = (Sum, Integral, Expectation)
_LARGEST_EXPONENT = 64


class Factor(NamedTuple):
    term: Term
    above: bool = True  # the fraction bar


def remembered(function: Callable[[N], T]) -> Callable[[N], T]:
    """Keep the answer on the node itself. Unlike a cache by equality, that tells `\\exp(x)` from `e^x`."""
    name = f"_{function.__name__}"

    @wraps(function)
    def answer(tree: N) -> T:
        known = tree.__dict__
        if name not in known:
            known[name] = function(tree)
        return known[name]  # type: ignore[no-any-return]

    return answer


@remembered
def number(term: Term) -> Fraction | None:
    """The value of a term made of numerals and arithmetic alone."""
    if isinstance(term, Num):
        return term.value
    if not isinstance(term, Neg | Add | Mul | Div | Pow):
        return None
    found = [number(child) for child in term.children if isinstance(child, Term)]
    values = [value for value in found if value is not None]
    if len(values) < len(found):
        return None
    match term:
        case Neg():
            return -values[0]
        case Add():
            return sum(values, Fraction(0))
        case Mul():
            return math.prod(values, start=Fraction(1))
        case Div():
            return values[0] / values[1] if values[1] else None
    base, exponent = values
    small = abs(exponent) <= _LARGEST_EXPONENT and max(abs(base.numerator), base.denominator) < 2**64
    return base ** int(exponent) if small and exponent.denominator == 1 and (base or exponent >= 0) else None


def numeral(value: Fraction | int) -> Term:
    top, bottom = abs(value.numerator), value.denominator
    written = Num(Fraction(top)) if bottom == 1 else Div(numeral(top), numeral(bottom))
    return Neg(written) if value < 0 else written


@remembered
def unsigned(term: Term) -> tuple[bool, Term]:
    """Whether `term` is written with a minus sign, and the term without it."""
    match term:
        case Neg(arg):
            negative, bare = unsigned(arg)
            return not negative, bare
        case Num(value) if value < 0:
            return True, Num(-value)
        case Mul() | Div():
            parts = [unsigned(child) for child in term.children if isinstance(child, Term)]
            if any(bare is not child for (_, bare), child in zip(parts, term.children, strict=True)):
                bares = tuple(bare for _, bare in parts)
                return sum(minus for minus, _ in parts) % 2 == 1, Mul(bares) if isinstance(term, Mul) else Div(*bares)
    return False, term


def negate(term: Term) -> Term:
    negative, bare = unsigned(term)
    if negative or bare == ZERO:
        return bare
    return add(map(negate, bare.terms)) if isinstance(bare, Add) else Neg(bare)


def signed(negative: bool, term: Term) -> Term:
    return negate(term) if negative else term


def summands(term: Term) -> list[Term]:
    """The terms of a sum, each with its sign, and with brackets opened."""
    if isinstance(term, Add):
        return [part for child in term.terms for part in summands(child)]
    if isinstance(term, Neg) and isinstance(term.arg, Add | Neg):
        return [negate(part) for part in summands(term.arg)]
    return [term]


def add(terms: Iterable[Term]) -> Term:
    kept = [part for term in terms for part in (term.terms if isinstance(term, Add) else (term,)) if part != ZERO]
    if len(kept) < 2:
        return kept[0] if kept else ZERO
    return Add(tuple(kept))


def plus_first(terms: Iterable[Term]) -> Term:
    """The sum, with the terms that are subtracted at its end."""
    return add(sorted(terms, key=lambda term: unsigned(term)[0]))


def splice(terms: Sequence[Term], places: Sequence[int], new: Term) -> Term:
    """The sum of `terms`, with `new` standing at the first of `places` for the terms at all of them."""
    return add(new if i == min(places) else ZERO if i in places else term for i, term in enumerate(terms))


@remembered
def factors(term: Term) -> tuple[Factor, ...]:
    """The factors of a product or a fraction in reading order, without signs."""
    match term:
        case Neg(arg):
            return factors(arg)
        case Mul(parts):
            return tuple([factor for part in parts for factor in factors(part)])
        case Div(top, bottom):
            return factors(top) + tuple([Factor(part, not above) for part, above in factors(bottom)])
        case Num(value) if value < 0:
            return (Factor(Num(-value)),)
    return (Factor(term),)


def edit(term: Term, changes: Mapping[int, Term]) -> Term:
    """`term` in its own shape, with some of its `factors` replaced. A factor replaced by 1 goes."""
    place = 0

    def visit(part: Term) -> Term:
        nonlocal place
        first, after = place, place + len(factors(part))
        if any(first <= changed < after for changed in changes):
            match part:
                case Neg(arg):
                    return negate(visit(arg))
                case Mul(parts):
                    return tidy(Mul(tuple(map(visit, parts))))
                case Div(top, bottom):
                    return over(visit(top), visit(bottom))
            part = signed(unsigned(part)[0], changes[first])
        place = after
        return part

    return visit(term)


def places_of(wanted: Iterable[object], present: Sequence[object]) -> list[int]:
    """A place in `present` for each of `wanted`, or none at all."""
    places: list[int] = []
    for label in wanted:
        place = next((i for i, other in enumerate(present) if other == label and i not in places), None)
        if place is None:
            return []
        places.append(place)
    return places


def without(term: Term, places: Iterable[int]) -> Term:
    return edit(term, dict.fromkeys(places, ONE))


def _rank(term: Term) -> int:
    """Numbers lead a product, and what would swallow the factors after it comes last."""
    if isinstance(term, Sum | Integral | Product | Limit | Derivative):
        return 3
    return 2 if isinstance(term, Log) else 0 if number(term) is not None else 1


def _gathered(parts: list[Term]) -> list[Term]:
    """A factor that is repeated becomes a power."""
    if any(isinstance(part, Pow) and not isinstance(part.exponent, Num) for part in parts):
        return parts
    counts: dict[Term, int] = {}
    for part in parts:
        base, exponent = as_power(part)
        whole = isinstance(exponent, Num) and exponent.value in (2, 3)
        base, uses = (base, int(number(exponent) or 0)) if whole else (part, 1)
        counts[base] = counts.get(base, 0) + uses
    return parts if len(counts) == len(parts) else [power(base, numeral(uses)) for base, uses in counts.items()]


def times(*terms: Term) -> Term:
    """A new product, in the usual order."""
    parts = [unsigned(term) for term in terms]
    flat = [part for _, bare in parts for part in (bare.factors if isinstance(bare, Mul) else (bare,)) if part != ONE]
    if ZERO in flat:
        return ZERO
    numbers = [value for part in flat if isinstance(part, Num | Div) and (value := number(part)) is not None]
    if len(numbers) > 1:
        others = [part for part in flat if not isinstance(part, Num | Div) or number(part) is None]
        flat = [part for part in (numeral(math.prod(numbers)), *others) if part != ONE]
    flat = sorted(_gathered(flat), key=_rank)
    # N_H/N rather than (1/N) N_H.
    reciprocal = next((p for p in flat if isinstance(p, Div) and p.top == ONE and number(p) is None), None)
    letter = next((p for p in flat if _rank(p) < 2 and not isinstance(p, Div)), None)
    if reciprocal is not None and letter is not None and letter != reciprocal.bottom:
        flat[flat.index(reciprocal)] = Div(letter, reciprocal.bottom)
        flat.remove(letter)
    bare = Mul(tuple(flat)) if len(flat) > 1 else flat[0] if flat else ONE
    return signed(sum(negative for negative, _ in parts) % 2 == 1, bare)


def fraction(parts: Iterable[Factor]) -> Term:
    """The factors over one bar."""
    listed = list(parts)
    top = times(*(factor.term for factor in listed if factor.above))
    return over(top, times(*(factor.term for factor in listed if not factor.above)))


def over(top: Term, bottom: Term) -> Term:
    """One fraction, with its numbers in lowest terms."""
    if bottom == ONE or top == ZERO:
        return top
    negative, bare = unsigned(Div(top, bottom))
    parts = list(factors(bare))
    numbers = [(part.value, above) for part, above in parts if isinstance(part, Num) and part.value.denominator == 1]
    if {above for value, above in numbers if value > 1} == {True, False} and all(value for value, _ in numbers):
        ratio = math.prod((value if above else 1 / value for value, above in numbers), start=Fraction(1))
        others = [part for part in parts if not isinstance(part.term, Num) or part.term.value.denominator != 1]
        parts = [Factor(numeral(ratio.numerator)), Factor(numeral(ratio.denominator), False), *others]
    above, below = (times(*(f.term for f in parts if f.above is side)) for side in (True, False))
    return signed(negative, above if below == ONE else Div(above, below))


def power(base: Term, exponent: Term, like: Term = ONE) -> Term:
    """`base` to the `exponent`, spelt with `exp` or as a root if the power `like` is."""
    if exponent == ZERO or base == ONE:
        return ONE
    if exponent == ONE:
        return base
    return Pow(
        base,
        exponent,
        like.style if isinstance(like, Pow) and (like.style == "exp" or like.exponent == exponent) else "power",
    )


def as_power(term: Term) -> tuple[Term, Term]:
    return (term.base, term.exponent) if isinstance(term, Pow) else (term, ONE)


def tidy(term: Term) -> Term:
    """Mend the top of a term, one of whose parts was just replaced."""
    match term:
        case Add(terms):
            return add(terms)
        case Neg(arg):
            return negate(arg)
        case Mul():
            return _tidy_product(term)
        case Div(top, bottom):
            return over(top, bottom)
        case Pow(base, exponent) if exponent in (ZERO, ONE) or base == ONE:
            return power(base, exponent)
        case Sum() | Integral() | Expectation():
            negative, body = unsigned(term.body)
            return ZERO if body == ZERO else Neg(replace(term, body=body)) if negative else term
    return term


def _tidy_product(term: Mul) -> Term:
    parts = term.factors
    if any(isinstance(part, Mul | Num | Neg) for part in parts) or len({as_power(p)[0] for p in parts}) < len(parts):
        return times(*term.factors)
    return signed(*unsigned(term))


@remembered
def size(term: Term) -> int:
    """How much there is to read."""
    return 1 + sum(size(child) for child in term.children if isinstance(child, Term))


def nest(term: Term) -> tuple[list[Total], Term]:
    """The sums, integrals and expectations that directly enclose one another, outermost first, and what is inside."""
    totals: list[Total] = []
    while isinstance(term, TOTALS):
        totals.append(term)
        term = term.body
    return totals, term


def wrap(totals: Sequence[Total], body: Term) -> Term:
    for total in reversed(totals):
        body = tidy(replace(total, body=body))
    return body
