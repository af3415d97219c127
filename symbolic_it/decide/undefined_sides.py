"""A side that is defined nowhere, as `ln ln(1 - x^2)`. Such a step claims nothing, but in a document it is an error."""

from __future__ import annotations

from symbolic_it.core.binding import free_vars
from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import NEGATED, Claim, Relation
from symbolic_it.core.results import Code, Counterexample, Result, Verdict
from symbolic_it.core.terms import Pow, is_infinite
from symbolic_it.decide.attempts import Attempt, proof_of_guess
from symbolic_it.kernel.definedness import conditions
from symbolic_it.refute.search import Effort
from symbolic_it.render.text import text

_UNDEFINED = r"\text{undefined}"
_MOST_CONDITIONS = 6


def undefined_side(claim: Claim, budget: Budget) -> Result | None:
    """Refutes a step if one side needs something that is proved never to hold, while the other side has a value."""
    goal = claim.goal
    if not isinstance(goal, Relation) or any(map(is_infinite, (goal.lhs, goal.rhs))):  # `1/0` may be meant as a limit
        return None
    for name, side, other in ("right", goal.rhs, goal.lhs), ("left", goal.lhs, goal.rhs):
        needs = [need for need in conditions(side, claim.hypotheses) if isinstance(need, Relation)]
        # `(-1)^n` has a value where `n` is whole, and only words may say that it is.
        bases = {power.base for power in side.find(Pow) if free_vars(power.exponent)}
        for need in [need for need in needs if need.lhs not in bases][:_MOST_CONDITIONS]:
            if not proof_of_guess(Claim(Relation(need.lhs, NEGATED[need.op], need.rhs), claim.hypotheses), budget):
                continue
            if need.op == ">" and proof_of_guess(Claim(Relation(need.lhs, "=", need.rhs), claim.hypotheses), budget):
                return None  # the log of 0, which people take in the limit
            # Any case in which the other side has a value refutes that it is less than itself.
            if found := Attempt(Claim(Relation(other, "<", other), claim.hypotheses), budget).refute(Effort.QUICK):
                values, value = found.counterexample.values, found.counterexample.lhs
                example = Counterexample(values, *((value, _UNDEFINED) if name == "right" else (_UNDEFINED, value)))
                reason = f"the {name} side is never defined: it needs {text(need)}, which never holds"
                return Result(
                    verdict=Verdict.REFUTED,
                    reason=reason,
                    code=Code.NEVER_DEFINED,
                    evidence="counterexample",
                    counterexample=example,
                )
    return None
