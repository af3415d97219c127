"""Finds the smallest edit of a refuted relation that is proved."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import MIRRORED, Claim, Op, Relation
from symbolic_it.core.terms import Num, Term
from symbolic_it.decide.attempts import SIDE_PROOF, Attempt, Disproved
from symbolic_it.decide.edits import edited_sides
from symbolic_it.refute.evaluate import varies
from symbolic_it.refute.trials import Refutation

_MOST_EDITS = 250
_MOST_SEARCHES = 14
_MOST_PROOFS = 3
_WEAKER: dict[Op, tuple[Op, ...]] = {"<": ("<=",), ">": (">=",), "=": ("<=", ">="), "!=": ("=",)}


def _times(factor: Fraction, term: Term) -> Term:
    top = term if factor.numerator == 1 else Num(Fraction(factor.numerator)) * term
    return top if factor.denominator == 1 else top / factor.denominator


def _candidates(goal: Relation, found: Refutation | None) -> Iterator[Relation]:
    weaker = [replace(goal, op=op) for op in _WEAKER.get(goal.op, ())]
    if goal.op != "=":
        yield from (*weaker, replace(goal, op=MIRRORED[goal.op]))
    yield from islice(edited_sides(goal), _MOST_EDITS)
    if found and goal.op == "=" and (ratio := found.ratio()) and ratio > 0 and max(ratio.as_integer_ratio()) <= 12:
        yield replace(goal, rhs=Num(ratio * goal.rhs.value) if isinstance(goal.rhs, Num) else _times(ratio, goal.rhs))
    if goal.op == "=":
        yield from weaker


def _is_idle(edited: Relation, goal: Relation, claim: Claim, budget: Budget) -> bool:
    """An edit of a side can make an inequality true by accident. It mends a slip only if the bound is then attained."""
    if edited.op != goal.op or goal.op == "=":
        return False
    strict = replace(edited, op="<" if goal.op in ("<", "<=") else ">")
    if not Attempt(Claim(strict, claim.hypotheses), budget).search(thorough=False):
        return True
    return not any(varies((edited.lhs, edited.rhs), claim.hypotheses, budget))


def find_repair(claim: Claim, disproved: Disproved, budget: Budget) -> Relation | None:
    goal, found = claim.goal, disproved.refutation
    if not isinstance(goal, Relation):
        return None
    plausible = (edited for edited in _candidates(goal, found) if not (found and found.also_fails(edited)))
    proofs = 0
    for edited in islice(plausible, _MOST_SEARCHES):
        attempt = Attempt(Claim(edited, claim.hypotheses), budget)
        if attempt.search(thorough=False) or not attempt.models_tried or _is_idle(edited, goal, claim, budget):
            continue
        if attempt.prove(SIDE_PROOF):
            return edited
        if (proofs := proofs + 1) == _MOST_PROOFS:
            break
    return None
