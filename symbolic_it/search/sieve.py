"""Keeps the search from false subgoals that `samples` is blind to: those with sums, and those that fail at a zero."""

from __future__ import annotations

from typing import Any

from symbolic_it.core import terms as t
from symbolic_it.core.claims import Claim, Relation
from symbolic_it.core.node import Node
from symbolic_it.kernel.polynomial import Value
from symbolic_it.kernel.signset import SIGNS_OF
from symbolic_it.refute.search import fails_plainly
from symbolic_it.search.goals import Goal

WORK = 400


def has_counterexample(goal: Goal) -> bool:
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
