"""Certificates for linear inequalities among entropies."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from symbolic_it.core import terms as t
from symbolic_it.core.budget import Budget, OutOfWork
from symbolic_it.core.claims import Claim, Definition, FunctionOf, Independent, Markov
from symbolic_it.kernel.entropic import Entropic, Row, System, check_combination
from symbolic_it.kernel.entropic_space import SUMMED_UNIT, UNIT, Frame
from symbolic_it.kernel.errors import Rejected
from symbolic_it.search.entropic.copies import Copies, copies_to_try
from symbolic_it.search.entropic.explaining import Explainer, shortened
from symbolic_it.search.entropic.frames import Telescopes, frames_for
from symbolic_it.search.entropic.problem import Undecided, Weights
from symbolic_it.search.entropic.solving import Premise, combine, premises_of

MAX_WORK = 300_000
COPY_WORK = 150_000
NOT_SHANNON = "not Shannon-type: Shannon's inequalities and the hypotheses do not imply it"


@dataclass(frozen=True)
class NotShannon:
    """A linear claim about entropies for which no certificate was found."""

    reason: str
    contradictory: bool = False  # the hypotheses contradict each other
    final: bool = False  # the claim holds nothing but entropies, so that no other search can do better


def find_entropic(claim: Claim, budget: Budget) -> Entropic | NotShannon | None:
    """None if the goal is not a linear statement about entropies."""
    kinds = (t.Entropy, t.Information, Markov, Independent, FunctionOf)
    defined = [h for h in claim.hypotheses if isinstance(h, Definition)]
    if not any(prop.has(*kinds) for prop in (claim.goal, *defined)):
        return None
    failure = None
    budget = budget.part(min(budget.left, MAX_WORK))
    for frame, telescopes in frames_for(claim):
        try:
            found = _Search(claim, frame, telescopes, budget).run()
        except Rejected:
            continue
        if isinstance(found, Entropic) or found.contradictory:
            return found
        failure = found
    return failure


@dataclass
class _Search:
    claim: Claim
    frame: Frame
    telescopes: Telescopes
    budget: Budget

    def run(self) -> Entropic | NotShannon:
        system = self._system(())
        if not system.space.variables and not self.claim.goal.has(t.Block):
            raise Rejected("the claim speaks of no random variable")
        try:
            self.budget.spend(10 + 30 * len(self.telescopes))
            if _contradictory(system, self.budget):
                return NotShannon("the hypotheses contradict each other", contradictory=True)
            premises = premises_of(system)
            proofs = []
            for goal in system.goals:
                if (proof := _prove(system, goal, premises, self.budget)) is None:
                    return self._with_copies(system, goal, premises) or NotShannon(
                        NOT_SHANNON, final=self._final(system)
                    )
                proofs.append(proof)
        except Undecided as cause:
            return NotShannon(str(cause), final=self._final(system))
        except OutOfWork:
            return NotShannon("the linear program reached its limit on work", final=self._final(system))
        return self._certificate(system, proofs, ())

    def _system(self, copies: Copies) -> System:
        system = System(self.claim.hypotheses, self.claim.goal, self.frame)
        for variables in self.telescopes:
            system.telescope(variables)
        self._originals = len(system.space.variables)
        for copied, fixed in copies:
            system.copy(copied, fixed)
        return system

    def _final(self, system: System) -> bool:
        plain = all(isinstance(variable, t.RandomVariable) for variable, _ in system.space.variables)
        real = any(key < 0 for row in (*system.goals, *system.rows) for key in row.vector)
        read = {row.source for row in system.rows}.issuperset(self.claim.hypotheses)
        return plain and read and not real and not system.space.continuous

    def _with_copies(self, system: System, hard: Row, premises: Sequence[Premise]) -> Entropic | None:
        if self.frame.count or hard.sign == ">":
            return None
        budget = self.budget.part(min(self.budget.left, COPY_WORK))
        with suppress(OutOfWork, Undecided):
            for copies in copies_to_try(system, hard.vector, premises, budget):
                budget.spend(50)
                larger = self._system(copies)
                proofs = [_prove(larger, goal, premises_of(larger), budget) for goal in larger.goals]
                if None not in proofs:
                    return self._certificate(larger, [proof for proof in proofs if proof is not None], copies)
        return None

    def _certificate(self, system: System, proofs: list[Weights], copies: Copies) -> Entropic:
        combinations = tuple(map(shortened, proofs))
        converges = [check_combination(system, *pair) for pair in zip(system.goals, combinations, strict=True)]
        measures = (node for node in self.claim.goal.walk() if isinstance(node, t.Entropy | t.Information))
        explainer = Explainer(system, self._originals, next((measure.base for measure in measures), t.BASE))
        explanation = tuple(explainer.facts(combinations)) or (
            ("both sides expand to the same joint entropies", self.claim.goal),
        )
        return Entropic(combinations, self.frame, self.telescopes, copies, any(converges), explanation)


def _prove(system: System, goal: Row, premises: Sequence[Premise], budget: Budget) -> Weights | None:
    if goal.sign != ">":
        return combine(system, goal.vector, premises, budget)
    # The goal is strict if its negation is absurd. The hypotheses alone are not, so the negation gets a weight.
    negation = Premise({key: -weight for key, weight in goal.vector.items()}, {-1: 1})
    if (weights := _absurdity(system, [*premises, negation], budget)) is None:
        return None
    scale = weights.pop(-1)
    return {column: Fraction(weight, scale) for column, weight in weights.items()}


def _absurdity(system: System, premises: Sequence[Premise], budget: Budget) -> Weights | None:
    """A combination that adds up to 0 although one of its terms is positive, by at least `margin`."""
    margin = -1 - len(system.space.reals)
    strict = [Premise({**row.vector, margin: -1}, {k: 1}) for k, row in enumerate(system.rows) if row.sign == ">"]
    return combine(system, {margin: -1}, [*strict, Premise({UNIT: 1, margin: -1}, {}), *premises], budget)


def _contradictory(system: System, budget: Budget) -> bool:
    """Constant variables meet every row but those that are strict or hold a number."""
    if all(row.sign != ">" and UNIT not in row.vector and SUMMED_UNIT not in row.vector for row in system.rows):
        return False
    frame = system.space.frame
    some_index = [Premise({SUMMED_UNIT: 1, UNIT: -1}, {})] if frame.low <= 1 + frame.overhang else []
    return _absurdity(system, [*premises_of(system), *some_index], budget) is not None
