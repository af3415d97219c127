"""One verdict for a claim. The cheap searches run before the deep ones, for a proof and a counterexample in turn."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symbolic_it.core.budget import Budget, OutOfTime, OutOfWork
from symbolic_it.core.claims import Claim
from symbolic_it.core.deadline import deadline
from symbolic_it.core.errors import LimitError
from symbolic_it.core.matrices import has_matrices
from symbolic_it.core.memory import rare_collections
from symbolic_it.core.results import Code, Result, Terms, Verdict
from symbolic_it.core.terms import LawExtremum
from symbolic_it.decide.attempts import (
    AMPLE,
    FIRST_PROOF,
    LAST_PROOF,
    MATRIX_PROOF,
    SHORT_PROOF,
    Allowances,
    Attempt,
    Disproved,
    are_contradictory,
)
from symbolic_it.decide.conditions import find_condition
from symbolic_it.decide.listed_values import as_stated, with_optima, without_law_extrema
from symbolic_it.decide.matrices import decide_matrices
from symbolic_it.decide.natural_examples import natural_example
from symbolic_it.decide.repairs import find_repair
from symbolic_it.decide.reporting import CONTRADICTION, proved, refuted
from symbolic_it.meaning.finite.tabulation import tabulated
from symbolic_it.refute.search import Effort
from symbolic_it.render.latex import latex
from symbolic_it.render.text import plain

_CONDITION_WORK = 80_000


def decide(claim: Claim, *, timeout: float, may_refute: bool = True) -> Result:
    """Without `may_refute`, as for a claim with a guessed meaning, what is not proved is open."""
    return decide_readings([claim], timeout=timeout, may_refute=may_refute)[1]


def decide_readings(readings: Sequence[Claim], *, timeout: float, may_refute: bool = True) -> tuple[int, Result]:
    """The verdict, and which reading it speaks of. It is proved if one reading is, and refuted only if all are."""
    return Case(readings, timeout, may_refute).decided()


class Case:
    """The readings of one claim. `best` is always the verdict to give if a limit stops the work now."""

    efforts: Sequence[Effort] = tuple(Effort)
    seeks_condition = True
    seeks_contradiction = True  # in the hypotheses of a claim that stays open
    may_rewrite = True  # whether a claim about listed values may be written out as one about reals

    def __init__(self, readings: Sequence[Claim], timeout: float, may_refute: bool) -> None:
        self.readings, self.timeout, self.may_refute = readings, timeout, may_refute
        self.budget = Budget(seconds=timeout)
        self.attempts: list[Attempt] = []
        self._disproved: dict[int, Disproved] = {}
        self.best = 0, Result(verdict=Verdict.OPEN, reason="", code=Code.NO_PROOF)

    def decided(self) -> tuple[int, Result]:
        try:
            with rare_collections(), deadline(self.timeout):
                if any(map(has_matrices, self.readings)):
                    self._run_on_matrices()
                elif not self.may_rewrite:
                    self.run()
                elif not self._is_decided_by_tables():
                    self._run_on(list(map(without_law_extrema, self.readings)), is_equivalent=False)
        except OutOfTime:
            self._stop(Code.TIMEOUT, f"stopped at the time limit of {self.timeout:g} s")
        except LimitError as error:
            self._stop(Code.LIMIT, f"stopped at a limit: {error}")
        except RecursionError:
            self._stop(Code.LIMIT, "stopped at a limit: the formula nests too deeply")
        number, result = self.best
        claim = self.readings[number]
        result = replace(result, terms=replace(result.terms or Terms(claim), claim=claim))
        return number, replace(result, reading=latex(self.readings[number].goal)) if self.readings[1:] else result

    def _is_decided_by_tables(self) -> bool:
        tables = list(map(tabulated, self.readings))
        if not any(tables):
            return False
        is_whole = all(table is None or table.is_whole for table in tables)
        claims = [table.claim if table else claim for table, claim in zip(tables, self.readings, strict=True)]
        try:
            self._run_on(claims, is_whole)
            if self.best[1].verdict is Verdict.OPEN and any(c.goal.has(LawExtremum) for c in self.readings):
                self._run_on([with_optima(claim, self.budget) for claim in claims], is_whole)
        finally:
            if table := tables[self.best[0]]:
                self.best = self.best[0], as_stated(self.best[1], table)
        result = self.best[1]
        return result.verdict is not Verdict.OPEN or (is_whole and result.code not in (Code.NO_PROOF, Code.NO_TRIAL))

    def _run_on(self, claims: Sequence[Claim], is_equivalent: bool) -> None:
        """On claims from which the readings follow. Only equivalent ones can refute them."""
        readings, may_refute = self.readings, self.may_refute
        is_equivalent = is_equivalent or list(claims) == list(readings)
        self.readings, self.may_refute, self._disproved = claims, may_refute and is_equivalent, {}
        try:
            self.run()
        finally:
            self.readings, self.may_refute = readings, may_refute
        if not is_equivalent and self.best[1].code in (Code.FAILS_AS_READ, Code.WITNESS):
            self.best = self.best[0], Result(verdict=Verdict.OPEN, reason="no proof found", code=Code.NO_TRIAL)

    def allowances(self, claim: Claim) -> Allowances:
        return AMPLE

    def allowance(self, attempt: Attempt, effort: Effort) -> float:
        """Of work for a proof, after a search of this effort for a counterexample."""
        return (SHORT_PROOF, FIRST_PROOF, LAST_PROOF)[effort]

    def allowance_for_matrices(self, models_tried: int) -> int:
        return MATRIX_PROOF

    def run(self) -> None:
        self.attempts = [Attempt(claim, self.budget, self.allowances(claim)) for claim in self.readings]
        for effort in self.efforts:
            for number, attempt in enumerate(self.attempts):
                if number in self._disproved:
                    continue
                if (self.may_refute or effort is not Effort.THOROUGH) and (found := attempt.refute(effort)):
                    self._disproved[number] = found
                    continue
                proof = attempt.prove(self.allowance(attempt, effort))
                if proof or (attempt.unproved and attempt.unproved.contradictory):
                    self.best = number, proved(proof) if proof and self._is_consistent(attempt) else CONTRADICTION
                    return
                if self.best[0] in (number, *self._disproved) and (remainder := attempt.remainder()):
                    self.best = number, replace(self.best[1], remainder=remainder)
        if len(self._disproved) == len(self.attempts) and self.may_refute:
            self._explain()
        else:
            self._leave_open()

    def _run_on_matrices(self) -> None:
        for found in decide_matrices(self.readings, self.budget, self.may_refute, self.allowance_for_matrices):
            self.best = found

    def _is_consistent(self, attempt: Attempt) -> bool:
        return bool(attempt.models_tried) or not are_contradictory(attempt.claim.hypotheses, self.budget)

    def _stop(self, code: Code, limit: str) -> None:
        if self.best[1].verdict is Verdict.OPEN:
            self.best = self.best[0], replace(self.best[1], reason=limit, code=code)

    def _leave_open(self) -> None:
        number = next((n for n in range(len(self.attempts)) if n not in self._disproved), 0)
        attempt = self.attempts[number]
        if number in self._disproved:
            reason = "not proved; it fails if its symbols mean what they seem to, but no formula says that they do"
            self.best = number, Result(verdict=Verdict.OPEN, reason=reason, code=Code.FAILS_AS_READ)
            return
        if self.may_refute and self.seeks_contradiction and not self._is_consistent(attempt):
            self.best = number, CONTRADICTION
            return
        if attempt.models_tried:
            code, reason = Code.NO_PROOF, f"no proof found, and no counterexample in {attempt.models_tried} trials"
        else:
            code, reason = Code.NO_TRIAL, "no proof found, and no numeric trial was possible"
        if attempt.unproved and attempt.unproved.obstacle:
            reason += f": {attempt.unproved.obstacle}"
        self.best = number, Result(verdict=Verdict.OPEN, reason=reason, code=code, remainder=attempt.remainder())

    def _explain(self) -> None:
        """Every reading is false: look for a missing hypothesis, and for a slip."""
        self.best = 0, refuted(self.readings[0], self._disproved[0].counterexample)  # in case the time runs out
        self._disproved[0] = natural_example(self.readings[0], self._disproved[0], self.budget)
        self.best = 0, refuted(self.readings[0], self._disproved[0].counterexample)
        for number, claim in enumerate(self.readings[:3] if self.seeks_condition else ()):
            if self._make_conditional(number, claim):
                break
        number, result = self.best
        work = self.attempts[number].allowances.repair
        with suppress(OutOfWork):
            if work and (repair := find_repair(self.readings[number], self._disproved[number], self.budget.part(work))):
                terms = replace(result.terms or Terms(self.readings[number]), repair=repair.goal, edit=repair.edit)
                self.best = number, replace(result, repair=latex(repair.goal), terms=terms)

    def _make_conditional(self, number: int, claim: Claim) -> bool:
        disproved, allowances = self._disproved[number], self.attempts[number].allowances
        with suppress(OutOfWork):
            if condition := find_condition(claim, disproved.refutation, self.budget.part(_CONDITION_WORK), allowances):
                reason = f"false as written, but true if {' and '.join(map(plain, condition.hypotheses))}"
                result = replace(
                    proved(condition.proof), verdict=Verdict.CONDITIONAL, reason=reason, code=Code.MISSING_HYPOTHESIS
                )
                example = disproved.counterexample
                terms = Terms(claim, condition.proof.provided, condition.props)
                self.best = number, replace(result, holds_if=condition.hypotheses, counterexample=example, terms=terms)
                return True
        return False
