"""Try the claim on two simple matroids for every set `T` of variables, all at once.

In the first, the members of `T` share one bit. In the second, they are bits with one parity check. One that meets
the rows and makes the target negative ends the search. One that makes it 0 rules out every inequality that is not 0.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import lcm

import numpy as np
from numpy.typing import NDArray

from symbolic_it.core.budget import Budget
from symbolic_it.kernel.entropic_space import Vector
from symbolic_it.search.entropic.problem import Problem

Table = NDArray[np.int64]  # with an entry for each set; reversed, it has the entries of the complements
MAX_WEIGHT = 1 << 50


def tight_polymatroid(problem: Problem, budget: Budget) -> Table | None:
    """The sum of the matroids on which the target is 0. None if it is negative on one."""
    sizes = np.bitwise_count(np.arange(1 << problem.size))
    budget.spend((len(problem.rows) + 2) * (5 + (problem.size << problem.size) // 2_000))
    values = on_matroids(problem.target, problem.size)
    shares, checks = meeting(problem.rows, problem.size)
    if values is None:
        return np.zeros(len(sizes), np.int64)
    if (values[0][shares] < 0).any() or (values[1][checks] < 0).any():
        return None
    shares, checks = shares & (values[0] == 0), checks & (values[1] == 0)
    holding = _subset_sums(shares.astype(np.int64))
    inside = _subset_sums(checks.astype(np.int64))
    members = np.zeros(len(sizes), np.int64)
    for k in range(problem.size):
        members[1 << k] = checks.reshape(-1, 2, 1 << k)[:, 1].sum()
    total: Table = holding[-1] - holding[::-1] + _subset_sums(members) - inside
    return total


def meeting(rows: Sequence[Vector], size: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which matroids of the two kinds make no row negative."""
    sizes = np.bitwise_count(np.arange(1 << size))
    shares, checks = sizes >= 1, sizes >= 2
    for row in rows:
        on_row = on_matroids(row, size)
        shares, checks = (shares & (on_row[0] >= 0), checks & (on_row[1] >= 0)) if on_row else (sizes < 0, sizes < 0)
    return shares, checks


def on_matroids(vector: Vector, size: int) -> tuple[Table, Table] | None:
    """`vector` on each matroid of the two kinds, with every real at 0. None if that might overflow."""
    scale = lcm(*[weight.denominator for weight in vector.values()])
    weights = {key: int(weight * scale) for key, weight in vector.items() if key > 0}
    if sum(map(abs, weights.values())) > MAX_WEIGHT:
        return None
    table, members = np.zeros(1 << size, np.int64), np.zeros(1 << size, np.int64)
    table[list(weights)] = list(weights.values())
    for k in range(size):
        members[1 << k] = sum(weight for key, weight in weights.items() if key >> k & 1)
    within, around = _subset_sums(table), _subset_sums(table[::-1])[::-1]
    return within[-1] - within[::-1], _subset_sums(members) - around


def _subset_sums(table: Table) -> Table:
    sums = table.copy()
    for k in range(len(table).bit_length() - 1):
        halves = sums.reshape(-1, 2, 1 << k)
        halves[:, 1] += halves[:, 0]
    return sums
