"""Equations with decimals, which hold at the precision that is written."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import And, Claim, Relation, relation
from symbolic_it.core.node import Node
from symbolic_it.core.results import Code, Result, Verdict
from symbolic_it.core.terms import Mul, Neg, Num, Term
from symbolic_it.decide.attempts import FIRST_PROOF, Attempt
from symbolic_it.decide.reporting import proved
from symbolic_it.refute.evaluate import sampled, varies

_MOST_DECIMALS = 12
_SURELY_ROUNDED = 3  # significant digits. Inside an expression, a shorter decimal such as 0.25 may well be exact.
_FAR_FINER = 1000
_CUT_OFF = Fraction(3, 4)
_IMPRECISE = Result(
    verdict=Verdict.OPEN, reason="the sides differ by about as much as their decimals allow", code=Code.IMPRECISE
)
NOT_NUMBERS = Result(
    verdict=Verdict.OPEN, reason="an approximation is checked only between numbers", code=Code.NOT_CHECKED
)


def rounding(claim: Claim, budget: Budget, is_approximate: bool) -> Result | None:
    """None if the equation is to be taken exactly, as it holds exactly or fails by more than rounding explains."""
    goal = claim.goal
    if not isinstance(goal, Relation) or goal.op != "=":
        return None
    decimals = list(_inexact(goal, is_approximate))
    if len(decimals) > _MOST_DECIMALS:  # the short ones count as exact anyway
        decimals = [(number, unit, share) for number, unit, share in decimals if share]
    if len(decimals) > _MOST_DECIMALS or not (decimals or is_approximate):
        return None
    gap: Term = goal.lhs - goal.rhs
    moved = [_with_value(gap, number, number.value + unit) for number, unit, _ in decimals]
    values, *others = sampled([gap, *moved], claim.hypotheses, budget)
    if values and not any(values):
        return None
    if not values or varies(values) or not decimals or not all(math.isfinite(row[0]) for row in (values, *others)):
        return NOT_NUMBERS if is_approximate and not Attempt(claim, budget).prove(FIRST_PROOF) else None
    effects = [Fraction(abs(row[0] - values[0])) for row in others]  # of one unit in the last place
    allowed = sum(effect * share for effect, (_, _, share) in zip(effects, decimals, strict=True))
    # A number that was cut off is too small, so the range that it stands for lies a quarter of a unit higher.
    shift = sum(
        (row[0] - values[0]) / 4 for row, (_, _, share) in zip(others, decimals, strict=True) if share == _CUT_OFF
    )
    low, high = (Num(Fraction(f"{float(end) - shift:.4e}")) for end in (-allowed, allowed))
    if low.value < values[0] < high.value:
        proof = Attempt(
            Claim(And((relation(gap, ">=", low), relation(gap, "<=", high))), claim.hypotheses), budget
        ).prove(FIRST_PROOF)
        if proof is None:
            return _IMPRECISE
        reason = "it holds at the precision that is written"
        return replace(proved(proof), reason=reason, code=Code.ROUNDING, evidence="rounding", proof=())
    loose = [
        effect for effect, (number, _, share) in zip(effects, decimals, strict=True) if share or _digits(number) > 1
    ]
    may_add_up = is_approximate or len(loose) > 1  # as errors do when a number is rounded twice
    # The zeros of `\approx 1000` may only hold places.
    round_off = sum(effect * _round_off(number) for effect, (number, _, _) in zip(effects, decimals, strict=True))
    # A result that is far finer than its inputs was worked out from their exact values, so nothing was rounded twice.
    units = [unit for number, unit, _ in decimals if number is _result_in(goal.rhs)]
    is_machine_made = not is_approximate and any(unit * _FAR_FINER < sum(loose) for unit in units)
    slack = sum(loose) * (1 if is_machine_made else 2)
    return _IMPRECISE if may_add_up and abs(values[0]) <= max(slack, round_off) else None


def _round_off(number: Num) -> int:
    digits = "" if number.decimal or not number.value else str(number.value)
    return int(10 ** (len(digits) - len(digits.rstrip("0")))) // 2


def _inexact(goal: Relation, is_approximate: bool) -> Iterator[tuple[Num, Fraction, Fraction]]:
    """Each number that may be rounded, the unit of its last place, and by what share of that it may be off."""
    for side, other in (goal.lhs, goal.rhs), (goal.rhs, goal.lhs):
        result = _result_in(side)
        has_rounded_input = any(number.decimal and _digits(number) >= _SURELY_ROUNDED for number in other.find(Num))
        is_loose = is_approximate or (has_rounded_input and result is not None and _digits(result) >= _SURELY_ROUNDED)
        for number in (part for part in side.walk() if isinstance(part, Num)):
            places = (number.decimal or "").partition(".")[2]
            is_whole_result = is_loose and number is result and number.value.denominator == 1
            if (places.isdecimal() or is_whole_result) and (number is result or number not in other.find(Num)):
                # A result may have been cut off instead of rounded, if it is long enough for that not to matter.
                is_long = _digits(number) >= _SURELY_ROUNDED
                share = _CUT_OFF if number is result and (is_long or is_approximate) else Fraction(1, 2)
                yield number, Fraction(1, 10 ** len(places)), share if number is result or is_long else Fraction(0)


def _result_in(side: Term) -> Num | None:
    r"""The number that is all of a side, but for a sign, a `\%` or a power of ten."""
    if isinstance(side, Neg):
        return _result_in(side.arg)
    if isinstance(side, Mul) and len(side.factors) == 2 and all(n.decimal is None for n in side.factors[1].find(Num)):
        is_scale = side.factors[1].find(Num)[:1] in ([Num(Fraction(10))], [Num(Fraction(1, 100))])
        return _result_in(side.factors[0]) if is_scale else None
    return side if isinstance(side, Num) else None


def _digits(number: Num) -> int:
    return len((number.decimal or str(number.value)).replace(".", "").lstrip("0"))


def _with_value(term: Term, number: Num, value: Fraction) -> Term:
    def changed(part: Node) -> Node:
        return Num(value) if part is number else part.map(changed)

    return term.map(changed)
