"""From a proved claim to a short chain, every link of which the kernel has checked."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from symbolic_it.core.budget import Budget
from symbolic_it.core.chain import Chain, Line
from symbolic_it.core.claims import Claim, Op, Relation
from symbolic_it.core.terms import ZERO, Add, Derivative, Information, Mass, Prop, Term
from symbolic_it.core.unfold import MEASURES
from symbolic_it.moves.certified import by_joint_entropies, by_slopes
from symbolic_it.moves.entropy_space import entropy_space
from symbolic_it.moves.keys import key
from symbolic_it.moves.polish import polished
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.search import Link, Search, Space, Why
from symbolic_it.moves.settle import settled
from symbolic_it.moves.shannon import variables_in
from symbolic_it.moves.shape import add, negate, summands
from symbolic_it.moves.term_space import TermSpace
from symbolic_it.render.latex import latex
from symbolic_it.search.prover import Proved, find_proof

S = TypeVar("S")
STRICT: dict[Op, Op] = {"<=": "<", ">=": ">"}
_MOST_LINKS = 14
_SEARCH_WORK, _DEEPER_WORK = 70_000, 50_000
_LINK_WORK, _MOST_LINK_WORK = 3000, 30_000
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


@dataclass(frozen=True)
class Found:
    chain: Chain
    provided: tuple[Prop, ...]  # what the middle lines need beyond the claim's own conditions
    converges: bool
    cited: bool  # the claim is a standard theorem, and the chain only says so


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
        self.known = (*hypotheses, *proof.provided)
        self.scope = Scope(hypotheses, (goal.lhs, goal.rhs))
        self.entropies = entropy_space(goal, self.scope)
        self.refused: set[frozenset[Term]] = set()
        self.checked: dict[Relation, Proved | None] = {goal: replace(proof, provided=())}
        # A link may be as hard as the claim. But proofs that fail are slow, so each leaves less for the next.
        self.spare_work = min(3 * _LINK_WORK + 2 * effort, _MOST_LINK_WORK)

    def find(self, strict: bool) -> Found | None:
        links = self._chain(math.inf, _SEARCH_WORK)
        # A chain that only cites the claim derives nothing, so look again among the theorems that come before it.
        while links is not None and (level := _cited_level(links)):
            if (deeper := self._chain(level, _DEEPER_WORK)) is None:
                break
            links = deeper
        if links is None:
            return None
        links = self._sharpened(links) if strict else links
        proofs = [proof for link in links if (proof := self._check(link.relation))]
        provided = tuple(dict.fromkeys(condition for proof in proofs for condition in proof.provided))
        chain = Chain(self.goal.lhs, tuple(Line(link.op, link.after, link.why.reason) for link in links))
        return Found(chain, provided, any(proof.converges for proof in proofs), _cited_level(links) > 0)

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
        links = links or self._finished(by_slopes(goal, facts, self.scope, lambda claim: bool(self._check(claim))))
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
            if link.op in STRICT and self._check(strict):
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
            wrong = next((link for link in links if self._check(link.relation) is None), None)
            if wrong is None:
                return None
            self.refused.add(frozenset([wrong.before, wrong.after]))
        return None

    def _finished(self, links: list[Link]) -> list[Link] | None:
        """The links as they are printed, if they are few and the kernel accepts each."""
        if not links:
            return None
        links = polished(links, self.goal.lhs, self.goal.rhs)
        return links if len(links) <= _MOST_LINKS and all(self._check(link.relation) for link in links) else None

    def _check(self, relation: Relation) -> Proved | None:
        """A link may not narrow the claim, except to outcomes that can occur."""
        if relation not in self.checked:
            proof = self._prove(relation)
            further = [c for c in proof.provided if _says_possible(c) or not self._prove(c)] if proof else []
            acceptable = proof and all(map(_says_possible, further))
            self.checked[relation] = replace(proof, provided=tuple(further)) if proof and acceptable else None
        return self.checked[relation]

    def _prove(self, statement: Prop) -> Proved | None:
        allowance = self.budget.part(max(_LINK_WORK, self.spare_work))
        before = allowance.left
        proof = find_proof(Claim(statement, self.known), allowance)
        if isinstance(proof, Proved):
            return proof
        self.spare_work -= before - allowance.left
        return None


def _strictly(why: Why) -> str:
    if why.move == "bound":  # it quotes the hypothesis
        return why.reason
    if why.reason.startswith("the term "):
        return why.reason.replace("is nonnegative", "is positive")
    return f"{why.reason}, which is strict here"


def _says_possible(condition: Prop) -> bool:
    return all(isinstance(part.lhs, Mass) and part.op == ">" for part in condition.find(Relation))


def _cited_level(links: list[Link]) -> int:
    """The level of the theorem that the chain merely restates, or 0."""
    match [link.why for link in links if link.why.move not in ("unfold", "fold")]:
        case [why] if len(links) == 1 or why.move not in _OF_ANALYSIS:
            on_information = why.move == "gibbs" and any(
                end.has(Information) for end in (links[0].before, links[-1].after)
            )
            return 0 if on_information else why.level
    return 0
