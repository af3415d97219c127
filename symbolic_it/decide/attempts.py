"""The calls that look for a proof or a counterexample, each with its allowance of work."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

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
from symbolic_it.refute.entropic.counterexamples import find_entropic_counterexample
from symbolic_it.refute.evaluate import samples
from symbolic_it.refute.large_alphabets import find_large_counterexample
from symbolic_it.refute.search import Effort, Refuter, presented
from symbolic_it.refute.trials import Refutation
from symbolic_it.render.latex import latex
from symbolic_it.search.prover import SEARCH_WORK, Proved, Prover, Unproved

# In units of `Budget`.
SHORT_PROOF = 1000
FIRST_PROOF = 4000
LONG_PROOF = 45_000
MATRIX_PROOF = 60_000
LAST_PROOF = 400_000
SIDE_PROOF = 2000  # of a claim that we made up: a repair, or the claim under a further hypothesis
_WORK_PER_PART = 5  # of a goal, so that a long one gets at least its normal form
_MODEL_SEARCH = 3000
_MANY_VARIABLES = 4
_MOST_TABLED = 7
_LINEAR = {Relation, Entropy, Information, RandomVariable, Alphabet, Law, Const, Num, Add, Neg, Mul, Div}


class Allowances(NamedTuple):
    refutation: tuple[int, int, int] = (2500, 2500, 40_000)  # for each `Effort`
    search: int = SEARCH_WORK  # for a proof that is not by the linear program over entropies
    repair: int = 12_000


AMPLE = Allowances()


@dataclass(frozen=True)
class Disproved:
    """A model is shrunk and written out only if a verdict comes to show it."""

    found: Counterexample | Refutation

    @cached_property
    def _presented(self) -> tuple[Refutation | None, Counterexample]:
        return presented(self.found) if isinstance(self.found, Refutation) else (None, self.found)

    @property
    def refutation(self) -> Refutation | None:
        return self._presented[0]

    @property
    def counterexample(self) -> Counterexample:
        return self._presented[1]


class Attempt:
    """The state of the work on one claim."""

    def __init__(self, claim: Claim, budget: Budget, allowances: Allowances = AMPLE) -> None:
        self.claim, self.budget, self.allowances = claim, budget, allowances
        self.unproved: Unproved | None = None
        self._remainder: str | None = None
        self.is_equation = isinstance(claim.goal, Relation) and claim.goal.op == "="
        self._proof_was_cut, self._searched = True, False
        self._variables = len({v for prop in (claim.goal, *claim.hypotheses) for v in prop.find(RandomVariable)})
        self.is_large = self._variables >= _MANY_VARIABLES and claim.goal.has(Entropy, Information)

    @cached_property
    def refuter(self) -> Refuter:
        return Refuter(self.claim, self.budget)

    @cached_property
    def _prover(self) -> Prover:
        return Prover(self.claim, self.budget)

    @property
    def models_tried(self) -> int:
        return self.refuter.models_tried if self._searched else 0

    def remainder(self) -> str | None:
        if self._remainder is None and self.unproved and (term := self.unproved.remainder):
            self._remainder = latex(term)
        return self._remainder

    def prove(self, work: float) -> Proved | None:
        if not self._proof_was_cut or not work:
            return None
        least = _WORK_PER_PART * sum(1 for _ in self.claim.goal.walk())
        work, search = max(work, least), max(self.allowances.search, least)
        found = self._prover.attempt(work, search)
        if isinstance(found, Proved):
            return found
        # The search shares out its allowance, so a part of it can run dry while some is left.
        spent = work - self._prover.budget.left
        self.unproved, self._proof_was_cut = found, spent > min(work, search) * 0.2
        return None

    def refute(self, effort: Effort) -> Disproved | None:
        """Joint tables of many variables are slow, so those are left to the search over linear codes."""
        if effort is not Effort.THOROUGH and not self.is_large and (found := self._search(effort)):
            return Disproved(found)
        if effort is Effort.GLANCE:
            return None
        work = self.allowances.refutation[effort] * (3 if self.is_large and effort is Effort.THOROUGH else 1)
        if example := find_entropic_counterexample(self.claim, self.budget.part(work)):
            return Disproved(example)
        if effort is Effort.QUICK or self._variables > _MOST_TABLED:
            return None
        if found := self._search(effort):
            return Disproved(found)
        example = find_large_counterexample(self.claim, self.budget)
        return Disproved(example) if example else None

    def _search(self, effort: Effort) -> Refutation | None:
        self._searched = True
        work = self.allowances.refutation[effort] / (4 if self.is_large and effort is Effort.THOROUGH else 1)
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
