"""Finds the smallest edit of a refuted relation that is proved."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice, starmap
from typing import NamedTuple

from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import MIRRORED, Claim, Op, Relation
from symbolic_it.core.results import Edit
from symbolic_it.core.terms import ZERO, Add, Div, Fn, Mul, Num, Term
from symbolic_it.decide.attempts import FIRST_PROOF, SIDE_PROOF, Attempt, Disproved
from symbolic_it.decide.edits import edited_sides, is_sensible
from symbolic_it.refute.evaluate import varies
from symbolic_it.refute.search import Effort
from symbolic_it.refute.trials import Refutation

_MOST_SEARCHES = 8
_MOST_PROOFS = 2
_WEAKER: dict[Op, tuple[Op, ...]] = {"<": ("<=",), ">": (">=",), "=": ("<=", ">="), "!=": ("=",)}


def _times(factor: Fraction, term: Term) -> Term:
    match term:
        case Num(value):
            return Num(factor * value)
        case Div(top, Num(value)):
            return _times(factor / value, top)
        case Mul((Num(value), *rest)):
            return _times(factor * value, rest[0] if len(rest) == 1 else Mul(tuple(rest)))
    top = term if factor.numerator == 1 else Num(Fraction(factor.numerator)) * term
    return top if factor.denominator == 1 else top / factor.denominator


class Repair(NamedTuple):
    edit: Edit
    goal: Relation


def _candidates(goal: Relation, found: Refutation | None) -> Iterator[Repair]:
    weaker = [Repair(Edit.WEAKER, replace(goal, op=op)) for op in _WEAKER.get(goal.op, ())]
    if goal.op != "=":
        yield from (*weaker, Repair(Edit.DIRECTION, replace(goal, op=MIRRORED[goal.op])))
    yield from starmap(Repair, edited_sides(goal))
    if found and goal.op == "=" and (ratio := found.ratio()) and ratio > 0 and max(ratio.as_integer_ratio()) <= 12:
        yield Repair(Edit.FACTOR, replace(goal, rhs=_times(ratio, goal.rhs)))
    if goal.op == "=":
        yield from weaker


def _is_idle(edited: Relation, attempt: Attempt) -> bool:
    """Many edits make an inequality true by accident. One mends a slip only if the bound is then sharp."""
    if edited.op in ("=", "!="):
        return False
    if not any(map(varies, attempt.refuter.sides_seen())):
        return True
    sides = (edited.lhs, edited.rhs)
    if any(isinstance(a, Add) and b in a.terms for a, b in (sides, sides[::-1])):
        return True
    above = edited.op in (">", ">=")
    tie = replace(edited, op=">" if above else "<")
    margin = Fn("abs", (edited.rhs,)) / 2
    sharper = tie if edited.rhs == ZERO else replace(edited, rhs=edited.rhs + (margin if above else -margin))
    goals = dict.fromkeys((tie, sharper))
    return not all(Attempt(replace(attempt.claim, goal=goal), attempt.budget).fails() for goal in goals)


def find_repair(claim: Claim, disproved: Disproved, budget: Budget) -> Repair | None:
    return next(repairs(claim, disproved, budget), None)


def repairs(claim: Claim, disproved: Disproved, budget: Budget) -> Iterator[Repair]:
    """The likeliest first."""
    goal, found = claim.goal, disproved.refutation
    if not isinstance(goal, Relation):
        return
    proofs, sieves = 0, [model for model in (found, disproved.found) if isinstance(model, Refutation)]
    candidates = (
        repair for repair in _sifted(_candidates(goal, found), sieves, budget) if is_sensible(repair.goal, goal)
    )
    for edit, edited in islice(candidates, _MOST_SEARCHES):
        attempt = Attempt(Claim(edited, claim.hypotheses), budget)
        only_the_sign = goal.op != "=" and edited.op != goal.op
        if other := attempt.refute(Effort.GLANCE):
            sieves += [other.found] if isinstance(other.found, Refutation) else []
            continue
        if attempt.fails() or not attempt.models_tried or (not only_the_sign and _is_idle(edited, attempt)):
            continue
        if attempt.prove(FIRST_PROOF if only_the_sign else SIDE_PROOF):
            yield Repair(edit, edited)
        elif (proofs := proofs + 1) == _MOST_PROOFS:
            break


def _sifted(candidates: Iterator[Repair], sieves: list[Refutation], budget: Budget) -> Iterator[Repair]:
    """Those that fail in none of the models and hold in one. The caller adds models as it goes.

    A counterexample is plain, with zeros and ones: many a wrong edit holds in it, and the right one may have no value.
    """
    for repair in candidates:
        answers = []
        for sieve in sieves:
            answers.append(sieve.says(repair.goal, budget))
            if answers[-1] is False:
                break
        else:
            if any(answers) or not answers:
                yield repair
