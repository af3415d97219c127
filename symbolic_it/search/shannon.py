"""The linear program over entropies, as a tactic: for one relation of a compound goal, or one case of a `min`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from symbolic_it.core import terms as t
from symbolic_it.core.claims import Claim, relation
from symbolic_it.core.node import Node
from symbolic_it.kernel.certificates import Proof, Shannon, by
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.entropic import Entropic
from symbolic_it.search.entropic.finding import find_entropic
from symbolic_it.search.goals import Goal


def _settled(context: Context, tree: Node) -> Any:
    """With each `min`, `max` and absolute value replaced by the branch that the context picks."""
    tree = tree.map(lambda child: _settled(context, child))
    if isinstance(tree, t.Fn) and tree.name in ("min", "max", "abs"):
        branches = (tree.args[0], -tree.args[0]) if tree.name == "abs" else tree.args
        return next((branch for branch in branches if context.holds(relation(branch, "=", tree))), tree)
    return tree


def by_entropies(goal: Goal) -> Iterator[Proof]:
    if goal.source is not None and goal.source.has(t.Entropy, t.Information):
        statement = _settled(goal.context, goal.source)
        claim = Claim(statement, goal.context.props)
        if isinstance(found := goal.remembered(claim, lambda: find_entropic(claim, goal.context.budget)), Entropic):
            yield by(Shannon(statement, found))
