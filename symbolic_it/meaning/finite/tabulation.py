"""A claim about laws on listed values, or about a few events, as a claim about the masses of its cells."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar, cast

from symbolic_it.core import terms as t
from symbolic_it.core.binding import expand_definitions, free_vars, substitute
from symbolic_it.core.claims import And, Claim, Definition, ForAll, HasLaw, Relation, relation
from symbolic_it.core.events import EVERYTHING as TRUE
from symbolic_it.core.events import has_events, listed_values, takes_values
from symbolic_it.core.node import Node
from symbolic_it.meaning.finite.laws import LawWriter
from symbolic_it.meaning.finite.regions import RegionWriter
from symbolic_it.meaning.finite.unknowns import NotFinite, Unknowns, bound, number_in
from symbolic_it.meaning.finite.values import OTHER, Values, values_in
from symbolic_it.meaning.finite.writing_out import Writer
from symbolic_it.meaning.formula.names import is_word
from symbolic_it.render.latex import latex

N = TypeVar("N", bound=Node)
_AROUND_MEASURES = (Relation, And, t.Add, t.Neg, t.Mul, t.Div, t.Pow, t.Log, t.Fn)
_LINEAR = {Relation, t.Var, t.Num, t.Add, t.Neg, t.Mul}


@dataclass(frozen=True)
class Tabulated:
    """Where `provided` holds, a proof of `claim` proves the original. If it `is_whole`, a counterexample refutes it."""

    claim: Claim
    meanings: Mapping[t.Var, t.Term]  # of the letters that stand for masses and measures
    provided: tuple[t.Prop, ...]
    is_whole: bool  # no hypothesis had to be left out
    is_determined: bool  # the hypotheses fix every mass that the goal needs

    def restored(self, tree: N) -> N:
        return substitute(tree, self.meanings)


def tabulated(claim: Claim) -> Tabulated | None:
    """None if the claim is not of that kind."""
    props = (claim.goal, *claim.hypotheses)
    if not any(map(has_events, props)) and not _speaks_of_values(props):
        return None
    stated = [part for prop in claim.hypotheses for part in _conjuncts(prop)]
    definitions = [prop for prop in stated if isinstance(prop, Definition)]
    goal = expand_definitions(claim.goal, definitions)
    hypotheses = [expand_definitions(prop, definitions) for prop in stated if not isinstance(prop, Definition)]
    try:
        if has_events(goal):
            return _tabulated(RegionWriter(goal, hypotheses), goal, hypotheses, [])
        values = values_in(goal, hypotheses)
        if not (goal.has(t.Law) or free_vars(goal)) or all(OTHER in listing for listing in values.of.values()):
            return None
        _refuse_free_outcomes((goal, *hypotheses), values)
        return _tabulated(LawWriter(goal, hypotheses, values), goal, hypotheses, list(_lists_used(goal, values)))
    except NotFinite:
        return None


def _speaks_of_values(props: Sequence[t.Prop]) -> bool:
    """Any other claim is as well off with alphabets of any size. So is one about a single variable of a family."""
    families = {prop.variable for prop in props if isinstance(prop, HasLaw)}
    is_listed = any(map(listed_values, props))
    variables = {variable for prop in props for variable in prop.find(t.RandomVariable)}
    if len(variables) == 1 and families:
        return False
    if (is_listed or families) and any(prop.has(t.Transformed, t.LawExtremum) for prop in props):
        return True
    for prop in props:
        events = [mass.at + mass.given for mass in prop.find(t.Mass)]
        events += [measure.event for kind in (t.Entropy, t.Information) for measure in prop.find(kind)]  # type: ignore[attr-defined]
        if any(
            free_vars(value) <= free_vars(prop) and (prop != props[0] or not free_vars(value))
            for event in events
            for _, value in event
        ):
            return True
    has_numbered_sum = any(isinstance(total.domain, t.Range | t.Points) for total in props[0].find(t.Sum))
    return is_listed and (has_numbered_sum or any(prop.has(t.Expectation, t.Covariance) for prop in props))


def _conjuncts(prop: t.Prop) -> Iterator[t.Prop]:
    if isinstance(prop, And):
        for part in prop.props:
            yield from _conjuncts(part)
    else:
        yield prop


def _refuse_free_outcomes(props: Sequence[t.Prop], values: Values) -> None:
    """A letter that stands for some value of a list would no longer be tied to the list."""
    for var in frozenset().union(*map(free_vars, props)):
        if isinstance(var.sort, t.Alphabet) and var not in values.of.get(var.sort, (var,)):
            raise NotFinite


def _lists_used(goal: t.Prop, values: Values) -> Iterator[t.Prop]:
    """Masses that add up to 1 say neither that there is no further value of mass 0, nor that two letters differ."""
    counted = [size.alphabet for size in goal.find(t.Size)]
    counted += [part.domain for part in goal.walk() if isinstance(part, t.Sum | t.Product | ForAll)]  # type: ignore[misc]
    counted += [variable.alphabet for extremum in goal.find(t.LawExtremum) for variable in extremum.inputs]
    for alphabet, listing in values.of.items():
        has_labels = any(number_in(value) is None and not is_word(latex(value)) for value in listing)
        if OTHER not in listing and (has_labels or (alphabet in values.inferred and alphabet in counted)):
            yield takes_values(alphabet, listing)


def _tabulated(writer: Writer, goal: t.Prop, hypotheses: Sequence[t.Prop], provided: list[t.Prop]) -> Tabulated:
    totals = list(writer.totals())
    written: list[t.Prop] = []
    is_whole = True
    for prop in hypotheses:
        try:
            written += _conjuncts(writer.written(prop))
        except NotFinite:
            is_whole = False
    if not is_whole and any(part.op == "!=" for part in goal.find(Relation)):  # a document proves that by one case
        raise NotFinite
    written += [relation(value, ">", 0) for _, value in writer.conditions]
    rest = _solved(writer.unknowns, [*written, *(relation(total, "=", 1) for total in totals)])
    writer.forget()
    writer.conditions.clear()
    names = _Names(writer)
    lowered = cast(t.Prop, names.named(goal))
    if lowered == TRUE:
        raise NotFinite
    for meaning, value in dict(writer.conditions).items():
        if number_in(value) is None and (needed := bound(value, ">")) not in rest:
            provided.append(relation(meaning, ">", 0))
            rest.append(needed)
    kept = [prop for prop in (*writer.unknowns.ranges(), *rest) if writer.settled(prop) != TRUE]
    meanings = {**writer.unknowns.meanings, **names.meanings}
    unknown = free_vars(expand_definitions(lowered, names.definitions)) & set(writer.unknowns.meanings)
    claim = Claim(lowered, tuple(dict.fromkeys([*names.definitions, *kept])))
    return Tabulated(claim, meanings, tuple(provided), is_whole, not unknown)


def _solved(unknowns: Unknowns, props: list[t.Prop]) -> list[t.Prop]:
    """What is left of the statements once the equations have fixed as many letters as they can."""
    while (rest := [left for prop in props for left in _after_solving(unknowns, prop)]) != props:
        props = rest

    def current(tree: Node) -> Node:
        return unknowns.value(tree) if isinstance(tree, t.Term) and unknowns.occur_in(tree) else tree.map(current)

    props = [prop.map(current) for prop in props]
    return [bound(p.lhs - p.rhs, p.op) if isinstance(p, Relation) and p.kinds <= _LINEAR else p for p in props]


def _after_solving(unknowns: Unknowns, prop: t.Prop) -> list[t.Prop]:
    if not isinstance(prop, Relation) or prop.op != "=" or not unknowns.occur_in(prop):
        return [prop]
    for side, other in (prop.lhs, prop.rhs), (prop.rhs, prop.lhs):
        if isinstance(side, t.Div) and unknowns.occur_in(side.bottom):
            is_solved = unknowns.solve(side.top - t.Mul((other, side.bottom)))
            return [relation(side.bottom, "!=", 0) if is_solved else prop]
    return [] if unknowns.solve(prop.lhs - prop.rhs) else [prop]


class _Names:
    """Each mass or measure of a goal stays one letter, so that a counterexample and a repair speak of it."""

    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.meanings: dict[t.Var, t.Term] = {}
        self.definitions: list[Definition] = []

    def named(self, tree: Node) -> Node:
        if not self.writer.concerns(tree):
            return tree
        if type(tree) in _AROUND_MEASURES and not _is_conditional_chance(tree):
            return tree.map(self.named)
        value = self.writer.written(tree)
        if not isinstance(tree, t.Term) or not isinstance(value, t.Term):
            return value
        head = t.Var(latex(tree))
        if head.name in (var.name for var in free_vars(value)) or self.meanings.setdefault(head, tree) != tree:
            return value
        self.definitions.append(Definition(head, value))
        return head


def _is_conditional_chance(tree: Node) -> bool:
    match tree:
        case t.Div(t.Expectation(body=t.Mul((t.Indicator(), t.Indicator()))), t.Expectation()):
            return has_events(tree)
    return False
