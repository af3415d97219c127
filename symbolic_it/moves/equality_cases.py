"""That two laws are equal, because a hypothesis makes the divergence between them 0."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from symbolic_it.core.chain import Chain, Line, Prose
from symbolic_it.core.claims import Relation
from symbolic_it.core.terms import (
    ZERO,
    Alphabet,
    CrossEntropy,
    Divergence,
    Entropy,
    Information,
    LawEntropy,
    Mass,
    Mul,
    Term,
    Var,
)
from symbolic_it.core.unfold import definition_of
from symbolic_it.moves.keys import key
from symbolic_it.moves.link_checks import Found, LinkChecker
from symbolic_it.moves.measures import unfold
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.search import Link, Why
from symbolic_it.moves.shape import TOTALS
from symbolic_it.moves.standard_proofs import nonnegative_terms

_MEASURES = (Entropy, Information, LawEntropy, CrossEntropy, Divergence)
_BY_HYPOTHESIS = Why("substitute", "by hypothesis", "")
_BY_GIBBS = "equality in Gibbs' inequality"
_BY_TANGENT = "the log meets its tangent only at 1"


def by_equality_case(
    goal: Relation, scope: Scope, checker: LinkChecker, chain_of: Callable[[Relation], Found | None]
) -> Found | None:
    """For a `goal` such as `p(x, y) = p(x) p(y)`, which is known to be proved."""
    if goal.op != "=" or (divergence := _divergence(goal, scope)) is None:
        return None
    others = tuple(prop for prop in scope.hypotheses if not prop.has(*_MEASURES))
    if LinkChecker(others, checker.budget, 0).prove(goal):
        return None
    if _is_assumed_zero(divergence, scope):
        return _from_the_tangent(goal, divergence, scope, checker)
    if (vanishes := _vanishing(divergence, scope, checker, chain_of)) is None:
        return None
    groundwork = (vanishes.chain, Prose("This divergence between two laws is 0, and so"))
    return replace(vanishes, chain=_conclusion(goal, _BY_GIBBS), groundwork=groundwork, cited=False)


def _vanishing(
    divergence: Divergence, scope: Scope, checker: LinkChecker, chain_of: Callable[[Relation], Found | None]
) -> Found | None:
    """The chain from `divergence` to 0. It goes through the mutual information that the divergence is, if any."""
    match divergence:
        case Divergence(_, Mass(law, ((one, _), (other, _)), ()), Mul((Mass(given=()), Mass(given=()))), base):
            information = Information((one,), (other,), law=law, base=base)
            links = [Link(divergence, "=", information, Why("fold", "mutual information as a KL divergence", ""))]
            if _is_assumed_zero(information, scope):
                links.append(Link(information, "=", ZERO, _BY_HYPOTHESIS))
            elif rest := chain_of(Relation(information, "=", ZERO)):
                pairs = zip(rest.chain.terms, rest.chain.lines, strict=False)
                links += [Link(before, line.op, line.term, Why("", line.reason, "")) for before, line in pairs]
            if links[1:] and all(checker.check(link.relation) for link in links):
                return checker.found(divergence, links)
    written = divergence if divergence.q.has(Mass) else definition_of(divergence) or divergence
    return chain_of(Relation(written, "=", ZERO))


def _divergence(goal: Relation, scope: Scope) -> Divergence | None:
    """Between the sides of `goal`, in the base of a hypothesis on measures."""
    measures = [part for fact in scope.equations for part in fact.relation.walk() if isinstance(part, _MEASURES)]
    for p, q in (goal.lhs, goal.rhs), (goal.rhs, goal.lhs):
        if measures and isinstance(p, Mass) and not q.has(*TOTALS):
            outcomes = tuple(value for _, value in p.at if isinstance(value, Var))
            if len(outcomes) == len(p.at) and all(isinstance(value.sort, Alphabet) for value in outcomes):
                forward = Divergence(outcomes, p, q, measures[0].base)
                backward = replace(forward, p=q, q=p)
                return backward if _is_assumed_zero(backward, scope) else forward
    return None


def _is_assumed_zero(measure: Term, scope: Scope) -> bool:
    sides = [{key(fact.relation.lhs), key(fact.relation.rhs)} for fact in scope.equations]
    return {key(measure), key(ZERO)} in sides


def _from_the_tangent(goal: Relation, divergence: Divergence, scope: Scope, checker: LinkChecker) -> Found | None:
    unfolded = next(unfold.rewrites(divergence, scope))
    links = [
        Link(ZERO, "=", divergence, _BY_HYPOTHESIS),
        Link(divergence, "=", unfolded.term, Why("unfold", unfolded.reason, "")),
        Link(unfolded.term, "=", nonnegative_terms(divergence), Why("total mass", "both laws sum to 1", "")),
    ]
    if not all(checker.check(link.relation) for link in links):
        return None
    vanishes = checker.found(ZERO, links)
    groundwork = (vanishes.chain, Prose("By the tangent bound no term of this sum is negative. So each is 0, and"))
    return replace(vanishes, chain=_conclusion(goal, _BY_TANGENT), groundwork=groundwork)


def _conclusion(goal: Relation, reason: str) -> Chain:
    return Chain(goal.lhs, (Line("=", goal.rhs, reason),))
