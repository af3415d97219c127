"""Bounding a sum term by term. What stands outside the sum is spread over its terms by a weight."""

from __future__ import annotations

from collections.abc import Iterator

from symbolic_it.kernel.algebra import divide, multiply
from symbolic_it.kernel.certificates import Proof, by
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.polynomial import UNIT, Kind, Poly
from symbolic_it.kernel.signset import NONNEGATIVE
from symbolic_it.search.frames import Frame, open_frame
from symbolic_it.search.goals import Goal, over, total
from symbolic_it.search.samples import leaves

MAX_WEIGHTS = 4


def by_terms(goal: Goal) -> Iterator[Proof]:
    for frame, summand in summands(goal.context, goal.gap):
        if reason := goal.sub(summand, frame.context).reason():
            yield by(over(frame.indices, reason))


def summands(context: Context, poly: Poly) -> Iterator[tuple[Frame, Poly]]:
    """Ways to write the polynomial as one sum."""
    frame = open_frame(context, poly)
    if not frame.indices:
        return
    inner = frame.context
    if list(frame.pieces) == [frame.indices]:
        yield frame, frame.pieces[frame.indices]
        return
    atoms = [base for body in frame.pieces.values() for base in leaves(body) if base.kind is Kind.PLAIN]
    varying = [base for base in dict.fromkeys(atoms) if all(index.var in base.free for index in frame.indices)]
    weights = [Poly.of(base) for base in varying if inner.sign(Poly.of(base)) <= NONNEGATIVE]
    mixture = [Poly.sum(weights)] if len(weights) > 1 else []
    for weight in [*mixture, *weights[:MAX_WEIGHTS], UNIT]:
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
