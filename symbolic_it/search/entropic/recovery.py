"""Exact weights for the inequalities that the floating-point program used."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq, fmpq_mat

from symbolic_it.core.budget import Budget
from symbolic_it.search.entropic.problem import Column, Problem, Undecided, Weights
from symbolic_it.search.entropic.simplex import solve_exactly

EXACT_FALLBACK_SIZE = 7


def exact_weights(problem: Problem, used: Sequence[Column], tried: Sequence[Column], budget: Budget) -> Weights | None:
    """Solve on the columns of the last basis. If rounding hid a tiny weight, solve again with no floats at all."""
    if (weights := _on_basis(problem, used, budget)) is not None:
        return weights
    if (
        weights := solve_exactly(problem, list(dict.fromkeys([*used, *tried, *_entropies(problem)])), budget)
    ) is not None:
        return weights
    if problem.size > EXACT_FALLBACK_SIZE:
        raise Undecided("the claim is too close to a true one for floating point to tell")
    return solve_exactly(problem, [*used, *range(len(problem.rows)), *problem.elemental()], budget)


def _entropies(problem: Problem) -> list[Column]:
    keys = [key for vector in (problem.target, *problem.rows) for key in vector if key > 0]
    return [(key, key, 0) for key in keys if not key & problem.continuous]


def _on_basis(problem: Problem, used: Sequence[Column], budget: Budget) -> Weights | None:
    vectors = [*map(problem.vector, used), problem.target]
    lines = {key: k for k, key in enumerate(dict.fromkeys(key for vector in vectors for key in vector))}
    budget.spend(10 + len(lines) * len(vectors) // 20)
    matrix = fmpq_mat(len(lines), len(vectors))
    for k, vector in enumerate(vectors):
        for key, weight in vector.items():
            matrix[lines[key], k] = fmpq(weight.numerator, weight.denominator)
    reduced, rank = matrix.rref()
    weights: Weights = {}
    pivot = 0
    for line in range(rank):
        while not reduced[line, pivot]:
            pivot += 1
        value = reduced[line, len(used)]
        if pivot == len(used) or value < 0:
            return None
        if value:
            weights[used[pivot]] = Fraction(int(value.p), int(value.q))
    return weights
