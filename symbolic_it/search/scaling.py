"""Dividing by a positive letter that weights the logs, as the temperature does in `E[r] - beta D(p || q)`."""

from __future__ import annotations

from collections.abc import Iterator

from symbolic_it.core import terms as t
from symbolic_it.kernel.algebra import divide
from symbolic_it.kernel.certificates import Proof, by, scaled
from symbolic_it.kernel.polynomial import Poly
from symbolic_it.kernel.signset import POSITIVE
from symbolic_it.search.goals import Goal


def by_scale(goal: Goal) -> Iterator[Proof]:
    """The tangent bounds take logs with rational weights only."""
    context, gap = goal.context, goal.gap
    with_logs = [monomial for monomial, _ in gap if Poly({monomial: 1}).term.has(t.Log)]
    for atom in gap.atoms if with_logs and gap.term.has(t.Sum, t.Integral) else ():
        letter = Poly.of(atom)
        weights_all = isinstance(atom.term, t.Var) and all((atom, 1) in monomial for monomial in with_logs)
        if not weights_all or not context.sign(letter) <= POSITIVE:
            continue
        if reason := goal.sub(divide(context, gap, letter), cost=0).reason():
            yield by(scaled(letter.term, reason))
