"""One goal, put to the test in one model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from symbolic_it.core.binding import free_vars, rename_apart
from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import And, Claim, ForAll, Iff, Implies, Op, Or, Relation, relation
from symbolic_it.core.node import Node
from symbolic_it.core.precision import precision
from symbolic_it.core.results import Counterexample
from symbolic_it.core.terms import Alphabet, Interval, Points, Prop, Range
from symbolic_it.refute.assignments import assignment_of
from symbolic_it.refute.display import both_sides, check_showable, described
from symbolic_it.refute.errors import NoValue
from symbolic_it.refute.infinities import Void, compare, is_finite
from symbolic_it.refute.meeting_hypotheses import Solver
from symbolic_it.refute.model import ACCEPTED_SIGNS, Knob, Model
from symbolic_it.refute.scope import Scope
from symbolic_it.refute.values import PRECISION, Real, Value, ball, sign, simplest


def simple_claims(claim: Claim) -> Iterator[Claim]:
    """Claims without connectives on top, such that a counterexample to any one of them refutes `claim`."""
    given = claim.hypotheses
    match claim.goal:
        case And(props):
            for prop in props:
                yield from simple_claims(Claim(prop, given))
        case Implies(premise, conclusion):
            yield from simple_claims(Claim(conclusion, (*given, premise)))
        case Iff(left, right):
            yield from simple_claims(Claim(And((Implies(left, right), Implies(right, left))), given))
        case ForAll() as goal if not isinstance(goal.domain, Alphabet) or goal.domain == goal.vars[0].sort:
            goal = rename_apart(goal, free_vars(And((goal, *given))))
            (var,), domain = goal.vars, goal.domain
            if isinstance(domain, Range | Interval):
                below: Op = "<=" if isinstance(domain, Range) else "<"
                given = (*given, relation(domain.low, below, var), relation(var, below, domain.high))
            elif isinstance(domain, Points):
                given = (*given, Or(tuple(relation(var, "=", point) for point in domain.values)))
            yield from simple_claims(Claim(goal.body, given))
        case _:
            yield claim


def values_in(
    model: Model, subjects: Sequence[Node], held: Sequence[Knob] = (), extra: Sequence[Prop] = ()
) -> list[Value] | None:
    """The subjects' values, once the model meets the hypotheses. None if it cannot, or if one of them has no value."""
    solver, scope = Solver(model, held), Scope(model)
    try:
        for _ in range(4):
            if not solver.settle(extra):
                break
            known, found = len(model.indices), [scope.value(subject) for subject in subjects]
            if any(type(value) is Void for value in found):
                break
            if len(model.indices) == known or not model.problem.quantified:
                return found
    except NoValue:
        pass
    return None


class Outcome(NamedTuple):
    holds: bool  # also where the enclosures overlap and no more is known
    sides: list[Value]  # empty if the goal is no relation
    tie: bool = False

    @property
    def is_finite(self) -> bool:
        return all(map(is_finite, self.sides))


def _judged(goal: Relation, sides: list[Value]) -> Outcome:
    accepted = ACCEPTED_SIGNS[goal.op]
    enclosed = Real in map(type, sides) and all(map(is_finite, sides))
    if enclosed and 0 in accepted and ball(sides[0]).overlaps(ball(sides[1])):
        return Outcome(True, sides)
    side = compare(*sides)
    return Outcome(side in accepted, sides, not side)


def outcome_of(goal: Prop, model: Model, held: Sequence[Knob] = (), extra: Sequence[Prop] = ()) -> Outcome | None:
    found = values_in(model, [goal.lhs, goal.rhs] if isinstance(goal, Relation) else [goal], held, extra)
    if found is not None:
        with suppress(NoValue):
            outcome = _judged(goal, found) if isinstance(goal, Relation) else Outcome(found[0], [])
            if not outcome.holds:
                check_showable([*outcome.sides, *model.drawn.values()])
            return outcome
    return None


class _Remembering(Scope):
    """For many formulas that share parts. Those under a binder are left to a plain scope."""

    __slots__ = ()

    def value(self, tree: Node) -> Value:
        if (found := self.model.built.get(("part", tree))) is None:
            found = self.model.built["part", tree] = super().value(tree)
        return found


@dataclass
class Refutation:
    """A model in which the goal of its problem fails."""

    model: Model
    outcome: Outcome

    def counterexample(self) -> Counterexample:
        [goal], sides = self.model.problem.subjects, self.outcome.sides
        shown = described(self.model, [goal.lhs, goal.rhs] if isinstance(goal, Relation) else [goal])
        lhs, rhs = both_sides(sides[0], sides[1], differ=not self.outcome.tie) if sides else ("false", "true")
        return Counterexample(shown, lhs, rhs, assignment_of(self.model))

    def ratio(self) -> Fraction | None:
        """Of the left side to the right, if it is known to be rational."""
        with precision(PRECISION), suppress(NoValue):
            if self.outcome.is_finite and sign(self.outcome.sides[1]):
                ratio = simplest(self.outcome.sides[0] / self.outcome.sides[1])
                return None if type(ratio) is Real else Fraction(int(ratio.p), int(ratio.q))
        return None

    def says(self, prop: Prop, budget: Budget) -> bool | None:
        """Whether another statement seems to hold in this model. It is a sieve, and neither answer is evidence."""
        self.model.budget = budget
        budget.spend(10)
        try:
            with precision(PRECISION):
                if isinstance(prop, Relation):
                    return _judged(prop, [self._value(prop.lhs), self._value(prop.rhs)]).holds
                return bool(self._value(prop))
        except NoValue:
            return None

    def _value(self, tree: Node) -> Value:
        """Kept, as an edit leaves one side as it was."""
        if ("value", tree) not in self.model.built:
            self.model.built["value", tree] = _Remembering(self.model).value(self.model.problem.prepared(tree))
        return self.model.built["value", tree]
