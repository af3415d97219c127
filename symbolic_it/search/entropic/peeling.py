"""Proofs by the chain rule and "conditioning reduces entropy", found without a linear program.

Write each `H(S)` that holds `v` as `H(v | S - v) + H(S - v)`. If every negative `H(v | B)` is paid for by positive
terms `H(v | A)` with `A ⊆ B`, what is left is the claim for a constant `v`. That is a special case of the claim, so
no choice needs to be undone. This settles subadditivity and the inequalities of Han and Shearer at any size.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from symbolic_it.core.budget import Budget
from symbolic_it.kernel.entropic_space import Rational, Vector
from symbolic_it.search.entropic.problem import Problem, Weights, bits_of, plus, support


def by_peeling(problem: Problem, budget: Budget) -> tuple[Weights, Vector]:
    """Part of a proof, and what is left to prove. With rows the argument above fails, so it is all or nothing."""
    for weights, target in _after_rows(problem):
        if min(target, default=0) >= 0:
            peeled, rest = _peel(target, problem.continuous, budget)
            if not rest or not problem.rows:
                return weights | peeled, rest
    return {}, problem.target


def _after_rows(problem: Problem) -> Iterator[tuple[Weights, Vector]]:
    """The target, and then the target less the multiples of rows that cancel most of it."""
    rest = problem.target
    weights: Weights = {}
    yield weights, rest
    for number, row in enumerate(problem.rows):
        ratios = Counter(Fraction(rest[key], weight) for key, weight in row.items() if rest.get(key, 0) * weight > 0)
        for ratio, count in ratios.most_common(1):
            if 2 * count >= len(row):
                weights = weights | {number: ratio.numerator if ratio.denominator == 1 else ratio}
                rest = plus(rest, -weights[number], row)
    if weights:
        yield weights, rest


def _peel(target: Vector, continuous: int, budget: Budget) -> tuple[Weights, Vector]:
    weights: Weights = {}
    while target:
        for bit in reversed(list(bits_of(support(target)))):
            budget.spend(1 + len(target) // 8)
            if (paid := _pay_for(bit, target, bool(bit & continuous), budget)) is not None:
                break
        else:
            break
        weights |= paid
        rest: Vector = {}
        for key, weight in target.items():
            rest[key & ~bit] = rest.get(key & ~bit, 0) + weight
        target = {key: weight for key, weight in rest.items() if key and weight}
    return weights, target


def _pay_for(bit: int, target: Vector, is_continuous: bool, budget: Budget) -> Weights | None:
    credit: dict[int, Rational] = {key ^ bit: weight for key, weight in target.items() if key & bit and weight > 0}
    debts = sorted(
        ((key ^ bit, -w) for key, w in target.items() if key & bit and w < 0), key=lambda d: d[0].bit_count()
    )
    payers = sorted(credit, key=int.bit_count, reverse=True)
    weights: Weights = {}
    for larger, debt in debts:
        budget.spend(len(payers) // 64)
        for smaller in payers:
            if not smaller & ~larger and (paid := min(debt, credit[smaller])):
                weights[bit, larger ^ smaller, smaller] = paid
                credit[smaller] -= paid
                if not (debt := debt - paid):
                    break
        else:
            return None
    surplus: Weights = {(bit, bit, given): weight for given, weight in credit.items() if weight}
    return None if surplus and is_continuous else weights | surplus
