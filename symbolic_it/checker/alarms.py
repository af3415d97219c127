"""Which false steps are reported. One that the author may have had a reason for is left open."""

from __future__ import annotations

import re
from collections.abc import Sequence

from symbolic_it.checker.symbols import Gap, is_closed
from symbolic_it.core.binding import expand_definitions, free_vars
from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import Claim, Definition, Relation
from symbolic_it.core.results import Result, Verdict
from symbolic_it.core.terms import (
    ONE,
    ZERO,
    Div,
    Expectation,
    Integral,
    Law,
    Log,
    Mass,
    Num,
    Prop,
    Sum,
    Var,
)
from symbolic_it.decide.attempts import Attempt
from symbolic_it.decide.usual import as_probabilities
from symbolic_it.refute.evaluate import sampled, varies
from symbolic_it.render.latex import latex
from symbolic_it.render.text import plain as plain_text

ALARMS = (Verdict.REFUTED, Verdict.CONDITIONAL)
_SIGNS_NUMBERS_AND_INDICES = re.compile(r"[-+\d\s()]|\\left|\\right|(?<![A-Za-z\\])[ijkxyz](?![A-Za-z])")


def held_back(claim: Claim, result: Result, gaps: Sequence[Gap]) -> Result:
    """The verdict of a step, given what the text leaves unsettled about it."""
    if result.verdict not in ALARMS and not is_false_as_read(result):
        return result
    if result.verdict is Verdict.CONDITIONAL and _needs_only_its_divisors(claim.goal, result.holds_if):
        reason = f"it holds if {' and '.join(map(plain_text, result.holds_if))}, and divides by zero otherwise"
        return Result(verdict=Verdict.OPEN, reason=reason, holds_if=result.holds_if)
    if result.verdict is Verdict.REFUTED and _is_lost_in_rounding(claim):
        return Result(verdict=Verdict.OPEN, reason="the sides differ by no more than their decimals allow")
    if result.verdict in ALARMS and (_is_slip(claim.goal, result) or _has_stray_outcome(claim.goal)):
        return result
    if result.verdict is Verdict.REFUTED and _evaluates_an_example(claim):
        gaps = [Gap("the formulas do not give all the numbers of this example")]
    if result.verdict is Verdict.REFUTED and _may_lack_only_ranges(claim):
        gaps = [Gap("it seems to hold where its letters are probabilities")]
    strict = [gap for gap in gaps if not gap.allows_conditional]
    if not (gaps := strict if result.verdict is Verdict.CONDITIONAL else [*strict, *gaps]):
        return result
    return Result(verdict=Verdict.OPEN, reason=f"it does not hold in general, but {gaps[0].cause}")


def _is_slip(goal: Prop, result: Result) -> bool:
    """Whether the step is proved with another sign, number or index. No hypothesis in words looks like that."""
    written, repaired = (_SIGNS_NUMBERS_AND_INDICES.sub("", text) for text in (latex(goal), result.repair or "?"))
    return written == repaired


def _has_stray_outcome(goal: Prop) -> bool:
    r"""The `p(y)` of `\sum_x p(y) \log p(x)`, whose variable is nowhere else in the step."""
    masses, free = goal.find(Mass), free_vars(goal)
    summed = {mass for part in goal.walk() if isinstance(part, Sum | Integral) for mass in part.find(Mass)}
    for mass in summed:
        (variable, value), *others = (*mass.at, *mass.given)
        uses = sum(part == variable for part in goal.walk())
        if not others and isinstance(value, Var) and value in free and uses == 1 and len(masses) > 1:
            return True
    return False


def is_false_as_read(result: Result) -> bool:
    """Whether an open verdict stands for a counterexample that may not be reported."""
    return result.reason.startswith("not proved; it fails")


def is_borne_out(result: Result) -> bool:
    """Whether an open step has passed numeric trials."""
    return "no counterexample in" in result.reason


def _evaluates_an_example(claim: Claim) -> bool:
    """Whether a measure that the hypotheses do not fix is equated with a number, other than the 0 or 1 of a theorem."""
    goal = claim.goal
    if not isinstance(goal, Relation) or goal.op != "=" or not goal.has(Law):
        return False
    for quantity, number in ((goal.lhs, goal.rhs), (goal.rhs, goal.lhs)):
        if is_closed(number) and number not in (ZERO, ONE):
            return varies(sampled([quantity], claim.hypotheses, Budget())[0])
    return False


def _may_lack_only_ranges(claim: Claim) -> bool:
    """Whether an inequality in some `p` and `1 - p` survives the trials in which `p` is a probability."""
    if not isinstance(claim.goal, Relation) or claim.goal.op in ("=", "!="):
        return False
    definitions = [prop for prop in claim.hypotheses if isinstance(prop, Definition)]
    ranges = as_probabilities(expand_definitions(claim.goal, definitions))
    return bool(ranges) and Attempt(Claim(claim.goal, (*claim.hypotheses, *ranges)), Budget()).is_plausible()


def _is_lost_in_rounding(claim: Claim) -> bool:
    """Whether an equation fails only in the last digit of a long decimal, as after truncating or rounding twice."""
    goal = claim.goal
    places = [len(number.decimal.partition(".")[2]) for number in goal.find(Num) if number.decimal]
    if not isinstance(goal, Relation) or goal.op != "=" or len(places) < 2 or max(places) < 3:
        return False
    differences = sampled([goal.lhs - goal.rhs], claim.hypotheses, Budget())[0]
    return bool(differences) and all(abs(difference) <= 2 * 10 ** -max(places) for difference in differences)


def _needs_only_its_divisors(goal: Prop, conditions: Sequence[str]) -> bool:
    """Whoever cancels `p(x) / p(x)` outside a log takes that mass to be positive, and need not be told off for it."""
    inside_logs = [part for log in goal.find(Log) if not log.has(Sum, Integral, Expectation) for part in log.find(Div)]
    divisors = [mass for part in goal.find(Div) if part not in inside_logs for mass in part.bottom.find(Mass)]
    heads = tuple(latex(mass).partition("(")[0] + "(" for mass in divisors)
    return all(condition.startswith(heads) and ") > 0" in condition for condition in conditions)
