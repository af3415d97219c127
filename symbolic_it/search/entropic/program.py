"""The lazy linear program. It looks for entropies that break the claim, on a family of sets that grows as needed.

When there are none, the dual solution names the inequalities that add up to the claim.
"""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import highspy
import numpy as np
from numpy.typing import NDArray

from symbolic_it.core.budget import Budget, OutOfTime, OutOfWork
from symbolic_it.kernel.entropic_space import Vector
from symbolic_it.search.entropic.problem import Column, Problem, Weights, monotone, submodular
from symbolic_it.search.entropic.recovery import exact_weights

Masks = NDArray[np.int64]
Floats = NDArray[np.float64]
TOLERANCE = 1e-7
FULL_PROGRAM_SIZE = 10  # up to here the family ends as all the subsets, if nothing less will do
GROWTH = 0.3
SMOOTHING = 0.4
OPTIONS = {
    "output_flag": False,
    "presolve": "off",
    "threads": 1,
    "simplex_scale_strategy": 0,
    "simplex_dual_edge_weight_strategy": 1,
}
SUBMODULAR, MONOTONE = np.array([1.0, 1.0, -1.0, -1.0]), np.array([1.0, -1.0])


def _scaled(vector: Vector) -> dict[int, float]:
    largest = max([*vector.values(), *[-weight for weight in vector.values()]], default=1)
    return {key: float(Fraction(weight, largest)) for key, weight in vector.items()}


class LazyProgram:
    def __init__(self, problem: Problem, tight: Masks, budget: Budget) -> None:
        """`tight` is a polymatroid on which the target is 0, and so is every inequality that a proof can use."""
        self.problem, self.tight, self.budget = problem, tight, budget
        self.highs = highspy.Highs()
        for option, value in OPTIONS.items():
            self.highs.setOptionValue(option, value)
        self.cost = _scaled(problem.target)
        keys = sorted({0, *problem.worlds(), *problem.target, *(key for row in problem.rows for key in row)})
        self.reals = [key for key in keys if key < 0]  # they take the first unknowns, and the sets the rest
        self.sets: Masks = np.zeros(0, np.int64)
        self.place = np.full(1 << problem.size, -1, np.int32)  # of each subset in `sets`
        self.columns: list[Column] = list(range(len(problem.rows)))  # what each constraint says
        self._add_unknowns(self.reals, -np.ones(len(self.reals)), np.ones(len(self.reals)))
        self._add_sets(np.array(keys[len(self.reals) :], np.int64))
        unknown = {key: k for k, key in enumerate(keys)}
        for row in map(_scaled, problem.rows):
            self.highs.addRow(0, highspy.kHighsInf, len(row), [unknown[key] for key in row], list(row.values()))

    def solve(self) -> Weights | None:
        """None if Shannon's inequalities do not imply the target."""
        # HiGHS keeps a scheduler for each thread that calls it, and then refuses any other number of threads there.
        # So ours runs on a thread of its own, and a program's own use of HiGHS never meets it.
        with ThreadPoolExecutor(1) as solver:
            return self._solve(solver)

    def _solve(self, solver: ThreadPoolExecutor) -> Weights | None:
        while self._minimum(solver) < -TOLERANCE:
            entropies = np.array(self.highs.getSolution().col_value[len(self.reals) :])
            added = self._add_violated(entropies)
            if added <= len(self.sets) // 10 and not self._grow(entropies) and not added:
                return None
        solution = self.highs.getSolution()
        used = [column for column, dual in zip(self.columns, solution.row_dual, strict=True) if abs(dual) > 1e-10]
        at_zero = self.sets[np.array(solution.col_dual[len(self.reals) :]) > 1e-10].tolist()
        used += [monotone(mask, 0) for mask in at_zero if mask and not mask & self.problem.continuous]
        return exact_weights(self.problem, used, self.columns, self.budget)

    def _minimum(self, solver: ThreadPoolExecutor) -> float:
        step_cost = 1 + (len(self.columns) + len(self.sets)) / 300
        self.highs.setOptionValue("simplex_iteration_limit", int(min(self.budget.left / step_cost + 1, 1e9)))
        self.highs.setOptionValue("time_limit", self.highs.getRunTime() + max(self.budget.seconds_left, 0.0))
        solver.submit(self.highs.run).result()
        self.budget.spend(int(20 + step_cost * (10 + self.highs.getInfo().simplex_iteration_count)))
        if (status := self.highs.getModelStatus()) != highspy.HighsModelStatus.kOptimal:
            raise OutOfTime if status == highspy.HighsModelStatus.kTimeLimit else OutOfWork
        return float(self.highs.getObjectiveValue())

    def _add_unknowns(self, keys: list[int], low: Floats, high: Floats) -> None:
        self.highs.addCols(len(keys), np.array([self.cost.get(key, 0.0) for key in keys]), low, high, 0, [], [], [])

    def _bounds(self, sets: Masks) -> tuple[Floats, Floats]:
        """The claim is homogeneous, so a box around 0 loses nothing. This one has room for one bit per variable."""
        count = np.bitwise_count(sets).astype(float)
        return np.where(sets & self.problem.continuous, -count, 0.0), count

    def _add_sets(self, new: Masks) -> None:
        self.budget.spend(10 + (len(self.sets) + len(new)) ** 2 // 300)
        self.place[new] = len(self.sets) + np.arange(len(new))
        self.sets = sets = np.concatenate([self.sets, new])
        self._add_unknowns(new.tolist(), *self._bounds(new))
        first, second = np.triu_indices(len(sets), 1)
        unions, meets = sets[first] | sets[second], sets[first] & sets[second]
        nested = (meets == sets[first]) | (meets == sets[second])
        quads = np.stack([first, second, self.place[unions], self.place[meets]], axis=1)
        tight, summed = self.tight, self.problem.summed
        discrete = (unions ^ meets) & self.problem.continuous == 0
        self.nested = quads[nested & discrete & (tight[unions] == tight[meets]), 2:]
        crossing = ~nested & ((unions & summed == 0) | (unions & ~summed == 0))
        crossing &= tight[sets[first]] + tight[sets[second]] == tight[unions] + tight[meets]
        self.quads = quads[crossing & (quads[:, 2:] >= 0).all(axis=1)]
        self.pairs = first[crossing], second[crossing], unions[crossing], meets[crossing]

    def _add_violated(self, entropies: Floats) -> int:
        """Add the worst broken inequalities within the family, and count them."""
        self.budget.spend(10 + (len(self.quads) + len(self.nested)) // 200)
        before = len(self.columns)
        for places, signs, name in (self.quads, SUBMODULAR, submodular), (self.nested, MONOTONE, monotone):
            gaps = entropies[places] @ signs
            broken, gaps = places[gaps < -TOLERANCE], gaps[gaps < -TOLERANCE]
            width = np.bitwise_count(self.sets[broken[:, -2]] ^ self.sets[broken[:, -1]])
            worst = broken[np.argsort(gaps / width, kind="stable")[: len(self.sets) * len(signs) // 4]]
            count = len(worst)
            self.highs.addRows(
                count,
                np.zeros(count),
                np.full(count, highspy.kHighsInf),
                worst.size,
                np.arange(count, dtype=np.int32) * len(signs),
                (worst.ravel() + len(self.reals)).astype(np.int32),
                np.tile(signs, count),
            )
            self.columns += [name(a, b) for a, b in self.sets[worst[:, :2]].tolist()]
        return len(self.columns) - before

    def _grow(self, entropies: Floats) -> bool:
        """Add the unions and intersections that have least room and that most pairs make. False if there are none."""
        _, _, unions, meets = self.pairs
        makers = np.bincount(np.concatenate([unions, meets]), minlength=len(self.place))
        new = np.flatnonzero((makers > 0) & (self.place < 0))
        if len(new):
            # The solution is a vertex, and so erratic. Blending in a smooth polymatroid favours small steps.
            count = np.bitwise_count(self.sets).astype(float)
            blend = (1 - SMOOTHING) * entropies + SMOOTHING * (count - count**2 / (2 * self.problem.size))
            scores = np.round(self._room(new, blend) - np.log(makers[new]) / 2, 6)
            new = new[np.argsort(scores, kind="stable")[: max(20, int(GROWTH * len(self.sets)))]]
        elif self.problem.size <= FULL_PROGRAM_SIZE and not self.problem.summed:
            new = np.flatnonzero(self.place < 0)
        elif self.tight.any():  # a proof may pass through sets that usable pairs alone do not reach
            self.tight = np.zeros_like(self.tight)
            self._add_sets(new)
            return True
        if len(new):
            self._drop_slack_constraints()
            self._add_sets(new)
        return bool(len(new))

    def _room(self, new: Masks, entropies: Floats) -> Floats:
        """The upper bound less the lower bound that the family puts on each new set. It is negative at a conflict."""
        self.budget.spend(20 + (len(new) * len(self.sets) + self.problem.size * len(self.place) // 4) // 400)
        low, high = self._bounds(np.arange(len(self.place)))
        low[self.sets] = high[self.sets] = entropies
        for k in range(self.problem.size):
            if not self.problem.continuous >> k & 1:
                lows, highs = low.reshape(-1, 2, 1 << k), high.reshape(-1, 2, 1 << k)
                np.maximum(lows[:, 1], lows[:, 0], out=lows[:, 1])
                np.minimum(highs[:, 0], highs[:, 1], out=highs[:, 0])
        first, second, unions, meets = self.pairs
        both = entropies[first] + entropies[second]
        for _ in range(2):
            for part in np.array_split(new, 1 + len(new) * len(self.sets) // 200_000):
                above, below = part[:, None] | self.sets, part[:, None] & self.sets
                usable = self.tight[above] + self.tight[below] == self.tight[part, None] + self.tight[self.sets]
                low[part] = np.max(low[above] + low[below] - entropies, axis=1, where=usable, initial=-np.inf)
        np.minimum.at(high, unions, both - low[meets])
        np.minimum.at(high, meets, both - low[unions])
        room: Floats = high[new] - low[new]
        return room

    def _drop_slack_constraints(self) -> None:
        values = np.array(self.highs.getSolution().row_value)
        slack = np.flatnonzero(values > 10 * TOLERANCE)
        slack = slack[(slack >= len(self.problem.rows)) & (slack < len(self.columns))].astype(np.int32)
        self.highs.deleteRows(len(slack), slack)
        dropped = set(slack.tolist())
        self.columns = [column for k, column in enumerate(self.columns) if k not in dropped]
