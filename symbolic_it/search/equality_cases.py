"""Cases of equality. Gibbs' argument leaves a sum of squares over, and a sum of squares is 0 only if each one is."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.claims import Relation, relation
from symbolic_it.kernel.certificates import (
    EVIDENT,
    Assumed,
    Evident,
    Have,
    Over,
    Plus,
    Proof,
    Reason,
    Square,
    Times,
    Using,
    Vanishing,
    by,
    scaled,
)
from symbolic_it.kernel.context import Context, Index
from symbolic_it.kernel.polynomial import Poly
from symbolic_it.kernel.reasoner import Reasoner
from symbolic_it.kernel.rules import conclusion
from symbolic_it.kernel.signset import NONNEGATIVE
from symbolic_it.lemmas.logarithm import root
from symbolic_it.search.goals import Goal, in_nats, over
from symbolic_it.search.tangents import tangent_bounds


def _general(context: Context, tree: Relation, gap: Poly) -> tuple[list[t.Var], list[Index]]:
    """The outcomes and indices that are free in `tree`, each with a new index on its domain."""
    ranges = [part.domain for part in gap.term.find(t.Sum) if isinstance(part.domain, t.Range)]
    points, indices = [], []
    for var in sorted(free_vars(tree), key=lambda var: var.name):
        own = [var.sort] if isinstance(var.sort, t.Alphabet) else ranges if var.sort is t.Sort.INTEGER else []
        for domain in [domain for domain in own if context.contains(domain, var)][:1]:
            context, index = context.enter(domain, tree)
            points.append(var)
            indices.append(index)
    return points, indices


def _surplus(goal: Goal, gap: Poly, squares: Reason, *, sharp: bool) -> Reason | None:
    """A reason for `gap - squares`."""
    for bound, rest in tangent_bounds(goal, gap, sharp=sharp):
        if reason := goal.sub(rest - conclusion(goal.context, squares)[0], strict=False).reason():
            return Plus((bound, reason))
    return None


def _root_gap(equation: Relation) -> t.Term:
    return root(equation.lhs) - root(equation.rhs)


def by_vanishing(goal: Goal, equation: Relation) -> Iterator[Proof]:
    """For an equation between masses, given that a divergence or the like is 0."""
    context = goal.context
    for hypothesis in context.props:
        if not isinstance(hypothesis, Relation) or hypothesis.op not in ("=", "<=", ">="):
            continue
        if not hypothesis.has(t.Log, t.Entropy, t.Information, t.Divergence, t.CrossEntropy, t.LawEntropy):
            continue
        # The hypothesis has been substituted, which hides its shape.
        unaware = Reasoner(context.budget, context.record).assuming(
            prop for prop in context.props if prop != hypothesis
        )
        unaware = unaware.with_names(context.names)
        gap, scale = in_nats(unaware, unaware.normal(hypothesis.lhs - hypothesis.rhs))
        points, indices = _general(context, equation, gap)
        general = substitute(equation, dict(zip(points, (index.var for index in indices), strict=True)))
        for sign in (1, -1) if points else ():
            known = scaled(sign / scale.term, Assumed(hypothesis))
            for sharp, term in ((True, Square), (False, Evident)):
                pointwise = _root_gap(general) if sharp else general.lhs - general.rhs
                surplus = _surplus(
                    replace(goal, context=unaware), gap * sign, over(indices, term(pointwise)), sharp=sharp
                )
                if surplus:
                    zero = _vanishing(points, indices, term, pointwise, by(known, scaled(-t.ONE, surplus)))
                    roots = Have(relation(_root_gap(equation), "=", 0), Using(zero, EVIDENT))
                    yield by(Times(roots, Evident(root(equation.lhs) + root(equation.rhs))) if sharp else zero)


def _vanishing(
    points: list[t.Var], indices: list[Index], kind: type[Square | Evident], term: t.Term, bound: Proof
) -> Reason:
    index, *inner = indices
    zero = Vanishing(Over(index.var, index.domain, over(inner, kind(term))), points[0], bound)
    return _vanishing(points[1:], inner, kind, substitute(term, {index.var: points[0]}), by(zero)) if inner else zero


def by_one_square(goal: Goal) -> Iterator[Proof]:
    """For a strict Gibbs inequality, given one outcome at which the masses differ."""
    context = goal.context
    if not goal.strict:
        return
    gap, scale = in_nats(context, goal.gap)
    for hypothesis in context.props:
        if isinstance(hypothesis, Relation) and hypothesis.op in ("!=", "<", ">"):
            points, indices = _general(context, hypothesis, gap)
            sides = (context.sign(context.normal(side)) for side in (hypothesis.lhs, hypothesis.rhs))
            if len(points) == 1 and all(signs <= NONNEGATIVE for signs in sides):
                square = Square(substitute(_root_gap(hypothesis), {points[0]: indices[0].var}))
                if surplus := _surplus(goal, gap, over(indices, square), sharp=True):
                    others = over(indices, scaled(t.Indicator(relation(indices[0].var, "!=", points[0])), square))
                    yield by(scaled(scale.term, Plus((surplus, others, Square(_root_gap(hypothesis))))))
