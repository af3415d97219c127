"""Small exact linear problems over polynomials. They are far too small to be worth loading a solver for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mat

from symbolic_it.core.budget import Budget
from symbolic_it.kernel.polynomial import Rational

Column = Mapping[Any, Rational]


def _table(columns: Sequence[Column], target: Column) -> list[list[fmpq]]:
    rows = dict.fromkeys(key for column in (*columns, target) for key in column)
    return [[fmpq(*column.get(key, 0).as_integer_ratio()) for column in (*columns, target)] for key in rows]


def _fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def span(columns: Sequence[Column], target: Column) -> list[Fraction] | None:
    """Weights with which the columns add up to the target. Earlier columns are preferred."""
    weights = [Fraction(0)] * len(columns)
    if not target:
        return weights
    reduced, rank = fmpq_mat(_table(columns, target)).rref()
    for row in reduced.tolist()[:rank]:
        lead = next(k for k, entry in enumerate(row) if entry)
        if lead == len(columns):
            return None
        weights[lead] = _fraction(row[-1])
    return weights


def cone(columns: Sequence[Column], target: Column, budget: Budget) -> list[Fraction] | None:
    """Nonnegative weights with which the columns add up to the target: the simplex method's first phase."""
    rows = [row if row[-1] >= 0 else [-entry for entry in row] for row in _table(columns, target)]
    basis = [len(columns) + k for k in range(len(rows))]
    cost = [sum(entries, fmpq(0)) for entries in zip(*rows, strict=True)] or [fmpq(0)]
    while cost[-1] > 0:
        entering = next((k for k, entry in enumerate(cost[:-1]) if entry > 0), None)  # Bland's rule cannot cycle
        if entering is None:
            return None
        *_, leaving = min((row[-1] / row[entering], basis[k], k) for k, row in enumerate(rows) if row[entering] > 0)
        pivot = [entry / rows[leaving][entering] for entry in rows[leaving]]
        for row in (*rows, cost):
            if scale := row[entering]:
                budget.spend(1 + len(row) // 20)
                row[:] = [entry - scale * other for entry, other in zip(row, pivot, strict=True)]
        rows[leaving], basis[leaving] = pivot, entering
    found = {column: _fraction(row[-1]) for column, row in zip(basis, rows, strict=True)}
    return [found.get(k, Fraction(0)) for k in range(len(columns))]
