"""Verdicts on the steps of documents, where `\\ne` means "not equal in general" and a decimal may be rounded.

These are pure functions of the readings, so their results can be kept, and made in any order.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum

from symbolic_it.core.budget import Budget, OutOfWork
from symbolic_it.core.claims import Claim, ForAll, Relation
from symbolic_it.core.results import Code, Result, Verdict
from symbolic_it.core.sequences import Process
from symbolic_it.core.terms import (
    Add,
    CrossEntropy,
    Divergence,
    Extremum,
    Integral,
    Law,
    LawEntropy,
    Log,
    Mass,
    Prop,
    Sum,
)
from symbolic_it.decide.attempts import FIRST_PROOF, LONG_PROOF, MATRIX_PROOF, SIDE_PROOF, Allowances, Attempt
from symbolic_it.decide.rounding import NOT_NUMBERS, rounding
from symbolic_it.decide.undefined_sides import undefined_side
from symbolic_it.decide.verdict import Case
from symbolic_it.meaning.symbols import own_symbols
from symbolic_it.refute.search import Effort

# A document has many steps, so each gets less than a claim on its own. Equations seldom gain from a long search.
_REFUTATION = (1000, 1500, 5000)
_SCREENING = (600, 600, 0)  # where a counterexample only saves the search for a proof
_UNTRIED_PROOF = 1500  # for a step of which no numeric trial was possible
_LAST_FOR_INEQUALITY = 7000
_SHORT_FOR_MATRICES = 8000  # the normal form under a few hypotheses
_REPAIR = 9000
_FEW_HYPOTHESES = 4  # more are mostly leftovers of the document
_FEW_WITH_A_LAW = 6
_UNDEFINED_WORK = 3000
_MOMENT = 0.01  # seconds


class Task(StrEnum):
    GLANCE = "glance"  # a short search for a proof
    PROVE = "prove"  # the whole search for one, unless the step fails at once
    MEND = "mend"  # a counterexample and a repair
    REFUTE = "refute"  # a counterexample, a missing hypothesis and a repair


def decide_step(
    readings: Sequence[Claim], task: Task, timeout: float, is_approximate: bool = False
) -> tuple[int, Result]:
    """The verdict, and which reading it speaks of. The searches for a proof give no alarm."""
    return _Step(readings, task, timeout, is_approximate).decided()


def decide_approximation(links: Sequence[tuple[Sequence[Claim], bool]], timeout: float) -> Result:
    r"""The verdict on a chain with `\approx`: that on its first false link, or else on its first open one."""
    budget, results = Budget(seconds=timeout), []
    for readings, is_approximate in links:
        for task in (Task.PROVE, Task.REFUTE):
            result = decide_step(readings, task, max(budget.seconds_left, _MOMENT), is_approximate)[1]
            if result.code not in (Code.FAILS_AS_READ, Code.NO_PROOF):
                break
        results.append(result)
    for verdict in (Verdict.REFUTED, Verdict.CONDITIONAL, Verdict.OPEN):
        for result in results:
            if result.verdict is verdict:
                return result
    weakest = next((result for result in results if result.code is Code.ROUNDING), results[-1])
    provided = tuple(dict.fromkeys(condition for result in results for condition in result.provided))
    return replace(weakest, provided=provided, theorems=tuple(found for r in results for found in r.theorems))


def _mixes_laws(goal: Prop) -> bool:
    """As `log(t p(x) + (1 - t) q(x))` does. A proof then has cases for the weights and for the zeros, and is long."""
    inside = (
        total
        for part in goal.walk()
        if isinstance(part, Log | LawEntropy | CrossEntropy | Divergence)
        for total in part.find(Add)
    )
    return any(len(total.find(Law)) > 1 and not total.has(Sum, Integral) for total in inside)


def _gives_a_conditional(prop: Prop) -> bool:
    """In terms of another conditional law, as the formula for a tilted policy does."""
    return isinstance(prop, ForAll) and len({mass.law for mass in prop.find(Mass) if mass.given}) > 1


def _is_beyond_repair(claim: Claim) -> bool:
    """One edit may put a letter for another, but cannot join sides that differ in more of them."""
    own = own_symbols(claim)
    return all(own) and sum(own) > 2


class _Step(Case):
    def __init__(self, readings: Sequence[Claim], task: Task, timeout: float, is_approximate: bool) -> None:
        super().__init__(readings, timeout, may_refute=task in (Task.MEND, Task.REFUTE))
        self.task, self.is_approximate = task, is_approximate
        self.seeks_condition = self.seeks_contradiction = task is Task.REFUTE
        if task is Task.GLANCE:
            self.efforts = (Effort.GLANCE,)

    def allowances(self, claim: Claim) -> Allowances:
        is_equation = isinstance(claim.goal, Relation) and claim.goal.op == "="
        search = FIRST_PROOF if is_equation else LONG_PROOF if _mixes_laws(claim.goal) else _LAST_FOR_INEQUALITY
        if self.task is Task.REFUTE:
            return Allowances(_REFUTATION, search, _REPAIR)
        return Allowances(_SCREENING, search, 0 if _is_beyond_repair(claim) else _REPAIR)

    def allowance(self, attempt: Attempt, effort: Effort) -> float:
        """A longer search is kept for a step that the numeric trials bear out."""
        if self.task is not Task.PROVE:
            return 0 if self.may_refute else SIDE_PROOF if attempt.models_tried else _UNTRIED_PROOF
        if effort is Effort.GLANCE or (attempt.is_large and not (attempt.is_equation and effort is Effort.QUICK)):
            return super().allowance(attempt, effort)
        if any(isinstance(prop, Process) for prop in attempt.claim.hypotheses):
            return attempt.allowances.search  # a model of a sample with given moments is dearer to find than a proof
        if (
            any(map(_gives_a_conditional, attempt.claim.hypotheses))
            and len(attempt.claim.hypotheses) <= _FEW_WITH_A_LAW
        ):
            return attempt.allowances.search if effort is Effort.QUICK else 0  # no trial meets such a formula
        is_lean = len(attempt.claim.hypotheses) <= _FEW_HYPOTHESES
        is_optimum = attempt.claim.goal.has(Extremum) or any(p.has(Extremum) for p in attempt.claim.hypotheses)
        if is_optimum:  # few of these can be evaluated
            return LONG_PROOF if effort is Effort.QUICK else 0
        if not attempt.models_tried and (attempt.is_equation or not is_lean):
            return 0
        if effort is Effort.QUICK:
            return FIRST_PROOF
        return attempt.allowances.search if is_lean or _mixes_laws(attempt.claim.goal) else 0

    def allowance_for_matrices(self, models_tried: int) -> int:
        if self.may_refute:
            return 0
        if models_tried:
            return MATRIX_PROOF if self.task is Task.PROVE else _SHORT_FOR_MATRICES
        return SIDE_PROOF if all(all(own_symbols(claim)) for claim in self.readings) else _SHORT_FOR_MATRICES

    def _run_on_matrices(self) -> None:
        super()._run_on_matrices()
        if self.is_approximate and self.best[1].verdict is not Verdict.PROVED:
            self.best = 0, NOT_NUMBERS

    def run(self) -> None:
        loose = [
            _witness(claim, self.budget, self.may_refute) or rounding(claim, self.budget, self.is_approximate)
            for claim in self.readings
        ]
        for verdict in (Verdict.PROVED, Verdict.OPEN, Verdict.REFUTED):
            for number, result in enumerate(loose):
                if result and result.verdict is verdict:
                    self.best = number, result
                    return
        super().run()
        if self.may_refute and self.best[1].code is Code.NO_TRIAL:
            with suppress(OutOfWork):
                errors = [undefined_side(claim, self.budget.part(_UNDEFINED_WORK)) for claim in self.readings]
                if all(errors) and errors[0]:
                    self.best = 0, errors[0]


def _witness(claim: Claim, budget: Budget, may_refute: bool) -> Result | None:
    """For `a \\ne b`, which one case proves. It is refuted only if the sides are always equal."""
    goal = claim.goal
    if not isinstance(goal, Relation) or goal.op != "!=":
        return None
    equality = Attempt(Claim(replace(goal, op="="), claim.hypotheses), budget)
    differing = equality.refute(Effort.QUICK)
    if not differing and equality.prove(FIRST_PROOF):
        result = Result(verdict=Verdict.OPEN, reason="the two sides are always equal", code=Code.FAILS_AS_READ)
        tie = Attempt(claim, budget).refute(Effort.QUICK) if may_refute else None
        if tie is None:
            return result
        result = replace(result, verdict=Verdict.REFUTED, code=Code.COUNTEREXAMPLE, evidence="counterexample")
        return replace(result, counterexample=tie.counterexample)
    if differing := differing or equality.refute(Effort.THOROUGH):
        result = Result(verdict=Verdict.PROVED, reason="the two sides are not equal in general", code=Code.WITNESS)
        return replace(result, evidence="witness", counterexample=differing.counterexample)
    return Result(verdict=Verdict.OPEN, reason="no case was found in which the two sides differ", code=Code.NO_PROOF)
