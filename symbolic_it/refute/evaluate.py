"""Numbers for terms, in seeded random models that meet some hypotheses."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random

from symbolic_it.core.budget import Budget, OutOfWork
from symbolic_it.core.precision import precision
from symbolic_it.core.terms import Prop, Term
from symbolic_it.refute import styles
from symbolic_it.refute.model import Model
from symbolic_it.refute.problem import Problem
from symbolic_it.refute.trials import values_in
from symbolic_it.refute.values import PRECISION, Value, ball

_ATTEMPTS = 60
_SET_STYLES = 17  # the styles up to here are the same for every seed
_WORK = 5000


def samples(
    terms: Sequence[Term], hypotheses: Sequence[Prop], budget: Budget, attempts: int, seed: int = 0
) -> Iterator[list[Value]]:
    """The terms' values, in each attempted model that meets the hypotheses and gives them all one."""
    problem, random = Problem(terms, hypotheses), Random(seed)
    first = _SET_STYLES if seed else 0
    for style in islice(styles.ordinary_styles(problem, random), first, first + attempts):
        found = None
        with precision(PRECISION), suppress(OutOfWork):
            found = values_in(Model(problem, style, random, budget.part(_WORK)), problem.subjects)
        if found is not None:
            yield found


def random_values(terms: Sequence[Term], hypotheses: Sequence[Prop] = (), seed: int = 0) -> list[float] | None:
    """The terms' values in one model, which may hold zero masses. None if no model was found where all have one."""
    for found in samples(terms, hypotheses, Budget(), _ATTEMPTS, seed):
        return list(map(approximately, found))
    return None


def sampled(terms: Sequence[Term], hypotheses: Sequence[Prop], budget: Budget) -> list[list[float]]:
    """For each term, the values that it takes in a few plain models."""
    rows = [list(map(approximately, found)) for found in islice(samples(terms, hypotheses, budget, 9), 5)]
    return [[row[place] for row in rows] for place in range(len(terms))]


def varies(seen: Sequence[float]) -> bool:
    return any(not agree(value, seen[0]) for value in seen)


def agree(first: float, second: float) -> bool:
    return math.isclose(first, second, abs_tol=1e-30)


def approximately(value: Value) -> float:
    with precision(PRECISION):
        return value if type(value) is float else float(ball(value))
