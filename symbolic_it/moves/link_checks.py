"""The kernel's verdict on each link of a chain."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from symbolic_it.core.budget import Budget
from symbolic_it.core.chain import Chain, Line, Part
from symbolic_it.core.claims import Claim, Definition, Relation
from symbolic_it.core.terms import Mass, Prop, Term
from symbolic_it.moves.search import Link
from symbolic_it.search.prover import Proved, find_proof

LINK_WORK = 3000


@dataclass(frozen=True)
class Found:
    """A chain, every link of which the kernel has accepted."""

    chain: Chain
    provided: tuple[Prop, ...]  # what the middle lines need beyond the claim's own conditions
    converges: bool
    cited: bool = False  # the claim is a standard theorem, and the chain only says so
    groundwork: tuple[Part, ...] = ()  # what has to be shown before the chain
    definitions: tuple[Definition, ...] = ()  # of the letters that the chain brings in


class LinkChecker:
    """Proofs that fail are slow, so each leaves less of `spare_work` for the next."""

    def __init__(self, known: Sequence[Prop], budget: Budget, spare_work: float) -> None:
        self.known, self.budget, self.spare_work = tuple(known), budget, spare_work
        self.checked: dict[Relation, Proved | None] = {}

    def check(self, relation: Relation) -> Proved | None:
        """A link may not narrow the claim, except to outcomes that can occur."""
        if relation not in self.checked:
            proof = self.prove(relation)
            further = [c for c in proof.provided if _says_possible(c) or not self.prove(c)] if proof else []
            acceptable = proof and all(map(_says_possible, further))
            self.checked[relation] = replace(proof, provided=tuple(further)) if proof and acceptable else None
        return self.checked[relation]

    def check_narrowing(self, relation: Relation) -> Proved | None:
        """For a chain with no given end: what a link needs is known to those after it."""
        if proof := self.prove(relation):
            further = tuple(condition for condition in proof.provided if condition not in self.known)
            self.known += further
            self.checked[relation] = replace(proof, provided=further)
        return proof

    def prove(self, statement: Prop) -> Proved | None:
        allowance = self.budget.part(max(LINK_WORK, self.spare_work))
        before = allowance.left
        proof = find_proof(Claim(statement, self.known), allowance)
        if isinstance(proof, Proved):
            return proof
        self.spare_work -= before - allowance.left
        return None

    def found(self, start: Term, links: Sequence[Link]) -> Found:
        """The record of `links`, which have all been accepted."""
        proofs = [proof for link in links if (proof := self.checked[link.relation])]
        provided = tuple(dict.fromkeys(condition for proof in proofs for condition in proof.provided))
        chain = Chain(start, tuple(Line(link.op, link.after, link.why.reason) for link in links))
        return Found(chain, provided, any(proof.converges for proof in proofs))

    def essential(self, conditions: Sequence[Prop]) -> tuple[Prop, ...]:
        """`conditions` without those that plainly follow from shorter ones."""
        kept = [prop for prop in self.known if prop not in conditions]
        for condition in sorted(conditions, key=_plainness):
            kept += [] if self._is_evident(condition, tuple(kept)) else [condition]
        return tuple(condition for condition in conditions if condition in kept)

    def _is_evident(self, condition: Prop, known: tuple[Prop, ...]) -> bool:
        proof = find_proof(Claim(condition, known), self.budget.part(LINK_WORK // 5))
        return isinstance(proof, Proved) and all(
            need != condition and (need in known or self._is_evident(need, known)) for need in proof.provided
        )


def _plainness(condition: Prop) -> tuple[int, bool]:
    """`p > 0` comes before `p >= 0`, which it implies."""
    return sum(1 for _ in condition.walk()), any("=" in part.op for part in condition.find(Relation))


def _says_possible(condition: Prop) -> bool:
    return all(isinstance(part.lhs, Mass) and part.op == ">" for part in condition.find(Relation))
