"""Exact solutions of small sparse systems, for the searches. They take less time than HiGHS takes to load."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import Any

from flint import fmpz_mat

from symbolic_it.core.budget import Budget

Column = Mapping[Any, int | Fraction]
Equation = dict[int, int]  # the coefficient of each unknown, and under TOTAL the right side
TOTAL = -1


def span(columns: Sequence[Column], target: Column) -> list[Fraction] | None:
    """Weights with which the columns add up to the target. Earlier columns are preferred."""
    weights = [Fraction(0)] * len(columns)
    if not target:
        return weights
    equations = _equations(columns, target)
    matrix = fmpz_mat(len(equations), len(columns) + 1)
    for line, equation in enumerate(equations):
        for unknown, coefficient in equation.items():
            matrix[line, len(columns) if unknown == TOTAL else unknown] = coefficient
    reduced, denominator, rank = matrix.rref()
    lead = 0
    for line in range(rank):
        while not reduced[line, lead]:
            lead += 1
        if lead == len(columns):
            return None
        weights[lead] = Fraction(int(reduced[line, len(columns)]), int(denominator))
    return weights


def cone(columns: Sequence[Column], target: Column, budget: Budget) -> list[Fraction] | None:
    """Nonnegative weights on `columns` that make the target. None if there are none. Earlier columns are preferred.

    This is the dual simplex method with no objective. It always takes the least index, so that it cannot cycle.
    """
    pending = _equations(columns, target)
    solved: dict[int, Equation] = {}  # by basic unknown, whose coefficient is positive
    while pending:
        equation = pending.pop()
        if unknowns := [unknown for unknown in equation if unknown != TOTAL]:
            _pivot(equation, min(unknowns), [*pending, *solved.values()], solved, budget)
        elif equation:
            return None
    while negative := [unknown for unknown, equation in solved.items() if equation.get(TOTAL, 0) < 0]:
        equation = solved.pop(min(negative))
        entering = [unknown for unknown, coefficient in equation.items() if coefficient < 0 and unknown != TOTAL]
        if not entering:
            return None
        _pivot(equation, min(entering), list(solved.values()), solved, budget)
    found = {unknown: Fraction(equation.get(TOTAL, 0), equation[unknown]) for unknown, equation in solved.items()}
    return [found.get(unknown, Fraction(0)) for unknown in range(len(columns))]


def _equations(columns: Sequence[Column], target: Column) -> list[Equation]:
    """One for each key, the shortest last."""
    by_key = {key: {TOTAL: weight} for key, weight in target.items()}
    for unknown, column in enumerate(columns):
        for key, weight in column.items():
            by_key.setdefault(key, {})[unknown] = weight
    equations = []
    for equation in sorted(by_key.values(), key=len, reverse=True):
        scale = lcm(*[weight.denominator for weight in equation.values()])
        equations.append({unknown: int(weight * scale) for unknown, weight in equation.items() if weight})
    return equations


def _pivot(
    equation: Equation, unknown: int, others: list[Equation], solved: dict[int, Equation], budget: Budget
) -> None:
    divisor = gcd(*equation.values()) * (1 if equation[unknown] > 0 else -1)
    solved[unknown] = equation = {key: coefficient // divisor for key, coefficient in equation.items()}
    lead = equation[unknown]
    touched = [other for other in others if unknown in other]
    budget.spend(1 + (len(others) + 2 * len(touched) * len(equation)) // 100)
    for other in touched:
        factor = other[unknown]
        if lead != 1:
            for key in other:
                other[key] *= lead
        for key, coefficient in equation.items():
            if value := other.get(key, 0) - factor * coefficient:
                other[key] = value
            else:
                del other[key]
        if lead != 1 and (common := gcd(*other.values())) > 1:
            for key in other:
                other[key] //= common
