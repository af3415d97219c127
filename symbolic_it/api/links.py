"""Verdicts on the lines of a `Derivation`. An author's line is usually right, so its proof is looked for first."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic_it.core.claims import Claim
from symbolic_it.core.results import Result, Verdict
from symbolic_it.core.terms import Prop
from symbolic_it.decide.attempts import FIRST_PROOF, LAST_PROOF, SHORT_PROOF, Attempt, are_contradictory
from symbolic_it.decide.reporting import proved
from symbolic_it.decide.verdict import Case
from symbolic_it.refute.search import Effort
from symbolic_it.search.prover import SEARCH_WORK, Proved


def prove_briefly(claim: Claim, timeout: float, consistent: set[tuple[Prop, ...]]) -> Result | None:
    """`consistent` collects the hypotheses in which no contradiction was found, as the next line shares them."""
    result = _Brief(claim, timeout, consistent).decided()[1]
    return result if result.verdict is Verdict.PROVED else None


def decide_fully(readings: Sequence[Claim], timeout: float) -> tuple[int, Result]:
    return _Hopeful(readings, timeout, may_refute=True).decided()


class _Brief(Case):
    def __init__(self, claim: Claim, timeout: float, consistent: set[tuple[Prop, ...]]) -> None:
        super().__init__([claim], timeout, may_refute=False)
        self._consistent = consistent

    def run(self) -> None:
        attempt, hypotheses = Attempt(self.readings[0], self.budget), self.readings[0].hypotheses
        proof: Proved | None = attempt.prove(SHORT_PROOF) or attempt.prove(FIRST_PROOF)
        if proof and (hypotheses in self._consistent or not are_contradictory(hypotheses, self.budget)):
            self._consistent.add(hypotheses)
            self.best = 0, proved(proof)


class _Hopeful(Case):
    """A long search for a proof comes before the thorough one for a counterexample."""

    def allowance(self, attempt: Attempt, effort: Effort) -> float:
        return (SHORT_PROOF if self.readings[1:] else 0, SEARCH_WORK, LAST_PROOF)[effort]
