"""Search for variables on one source that meet linear conditions. The first condition is the negated goal."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from symbolic_it.core.budget import Budget
from symbolic_it.refute.entropic.linear import Condition
from symbolic_it.refute.entropic.sources import SCALE, Logs, Source, in_bits

PENALTY = 4.0
MOVES_PER_START = 12  # for each variable


def exact_value(source: Source, chosen: list[int], weights: dict[int, int]) -> Logs:
    totals: dict[int, int] = {}
    for mask, weight in weights.items():
        joint = source.together(chosen, mask)
        totals[joint] = totals.get(joint, 0) + weight
    logs: Logs = {}
    for joint, weight in totals.items():
        for prime, part in source.logs[joint].items():
            logs[prime] = logs.get(prime, 0) + weight * part
    return {prime: weight for prime, weight in sorted(logs.items()) if weight}


def meets(source: Source, chosen: list[int], conditions: Sequence[Condition]) -> bool:
    """Logarithms of primes are independent over the rationals, so a tie is seen exactly. A near tie is refused."""
    for condition in conditions:
        logs = exact_value(source, chosen, condition.weights)
        largest = max(map(abs, logs.values()), default=1)
        value = in_bits({prime: weight / largest for prime, weight in logs.items()})
        if (logs and abs(value) < 1e-9) or not condition.admits(value):
            return False
    return True


def simplified(source: Source, chosen: list[int], conditions: Sequence[Condition]) -> list[int]:
    """Make constants of as many variables as the conditions allow."""
    for k in reversed(range(len(chosen))):
        if chosen[k] and meets(source, simpler := [*chosen[:k], 0, *chosen[k + 1 :]], conditions):
            chosen = simpler
    return chosen


def by_support(source: Source, size: int) -> Iterator[list[int]]:
    """Every choice of variables, those with most constants first."""
    for count in range(size + 1):
        for places in combinations(range(size), count):
            for values in product(range(1, len(source.variables)), repeat=count):
                chosen = [0] * size
                for place, value in zip(places, values, strict=True):
                    chosen[place] = value
                yield chosen


def values_on(source: Source, chosen: list[int], conditions: Sequence[Condition]) -> Iterator[int]:
    for condition in conditions:
        yield sum(weight * source.entropy[source.together(chosen, mask)] for mask, weight in condition.weights.items())


class Annealing:
    """Change one variable at a time, to a value drawn by how far it lifts the goal and keeps the hypotheses."""

    def __init__(self, source: Source, size: int, conditions: Sequence[Condition]) -> None:
        self.source, self.size, self.conditions = source, size, conditions
        self.random = random.Random(len(source.variables))
        self.masks = list(dict.fromkeys(mask for condition in conditions for mask in condition.weights))
        self.rows = [self._row(condition) for condition in conditions]
        self.with_value = [[source.entropy[joint] / SCALE for joint in row] for row in source.joint]

    def _row(self, condition: Condition) -> list[tuple[int, float]]:
        weights = sorted(map(abs, condition.weights.values()))
        unit = max(weights[0], weights[-1] // 16) if weights else 1
        return [(self.masks.index(mask), weight / unit) for mask, weight in condition.weights.items()]

    def run(self, starts: int, budget: Budget) -> list[int] | None:
        count = len(self.source.variables)
        work = 2 + (len(self.masks) * self.size + len(self.rows) * count * min(count, 8)) // 150
        for _ in range(starts):
            chosen = [self.random.randrange(count) for _ in range(self.size)]
            temperature = self.random.choice((0.1, 0.25, 0.5))
            for move in range(MOVES_PER_START * self.size):
                budget.spend(work)
                place = move % self.size
                goal, faults = self._options(chosen, place)
                for value in range(count):
                    chosen[place] = value
                    if goal[value] > 1e-9 and faults[value] < 1e-9 and meets(self.source, chosen, self.conditions):
                        return chosen
                scores = [gain - PENALTY * fault for gain, fault in zip(goal, faults, strict=True)]
                best = max(scores)
                chosen[place] = self.random.choices(range(count), [math.exp((s - best) / temperature) for s in scores])[
                    0
                ]
        return None

    def _options(self, chosen: list[int], place: int) -> tuple[list[float], list[float]]:
        """For each value of one variable: the negated goal, and how far the hypotheses are from holding."""
        joint, others = self.source.joint, [0] * len(self.masks)
        for k, variable in enumerate(chosen):
            if variable and k != place:
                step, bit = joint[variable], 1 << k
                others = [step[other] if mask & bit else other for other, mask in zip(others, self.masks, strict=True)]
        goal, *hypotheses = (self._values(row, others, 1 << place) for row in self.rows)
        faults = [0.0] * len(joint)
        for condition, values in zip(self.conditions[1:], hypotheses, strict=True):
            misses = map(abs, values) if condition.sign == "=" else (max(-value, 0.0) for value in values)
            faults = [fault + miss for fault, miss in zip(faults, misses, strict=True)]
        return goal, faults

    def _values(self, row: list[tuple[int, float]], others: list[int], bit: int) -> list[float]:
        fixed = 0.0
        moving: dict[int, float] = {}
        for k, weight in row:
            if self.masks[k] & bit:
                moving[others[k]] = moving.get(others[k], 0.0) + weight
            else:
                fixed += weight * self.with_value[others[k]][0]
        values = [fixed] * len(self.with_value)
        for other, weight in moving.items():
            if weight:
                values = [
                    value + weight * entropy for value, entropy in zip(values, self.with_value[other], strict=True)
                ]
        return values
