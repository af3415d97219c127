"""Bounding a sum term by term. What stands outside the sum is spread over its terms by a weight."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.claims import ForAll, Relation, relation
from symbolic_it.kernel.algebra import cancel, divide, multiply
from symbolic_it.kernel.certificates import Assumed, Have, Proof, Reason, Using, by
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.polynomial import UNIT, Kind, Poly, atom
from symbolic_it.kernel.signset import NONNEGATIVE
from symbolic_it.search.common_indices import Frame, open_frame
from symbolic_it.search.goals import Goal, over, total

MAX_WEIGHTS = 4


def by_terms(goal: Goal) -> Iterator[Proof]:
    for frame, summand in summands(goal.context, goal.gap):
        if (reason := goal.sub(summand, frame.context).reason()) or (
            reason := _with_ranges(goal, frame, summand)
        ) is not None:
            yield by(over(frame.indices, reason))


def _with_ranges(goal: Goal, frame: Frame, summand: Poly) -> Reason | None:
    """The kernel applies a hypothesis on the values themselves, such as `X >= 0`, only where it is cited."""
    context, cited = frame.context, []
    for prop, index in product(goal.context.props, frame.indices):
        is_general = isinstance(prop, ForAll) and prop.domain == index.domain and isinstance(prop.body, Relation)
        if is_general and isinstance(prop, ForAll) and not prop.has(t.Apply, t.Law):
            cited.append(Assumed(prop, (index.var,)))
            context = context.assuming([substitute(prop.body, {prop.vars[0]: index.var})])
    pointwise = goal.sub(summand, context)
    if not cited or not context.is_finite(summand) or (proof := pointwise.within(context, cost=0).proof()) is None:
        return None
    for reason in cited:
        proof = Using(reason, proof)
    return Have(pointwise.relation, proof)


def summands(context: Context, poly: Poly) -> Iterator[tuple[Frame, Poly]]:
    """Ways to write the polynomial as one sum."""
    frame = open_frame(context, poly)
    if not frame.indices:
        return
    inner = frame.context
    if list(frame.pieces) == [frame.indices]:
        yield frame, frame.pieces[frame.indices]
        return
    entries = [
        part for body in frame.pieces.values() for part in body.term.walk() if isinstance(part, t.Mass | t.Apply)
    ]
    varying = [atom(part) for part in dict.fromkeys(entries) if {i.var for i in frame.indices} <= free_vars(part)]
    weights = [Poly.of(base) for base in varying if inner.sign(Poly.of(base)) <= NONNEGATIVE]
    mixture = [Poly.sum(weights)] if len(weights) > 1 else []
    for weight in [*_without_zeros(frame), *mixture, *weights[:MAX_WEIGHTS], UNIT]:
        try:
            parts = []
            for indices, body in frame.pieces.items():
                missing = [index for index in frame.indices if index not in indices]
                share = divide(inner, weight, inner.normal(total(missing, weight.term))) if missing else UNIT
                parts.append(multiply(inner, body, share))
            summand = Poly.sum(parts)
            if context.is_zero(context.normal(total(frame.indices, summand.term)) - poly):
                yield frame, summand
        except Rejected:
            continue


def _without_zeros(frame: Frame) -> list[Poly]:
    """The summand as it would be if no denominator were 0. That is the weight to compare it with."""
    summand = frame.pieces.get(frame.indices, Poly({}))
    doubtful = [base.inner for base in summand.atoms if base.kind in (Kind.DENOMINATOR, Kind.INDICATOR)]
    if not doubtful or summand.term.has(t.Log):
        return []
    inner = frame.context.assuming(relation(part.term, "!=", 0) for part in doubtful)
    return [cancel(inner, inner.normal(summand.term))]
