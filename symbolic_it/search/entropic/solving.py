"""From the rows of a claim to a combination: the cheap exact methods first, and HiGHS last."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from symbolic_it.core.budget import Budget, OutOfWork
from symbolic_it.kernel.entropic import System
from symbolic_it.kernel.entropic_space import SUMMED_UNIT, UNIT, Rational, Vector, add_information
from symbolic_it.search.entropic.peeling import by_peeling
from symbolic_it.search.entropic.problem import (
    Column,
    Merging,
    Problem,
    Undecided,
    Weights,
    as_information,
    monotone,
    plus,
    solve_exactly,
    submodular,
    support,
)

MAX_VARIABLES = 20  # for the lazy program, whose tables have an entry for each subset
EXACT_SIZE = 4  # up to here the full program, in exact arithmetic, is faster than HiGHS
MAX_SPARSE_SETS = 100


class Premise(NamedTuple):
    """A nonnegative vector, as a combination of informations and of the system's rows."""

    vector: Vector
    weights: Weights


def premises_of(system: System) -> list[Premise]:
    premises = []
    for number, row in enumerate(system.rows):
        signs = (1, -1) if row.sign == "=" else (1,)
        known = as_information(row.vector)
        for sign in signs:
            says_nothing = known and sign * known[0] > 0 and not known[1][0] & known[1][1] & system.space.continuous
            if row.vector and not says_nothing:
                premises.append(Premise(plus({}, sign, row.vector), {number: sign}))
    vectors = [row.vector for row in (*system.goals, *system.rows)]
    return premises + [Premise({unit: 1}, {}) for unit in (UNIT, SUMMED_UNIT) if any(unit in v for v in vectors)]


def linked(target: Vector, premises: Sequence[Premise]) -> list[Premise]:
    """The premises that share a variable or a real with the target, directly or through one another."""
    variables, reals = support(target), {key for key in target if key < 0}
    pending = {number: support(premise.vector) for number, premise in enumerate(premises)}
    while found := [k for k, mask in pending.items() if mask & variables or not reals.isdisjoint(premises[k].vector)]:
        for number in found:
            variables |= pending.pop(number)
            reals.update(key for key in premises[number].vector if key < 0)
    return [premise for number, premise in enumerate(premises) if number not in pending]


def _restricted(premise: Premise, kept: int) -> Premise | None:
    """What `premise` says of the variables `kept`. `I(A; B | C) = 0` passes to parts of `A` and `B`."""
    if not support(premise.vector) & ~kept:
        return premise
    known = as_information(premise.vector)
    if known is None or known[0] > 0:
        return None
    weight, (left, right, given) = known
    if given & ~kept or not left & kept or not right & kept:
        return None
    vector: Vector = {}
    add_information(vector, weight, left & kept, right & kept, given)
    dropped: list[Column] = [
        (left & ~kept, right, given | left & kept),
        (left & kept, right & ~kept, given | right & kept),
    ]
    return Premise(plus({}, 1, vector), premise.weights | dict.fromkeys(dropped, -weight))


def combine(system: System, target: Vector, premises: Sequence[Premise], budget: Budget) -> Weights | None:
    """`target` as a combination; None if there is none. It raises `Undecided` past the limit on variables."""
    premises = linked(target, premises)
    kept = support(target)
    if any(support(premise.vector) & ~kept for premise in premises):
        # Most proofs need no variable beyond the goal's own, however long a Markov chain is.
        narrow = [found for premise in premises if (found := _restricted(premise, kept))]
        usable = [p for p in narrow if not any(_is_differential(column, system) for column in p.weights)]
        with suppress(OutOfWork, Undecided):
            if (weights := _combine_all(system, target, usable, budget.part(budget.left / 4))) is not None:
                return weights
    return _combine_all(system, target, premises, budget)


def _is_differential(column: Column, system: System) -> bool:
    return isinstance(column, tuple) and bool(column[0] & column[1] & ~column[2] & system.space.continuous)


def _combine_all(system: System, target: Vector, premises: Sequence[Premise], budget: Budget) -> Weights | None:
    space = system.space
    summed = sum(1 << k for k, (_, is_summed) in enumerate(space.variables) if is_summed)
    rows = [premise.vector for premise in premises]
    if (found := solve(Problem(len(space.variables), target, rows, space.continuous, summed), budget)) is None:
        return None
    return _total((w, premises[c].weights if isinstance(c, int) else {c: 1}) for c, w in found.items())


def _total(parts: Iterable[tuple[Rational, Weights]]) -> Weights:
    total: Weights = {}
    for factor, weights in parts:
        for column, weight in weights.items():
            total[column] = total.get(column, 0) + factor * weight
    return total


def solve(problem: Problem, budget: Budget) -> Weights | None:
    merging = Merging([problem.target, *problem.rows])
    problem = merging.problem(problem)
    peeled, rest = by_peeling(problem, budget)
    if not rest:
        return merging.original(peeled)
    others = solve(replace(problem, target=rest), budget) if peeled else _by_program(problem, budget)
    return None if others is None else merging.original(_total([(1, peeled), (1, others)]))


def _by_program(problem: Problem, budget: Budget) -> Weights | None:
    rows = range(len(problem.rows))
    if all(world.bit_count() <= EXACT_SIZE for world in problem.worlds()):
        return solve_exactly(problem, [*problem.elemental(), *rows], budget)
    with suppress(OutOfWork):
        if (weights := solve_exactly(problem, [*rows, *_among_mentioned(problem)], budget.part(500))) is not None:
            return weights
    if problem.size > MAX_VARIABLES:
        raise Undecided(
            f"the linear program would have {problem.size} random variables, and its limit is {MAX_VARIABLES}"
        )
    # numpy and HiGHS are slow to load.
    from symbolic_it.search.entropic.program import LazyProgram
    from symbolic_it.search.entropic.screening import tight_polymatroid

    tight = tight_polymatroid(problem, budget)
    return None if tight is None else LazyProgram(problem, tight, budget).solve()


def _among_mentioned(problem: Problem) -> list[Column]:
    """The inequalities that need no set beyond those of the claim."""
    sets = dict.fromkeys(key for vector in (problem.target, *problem.rows) for key in vector if key > 0)
    sets[0] = None
    if len(sets) > MAX_SPARSE_SETS:
        return []
    columns: list[Column] = []
    for smaller, larger in combinations(sorted(sets), 2):
        if smaller & ~larger:
            if smaller | larger in sets and smaller & larger in sets:
                columns.append(submodular(smaller, larger))
        elif problem.target.get(larger, 0) > 0 and not (larger ^ smaller) & problem.continuous:
            columns.append(monotone(larger, smaller))
    return sorted(columns, key=lambda column: isinstance(column, tuple) and column[0] == column[1])
