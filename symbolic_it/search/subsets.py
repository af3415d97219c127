"""Sums over a part of their domain, compared term by term as they are written.

The normal form makes `[a <= b]` into `1 - [a > b]` and sums the 1, after which the terms no longer line up.
"""

from __future__ import annotations

from collections.abc import Iterator

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.kernel.certificates import Proof, by
from symbolic_it.search.goals import Goal, linear_parts, over


def by_subsets(goal: Goal) -> Iterator[Proof]:
    if goal.source is None or all(total.where is None for total in goal.source.find(t.Sum)):
        return
    difference = goal.source.lhs - goal.source.rhs
    parts = list(linear_parts(t.ONE, difference))
    domain = next((total.domain for _, total in parts if isinstance(total, t.Sum) and total.where), None)
    if domain is None:
        return
    inner, index = goal.context.enter(domain, difference)
    terms, outside = list[t.Term](), list[t.Term]()
    for factor, part in parts:
        if isinstance(part, t.Sum) and part.domain == domain:
            body = part.body if part.where is None else t.Indicator(part.where) * part.body
            terms.append(factor * substitute(body, {part.vars[0]: index.var}))
        else:
            outside.append(factor * part)
    # What stands outside the sums is spread over their terms by a mass, or evenly.
    masses = [mass for mass in t.Add(tuple(terms)).find(t.Mass) if index.var in free_vars(mass)]
    for weight in [*dict.fromkeys(masses), 1 / index.over(t.ONE)] if outside else [t.ZERO]:
        summand = inner.normal(t.Add((*terms, weight * t.Add((t.ZERO, *outside)))))
        is_whole = goal.context.is_zero(goal.context.normal(index.over(summand.term)) - goal.gap)
        if is_whole and (reason := goal.sub(summand, inner, cost=0).reason()):
            yield by(over([index], reason))
