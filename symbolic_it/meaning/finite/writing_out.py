"""What laws on listed values and events share: short sums are written out, and conditions on numbers are settled."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import TypeVar, cast

from symbolic_it.core import terms as t
from symbolic_it.core.binding import substitute
from symbolic_it.core.claims import And, ForAll, Implies, Or, Relation
from symbolic_it.core.errors import LimitError
from symbolic_it.core.events import EVERYTHING as TRUE
from symbolic_it.core.events import NOTHING as FALSE
from symbolic_it.core.node import Node
from symbolic_it.meaning.finite.unknowns import NotFinite, Unknowns, folded, truth_of
from symbolic_it.meaning.finite.values import whole_numbers

N = TypeVar("N", bound=Node)
MOST_TERMS = 20_000  # that the sums of one claim come to


class Writer(ABC):
    def __init__(self) -> None:
        self.unknowns = Unknowns()
        self.conditions: list[tuple[t.Term, t.Term]] = []  # each mass that was conditioned on, and its value
        self.sum_depth = self._terms = 0

    @abstractmethod
    def concerns(self, tree: Node) -> bool:
        """Whether anything in it is to be written out."""

    @abstractmethod
    def own(self, tree: Node) -> Node | None:
        """The value of a mass, a measure or the like; None for anything else."""

    @abstractmethod
    def totals(self) -> Iterator[t.Term]:
        """The sums of letters that are 1."""

    @abstractmethod
    def forget(self) -> None:
        """The values of the letters have changed."""

    def points(self, domain: t.Domain | None) -> Sequence[t.Term]:
        if isinstance(domain, t.Points):
            return domain.values
        if domain is None or (found := whole_numbers(domain)) is None:
            raise NotFinite
        return found

    def written(self, tree: N) -> N:
        return cast(N, self._written(tree) if self.concerns(tree) else tree)

    def _written(self, tree: Node) -> Node:
        if (found := self.own(tree)) is not None:
            return found
        match tree:
            case t.Sum((var,), domain, body, where) | t.Product((var,), domain, body, where):
                self.sum_depth += 1
                try:
                    parts = [self._guarded(tree, substitute(body, at), where, at) for at in self._each(var, domain)]
                finally:
                    self.sum_depth -= 1
                if isinstance(tree, t.Product):
                    return t.Mul(tuple(parts)) if parts else t.ONE
                return t.Add(tuple(part for part in parts if part != t.ZERO) or (t.ZERO,))
            case ForAll((var,), domain, body):
                return And(tuple(self.written(substitute(body, at)) for at in self._each(var, domain)))
            case t.Binder() | t.Derivative():  # it would move a letter that the masses are now written in
                raise NotFinite
            case t.Mul(factors) if self.sum_depth:
                parts = list(map(self.written, factors))
                weights = (new for old, new in zip(factors, parts, strict=True) if old.has(t.Mass))
                return t.ZERO if t.ZERO in map(folded, weights) else t.Mul(tuple(parts))
        return tree.map(self.written)

    def _each(self, var: t.Var, domain: t.Domain | None) -> list[dict[t.Var, t.Term]]:
        points = self.points(domain)
        self._terms += len(points)
        if self._terms > MOST_TERMS:
            raise LimitError(f"the sums over listed values have more than {MOST_TERMS} terms")
        return [{var: point} for point in points]

    def _guarded(self, binder: Node, body: t.Term, where: t.Prop | None, at: dict[t.Var, t.Term]) -> t.Term:
        condition = TRUE if where is None else self.settled(self.written(substitute(where, at)))
        neutral = t.ZERO if isinstance(binder, t.Sum) else t.ONE
        if condition == FALSE:
            return neutral
        value = self.written(body)
        return value if condition == TRUE else t.Cases(((value, condition), (neutral, None)))

    def settled(self, prop: t.Prop) -> t.Prop:
        """`TRUE` or `FALSE`, if numbers decide it."""
        match prop:
            case Relation() if (is_true := truth_of(prop)) is not None:
                return TRUE if is_true else FALSE
            case And(parts) | Or(parts):
                neutral, decisive = (TRUE, FALSE) if isinstance(prop, And) else (FALSE, TRUE)
                rest = [part for part in map(self.settled, parts) if part != neutral]
                return decisive if decisive in rest else rest[0] if len(rest) == 1 else type(prop)(tuple(rest))
            case Implies(premise, conclusion) if (known := self.settled(premise)) in (TRUE, FALSE):
                return TRUE if known == FALSE else self.settled(conclusion)
        return prop
