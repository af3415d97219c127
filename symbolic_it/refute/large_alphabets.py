"""Alphabets too large to list: the variables are all equal or all independent, and uniform on a huge set."""

from __future__ import annotations

from dataclasses import replace
from itertools import product
from typing import cast

from symbolic_it.core import terms as t
from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import Claim
from symbolic_it.core.node import Node
from symbolic_it.core.results import Counterexample
from symbolic_it.refute.search import Effort, Refuter, presented
from symbolic_it.render.latex import latex

_BITS = (14, 20, 32, 64, 128, 1024, 2**20)
_WORK = 1000


def _is_plain(variable: Node) -> bool:
    return isinstance(variable, t.RandomVariable) and variable.index is None and not variable.alphabet.continuous


def _in_crowd(tree: Node, size: t.Term, equal: bool) -> Node:
    """The variables are `equal`, or else independent."""

    def entropy(shared: set[t.Variable], given: tuple[t.Variable, ...], base: t.Term) -> t.Term:
        return (int(not given) if equal else len(shared.difference(given))) * t.Log(size, base)

    match tree:
        case t.Size(t.Alphabet(_, False)):
            return size
        case t.Entropy(of, given, ()) if of and all(map(_is_plain, of + given)):
            return entropy(set(of), given, tree.base)
        case t.Information(left, right, given, ()) if left and right and all(map(_is_plain, left + right + given)):
            return entropy(set(left) & set(right), given, tree.base)
        case t.LawEntropy((x,), t.Mass(_, ((variable, value),), ())) if value == x and _is_plain(variable):
            return t.Log(size, tree.base) if x.sort == variable.alphabet else tree
    return tree.map(lambda child: _in_crowd(child, size, equal))


def find_large_counterexample(claim: Claim, budget: Budget) -> Counterexample | None:
    """For claims that speak of laws only through entropies, such as `H(X) <= 100`."""
    variables = [latex(variable) for variable in claim.goal.find(t.RandomVariable)]
    for equal, bits in product((True, False)[: len(variables)], _BITS):
        size = t.TWO**bits
        goal, *hypotheses = (cast(t.Prop, _in_crowd(prop, size, equal)) for prop in (claim.goal, *claim.hypotheses))
        if any(prop.has(t.Alphabet) for prop in (goal, *hypotheses)):
            return None
        if found := Refuter(Claim(goal, tuple(hypotheses)), budget).search(_WORK, Effort.GLANCE):
            example = presented(found)[1]
            law = rf"\text{{{'' if equal else 'independent, each '}uniform on }} {latex(size)} \text{{ outcomes}}"
            return replace(example, values={(" = " if equal else ", ").join(variables): law} | example.values)
    return None
