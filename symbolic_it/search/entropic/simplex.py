"""Exact nonnegative solutions of small sparse systems. It runs in less time than HiGHS takes to load."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm

from symbolic_it.core.budget import Budget
from symbolic_it.search.entropic.problem import Column, Problem, Weights

Equation = dict[int, int]  # the coefficient of each unknown, and under TOTAL the right side
TOTAL = -1


def solve_exactly(problem: Problem, columns: Sequence[Column], budget: Budget) -> Weights | None:
    """Nonnegative weights on `columns` that make the target. None if there are none. Earlier columns are preferred.

    This is the dual simplex method with no objective. It always takes the least index, so that it cannot cycle.
    """
    pending = _equations(problem, columns)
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
    return {columns[k]: Fraction(solved[k][TOTAL], solved[k][k]) for k in sorted(solved) if TOTAL in solved[k]}


def _equations(problem: Problem, columns: Sequence[Column]) -> list[Equation]:
    """One for each set of variables, the shortest last."""
    by_key = {key: {TOTAL: weight} for key, weight in problem.target.items()}
    for unknown, column in enumerate(columns):
        for key, weight in problem.vector(column).items():
            by_key.setdefault(key, {})[unknown] = weight
    equations = []
    for equation in sorted(by_key.values(), key=len, reverse=True):
        scale = lcm(*[weight.denominator for weight in equation.values()])
        equations.append({unknown: int(weight * scale) for unknown, weight in equation.items()})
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
