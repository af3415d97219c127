"""The symbols of a term, and whether the two sides of a step say enough of theirs for it to be refuted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache

from symbolic_it.core.binding import expand_definitions, free_vars
from symbolic_it.core.claims import Claim, Definition, ForAll, HasLaw, Relation
from symbolic_it.core.errors import LimitError
from symbolic_it.core.node import Node
from symbolic_it.core.terms import (
    INFINITY,
    ZERO,
    Alphabet,
    Apply,
    Block,
    Cases,
    Covariance,
    Derivative,
    Entropy,
    Extremum,
    FamilyMass,
    Information,
    Integral,
    Law,
    Limit,
    Log,
    Mass,
    Prop,
    RandomVariable,
    Size,
    Sort,
    Var,
)
from symbolic_it.core.unfold import MEASURES


@dataclass(frozen=True)
class Symbols:
    names: frozenset[str]  # of free letters, families and functions
    variables: frozenset[str]
    laws: frozenset[Law]

    @staticmethod
    @lru_cache(maxsize=1024)  # the same hypotheses come up for step after step
    def of(tree: Node) -> Symbols:
        names = {var.name for var in free_vars(tree)} | {found.name for found in tree.find(Apply)}
        if isinstance(tree, Definition):
            names -= {var.name for var in getattr(tree.head, "args", ())}
        variables = {found.name for found in tree.walk() if isinstance(found, RandomVariable | Block | Alphabet)}
        return Symbols(frozenset(names), frozenset(variables), frozenset(tree.find(Law)))

    def __or__(self, other: Symbols) -> Symbols:
        return Symbols(self.names | other.names, self.variables | other.variables, self.laws | other.laws)


def is_closed(tree: Node) -> bool:
    """Whether it is a plain number."""
    return not free_vars(tree) and not tree.has(Apply, Law, Size)


def has_loose_symbol(claim: Claim) -> bool:
    """Whether an equation has a symbol just once, which no hypothesis mentions. No search for a proof is worth it."""
    goal = claim.goal
    if not isinstance(goal, Relation) or goal.op != "=" or goal.has(Derivative, Extremum, Limit, Covariance, Cases):
        return False
    parts = [part for side in (goal.lhs, goal.rhs) for part in side.walk() if part is not side or part != ZERO]
    if ZERO in parts or INFINITY in parts:  # these swallow what stands beside them
        return False
    uses = Counter(part.name for part in parts if isinstance(part, Apply) or _is_real(part))  # type: ignore[attr-defined]
    # A base, a law's parameter and a shift under an integral may all drop out.
    shelters = [log.base for log in goal.find(Log)] + [p for p in parts if isinstance(p, Law | FamilyMass | Integral)]
    sheltered = {var.name for part in shelters for var in free_vars(part)}
    loose = {name for name in Symbols.of(goal).names - sheltered if uses[name] == 1}
    return bool(loose.difference(*(Symbols.of(prop).names for prop in claim.hypotheses)))


def _is_real(part: Node) -> bool:
    return isinstance(part, Var) and part.sort == Sort.REAL


def bearing_on(goal: Prop, hypotheses: Sequence[Prop]) -> list[Prop]:
    """The hypotheses that are linked to the goal through shared symbols, in their order."""
    reached = Symbols.of(goal)
    waiting = {prop: Symbols.of(prop) for prop in hypotheses}
    while found := [prop for prop, symbols in waiting.items() if _is_linked(prop, symbols, reached)]:
        for prop in found:
            reached |= waiting.pop(prop)
    return [prop for prop in dict.fromkeys(hypotheses) if prop not in waiting]


def _is_linked(prop: Prop, symbols: Symbols, reached: Symbols) -> bool:
    if isinstance(prop, Definition):
        return prop.head.name in reached.names
    shares_variables = not symbols.variables.isdisjoint(reached.variables)
    if isinstance(prop, HasLaw):  # it also says what the alphabet and the parameters may be
        return shares_variables or not symbols.names.isdisjoint(reached.names)
    if symbols.laws:
        return (shares_variables and not symbols.laws.isdisjoint(reached.laws)) or _ties_a_letter(
            prop, symbols, reached
        )
    return not symbols.names.isdisjoint(reached.names) or (prop.has(Size) and shares_variables)


def _ties_a_letter(prop: Prop, symbols: Symbols, reached: Symbols) -> bool:
    outcomes = {var.name for var in prop.find(Var) if isinstance(var.sort, Alphabet)}
    return not (symbols.names - outcomes).isdisjoint(reached.names)


@dataclass(frozen=True)
class Gap:
    """Something that the text may settle in words. A step that has one is not refuted."""

    cause: str
    allows_conditional: bool = False
    allows_slip: bool = False  # a step that one sign, number or index would mend is refuted all the same


def gap_in(claim: Claim, functions: Collection[str], parameters: Collection[str]) -> Gap | None:
    """`functions` are those that nothing defines; `parameters` are the letters that other steps keep on both sides."""
    if not isinstance(claim.goal, Relation):
        return None
    definitions = [prop for prop in claim.hypotheses if isinstance(prop, Definition)]
    try:
        goal = expand_definitions(claim.goal, definitions)
    except LimitError as error:
        return Gap(str(error))
    left, right = Symbols.of(goal.lhs), Symbols.of(goal.rhs)
    calls = [found for found in goal.find(Apply) if found.name in functions]
    if goal.op == "=" and isinstance(goal.lhs, Var | Apply) and goal.lhs in goal.rhs.walk():
        return Gap(f"it may be an update of `{goal.lhs.name}`, or an equation to be solved for it")
    for call in calls:
        uses = {tuple(isinstance(a, Var) or a for a in other.args) for other in calls if other.name == call.name}
        is_everywhere = call.name in left.names and call.name in right.names
        is_differentiated = goal.has(Derivative) and not all(side.has(Derivative) for side in (goal.lhs, goal.rhs))
        if not is_everywhere or goal.op != "=" or len(uses) > 1 or is_differentiated:
            return Gap(f"no formula says what `{call.name}` is")
    laws = sorted(left.laws | right.laws, key=repr)
    for law in laws:
        is_lone = (law in left.laws) != (law in right.laws)
        is_tied = any(law in prop.find(Law) for prop in claim.hypotheses)
        # With `p_1` on both sides, `p_2` is one more of the same kind.
        has_sibling = law.name[-1].isdigit() and any(o.name[:-1] == law.name[:-1] for o in left.laws & right.laws)
        is_usual = has_sibling or (law.name in ("p", "q") and not law.parameters)
        if is_lone and not is_tied and not is_usual and len(laws) > 1:
            cause = f"no formula says how the law `{law.name}` on one side is related to those on the other"
            return Gap(cause, allows_slip=law.name[-1].isdigit())
    if (
        left.variables
        and right.variables
        and left.variables.isdisjoint(right.variables)
        and not all(side.has(Entropy, Information) for side in (goal.lhs, goal.rhs))
    ):
        return Gap("the two sides name different variables", allows_slip=True)
    sequences = {block.name for block in goal.find(Block)}
    if any(found.index is None and found.name in sequences for found in goal.find(RandomVariable)):
        return Gap("no formula says how the members of the sequence are distributed", allows_conditional=True)
    masses = goal.find(Mass)
    modelled = {variable for mass in masses for variable, _ in (*mass.at, *mass.given)}
    if len(modelled) > 2 and any(mass.given for mass in masses) and not goal.has(Entropy, Information):
        return Gap("the model may make some of these variables independent", allows_conditional=len(modelled) == 3)
    return _lone_letters(goal, claim.hypotheses, parameters)


def _is_equation(prop: Prop) -> bool:
    while isinstance(prop, ForAll):
        prop = prop.body
    return isinstance(prop, HasLaw) or (isinstance(prop, Relation) and prop.op == "=")


def _lone_letters(goal: Relation, hypotheses: Sequence[Prop], parameters: Collection[str]) -> Gap | None:
    """A letter on one side only is, as a rule, short for something on the other."""
    present = Symbols.of(goal).names
    outcomes = {var.name for var in free_vars(goal) if isinstance(var.sort, Alphabet)}
    equations = [(prop, Symbols.of(prop).names) for prop in hypotheses if _is_equation(prop)]
    tied = {name for prop, names in equations if isinstance(prop, HasLaw) or names <= present for name in names}
    if unindexed := next((name for name in sorted(present) if any(o.startswith(f"{name}_") for o in outcomes)), None):
        return Gap(f"`{unindexed}` may be short for an outcome with an index")
    # A stray index or outcome is a slip, not an abbreviation.
    tied |= {var.name for log in goal.find(Log) for var in free_vars(log.base)}
    tied |= {var.name for var in goal.find(Var) if var.sort == Sort.INTEGER or isinstance(var.sort, Alphabet)}
    left, right = Symbols.of(goal.lhs), Symbols.of(goal.rhs)
    lone = [sorted(a.names - b.names - tied) for a, b in ((left, right), (right, left))]
    letters = [*lone[0], *lone[1]]
    is_mixed = goal.has(Mass, *MEASURES)
    if (
        is_mixed
        and not all(side.laws or side.variables for side in (left, right))
        and goal.op == "="
        and not any(prop.has(Law) for prop in hypotheses)
        and not (is_closed(goal.rhs) and not goal.has(*MEASURES) and not free_vars(goal))
    ):
        return Gap("no formula says which distribution is meant", allows_conditional=True)
    if not letters or (goal.has(Derivative) and not (lone[0] and lone[1]) and not is_mixed):
        return None
    if not is_mixed and (is_closed(goal.lhs) or is_closed(goal.rhs)) and goal.op != "=":
        return None
    if is_mixed or (lone[0] and lone[1]) or not set(letters) <= set(parameters):
        return Gap(f"no formula says what `{letters[0]}` is", allows_conditional=True)
    return None
