"""From a proved claim to a short chain, every link of which the kernel has checked."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from symbolic_it.core.budget import Budget
from symbolic_it.core.claims import Claim, Definition, Op, Relation
from symbolic_it.core.terms import ZERO, Add, Derivative, Information, Prop, Term, Var
from symbolic_it.core.unfold import MEASURES
from symbolic_it.moves.certified import by_joint_entropies, by_least_gap, by_slopes
from symbolic_it.moves.entropy_space import entropy_space
from symbolic_it.moves.equality_cases import by_equality_case
from symbolic_it.moves.keys import key
from symbolic_it.moves.link_checks import LINK_WORK, Found, LinkChecker
from symbolic_it.moves.polish import polished, without_detours
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.search import Link, Search, Space, Why
from symbolic_it.moves.settle import settled
from symbolic_it.moves.shannon import variables_in
from symbolic_it.moves.shape import add, negate, summands
from symbolic_it.moves.standard_proofs import StandardProof, standard_proof
from symbolic_it.moves.term_space import TermSpace
from symbolic_it.render.latex import latex
from symbolic_it.search.prover import Proved, find_proof

S = TypeVar("S")
STRICT: dict[Op, Op] = {"<=": "<", ">=": ">"}
_MOST_LINKS = 14
_SEARCH_WORK, _DEEPER_WORK = 70_000, 50_000
_MOST_LINK_WORK = 30_000
_MOST_RETRIES = 5
_MOST_UNFOLDED = 6  # random variables; a sum over more of them is no short line
_REORDER = Why("reorder", "the same terms, in another order or notation", "")
# To apply one of these to the definition of a measure is a derivation, and not the same theorem in other words.
_OF_ANALYSIS = (
    "tangent bound",
    "lower tangent bound",
    "weighted tangent bound",
    "exp bound",
    "jensen",
    "log-sum",
    "cauchy-schwarz",
)


def chain_for(claim: Claim, budget: Budget) -> Found | None:
    """None unless `claim` is an equation or an inequality that is proved, and a short chain is found for it."""
    goal, allowance = claim.goal, budget.part(_MOST_LINK_WORK)
    if not isinstance(goal, Relation) or goal.op == "!=":
        return None
    if not isinstance(proof := find_proof(claim, allowance), Proved):
        return None
    weak = next((op for op, strict in STRICT.items() if strict == goal.op), goal.op)
    effort = _MOST_LINK_WORK - allowance.left
    return find_chain(replace(goal, op=weak), claim.hypotheses, proof, effort, budget, strict=weak != goal.op)


def find_chain(
    goal: Relation, hypotheses: Sequence[Prop], proof: Proved, effort: float, budget: Budget, strict: bool = False
) -> Found | None:
    """None if no short chain is found. `goal` is `=`, `<=` or `>=`, and its `proof` took `effort` units of work.

    With `strict`, the sides are known to differ, and the links that show so get a strict sign.
    """
    return _Finder(goal, hypotheses, proof, effort, budget).find(strict)


class _Finder:
    def __init__(
        self, goal: Relation, hypotheses: Sequence[Prop], proof: Proved, effort: float, budget: Budget
    ) -> None:
        self.goal, self.proof, self.budget = goal, proof, budget
        self.scope = Scope(hypotheses, (goal.lhs, goal.rhs))
        self.entropies = entropy_space(goal, self.scope)
        self.refused: set[frozenset[Term]] = set()
        # A link may be as hard as the claim.
        spare_work = min(3 * LINK_WORK + 2 * effort, _MOST_LINK_WORK)
        self.checker = LinkChecker((*hypotheses, *proof.provided), budget, spare_work)
        self.checker.checked[goal] = replace(proof, provided=())

    def find(self, strict: bool) -> Found | None:
        if found := by_equality_case(self.goal, self.scope, self.checker, self._chain_of):
            return found
        links = self._chain(math.inf, _SEARCH_WORK)
        definitions: tuple[Definition, ...] = ()
        # A chain that only cites the claim derives nothing, so look again among the theorems that come before it.
        while links is not None and (level := _cited_level(links)):
            if standard := self._standard(links):
                links, definitions = standard
            elif deeper := self._chain(level, _DEEPER_WORK):
                links = deeper
            else:
                break
        if links is None:
            return by_least_gap(self.goal, self.proof.facts, self.scope, self.checker)
        links = self._sharpened(links) if strict else links
        found = self.checker.found(self.goal.lhs, links)
        return replace(found, cited=_cited_level(links) > 0, definitions=definitions)

    def _chain_of(self, relation: Relation) -> Found | None:
        return chain_for(Claim(relation, tuple(self.scope.hypotheses)), self.budget)

    def _standard(self, links: list[Link]) -> StandardProof | None:
        """`links` with the classroom proof for the one that cites a theorem."""
        place = next(place for place, link in enumerate(links) if not _is_definition(link))
        if (proof := standard_proof(links[place], self.scope)) is None:
            return None
        links = without_detours([*links[:place], *proof.links, *links[place + 1 :]])
        checker = LinkChecker((*self.checker.known, *proof.definitions), self.budget, _MOST_LINK_WORK)
        if not all(checker.check(link.relation) for link in links):
            return None
        self.checker = checker
        return proof._replace(links=links)

    def _chain(self, ceiling: float, work: int) -> list[Link] | None:
        """By the first of the ways in turn that gives a chain."""
        goal, space, facts = self.goal, self.entropies, self.proof.facts
        if key(goal.lhs) == key(goal.rhs):
            return self._finished([Link(goal.lhs, "=", goal.rhs, _REORDER)])
        if space and not space.covers([fact for _, fact in facts]):
            return None
        if space and space.key(space.start) != space.key(space.end):
            if links := self._search(space, space.start, space.end, ceiling, work):
                return links
            if ceiling == math.inf and (links := self._finished(by_joint_entropies(space, facts))):
                return links
        if len(set(variables_in(goal))) > _MOST_UNFOLDED:
            return None
        by_calculus = any(fact.has(Derivative) for _, fact in facts)
        space_of_terms = TermSpace(self.scope, goal.op, ceiling)
        links = self._search(space_of_terms, goal.lhs, goal.rhs, ceiling, work // 3 if by_calculus else work)
        links = links or self._finished(by_slopes(goal, facts, self.scope, self.checker.check))
        return links or (self._by_difference(work // 3) if ceiling == math.inf else None)

    def _by_difference(self, work: int) -> list[Link] | None:
        """Write the start as the end plus a difference, and find the sign of that."""
        start, op, end = self.goal.parts
        if op == "=" or ZERO in (start, end) or self.goal.has(*MEASURES):
            return None
        difference = settled(add([start, *map(negate, summands(end))]))
        space = TermSpace(Scope(self.scope.hypotheses, (difference, ZERO)), op, math.inf)
        if not (links := Search(space, op, math.inf, set()).run(difference, ZERO, self.budget.part(work))):
            return None

        def line(rest: Term) -> Term:
            return end if rest == ZERO else Add((*summands(end), rest))

        first = Link(start, "=", line(links[0].before), Why("difference", f"add and subtract ${latex(end)}$", ""))
        return self._finished([first, *(Link(line(k.before), k.op, line(k.after), k.why) for k in links)])

    def _sharpened(self, links: list[Link]) -> list[Link]:
        """With a strict sign wherever the kernel proves one."""
        sharp = []
        for link in links:
            strict = Relation(link.before, STRICT.get(link.op, link.op), link.after)
            if link.op in STRICT and self.checker.check(strict):
                link = Link(link.before, strict.op, link.after, link.why._replace(reason=_strictly(link.why)))
            sharp.append(link)
        return sharp

    def _search(self, space: Space[S], start: S, end: S, ceiling: float, work: int) -> list[Link] | None:
        budget = self.budget.part(work)
        for _ in range(_MOST_RETRIES):
            links = Search(space, self.goal.op, ceiling, self.refused).run(start, end, budget)
            if not links:
                return None
            if finished := self._finished(links):
                return finished
            wrong = next((link for link in links if self.checker.check(link.relation) is None), None)
            if wrong is None:
                return None
            self.refused.add(frozenset([wrong.before, wrong.after]))
        return None

    def _finished(self, links: list[Link]) -> list[Link] | None:
        """The links as they are printed, if they are few and the kernel accepts each."""
        if not links:
            return None
        links = polished(links, self.goal.lhs, self.goal.rhs)
        return links if len(links) <= _MOST_LINKS and all(self.checker.check(link.relation) for link in links) else None


def _strictly(why: Why) -> str:
    if why.move == "bound":  # it quotes the hypothesis
        return why.reason
    if why.reason.startswith("the term "):
        return why.reason.replace("is nonnegative", "is positive")
    return f"{why.reason}, which is strict here"


def _is_definition(link: Link) -> bool:
    names = link.why.move == "substitute" and any(isinstance(side, Var) for side in (link.before, link.after))
    return names or link.why.move in ("unfold", "fold")


def _cited_level(links: list[Link]) -> int:
    """The level of the theorem that the chain merely restates, or 0."""
    match [link.why for link in links if not _is_definition(link)]:
        case [why] if len(links) == 1 or why.move not in _OF_ANALYSIS:
            on_information = why.move == "gibbs" and any(
                end.has(Information) for end in (links[0].before, links[-1].after)
            )
            return 0 if on_information else why.level
    return 0
