"""Keeps the search from subgoals that are false. Nothing here decides a verdict."""

from __future__ import annotations

from typing import Any

from symbolic_it.core import terms as t
from symbolic_it.core.claims import Claim, Relation
from symbolic_it.core.node import Node
from symbolic_it.hints.witnesses import leaves, region_of, witnessed
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.polynomial import LARGE, Poly, Value
from symbolic_it.kernel.signset import NEGATIVE, SIGNS_OF
from symbolic_it.refute.search import fails_plainly
from symbolic_it.search.goals import Goal

WORK = 400
POINTS = 24
_FREE = (t.Var, t.Apply, t.Const, t.Mass)  # a sum, say, has bounds that no fact states


def looks_false(context: Context, gap: Poly) -> bool:
    """Whether the gap is negative at some values of its letters that meet the known facts."""
    if not all(isinstance(leaf.term, _FREE) and leaf is not LARGE for leaf in leaves(gap)):
        return False
    region = region_of(context, gap)
    is_free = region is not None and all(isinstance(letter.term, _FREE) for letter in region.letters)
    return is_free and witnessed(context, gap, NEGATIVE, POINTS) >= NEGATIVE


def has_counterexample(goal: Goal) -> bool:
    """For the goals that `looks_false` is blind to, by the refuter."""
    context = goal.context
    if not goal.gap.term.has(t.Sum, t.Integral, t.Indicator, t.Size):
        return False
    bounds = [
        Relation(gap.term, op, t.ZERO)
        for known in context.bounds.values()
        for gap, signs in known
        for op in SIGNS_OF
        if SIGNS_OF[op] == signs
    ]
    claim = Claim(_plain(goal.relation), tuple(map(_plain, (*context.props, *bounds))))
    return fails_plainly(claim, context.budget.part(WORK))


def _plain(tree: Node) -> Any:
    """Without the kernel's own notation, in which a log is that of the absolute value."""
    match tree:
        case Value(inner):
            return _plain(inner)
        case t.Log(Value(inner), base) if not isinstance(inner, t.Mass | t.Num | t.Const):
            return t.Log(t.Fn("abs", (_plain(inner),)), base)
    return tree.map(_plain) if tree.has(Value) else tree
