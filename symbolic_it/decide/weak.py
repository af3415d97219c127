"""Steps of documents. Two kinds are proved in a weaker sense, witnesses and roundings; no other step may use them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from symbolic_it.core.budget import Budget, OutOfWork
from symbolic_it.core.claims import And, Claim, Relation, relation
from symbolic_it.core.results import Result, Verdict
from symbolic_it.core.terms import (
    Add,
    CrossEntropy,
    Divergence,
    Integral,
    Law,
    LawEntropy,
    Log,
    Neg,
    Num,
    Prop,
    Sum,
    Term,
)
from symbolic_it.decide.attempts import FIRST_PROOF, LONG_PROOF, SHORT_PROOF, Allowances, Attempt
from symbolic_it.decide.nowhere import undefined_side
from symbolic_it.decide.verdict import Case, proved
from symbolic_it.refute.search import Effort

# A document has many steps, so each gets less than a claim on its own. Equations seldom gain from a long search.
_REFUTATION = (1000, 1500, 5000)
SCREENING = (600, 600, 0)  # where a counterexample only saves the search for a proof
_LAST_FOR_INEQUALITY = 7000
_REPAIR = 5000
_FEW_HYPOTHESES = 2  # more, on a step whose meaning is in doubt, are mostly leftovers of the document
_UNDEFINED_WORK = 3000


def decide_step(
    readings: Sequence[Claim], *, timeout: float, may_refute: bool = True, is_retry: bool = False
) -> tuple[int, Result]:
    """`decide_readings` for documents, where `\\ne` means "not equal in general" and a decimal may be rounded.

    A retry, of a step that was searched in another form, gets no last round.
    """
    step = _Step(readings, timeout, may_refute)
    if is_retry:
        step.is_retry, step.efforts = True, step.efforts[:-1]
    return step.decided()


def _mixes_laws(goal: Prop) -> bool:
    """As `log(t p(x) + (1 - t) q(x))` does. A proof then has cases for the weights and for the zeros, and is long."""
    inside = (
        total
        for part in goal.walk()
        if isinstance(part, Log | LawEntropy | CrossEntropy | Divergence)
        for total in part.find(Add)
    )
    return any(len(total.find(Law)) > 1 and not total.has(Sum, Integral) for total in inside)


class _Step(Case):
    def allowances(self, claim: Claim) -> Allowances:
        is_equation = isinstance(claim.goal, Relation) and claim.goal.op == "="
        search = FIRST_PROOF if is_equation else LONG_PROOF if _mixes_laws(claim.goal) else _LAST_FOR_INEQUALITY
        return Allowances(_REFUTATION if self.may_refute else SCREENING, search, _REPAIR)

    def allowance(self, attempt: Attempt, effort: Effort) -> float:
        """A longer search is kept for a step that the numeric trials bear out."""
        if effort is Effort.GLANCE or (attempt.is_large and not (attempt.is_equation and effort is Effort.QUICK)):
            return super().allowance(attempt, effort)
        if not attempt.models_tried:
            return 0
        if effort is Effort.QUICK:
            return FIRST_PROOF
        is_lean = len(attempt.claim.hypotheses) <= _FEW_HYPOTHESES
        return attempt.allowances.search if self.may_refute or is_lean or _mixes_laws(attempt.claim.goal) else 0

    def run(self) -> None:
        weak = [witness(claim, self.budget, self.may_refute) or rounding(claim, self.budget) for claim in self.readings]
        for verdict in (Verdict.PROVED, Verdict.OPEN, Verdict.REFUTED):
            for number, result in enumerate(weak):
                if result and result.verdict is verdict:
                    self.best = number, result
                    return
        super().run()
        if self.may_refute and self.best[1].verdict is Verdict.OPEN and not any(a.models_tried for a in self.attempts):
            with suppress(OutOfWork):
                errors = [undefined_side(claim, self.budget.part(_UNDEFINED_WORK)) for claim in self.readings]
                if all(errors) and errors[0]:
                    self.best = 0, errors[0]


def witness(claim: Claim, budget: Budget, may_refute: bool = True) -> Result | None:
    """For `a \\ne b`, which one case proves. It is refuted only if the sides are always equal."""
    goal = claim.goal
    if not isinstance(goal, Relation) or goal.op != "!=":
        return None
    equality = Attempt(Claim(replace(goal, op="="), claim.hypotheses), budget)
    differing = equality.refute(Effort.QUICK)
    if not differing and equality.prove(FIRST_PROOF):
        if may_refute and (tie := Attempt(claim, budget).refute(Effort.QUICK)):
            reason = "the two sides are always equal"
            return Result(
                verdict=Verdict.REFUTED, reason=reason, evidence="counterexample", counterexample=tie.counterexample
            )
    elif differing := differing or equality.refute(Effort.THOROUGH):
        reason = "the two sides are not equal in general"
        return Result(
            verdict=Verdict.PROVED, reason=reason, evidence="witness", counterexample=differing.counterexample
        )
    return Result(verdict=Verdict.OPEN, reason="no case was found in which the two sides differ")


def _half_a_digit(term: Term) -> Fraction | None:
    """How far from a decimal the numbers lie that round to it."""
    if isinstance(term, Neg):
        return _half_a_digit(term.arg)
    if isinstance(term, Num) and term.decimal and (digits := term.decimal.partition(".")[2]).isdecimal():
        return Fraction(1, 2 * 10 ** len(digits))
    return None


def rounding(claim: Claim, budget: Budget) -> Result | None:
    """For `a = 0.693`, if the decimal is the correct rounding of the other side and not its exact value."""
    goal = claim.goal
    if not isinstance(goal, Relation) or goal.op != "=":
        return None
    for decimal, other in (goal.rhs, goal.lhs), (goal.lhs, goal.rhs):
        if (half := _half_a_digit(decimal)) is None:
            continue
        within = And((relation(other, ">=", decimal - half), relation(other, "<=", decimal + half)))
        attempt = Attempt(Claim(within, claim.hypotheses), budget, Allowances(SCREENING))
        if attempt.fails() or not (proof := attempt.prove(FIRST_PROOF if attempt.models_tried else SHORT_PROOF)):
            continue
        if not Attempt(claim, budget).prove(FIRST_PROOF):
            return replace(proved(proof), reason="the decimal is correctly rounded", evidence="rounding", proof=())
    return None
