"""The value or the place of an extremum of an explicit function: try each point where its derivative is 0."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from symbolic_it.core import terms as t
from symbolic_it.core.claims import relation
from symbolic_it.kernel.certificates import Optimum
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.extrema import open_extremum
from symbolic_it.kernel.polynomial import Poly
from symbolic_it.kernel.rules import rivals
from symbolic_it.search.goals import Goal, Solver
from symbolic_it.search.monotone import critical_points
from symbolic_it.search.rearranging import pivots


def found_optima(solver: Solver, context: Context, extremum: t.Extremum, depth: int) -> Iterator[Optimum]:
    inner, variables, body, _ = open_extremum(context, extremum)
    points = critical_points(Goal(solver, inner, inner.normal(body), False, depth), variables[0])
    ends = [point for point in points if point.constant is not None][-2:]
    middle = [Poly.sum(ends) * Fraction(1, 2)] if len(ends) == 2 else []  # where a symmetric function is best
    # The slope of `x ln x` has a case for `x = 0`, which hides its root.
    apart = inner.assuming(relation(pivot.term, "!=", 0) for pivot in pivots(inner, inner.normal(body)))
    hidden = (
        [] if apart is inner else critical_points(Goal(solver, apart, apart.normal(body), False, depth), variables[0])
    )
    for point in dict.fromkeys([*points[:-2], *middle, *points[-2:], *hidden]):
        with suppress(Rejected):
            others, comparison, _ = rivals(context, extremum, point.term)
            if proof := solver.prove(others, comparison, depth - 1):
                yield Optimum(extremum, point.term, proof)
