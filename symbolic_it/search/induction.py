"""Induction on the upper limit of a sum, which also sums what telescopes."""

from __future__ import annotations

from collections.abc import Iterator

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.claims import Op, relation
from symbolic_it.kernel.certificates import Have, Proof, Steps, by
from symbolic_it.search.goals import Goal


def by_steps(goal: Goal, op: Op = ">=") -> Iterator[Proof]:
    context, gap = goal.context, goal.gap.term
    limits = [var for domain in gap.find(t.Range) for var in free_vars(domain.high) if var.sort is t.Sort.COUNT]
    for n in sorted(set(limits), key=lambda var: var.name)[: goal.depth > 1]:
        inner, index = context.enter(t.Range(t.ONE, n - 1), gap)
        function = substitute(gap, {n: index.var})
        first = relation(context.normal(substitute(gap, {n: t.ONE})).term, ">" if goal.strict else op, 0)
        step = relation(inner.normal(substitute(function, {index.var: index.var + 1}) - function).term, op, 0)
        start = goal.solver.prove(context, first, goal.depth - 2)
        if start and (rise := goal.solver.prove(inner, step, goal.depth - 1)):
            yield by(Have(first, start), Steps(index.var, function, t.ONE, n, op, rise))
