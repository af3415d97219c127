"""Indices of families of random variables, such as `i - 1` or `n + m`, and the order that is known among them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import TypeAlias

from symbolic_it.core.claims import Relation
from symbolic_it.core.terms import Add, Mul, Neg, Num, Prop, Sort, Term, Var

# An integer combination of integer letters. The coefficient of None is the constant.
Position: TypeAlias = frozenset[tuple[Var | None, int]]


def _combined(parts: Iterable[tuple[int, Position | None]]) -> Position | None:
    total: Counter[Var | None] = Counter()
    for factor, part in parts:
        if part is None:
            return None
        total.update({letter: factor * coefficient for letter, coefficient in part})
    return frozenset(item for item in total.items() if item[1])


def position(term: Term) -> Position | None:
    """None unless `term` is an integer combination of integer letters."""
    match term:
        case Num(value) if value.denominator == 1:
            return frozenset([(None, value.numerator)] if value else [])
        case Var(_, Sort.INTEGER | Sort.COUNT):
            return frozenset([(term, 1)])
        case Neg(arg):
            return _combined([(-1, position(arg))])
        case Add(terms):
            return _combined((1, position(part)) for part in terms)
        case Mul((Num(value), other)) if value.denominator == 1:
            return _combined([(value.numerator, position(other))])
    return None


def known_gaps(facts: Iterable[Prop]) -> list[Position]:
    """The positions that `facts` state to be nonnegative."""
    gaps = []
    for fact in facts:
        if isinstance(fact, Relation) and fact.op in ("<", "<=", ">", ">="):
            gap = fact.rhs - fact.lhs if "<" in fact.op else fact.lhs - fact.rhs
            gaps.append(position(gap if "=" in fact.op else gap - 1))
    return [gap for gap in gaps if gap is not None]


def at_most(low: Term, high: Term, gaps: Sequence[Position]) -> bool:
    """Whether `high - low` is a sum of a few `gaps`, of counts less 1, and of a nonnegative number."""
    difference = position(high - low)
    for used in (used for size in range(4) for used in combinations(gaps, size)):
        rest = _combined([(1, difference), *[(-1, gap) for gap in used]])
        if rest is None:
            return False
        if sum(c for _, c in rest) >= 0 and all(v is None or (v.sort is Sort.COUNT and c > 0) for v, c in rest):
            return True
    return False
