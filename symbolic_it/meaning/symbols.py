"""The symbols of a term, and the hypotheses that they link it to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import Claim, Definition, ForAll, HasLaw, Relation
from symbolic_it.core.events import listed_values
from symbolic_it.core.matrices import KINDS, MatrixSymbol
from symbolic_it.core.node import Node
from symbolic_it.core.sequences import Member


@dataclass(frozen=True)
class Symbols:
    names: frozenset[str]  # of free letters, families and functions
    variables: frozenset[str]
    laws: frozenset[t.Law]

    def __or__(self, other: Symbols) -> Symbols:
        return Symbols(self.names | other.names, self.variables | other.variables, self.laws | other.laws)


@lru_cache(maxsize=1024)  # the same hypotheses come up for step after step
def symbols_in(tree: Node) -> Symbols:
    names = {var.name for var in free_vars(tree)} | {
        found.name for found in tree.find(t.Apply) if not isinstance(found, Member)
    }
    names |= {found.name for found in tree.find(MatrixSymbol)}
    if isinstance(tree, Definition):
        names -= {var.name for var in getattr(tree.head, "args", ())}
    variables = {found.name for found in tree.walk() if isinstance(found, t.RandomVariable | t.Block | t.Alphabet)}
    return Symbols(frozenset(names), frozenset(variables), frozenset(tree.find(t.Law)))


def is_number(tree: Node) -> bool:
    return not free_vars(tree) and not tree.has(t.Apply, t.Law, t.Size, MatrixSymbol)


def has_loose_symbol(claim: Claim) -> bool:
    """Whether an equation has a symbol just once, which no hypothesis mentions. No search for a proof is worth it."""
    goal = claim.goal
    if not isinstance(goal, Relation) or goal.op != "=" or goal.has(*KINDS):
        return False
    parts = [part for side in (goal.lhs, goal.rhs) for part in side.walk() if part is not side or part != t.ZERO]
    if t.ZERO in parts or t.INFINITY in parts or goal.has(t.Derivative, t.Extremum, t.Limit, t.Covariance, t.Cases):
        return False  # these swallow what stands beside them
    if any(isinstance(prop, Definition) and prop.body in (t.ZERO, t.ONE) for prop in claim.hypotheses):
        return False  # and so may a letter that has such a value
    uses = Counter(p.name for p in parts if isinstance(p, t.Apply) or (isinstance(p, t.Var) and p.sort == t.Sort.REAL))
    # A base, a law's parameter and a shift under an integral may all drop out.
    shelters = [log.base for log in goal.find(t.Log)]
    shelters += [part for part in parts if isinstance(part, t.Mass | t.FamilyMass | t.Integral)]
    sheltered = {var.name for part in shelters for var in free_vars(part)}
    loose = {name for name in symbols_in(goal).names - sheltered if uses[name] == 1}
    return bool(loose.difference(*(symbols_in(prop).names for prop in claim.hypotheses)))


def own_symbols(claim: Claim) -> tuple[int, int]:
    """How many names and laws each side has that neither the other side nor a hypothesis mentions."""
    if not isinstance(claim.goal, Relation):
        return 0, 0
    left, right, *stated = (
        symbols.names | {law.name for law in symbols.laws}
        for symbols in map(symbols_in, (claim.goal.lhs, claim.goal.rhs, *claim.hypotheses))
    )
    return len(left.difference(right, *stated)), len(right.difference(left, *stated))


def linked_to(goal: t.Prop, hypotheses: Sequence[t.Prop]) -> list[t.Prop]:
    """The hypotheses that shared symbols link to the goal, in their order."""
    reached = symbols_in(goal)
    waiting = {prop: symbols_in(prop) for prop in hypotheses}
    while found := [prop for prop, symbols in waiting.items() if _is_linked(prop, symbols, reached)]:
        for prop in found:
            reached |= waiting.pop(prop)
    return [prop for prop in dict.fromkeys(hypotheses) if prop not in waiting]


def _is_linked(prop: t.Prop, symbols: Symbols, reached: Symbols) -> bool:
    if isinstance(prop, Definition):
        return prop.head.name in reached.names
    shares_variables = not symbols.variables.isdisjoint(reached.variables)
    if isinstance(prop, HasLaw):  # it also says what the alphabet and the parameters may be
        return shares_variables or not symbols.names.isdisjoint(reached.names)
    if listed_values(prop):
        return shares_variables
    if not symbols.laws:
        bounds_values = isinstance(prop, ForAll) and isinstance(prop.domain, t.Alphabet) and not prop.has(t.Apply)
        bounds_values &= not any(relation.op == "=" for relation in prop.find(Relation))
        is_about_values = bounds_values or prop.has(t.Size)
        return not symbols.names.isdisjoint(reached.names) or (is_about_values and shares_variables)
    outcomes = {var.name for var in prop.find(t.Var) if isinstance(var.sort, t.Alphabet)}
    ties_a_letter = not (symbols.names - outcomes).isdisjoint(reached.names)
    return ties_a_letter or (shares_variables and not symbols.laws.isdisjoint(reached.laws))
