"""Exact weights for the inequalities that the floating-point program used."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic_it.core.budget import Budget
from symbolic_it.core.linear_systems import span
from symbolic_it.search.entropic.problem import Column, Problem, Undecided, Weights, solve_exactly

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
    vectors = [problem.vector(column) for column in used]
    budget.spend(10 + len({key for vector in vectors for key in vector}) * len(vectors) // 20)
    weights = span(vectors, problem.target)
    if weights is None or min(weights, default=0) < 0:
        return None
    return {column: weight for column, weight in zip(used, weights, strict=True) if weight}
