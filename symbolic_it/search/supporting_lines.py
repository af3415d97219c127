"""Jensen's inequality for a function that is only said to be convex: put one supporting line under its values."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import cast

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import Convex
from symbolic_it.core.convexity import inside, supporting_lines
from symbolic_it.kernel.algebra import cancel, divide
from symbolic_it.kernel.certificates import Assumed, Have, Plus, Proof, Reason, Using, by, scaled
from symbolic_it.kernel.context import Context, Index
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.polynomial import Poly
from symbolic_it.kernel.rules import conclusion
from symbolic_it.kernel.signset import NONNEGATIVE, POSITIVE
from symbolic_it.search.common_indices import Frame, open_frame
from symbolic_it.search.goals import Goal, over, replaced, total

MAX_ANCHORS = 6


@dataclass(frozen=True)
class _Value:
    """`weight f(at)`, summed over the indices. The weight is negated for a concave function."""

    indices: tuple[Index, ...]
    weight: Poly
    at: t.Term


def by_supporting_lines(goal: Goal) -> Iterator[Proof]:
    for prop in goal.context.props:
        if isinstance(prop, Convex) and supporting_lines(prop):
            frame = open_frame(goal.context, goal.gap)
            values = list(_values(frame, prop))
            values += _balance(goal.context, prop, values)
            bounded = [value for value in values if frame.context.sign(value.weight) <= NONNEGATIVE]
            touched = [value.at for value in values if value not in bounded]
            for anchor in list(dict.fromkeys([*touched, *_means(frame.context, bounded)]))[:MAX_ANCHORS]:
                with suppress(Rejected):
                    yield from _with_line_at(anchor, goal, prop, frame, bounded)


def _values(frame: Frame, prop: Convex) -> Iterator[_Value]:
    name = prop.body.find(t.Apply)[0].name
    for indices, body in frame.pieces.items():
        for base in body.atoms:
            call, weight = base.term, body.powers_of(base).get(1)
            if weight and isinstance(call, t.Apply) and (call.name, len(call.args)) == (name, 1):
                yield _Value(indices, -weight if prop.is_concave else weight, call.args[0])


def _balance(context: Context, prop: Convex, values: list[_Value]) -> list[_Value]:
    """A hypothesis such as `f(0) = 0` takes a value out of the gap. Its weight is what the others leave over."""
    name = prop.body.find(t.Apply)[0].name
    fixed = [rule.pattern.term for rule in context.rewrites if not rule.bound]
    points = [call.args[0] for call in fixed if isinstance(call, t.Apply) and (call.name, len(call.args)) == (name, 1)]
    if len(points) != 1:
        return []
    weight = -Poly.sum(context.normal(total(value.indices, value.weight.term)) for value in values)
    return [_Value((), weight, points[0])] if weight else []


def _means(context: Context, values: list[_Value]) -> Iterator[t.Term]:
    """Of the arguments, over all of the indices and over some. A hypothesis may have replaced the value there."""
    indices = list(dict.fromkeys(index for value in values for index in value.indices))
    for kept in (subset for size in range(max(len(indices), 1)) for subset in combinations(indices, size)):
        summed = [([index for index in value.indices if index not in kept], value) for value in values]
        mass = Poly.sum(context.normal(total(own, value.weight.term)) for own, value in summed)
        moment = Poly.sum(context.normal(total(own, value.weight.term * value.at)) for own, value in summed)
        if context.sign(mass) <= POSITIVE:
            yield cancel(context, divide(context, moment, mass)).term


def _with_line_at(anchor: t.Term, goal: Goal, prop: Convex, frame: Frame, values: list[_Value]) -> Iterator[Proof]:
    needed = {index for index in frame.indices if index.var in free_vars(anchor)}
    values = [_spread(value, needed, frame) for value in values if value.at != anchor]
    values = [value for value in values if needed <= set(value.indices)]
    known = [] if needed else _memberships(goal, prop, anchor)
    parts = [over(v.indices, scaled(v.weight.term, _line(frame.context, prop, v.at, anchor))) for v in values]
    bound, signs = conclusion(goal.context.assuming(have.relation for have in known), Plus(tuple(parts)))
    if parts and (reason := goal.sub(goal.gap - bound, strict=goal.strict and 0 in signs).reason()):
        proof: Proof = by(*parts, reason)
        for have in known:
            proof = Using(have, proof)
        yield proof


def _spread(value: _Value, needed: set[Index], frame: Frame) -> _Value:
    """The same sum over more indices, with `p(x, y)` for `p(y)`. A conditional mean has a line for each `x`."""
    missing = [index for index in frame.indices if index in needed and index not in value.indices]
    own = [base.term for base in value.weight.atoms if isinstance(base.term, t.Mass)]
    masses = [mass for body in frame.pieces.values() for mass in body.term.find(t.Mass)]
    outcomes = {at: (variable, at) for mass in masses for variable, at in mass.at}
    if not missing or len(own) != 1 or any(index.var not in outcomes for index in missing):
        return value
    joint = t.Mass(own[0].law, (*own[0].at, *(outcomes[index.var] for index in missing)))
    weight = frame.context.normal(cast(t.Term, replaced(value.weight.term, own[0], joint)))
    return _Value((*missing, *value.indices), weight, value.at)


def _memberships(goal: Goal, prop: Convex, point: t.Term) -> list[Have]:
    """That a mean lies in the function's interval is seldom evident."""
    found = []
    for needed in inside(prop, point):
        if not goal.context.holds(needed) and (proof := goal.solver.prove(goal.context, needed, goal.depth - 1)):
            found.append(Have(needed, proof))
    return found


def _line(context: Context, prop: Convex, point: t.Term, anchor: t.Term) -> Reason:
    lines = supporting_lines(prop)
    is_apart = 0 not in context.sign(context.normal(point - anchor))
    return Assumed(lines[-1 if is_apart else 0], (point, anchor))
