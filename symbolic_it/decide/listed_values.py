"""The forms in which a claim about listed values is decided, and the way back to the claim as it was written."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

from symbolic_it.core import terms as t
from symbolic_it.core.binding import expand_definitions, substitute
from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import MIRRORED, Claim, Definition, Op, Relation
from symbolic_it.core.node import Node
from symbolic_it.core.results import Result, Verdict
from symbolic_it.decide.attempts import LONG_PROOF, Attempt
from symbolic_it.meaning.finite.tabulation import Tabulated
from symbolic_it.render.latex import latex


def as_stated(result: Result, table: Tabulated) -> Result:
    """A verdict on the tabulated claim, in the terms of the original."""
    if result.terms is None:
        return result
    terms = result.terms
    provided = table.provided if result.verdict in (Verdict.PROVED, Verdict.CONDITIONAL) else ()
    terms = replace(
        terms,
        provided=(*provided, *map(table.restored, terms.provided)),
        holds_if=tuple(map(table.restored, terms.holds_if)),
        repair=terms.repair and table.restored(terms.repair),
    )
    return replace(result, provided=(*map(latex, provided), *result.provided), terms=terms)


def with_optima(claim: Claim, budget: Budget) -> Claim:
    """With its value for each extremum that is proved to lie at the uniform law, so that it can be evaluated."""

    def valued(tree: Node) -> Node:
        if not isinstance(tree, t.Extremum):
            return tree.map(valued)
        value = substitute(tree.body, dict.fromkeys(tree.vars, t.ONE / (len(tree.vars) + 1)))
        ranges = tuple(prop for prop in claim.hypotheses if not prop.has(t.Extremum))
        proof = Attempt(Claim(Relation(tree, "=", value), ranges), budget).prove(LONG_PROOF)
        return value if proof is not None and not proof.provided else tree

    return Claim(claim.goal, tuple(p.map(valued) if isinstance(p, Definition) else p for p in claim.hypotheses))


def without_law_extrema(claim: Claim) -> Claim:
    r"""A claim from which this one follows, whatever the alphabets are.

    `\max_{p(x)} F \le c` holds if `F \le c` for every law, and `\ge c` if `F \ge c` for the present one.
    Elsewhere the maximum is some number that is at least `F`.
    """
    if not any(prop.has(t.LawExtremum) for prop in (claim.goal, *claim.hypotheses)):
        return claim
    definitions = [prop for prop in claim.hypotheses if isinstance(prop, Definition)]
    goal = expand_definitions(claim.goal, definitions)
    hypotheses = [expand_definitions(prop, definitions) for prop in claim.hypotheses if prop not in definitions]
    if isinstance(goal, Relation):
        for side, op, other in (goal.lhs, goal.op, goal.rhs), (goal.rhs, MIRRORED[goal.op], goal.lhs):
            if isinstance(side, t.LawExtremum) and op in ("<=", ">=") and len(goal.find(t.LawExtremum)) == 1:
                plain = [prop for prop in hypotheses if not prop.has(t.LawExtremum)]
                if op != _OUTWARDS[side.kind]:
                    return Claim(Relation(side.body, op, other), tuple(plain))
                if not other.has(t.Law):
                    return Claim(Relation(side.body, op, other), tuple(p for p in plain if not p.has(t.Law)))
    extrema = dict.fromkeys(found for prop in (goal, *hypotheses) for found in prop.find(t.LawExtremum))
    letters = {extremum: t.Var(latex(extremum, among=extrema)) for extremum in extrema}

    def named(tree: Node) -> Node:
        return letters[tree] if isinstance(tree, t.LawExtremum) else tree.map(named)

    bounds = [Relation(cast(t.Term, named(e.body)), _OUTWARDS[e.kind], letter) for e, letter in letters.items()]
    return Claim(goal.map(named), (*(prop.map(named) for prop in hypotheses), *bounds))


_OUTWARDS: dict[str, Op] = {"max": "<=", "min": ">="}
