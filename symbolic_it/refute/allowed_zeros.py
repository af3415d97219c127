"""Marks the places where `docs/meaning.md` lets a zero through, so that evaluation needs no context."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar, cast

from symbolic_it.core.claims import Relation
from symbolic_it.core.node import Node, node
from symbolic_it.core.terms import (
    Add,
    Apply,
    Derivative,
    Div,
    FamilyMass,
    Fn,
    Integral,
    Interval,
    Limit,
    Log,
    Mass,
    Mul,
    Neg,
    Num,
    Pow,
    Prop,
    Range,
    Sort,
    Sum,
    Term,
    Var,
)

N = TypeVar("N", bound=Node)
MASSES = (Mass, FamilyMass)


@node
class SoftLog(Log):
    """A log whose argument may be zero."""


@node
class MassRatio(Div):
    """A fraction whose denominator vanishes only where a mass does."""


@node
class Weighted(Term):
    """A summand or an integrand, which counts only on the support of its weight."""

    weight: Term
    rest: Term


def letters(tree: Node) -> Iterator[Hashable]:
    """Real letters and the names of families; not their indices."""
    if isinstance(tree, Apply):
        yield tree.name
    elif isinstance(tree, Var):
        if tree.sort is Sort.REAL:
            yield tree
    else:
        for child in tree.children:
            yield from letters(child)


def weakly_bounded(hypotheses: Iterable[Prop]) -> frozenset[Hashable]:
    return frozenset(
        letter
        for hypothesis in hypotheses
        for bound in hypothesis.find(Relation)
        if bound.op in ("<=", ">=")
        for side in (bound.lhs, bound.rhs)
        if isinstance(side, Var | Apply)
        for letter in letters(side)
    )


def _made_of_masses(term: Node) -> bool:
    if isinstance(term, Add | Mul | Pow):
        return term.has(*MASSES) and all(_made_of_masses(part) or isinstance(part, Num) for part in term.children)
    return isinstance(term, MASSES)


def _factors(term: Term) -> list[Term]:
    return [part for factor in term.factors for part in _factors(factor)] if isinstance(term, Mul) else [term]


def _weighted(summand: Term) -> Term:
    if isinstance(summand, Neg):
        return Neg(_weighted(summand.arg))
    factors = _factors(summand)
    weights = [factor for factor in factors if isinstance(factor, MASSES)]
    if not weights or len(factors) == 1:
        return summand
    # One conditional weight may be undefined where another weight is zero, so plain masses go outermost.
    weights.sort(key=lambda weight: not getattr(weight, "given", ()))
    result: Term = Mul(tuple(factor for factor in factors if not isinstance(factor, MASSES)))
    for weight in weights:
        result = Weighted(weight, result)
    return result


def mark(tree: N, bounded: frozenset[Hashable]) -> N:
    """`bounded` holds the letters that a hypothesis bounds weakly."""

    def visit(part: Node, beside: frozenset[Hashable], strict: bool) -> Node:
        if not part.has(Log, Div, Mass):
            return part
        if isinstance(part, Log):
            soft = part.arg.has(*MASSES) or not (strict or (beside | bounded).isdisjoint(letters(part.arg)))
            arg, base = (cast(Term, visit(side, frozenset(), True)) for side in (part.arg, part.base))
            return (SoftLog if soft else Log)(arg, base)
        if isinstance(part, Div):
            top, bottom = visit(part.top, frozenset(), strict), visit(part.bottom, frozenset(), True)
            return (MassRatio if _made_of_masses(part.bottom) else Div)(cast(Term, top), cast(Term, bottom))
        if isinstance(part, Mul) and part.has(Log):
            used = [frozenset(letters(factor)) for factor in part.factors]
            others = [beside.union(*used[:place], *used[place + 1 :]) for place in range(len(used))]
            return Mul(tuple(cast(Term, visit(*pair, strict)) for pair in zip(part.factors, others, strict=True)))
        beside = beside if isinstance(part, Add | Neg) else frozenset()
        strict = strict or isinstance(part, Pow | Fn | Apply | Derivative | Limit | Interval | Range)
        part = part.map(lambda child: visit(child, beside, strict))
        return replace(part, body=_weighted(part.body)) if isinstance(part, Sum | Integral) else part

    return cast(N, visit(tree, frozenset(), False))
