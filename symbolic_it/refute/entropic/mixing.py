"""Entropies add up over independent parts, so parts that each break a hypothesis can be mixed to meet it."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd
from typing import NamedTuple

from symbolic_it.core.budget import Budget
from symbolic_it.refute.entropic.linear import Condition

MAX_MIXTURES = 120


class Mixture(NamedTuple):
    values: tuple[int, ...]  # of each condition
    counts: dict[int, int]  # how many independent copies of each part


def _mixed(weight: int, first: Mixture, other_weight: int, second: Mixture) -> Mixture:
    counts = {part: weight * count for part, count in first.counts.items()}
    for part, count in second.counts.items():
        counts[part] = counts.get(part, 0) + other_weight * count
    common = gcd(*counts.values())
    values = tuple((weight * a + other_weight * b) // common for a, b in zip(first.values, second.values, strict=True))
    return Mixture(values, {part: count // common for part, count in counts.items()})


def mix(parts: Sequence[tuple[int, ...]], conditions: Sequence[Condition], budget: Budget) -> dict[int, int] | None:
    """How many copies of each part meet all the conditions. This is Fourier-Motzkin elimination, cut short."""
    pool = [Mixture(values, {part: 1}) for part, values in enumerate(parts)]
    pending = list(range(len(conditions)))
    while pending:
        budget.spend(1 + len(pending) * len(pool) // 30)
        k = min(pending, key=lambda k: sum(m.values[k] > 0 for m in pool) * sum(m.values[k] < 0 for m in pool))
        pending.remove(k)
        above = [m for m in pool if m.values[k] > 0][:MAX_MIXTURES]
        below = [m for m in pool if m.values[k] < 0][:MAX_MIXTURES]
        budget.spend(len(above) * len(below))
        pool = [m for m in pool if m.values[k] == 0] + (above if conditions[k].sign != "=" else [])
        pool += [_mixed(-b.values[k], a, a.values[k], b) for a in above for b in below]
        pool = list({m.values: m for m in sorted(pool, key=_size, reverse=True)}.values())
        pool.sort(key=_size)
    total = Mixture((0,) * len(conditions), {})
    for k, condition in enumerate(conditions):
        if not condition.admits(total.values[k]):
            if (lift := next((m for m in pool if m.values[k] > 0), None)) is None:
                return None
            total = _mixed(1, total, 1, lift)
    return total.counts


def _size(mixture: Mixture) -> tuple[int, int]:
    return len(mixture.counts), sum(mixture.counts.values())
