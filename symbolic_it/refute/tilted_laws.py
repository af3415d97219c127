"""Laws whose parameters stand under a derivative. A table for each value would have no slope, so one table is tilted.

The row of the outcomes numbered `k_1, k_2, ...` from 0 is weighted by `g^(k_1 + k_2 + ...)`, where `g` is
`1 + theta_1^2 + 2 theta_2^2 + ...` for the law's parameters.
"""

from __future__ import annotations

from symbolic_it.core.terms import ONE, Add, Law, Term
from symbolic_it.refute import values
from symbolic_it.refute.laws import Joint
from symbolic_it.refute.values import Value


def growth(law: Law) -> Term:
    return Add((ONE, *(p**2 if not n else (n + 1) * p**2 for n, p in enumerate(law.parameters))))


def tilted(table: Joint, factor: Value) -> Joint:
    """The table must have all of its columns."""
    weights = {row: mass * values.whole_power(factor, sum(row)) for row, mass in table.rows.items()}
    whole = values.total(list(weights.values()))
    table.model.budget.spend(len(weights))
    return table.with_rows({row: weight / whole for row, weight in weights.items()})
