"""The calls that look for a proof or a counterexample, each with its allowance of work."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import NEGATED, Claim, Op, Relation
from symbolic_it.core.results import Counterexample
from symbolic_it.core.terms import (
    Add,
    Alphabet,
    Const,
    Div,
    Entropy,
    Information,
    Law,
    Mul,
    Neg,
    Num,
    Prop,
    RandomVariable,
)
from symbolic_it.refute.crowds import find_crowded_counterexample
from symbolic_it.refute.entropic import find_entropic_counterexample
from symbolic_it.refute.evaluate import samples
from symbolic_it.refute.search import Effort, Refuter, presented
from symbolic_it.refute.trials import Refutation
from symbolic_it.search.prover import Proved, Unproved, find_proof

# In units of `Budget`.
QUICK_REFUTATION = 2500
SHORT_PROOF = 800
FIRST_PROOF = 4000
THOROUGH_REFUTATION = 40_000
LONG_PROOF = 45_000
LAST_PROOF = 400_000
SIDE_PROOF = 1500  # of a claim that we made up: a repair, or the claim under a further hypothesis
_MODEL_SEARCH = 3000
_MANY_VARIABLES = 4
_MOST_TABLED = 7
_LINEAR = {Relation, Entropy, Information, RandomVariable, Alphabet, Law, Const, Num, Add, Neg, Mul, Div}


@dataclass(frozen=True)
class Disproved:
    counterexample: Counterexample
    refutation: Refutation | None = None  # the model behind it, where there is one


class Attempt:
    """The state of the work on one claim."""

    def __init__(self, claim: Claim, budget: Budget) -> None:
        self.claim, self.budget = claim, budget
        self.unproved: Unproved | None = None
        self.is_equation = isinstance(claim.goal, Relation) and claim.goal.op == "="
        self._proof_was_cut, self._searched = True, False
        self._variables = len({v for prop in (claim.goal, *claim.hypotheses) for v in prop.find(RandomVariable)})
        self.is_large = self._variables >= _MANY_VARIABLES and claim.goal.has(Entropy, Information)

    @cached_property
    def refuter(self) -> Refuter:
        return Refuter(self.claim, self.budget)

    @property
    def models_tried(self) -> int:
        return self.refuter.models_tried if self._searched else 0

    def prove(self, work: float) -> Proved | None:
        if not self._proof_was_cut or not work:
            return None
        allowance = self.budget.part(work)
        found = find_proof(self.claim, allowance)
        if isinstance(found, Proved):
            return found
        # The search shares out its allowance, so a part of it can run dry while some is left.
        self.unproved, self._proof_was_cut = found, allowance.left < work * 0.8
        return None

    def refute(self, effort: Effort) -> Disproved | None:
        """Joint tables of many variables are slow, so those are left to the search over linear codes."""
        if effort is Effort.GLANCE:
            return None if self.is_large else self._presented(self._search(effort))
        if effort is Effort.QUICK and not self.is_large and (found := self._search(effort)):
            return self._presented(found)
        work = QUICK_REFUTATION if effort is Effort.QUICK else THOROUGH_REFUTATION * (3 if self.is_large else 1)
        if example := find_entropic_counterexample(self.claim, self.budget.part(work)):
            return Disproved(example)
        if effort is Effort.QUICK or self._variables > _MOST_TABLED:
            return None
        if found := self._search(effort):
            return self._presented(found)
        example = find_crowded_counterexample(self.claim, self.budget)
        return Disproved(example) if example else None

    def _presented(self, found: Refutation | None) -> Disproved | None:
        if found is None:
            return None
        found, example = presented(found)
        return Disproved(example, found)

    def _search(self, effort: Effort) -> Refutation | None:
        self._searched = True
        work = THOROUGH_REFUTATION / (4 if self.is_large else 1) if effort is Effort.THOROUGH else QUICK_REFUTATION
        return self.refuter.search(work, effort)

    def fails(self) -> bool:
        """Whether a short search finds it false. That is cheaper to learn than that no proof is found."""
        return bool(self._search(Effort.QUICK))

    def is_plausible(self) -> bool:
        """Whether the hypotheses are met at a glance, and the claim then survives a short search."""
        return not self._search(Effort.GLANCE) and self.models_tried > 0 and not self.fails()


def proof_of_guess(claim: Claim, budget: Budget) -> Proved | None:
    attempt = Attempt(claim, budget)
    return None if attempt.fails() else attempt.prove(SIDE_PROOF)


def has_model(hypotheses: tuple[Prop, ...], budget: Budget) -> bool:
    """A False says only that none was found."""
    return next(samples((), hypotheses, budget.part(_MODEL_SEARCH), 12), None) is not None


def are_contradictory(hypotheses: tuple[Prop, ...], budget: Budget) -> bool:
    """Whether, with no model in sight, some of the hypotheses are proved to rule out another."""
    relations = [prop for prop in hypotheses if isinstance(prop, Relation)]
    if all(prop.has(Entropy, Information) and prop.kinds <= _LINEAR for prop in relations):
        return False  # the linear program over entropies has seen to those
    if has_model(hypotheses, budget):
        return False
    for prop in relations[-3:]:
        others = tuple(other for other in hypotheses if other is not prop)
        if has_model(others, budget):
            opposites: tuple[Op, ...] = ("<", ">") if prop.op == "=" else (NEGATED[prop.op],)
            if any(proof_of_guess(Claim(Relation(prop.lhs, op, prop.rhs), others), budget) for op in opposites):
                return True
    return False
