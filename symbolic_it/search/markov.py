"""Markov's and Chebyshev's inequalities, where the event itself holds a mean and so cannot be opened with the sum."""

from __future__ import annotations

from collections.abc import Iterator

from symbolic_it.core import terms as t
from symbolic_it.core.binding import substitute
from symbolic_it.core.claims import Relation
from symbolic_it.kernel.certificates import Proof, by, scaled
from symbolic_it.kernel.rules import conclusion
from symbolic_it.search.goals import Goal, over


def by_markov(goal: Goal) -> Iterator[Proof]:
    """`1[g >= c] <= (g/c)^k` at each outcome, for k = 2 or 1."""
    for chance in goal.source.find(t.Expectation) if goal.source is not None else ():
        match chance:
            case t.Expectation(
                (t.Var(_, t.Alphabet() as alphabet) as var,), p, t.Indicator(Relation(g, ">=" | ">", c))
            ):
                if not g.has(t.Expectation, t.Sum, t.Integral):
                    continue
                inner, index = goal.context.enter(alphabet, chance)
                for power in (2, 1):
                    slack = substitute((g / c) ** power - chance.body, {var: index.var})
                    if (pointwise := goal.sub(inner.normal(slack), inner).reason()) is None:
                        continue
                    reason = over([index], scaled(substitute(p, {var: index.var}), pointwise))
                    if (rest := goal.sub(goal.gap - conclusion(goal.context, reason)[0]).reason()) is not None:
                        yield by(reason, rest)
