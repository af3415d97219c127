"""The upper limit of a sum is read as a count from 1. Where it may be 0, that case needs a trial of its own."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from symbolic_it.checker.deciding import Decider, Outcome
from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.claims import Claim, Definition, Relation, relation
from symbolic_it.core.matrices import has_matrices
from symbolic_it.core.results import Code, Result, Verdict
from symbolic_it.decide.steps import Task
from symbolic_it.meaning.declarations import Premise
from symbolic_it.render.latex import latex
from symbolic_it.syntax.formula.tree import Sym, spelling

_FROM_ZERO = re.compile(r"(>=|=)0(,.*)?|\\in(\\\{0,.*|\\mathbb\{[NZ]\}_\{?(>=)?0\}?)")


def with_zero_counts(proof: Outcome, premises: Callable[[], list[Premise]], decider: Decider) -> Result:
    """A step that fails at 0 is open if a premise allows that. If only a sum from 0 suggests it, the proof says so."""
    claim, result = proof.case.claim, proof.result
    if not isinstance(claim.goal, Relation) or claim.goal.has(t.Law) or has_matrices(claim):
        return result  # no sequence of variables and no matrix is empty
    ends = {span.high for span in claim.goal.find(t.Range) if span.low == t.ZERO}
    counts = [var for var in free_vars(claim.goal) if var.sort is t.Sort.COUNT]
    for count in sorted(counts, key=lambda var: var.name):
        said = next((premise for premise in premises() if _allows_zero(premise, count.name)), None)
        if (said is None and count not in ends) or not _fails_at_zero(claim, count, decider):
            continue
        if said is not None:
            reason = f"it holds from `{count.name} = 1`, but not at 0, which {said} allows"
            return Result(verdict=Verdict.OPEN, reason=reason, code=Code.DEGENERATE)
        result = replace(result, provided=(*result.provided, latex(relation(count, ">=", 1))))
    return result


def _allows_zero(premise: Premise, letter: str) -> bool:
    left, right = (member.tree for member in premise.chain.members[:2])
    sign = premise.chain.signs[0].name
    if right == Sym(letter) and sign == "<=":
        return spelling(left) == "0"
    return left == Sym(letter) and _FROM_ZERO.fullmatch(sign + spelling(right)) is not None


def _fails_at_zero(claim: Claim, count: t.Var, decider: Decider) -> bool:
    if any(isinstance(prop, Definition) and prop.head == count for prop in claim.hypotheses):
        return False  # the proof is about the value that it has
    goal, *hypotheses = (substitute(prop, {count: t.ZERO}) for prop in (claim.goal, *claim.hypotheses))
    return decider.claims([Claim(goal, tuple(hypotheses))], Task.GLANCE)[1].code is Code.FAILS_AS_READ
