"""What a tactic works on: a polynomial to be shown nonnegative, and the search to call on for smaller goals."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar, cast

from symbolic_it.core import terms as t
from symbolic_it.core.claims import Relation, relation
from symbolic_it.core.node import Node
from symbolic_it.kernel.algebra import multiply
from symbolic_it.kernel.certificates import EVIDENT, By, Evident, Have, Over, Plus, Proof, Reason
from symbolic_it.kernel.context import Context, Index
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.polynomial import UNIT, Kind, Poly
from symbolic_it.kernel.rules import conclusion, establish
from symbolic_it.kernel.signset import POSITIVE

T = TypeVar("T")


class Solver(Protocol):
    memo: dict[Hashable, Any]

    def solve(self, goal: Goal) -> Proof | None: ...

    def prove(self, context: Context, goal: Relation, depth: int) -> Proof | None: ...


@dataclass(frozen=True)
class Goal:
    """`gap >= 0`, or `gap > 0`. `depth` counts how many more tactics may be nested."""

    solver: Solver
    context: Context
    gap: Poly
    strict: bool
    depth: int
    source: Relation | None = None  # as it was written, for tactics that go by shape

    @property
    def relation(self) -> Relation:
        return relation(self.gap.term, ">" if self.strict else ">=", 0)

    def sub(self, gap: Poly, context: Context | None = None, *, strict: bool | None = None, cost: int = 1) -> Goal:
        strict = self.strict if strict is None else strict
        return replace(
            self, gap=gap, context=context or self.context, strict=strict, depth=self.depth - cost, source=None
        )

    def within(self, context: Context, *, cost: int = 1) -> Goal:
        """The same goal where more is known."""
        gap = context.normal(self.gap.term if self.source is None else self.source.lhs - self.source.rhs)
        return replace(self, gap=gap, context=context, depth=self.depth - cost)

    @property
    def key(self) -> Hashable:
        return self.context.props, tuple(map(tuple, self.context.bounds.values())), self.gap, self.source

    def remembered(self, question: Hashable, answer: Callable[[], T]) -> T:
        """The search comes back to a goal at each greater depth."""
        key = (self.key, self.context.names, question)
        if key not in self.solver.memo:
            self.solver.memo[key] = answer()
        return cast(T, self.solver.memo[key])

    def proof(self) -> Proof | None:
        return self.solver.solve(self)

    def reason(self) -> Reason | None:
        """A reason whose polynomial is the gap."""
        proof = self.proof()
        if proof is None or proof == EVIDENT:
            return None if proof is None else Evident(self.gap.term)
        if self.context.is_finite(self.gap):
            return Have(self.relation, proof)
        if isinstance(proof, By):
            rest = self.gap - conclusion(self.context, proof.reasons[0])[0]
            return Plus((proof.reasons[0], Evident(rest.term)))
        return None


Tactic = Callable[[Goal], Iterator[Proof]]


def accepts(context: Context, goal: Relation, proof: Proof) -> bool:
    try:
        establish(context, goal, proof)
    except Rejected:
        return False
    return True


def over(indices: list[Index] | tuple[Index, ...], reason: Reason) -> Reason:
    for index in reversed(indices):
        reason = Over(index.var, index.domain, reason)
    return reason


def total(indices: list[Index] | tuple[Index, ...], body: t.Term) -> t.Term:
    for index in reversed(indices):
        body = index.over(body)
    return body


def in_nats(context: Context, poly: Poly) -> tuple[Poly, Poly]:
    """The polynomial times the logs of the bases that divide it, and the positive scale that undoes this."""
    scale = UNIT
    for base in poly.atoms:
        if base.kind is Kind.LOG and min(poly.powers_of(base)) == -1 and context.sign(Poly.of(base)) <= POSITIVE:
            poly, scale = multiply(context, poly, Poly.of(base)), scale * Poly.of(base, -1)
    return poly, scale


def replaced(tree: Node, old: t.Term, new: t.Term) -> Node:
    return new if tree == old else tree.map(lambda child: replaced(child, old, new))


def linear_parts(factor: t.Term, term: t.Term) -> Iterator[tuple[t.Term, t.Term]]:
    """The terms of a linear combination, each with its factor."""
    match term:
        case t.Add(terms):
            yield from (found for part in terms for found in linear_parts(factor, part))
        case t.Neg(arg):
            yield from linear_parts(-factor, arg)
        case t.Div(top, bottom):
            yield from linear_parts(factor / bottom, top)
        case t.Mul(factors) if total := next((part for part in factors if isinstance(part, t.Sum)), None):
            yield t.Mul((factor, *(part for part in factors if part is not total))), total
        case _:
            yield factor, term
