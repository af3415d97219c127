"""What can be read off some formulas and their hypotheses before any number is drawn."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar, cast

from symbolic_it.core.binding import expand_definitions, free_vars
from symbolic_it.core.claims import (
    MIRRORED,
    And,
    Convex,
    Definition,
    ForAll,
    FunctionOf,
    HasLaw,
    Independent,
    Markov,
    Op,
    Relation,
)
from symbolic_it.core.events import listed_values
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.node import Node
from symbolic_it.core.sequences import Member, Process, Sequences
from symbolic_it.core.terms import (
    BASE,
    INFINITY,
    ZERO,
    Alphabet,
    Apply,
    Block,
    Derivative,
    Div,
    Entropy,
    Event,
    Extremum,
    Information,
    Integral,
    Interval,
    Law,
    Limit,
    Mass,
    Mul,
    Neg,
    Num,
    Product,
    Prop,
    RandomVariable,
    Range,
    Sort,
    Sum,
    Term,
    Var,
    Variable,
)
from symbolic_it.refute.allowed_zeros import mark, weakly_bounded
from symbolic_it.refute.values import Value, rational

T = TypeVar("T")
N = TypeVar("N", bound=Node)


class Separation(NamedTuple):
    """`later` tells nothing about `earlier` beyond `given`. With no `earlier`, it is a function of `given`."""

    earlier: tuple[Variable, ...]
    given: tuple[Variable, ...]
    later: tuple[Variable, ...]
    law: Law


def separations(prop: Prop) -> list[Separation]:
    match prop:
        case Independent(groups, given, law):
            return [Separation(sum(groups[:n], ()), given, groups[n], law) for n in range(1, len(groups))]
        case Markov(groups, law):
            return [Separation(sum(groups[: n - 1], ()), groups[n - 1], groups[n], law) for n in range(2, len(groups))]
        case FunctionOf(of, given, law):
            return [Separation((), given, of, law)]
        case Relation(Information(left, right, given, (), law), "=" | "<=", zero) if zero == ZERO:
            return [Separation(left, given, right, law)]
        case Relation(Entropy(of, given, (), law), "=" | "<=", zero) if zero == ZERO:
            return [Separation((), given, of, law)]
    return _factorisations(matrix(prop)) if isinstance(prop, ForAll) else []


def _factorisations(equation: Prop) -> list[Separation]:
    """What `p(x | y, z) = p(x | z)` or `p(x, y) = p(x) p(y)` suggests. The equation itself is checked as it stands."""

    def variables(event: Event) -> tuple[Variable, ...]:
        return tuple(variable for variable, _ in event)

    if not isinstance(equation, Relation) or equation.op != "=" or any(law.parameters for law in equation.find(Law)):
        return []
    if any(variable.index is not None for variable in equation.find(RandomVariable)):
        return []
    for sides in (equation.lhs, equation.rhs), (equation.rhs, equation.lhs):
        match sides:
            case Mass(law, at, more), Mass(other, same, fewer) if (law, at) == (other, same) and set(fewer) < set(more):
                dropped = tuple(pair for pair in more if pair not in fewer)
                return [Separation(variables(dropped), variables(fewer), variables(at), law)]
            case Mass(law, _, given), Mul((Mass() as first, Mass() as second)) if first.given == second.given == given:
                return [Separation(variables(first.at), variables(given), variables(second.at), law)]
    return []


def _structural(prop: Prop) -> Prop:
    """`I(X;Y|Z) = 0` and `H(X|Y) = 0` as what they say of the masses, which is far cheaper to check."""
    rules = separations(prop) if isinstance(prop, Relation) and getattr(prop.lhs, "base", None) == BASE else []
    if not rules or prop.has(Block) or any(alphabet.continuous for alphabet in prop.find(Alphabet)):
        return prop
    earlier, given, later, law = rules[0]
    return Independent((earlier, later), given, law) if earlier else FunctionOf(later, given, law)


def conjuncts(props: Iterable[Prop]) -> Iterator[Prop]:
    for prop in props:
        if isinstance(prop, And):
            yield from conjuncts(prop.props)
        elif isinstance(prop, ForAll) and isinstance(prop.body, And | ForAll):
            yield from (ForAll(prop.vars, prop.domain, part) for part in conjuncts([prop.body]))
        else:
            yield prop


def matrix(prop: Prop) -> Prop:
    """What stands under the leading quantifiers."""
    return matrix(prop.body) if isinstance(prop, ForAll) else prop


def numeral(term: Node) -> Value | None:
    match term:
        case Num(value):
            return rational(value)
        case Neg(arg) if (inner := numeral(arg)) is not None:
            return -inner
        case Div(top, bottom) if (above := numeral(top)) is not None and (below := numeral(bottom)):
            return above / below
    return None


def _only_an_index(var: Var, tree: Node) -> bool:
    if tree == var:
        return False
    parts = (
        [part for part in tree.children if part != var]
        if isinstance(tree, Apply | Law | RandomVariable)
        else tree.children
    )
    return all(_only_an_index(var, part) for part in parts if var in free_vars(part))


def is_endless(domain: Node | None) -> bool:
    return domain is None or isinstance(domain, Interval) or (isinstance(domain, Range) and domain.high == INFINITY)


def _constraints(hypothesis: Prop) -> list[Prop]:
    law = matrix(hypothesis)
    return FAMILIES[law.family].constraints(*law.parameters) if isinstance(law, HasLaw) else []


class Problem:
    """`subjects` and `hypotheses` have their definitions written out and their zeros marked."""

    def __init__(self, subjects: Sequence[Node], hypotheses: Sequence[Prop]) -> None:
        stated = list(conjuncts(hypotheses))
        self._definitions = [prop for prop in stated if isinstance(prop, Definition)]
        others = [expand_definitions(prop, self._definitions) for prop in stated if not isinstance(prop, Definition)]
        others = [constraint for prop in others for constraint in _constraints(prop)] + others
        self._bounded = weakly_bounded(others)
        self.subjects = [self.prepared(subject) for subject in subjects]
        self.hypotheses = [mark(_structural(prop), self._bounded) for prop in others]
        self.defined = {d.head: self.prepared(d.body) for d in self._definitions if isinstance(d.head, Var)}
        self.quantified = any(tree.has(ForAll) for tree in (*self.subjects, *self.hypotheses))
        self.nodes = [
            part for tree in (*self.subjects, *self.hypotheses, *self.defined.values()) for part in tree.walk()
        ]
        self.separations = [separation for prop in self.hypotheses for separation in separations(prop)]
        self.processes = [prop for prop in self.hypotheses if isinstance(prop, Process)]
        self.families = [law for prop in self.hypotheses if isinstance(law := matrix(prop), HasLaw)]

    def prepared(self, tree: N) -> N:
        return mark(expand_definitions(tree, self._definitions), self._bounded)

    @property
    def prepared_goal(self) -> Prop:
        """Of a problem whose one subject is a statement."""
        return cast(Prop, self.subjects[0])

    def all(self, kind: type[T]) -> list[T]:
        return list(dict.fromkeys(part for part in self.nodes if isinstance(part, kind)))

    @cached_property
    def family_letters(self) -> frozenset[Var]:
        return frozenset().union(*(free_vars(parameter) for law in self.families for parameter in law.parameters))

    @cached_property
    def varied(self) -> frozenset[str]:
        """The families in whose entries a derivative is taken."""
        return frozenset(part.wrt.name for part in self.all(Derivative) if isinstance(part.wrt, Apply))

    @cached_property
    def tilted(self) -> frozenset[tuple[str, int]]:
        """The laws (name, number of parameters) that a derivative moves."""
        moved = (law for slope in self.all(Derivative) for law in slope.find(Law) if slope.wrt in free_vars(law))
        return frozenset((law.name, len(law.parameters)) for law in moved)

    def is_infinite(self, sort: Sort | Alphabet) -> bool:
        sort = sort.members if isinstance(sort, Sequences) else sort
        return isinstance(sort, Alphabet) and (
            sort.continuous
            or any(
                law.variable.alphabet == sort and is_endless(FAMILIES[law.family].support(*law.parameters))
                for law in self.families
            )
        )

    @cached_property
    def _moving(self) -> frozenset[Var]:
        """The letters that run over infinitely many values, other than as a mere index."""
        found: list[Var] = []
        for part in self.nodes:
            match part:
                case Derivative(_, Var() as var):
                    found.append(var)
                case Var(_, sort) if self.is_infinite(sort):
                    found.append(part)
                case Integral() | Limit() | Convex():
                    found += part.vars
                case Extremum():
                    found += [var for var in part.vars if var.sort is Sort.REAL]
                case Sum() | Product() if is_endless(part.domain):
                    found += part.vars
                case ForAll((var,), domain, body) if is_endless(domain) and isinstance(var.sort, Sort):
                    found += [var] if isinstance(domain, Interval) or not _only_an_index(var, body) else []
        return frozenset(found)

    @cached_property
    def smooth(self) -> frozenset[tuple[str, int, int]]:
        """The arguments (name, count, place) in which a function needs a formula; in the rest it is a table."""
        return frozenset(
            (call.name, len(call.args), place)
            for call in self.all(Apply)
            if not isinstance(call, Member)
            for place, arg in enumerate(call.args)
            if not self._moving.isdisjoint(free_vars(arg))
            or any(inner.name in self.varied for inner in arg.find(Apply))
            or any(self.is_infinite(variable.alphabet) for variable in arg.find(RandomVariable))
        )

    def indexes_only_tables(self, quantified: ForAll) -> bool:
        (var,) = quantified.vars
        return _only_an_index(var, quantified.body) and not any(
            arg == var and (call.name, len(call.args), place) in self.smooth
            for call in quantified.body.find(Apply)
            for place, arg in enumerate(call.args)
        )

    @cached_property
    def bounds(self) -> dict[Hashable, list[tuple[Op, Value]]]:
        """Numeric bounds on a letter or on all entries of a family. They only steer the drawing."""
        found: dict[Hashable, list[tuple[Op, Value]]] = {}
        for prop in self.hypotheses:
            if isinstance(bound := matrix(prop), Relation):
                for side, op, other in (bound.lhs, bound.op, bound.rhs), (bound.rhs, MIRRORED[bound.op], bound.lhs):
                    if (value := numeral(other)) is None:
                        continue
                    if isinstance(side, Var):
                        found.setdefault(side, []).append((op, value))
                    elif isinstance(side, Apply):
                        # `f(a) = 0` must not draw every value of `f` as 0.
                        is_general = free_vars(side) and (op != "=" or isinstance(prop, ForAll))
                        found.setdefault(side.name if is_general else side, []).append((op, value))
        return found

    @cached_property
    def positive_laws(self) -> frozenset[str]:
        """The laws that a hypothesis keeps from having zeros. This too only steers the drawing."""
        bounds = [matrix(prop) for prop in self.hypotheses if isinstance(prop, ForAll)]
        return frozenset(
            b.lhs.law.name for b in bounds if isinstance(b, Relation) and b.op == ">" and isinstance(b.lhs, Mass)
        )

    @cached_property
    def numbers(self) -> list[Value]:
        return [value for part in self.all(Term) if (value := numeral(part)) is not None]

    @cached_property
    def named_outcomes(self) -> dict[Alphabet, list[Value]]:
        """The numbers that the formulas use as outcomes, as in `P(X = 3)`."""
        found: dict[Alphabet, list[Value]] = {}
        for alphabet, listed in filter(None, map(listed_values, self.hypotheses)):
            found[alphabet] = list(dict.fromkeys(value for value in map(numeral, listed) if value is not None))
        for part in self.nodes:
            event = part.at + part.given if isinstance(part, Mass) else getattr(part, "event", ())
            for variable, term in event:
                if (value := numeral(term)) is not None and value not in found.setdefault(variable.alphabet, []):
                    found[variable.alphabet].append(value)
        return {alphabet: sorted(outcomes) for alphabet, outcomes in found.items()}
