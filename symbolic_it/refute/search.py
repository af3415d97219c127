"""The search for counterexamples. It is seeded and bounded by counted work, so it always finds the same one."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from enum import IntEnum
from itertools import islice
from random import Random

from symbolic_it.core.budget import Budget, OutOfWork
from symbolic_it.core.claims import Claim, Relation
from symbolic_it.core.precision import precision
from symbolic_it.core.results import Counterexample
from symbolic_it.core.terms import Prop
from symbolic_it.refute import styles
from symbolic_it.refute.evaluate import approximately
from symbolic_it.refute.local_search import absolute_slack, descend, relative_slack, shrunk
from symbolic_it.refute.model import Model, Style
from symbolic_it.refute.problem import Problem
from symbolic_it.refute.trials import Outcome, Refutation, outcome_of, simple_claims
from symbolic_it.refute.values import PRECISION

_TRIAL_WORK = 3000
_LARGE_TRIAL_WORK = 30_000
_LARGE_SHARE = 0.75
_SHRINKING_WORK = 400


class Effort(IntEnum):
    """Each goes on where the one before it stopped."""

    GLANCE = 0
    QUICK = 1
    THOROUGH = 2


class Hunt:
    """For a counterexample to one claim without connectives."""

    def __init__(self, claim: Claim, budget: Budget) -> None:
        self.problem, self.budget = Problem([claim.goal], claim.hypotheses), budget
        self.goal: Prop = self.problem.prepared_goal
        self.random = Random(0)
        self._ordinary = styles.ordinary_styles(self.problem, self.random)
        self.survivors: list[tuple[Model, Outcome]] = []  # the models in which the goal held
        self.degenerate: Refutation | None = None  # one with an infinite side, kept in case there is no other

    def trials(
        self, kinds: Iterable[Style], work: int = _TRIAL_WORK, extra: tuple[Prop, ...] = ()
    ) -> Refutation | None:
        for style in kinds:
            self.budget.spend(4)
            model = Model(self.problem, style, self.random, self.budget.part(work))
            try:
                outcome = outcome_of(self.goal, model, extra=extra)
            except OutOfWork:
                continue
            model.budget = self.budget
            if outcome and outcome.holds:
                self.survivors.append((model, outcome))
            elif outcome and outcome.is_finite:
                return Refutation(model, outcome)
            elif outcome:
                self.degenerate = self.degenerate or Refutation(model, outcome)
        return None

    def at_a_glance(self) -> Refutation | None:
        found = self.trials(islice(self._ordinary, 3))
        return self.quickly() if self.degenerate and not found else found

    def quickly(self) -> Refutation | None:
        return self.trials(islice(self._ordinary, 12)) or self.degenerate

    def thoroughly(self) -> Refutation | None:
        goal, small = self.goal, self._ordinary
        if found := self.trials(islice(small, 40)) or self.degenerate:
            return found
        if self.survivors and not any(model.drawn or model.built for model, _ in self.survivors):
            return None  # there is nothing to vary
        if isinstance(goal, Relation) and goal.op in ("<", ">", "!="):
            found = self.trials(islice(small, 8), extra=(Relation(goal.lhs, "=", goal.rhs),))
        found = found or self._on_large_alphabets()
        extreme = styles.extreme_styles(self.problem, self.random)
        if isinstance(goal, Relation) and goal.op == "=":  # an identity that fails at all fails nearly everywhere
            return found or self.trials(islice(extreme, 16)) or self.degenerate
        found = found or self.trials(islice(small, 70)) or self.trials(islice(extreme, 120))
        return found or self._locally() or self.degenerate

    def _on_large_alphabets(self) -> Refutation | None:
        """They are dear, and must leave something for the trials that follow."""
        whole = self.budget
        self.budget = whole.part(whole.left * _LARGE_SHARE)
        try:
            return self.trials(styles.large_styles(self.problem), _LARGE_TRIAL_WORK)
        except OutOfWork:
            return None
        finally:
            self.budget = whole

    def _locally(self) -> Refutation | None:
        goal = self.goal
        if not isinstance(goal, Relation):
            return None
        starts = [(model, outcome) for model, outcome in self.survivors if outcome.is_finite and len(model.read) < 40]
        for slack in (relative_slack, absolute_slack):
            ranked = sorted(starts, key=lambda start: slack(goal, start[1]))
            # The closest calls are often mere near-ties, so the first, plain models get a turn as well.
            for model, outcome in ranked[:2] + starts[:3]:
                model.budget = self.budget
                if found := descend(goal, model, outcome, slack):
                    return found
        return None


class Refuter:
    """Keeps its place between a quick and a thorough search. No method raises `OutOfWork`."""

    def __init__(self, claim: Claim, budget: Budget) -> None:
        self._budget = budget
        self._hunts = [Hunt(part, budget) for part in simple_claims(claim)]

    @property
    def models_tried(self) -> int:
        """How many models met the hypotheses and gave the goal a value."""
        return sum(len(hunt.survivors) for hunt in self._hunts)

    def sides_seen(self) -> tuple[list[float], list[float]]:
        """Roughly the values of the left side and of the right, in those models."""
        seen = [outcome.sides for hunt in self._hunts for _, outcome in hunt.survivors if outcome.sides]
        return [approximately(left) for left, _ in seen], [approximately(right) for _, right in seen]

    def search(self, work: float, effort: Effort) -> Refutation | None:
        with precision(PRECISION):
            for hunt in self._hunts:
                hunt.budget = self._budget.part(work / len(self._hunts))
                with suppress(OutOfWork):
                    if found := (hunt.at_a_glance, hunt.quickly, hunt.thoroughly)[effort]():
                        return found
                if hunt.degenerate:
                    return hunt.degenerate
        return None


def fails_plainly(claim: Claim, budget: Budget) -> bool:
    """Of a claim without connectives, by a few trials. Never raises `OutOfWork`."""
    with precision(PRECISION), suppress(OutOfWork):
        return Hunt(claim, budget).trials(styles.TELLING) is not None
    return False


def presented(found: Refutation) -> tuple[Refutation, Counterexample]:
    """The refutation shrunk, and written out. Both take little work, which no budget may cut short."""
    with precision(PRECISION):
        unlimited = Budget(seconds=found.model.budget.seconds_left)
        found = shrunk(found.model.problem.prepared_goal, found, unlimited.part(_SHRINKING_WORK))
        found.model.budget = unlimited
        return found, found.counterexample()


def find_counterexample(claim: Claim, budget: Budget) -> Counterexample | None:
    found = Refuter(claim, budget).search(budget.left, Effort.THOROUGH)
    return presented(found)[1] if found else None
