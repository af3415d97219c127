"""Numbers for terms, in seeded random models that meet some hypotheses."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from random import Random

from flint import ctx

from symbolic_it.core.budget import Budget, OutOfWork
from symbolic_it.core.terms import Prop, Term
from symbolic_it.refute import styles
from symbolic_it.refute.model import Model
from symbolic_it.refute.problem import Problem
from symbolic_it.refute.trials import values_in
from symbolic_it.refute.values import PRECISION, Value, ball

_ATTEMPTS = 60
_WORK = 5000


def samples(
    terms: Sequence[Term], hypotheses: Sequence[Prop], budget: Budget, attempts: int, seed: int = 0
) -> Iterator[list[Value]]:
    """The terms' values, in each attempted model that meets the hypotheses and gives them all one."""
    problem, random = Problem(terms, hypotheses), Random(seed)
    others = styles.small_styles(problem, random)
    kinds = islice(others, 5, None) if seed else chain(styles.FIRST, others)
    for style in islice(kinds, attempts):
        found = None
        with ctx.workprec(PRECISION), suppress(OutOfWork):
            found = values_in(Model(problem, style, random, budget.part(_WORK)), problem.subjects)
        if found is not None:
            yield found


def random_values(terms: Sequence[Term], hypotheses: Sequence[Prop] = (), seed: int = 0) -> list[float] | None:
    """The terms' values in one model, which may hold zero masses. None if no model was found where all have one."""
    for found in samples(terms, hypotheses, Budget(), _ATTEMPTS, seed):
        return list(map(_approximately, found))
    return None


def varies(terms: Sequence[Term], hypotheses: Sequence[Prop], budget: Budget) -> list[bool]:
    """For each term, whether it was seen to take two values."""
    rows = [list(map(_approximately, found)) for found in samples(terms, hypotheses, budget, 9)]
    return [any(not math.isclose(row[n], rows[0][n], abs_tol=1e-30) for row in rows) for n in range(len(terms))]


def _approximately(value: Value) -> float:
    with ctx.workprec(PRECISION):
        return value if type(value) is float else float(ball(value))
