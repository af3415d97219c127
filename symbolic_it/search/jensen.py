"""Jensen's inequality for any function: it lies on one side of its tangent at the mean, which averages out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from symbolic_it.core import terms as t
from symbolic_it.core.binding import substitute
from symbolic_it.hints.witnesses import leaves
from symbolic_it.kernel.algebra import multiply
from symbolic_it.kernel.certificates import Proof, by, scaled
from symbolic_it.kernel.derivatives import differentiate
from symbolic_it.kernel.polynomial import UNIT, Kind, Poly, Value
from symbolic_it.kernel.signset import NONNEGATIVE, POSITIVE
from symbolic_it.search.goals import Goal, over, replaced, total


def by_jensen(goal: Goal) -> Iterator[Proof]:
    context = goal.context.avoiding(goal.gap.term)
    for mean in (leaf for leaf in leaves(goal.gap) if leaf.kind is Kind.SUM):
        curved = Poly({m: c for m, c in goal.gap if mean in leaves(Poly({m: 1})) and (mean, 1) not in m}) + Poly(
            {m: c for m, c in goal.gap if (mean, 1) in m and any(mean in leaves(base.inner) for base, _ in m)}
        )
        if not curved:
            continue
        inner, indices, body = context.open_sum(mean)
        var = inner.new_var(t.Sort.REAL)
        function = cast(t.Term, replaced((-curved).term, mean.term, var))
        slope = differentiate(context.blank, function, var)
        for weight in [*(Poly.of(base) for base in body.atoms if 1 in body.powers_of(base)), UNIT]:
            mass = context.normal(total(indices, weight.term))
            if inner.sign(weight) <= NONNEGATIVE and context.sign(mass) <= POSITIVE:
                point = multiply(inner, body if weight == UNIT else body.powers_of(weight.atoms[0])[1], mass)
                value, base, rise = (
                    inner.normal(substitute(term, {var: Value(at)}))
                    for term, at in ((function, point.term), (function, mean.term), (slope, mean.term))
                )
                above_tangent = value - base - multiply(inner, rise, point - Poly.of(mean))
                averaged = context.normal(total(indices, weight.term * above_tangent.term) / mass.term)
                fits = context.sign(goal.gap - averaged) <= NONNEGATIVE
                if fits and (reason := goal.sub(above_tangent, inner, strict=False).reason()):
                    yield by(over(indices, scaled(weight.term / mass.term, reason)))
