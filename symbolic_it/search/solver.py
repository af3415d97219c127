"""The order in which tactics are tried, and the work that each may spend."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from symbolic_it.core import terms as t
from symbolic_it.core.budget import OutOfWork
from symbolic_it.core.claims import MIRRORED, Convex, Relation, relation
from symbolic_it.core.errors import LimitError
from symbolic_it.core.unfold import MEASURES
from symbolic_it.kernel.certificates import EVIDENT, By, Have, Proof, Squaring, Unfolding, Using, by, scaled
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.rules import conclusion, squared
from symbolic_it.kernel.sequences import unfolded
from symbolic_it.kernel.signset import NEGATIVE
from symbolic_it.search import (
    combining,
    equality_cases,
    induction,
    jensen,
    monotone,
    optima,
    rearranged,
    rearranging,
    tangents,
    termwise,
)
from symbolic_it.search.fano import by_fano
from symbolic_it.search.goals import Goal, Tactic, accepts, over
from symbolic_it.search.hopeless import has_counterexample, looks_false
from symbolic_it.search.markov import by_markov
from symbolic_it.search.ranges import by_ranges
from symbolic_it.search.scaling import by_scale
from symbolic_it.search.shannon import by_entropies
from symbolic_it.search.subsets import by_subsets
from symbolic_it.search.supporting_lines import by_supporting_lines
from symbolic_it.search.unfolding import parts_to_unfold

DEPTH = 5
SHARE = 0.75  # of the remaining work, for one tactic: no single one can starve the rest
SAFE_SHARE = 0.95  # for a tactic that loses nothing where it applies
SAFE_TACTICS: tuple[Tactic, ...] = (by_entropies, by_fano, rearranging.by_corners, rearranging.by_coverage)
TACTICS: tuple[Tactic, ...] = (
    by_subsets,
    by_supporting_lines,
    by_ranges,
    by_scale,
    tangents.by_tangents,
    rearranging.by_factors,
    equality_cases.by_one_square,
    rearranging.by_completing_squares,
    combining.by_combination,
    by_markov,
    termwise.by_terms,
    jensen.by_jensen,
    rearranging.by_cases,
    rearranging.by_monotone_map,
    monotone.by_derivatives,
    monotone.by_enclosure,
    induction.by_steps,
)


def first_valid(
    context: Context, goal: Relation, attempts: Iterable[Callable[[], Iterable[Proof]]], share: float = SHARE
) -> Proof | None:
    """The first proposal that the kernel accepts."""
    budget = context.budget
    for attempt in attempts:
        reserve = budget.left * (1 - share) if budget.left < float("inf") else 0
        budget.left -= reserve
        try:
            for proof in attempt():
                if accepts(context, goal, proof):
                    return proof
        except (Rejected, OutOfWork, LimitError):
            pass
        finally:
            budget.left += reserve
        budget.spend()
    return None


class Search:
    def __init__(self) -> None:
        self._failed: dict[Hashable, int] = {}
        self.memo: dict[Hashable, Any] = {}

    def solve(self, goal: Goal) -> Proof | None:
        context, stated = goal.context, goal.source or goal.relation
        if accepts(context, stated, EVIDENT):
            return EVIDENT
        key = (goal.key, goal.strict)
        if self._failed.get(key, 0) >= goal.depth or goal.gap.constant is not None:
            return None
        self._failed[key] = goal.depth  # which also stops a tactic from coming back to this goal
        if goal.source is None and context.sign(goal.gap) <= NEGATIVE:
            return None
        if looks_false(context, goal.gap) and not (goal.source and _knows_of_sums(context)):
            return None
        if goal.source is None and goal.remembered(("false", goal.strict), partial(has_counterexample, goal)):
            return None
        proof = first_valid(context, stated, [partial(tactic, goal) for tactic in SAFE_TACTICS], share=SAFE_SHARE)
        proof = proof or first_valid(context, stated, [partial(tactic, goal) for tactic in TACTICS])
        if proof:
            del self._failed[key]
        return proof

    def prove(self, context: Context, goal: Relation, depth: int = DEPTH) -> Proof | None:
        if accepts(context, goal, EVIDENT):
            return EVIDENT
        methods: dict[str, list[Any]] = {"=": [self._equation, self._by_cases], "!=": [self._inequation]}
        chosen: list[Callable[..., Iterator[Proof]]] = methods.get(goal.op, [self._inequality, self._under_root])
        if depth == DEPTH:
            chosen = [partial(self._from_premise, rearranged.by_rearranging), *chosen]
            chosen.append(partial(self._from_premise, rearranged.by_opposite))
        if goal.has(t.Extremum) and depth:
            chosen.insert(0, self._optimum)
        if depth and parts_to_unfold(goal):
            chosen.insert(0, self._unfolded)
        return first_valid(
            context, goal, [partial(method, context, goal, depth) for method in chosen], share=SAFE_SHARE
        )

    def _from_premise(
        self, tactic: Callable[[Goal, Relation], Iterator[Proof]], context: Context, goal: Relation, depth: int
    ) -> Iterator[Proof]:
        return tactic(Goal(self, context, context.normal(goal.lhs - goal.rhs), False, depth), goal)

    def _optimum(self, context: Context, goal: Relation, depth: int) -> Iterator[Proof]:
        for optimum in optima.found_optima(self, context, goal.find(t.Extremum)[0], depth):
            yield from (by(optimum), by(scaled(-t.ONE, optimum)))
            poly = conclusion(context, optimum)[0]
            if proof := self.prove(context.assuming([relation(poly.term, "=", 0)]), goal, 0):
                yield Using(optimum, proof)

    def _unfolded(self, context: Context, goal: Relation, depth: int) -> Iterator[Proof]:
        parts = parts_to_unfold(goal)
        if proof := self.prove(context, unfolded(context, goal, parts), 0):
            yield Unfolding(parts, proof)

    def _goal(self, context: Context, goal: Relation, depth: int) -> Goal:
        if goal.op in ("<", "<="):
            goal = Relation(goal.rhs, MIRRORED[goal.op], goal.lhs)
        return Goal(self, context, context.normal(goal.lhs - goal.rhs), goal.op == ">", depth, goal)

    def _inequality(self, context: Context, goal: Relation, depth: int) -> Iterator[Proof]:
        # Shallow proofs first: a tactic that fails deep down would otherwise use up the work.
        for allowed in sorted({min(depth, level) for level in (1, 2, 3, DEPTH)}):
            if proof := self.solve(self._goal(context, goal, allowed)):
                yield proof if goal.op in (">", ">=") else mirrored(proof)

    def _under_root(self, context: Context, goal: Relation, depth: int) -> Iterator[Proof]:
        if proof := self.prove(context, squared(context, goal), depth - 1):
            yield Squaring(proof)

    def _inequation(self, context: Context, goal: Relation, depth: int) -> Iterator[Proof]:
        yield from self._inequality(context, relation(goal.lhs, ">", goal.rhs), depth)
        yield from self._inequality(context, relation(goal.lhs, "<", goal.rhs), depth)

    def _by_cases(self, context: Context, goal: Relation, depth: int) -> Iterator[Proof]:
        gap = context.normal(goal.lhs - goal.rhs)
        for pivot in rearranging.pivots(context, gap)[: depth > 0]:
            if proof := rearranging.split(context, pivot, lambda case: self.prove(case, goal, depth - 1)):
                yield proof

    def _equation(self, context: Context, goal: Relation, depth: int) -> Iterator[Proof]:
        upper = self._goal(context, goal, min(depth, 2))
        yield from by_entropies(replace(upper, source=goal))
        if not _knows_of_sums(context) and any(looks_false(context, upper.gap * sign) for sign in (1, -1)):
            return
        yield from equality_cases.by_vanishing(upper, goal)
        yield from by_ranges(upper, "=")
        yield from induction.by_steps(upper, "=")
        if depth > 0 and context.is_finite(upper.gap) and upper.gap.term.has(t.Fn, t.Indicator, t.Pow):
            for frame, summand in termwise.summands(context, upper.gap):
                pointwise = relation(summand.term, "=", 0)
                if proof := first_valid(
                    frame.context, pointwise, [partial(self._by_cases, frame.context, pointwise, 2)]
                ):
                    yield by(over(frame.indices, Have(pointwise, proof)))
        # Two inequalities make an equation only where hypotheses pin it from both sides.
        if any(_constrains(prop) for prop in context.props):
            above = upper.sub(upper.gap, cost=0).reason()
            if above and (below := upper.sub(-upper.gap, cost=0).reason()):
                yield By((above, scaled(-t.ONE, below)))


def _knows_of_sums(context: Context) -> bool:
    """Trials draw each mass on its own, so they are blind to such hypotheses."""
    return any(prop.has(t.Sum, t.Integral, Convex, *MEASURES) for prop in context.props)


def _constrains(prop: t.Prop) -> bool:
    return any(part.op in ("=", "<=", ">=") and not isinstance(part.lhs, t.Var) for part in prop.find(Relation))


def mirrored(proof: Proof) -> Proof:
    """The proof of `a <= b` that a proof of `b >= a` gives."""
    if isinstance(proof, By):
        return By(tuple(scaled(-t.ONE, reason) for reason in proof.reasons))
    branches: dict[str, Any] = {name: mirrored(part) for name, part in vars(proof).items() if isinstance(part, Proof)}
    return replace(proof, **branches)
