"""What the moves know of a claim: its hypotheses sorted by use, and a quick guess at the sign of a term."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from symbolic_it.core.binding import substitute
from symbolic_it.core.claims import MIRRORED, And, Definition, ForAll, HasLaw, Relation
from symbolic_it.core.node import Node
from symbolic_it.core.terms import (
    INFINITY,
    Add,
    Apply,
    Const,
    CrossEntropy,
    Div,
    Divergence,
    Entropy,
    Expectation,
    FamilyMass,
    Fn,
    Indicator,
    Information,
    Integral,
    LawEntropy,
    Log,
    Mass,
    Mul,
    Neg,
    Pow,
    Product,
    Prop,
    RandomVariable,
    Size,
    Sort,
    Sum,
    Term,
    Var,
)
from symbolic_it.moves.keys import outline
from symbolic_it.moves.settle import collected
from symbolic_it.moves.shape import add, negate, number, remembered

_Entry: TypeAlias = Apply | Mass | RandomVariable
_WITH_BASE = (Log, Entropy, Information, LawEntropy, CrossEntropy, Divergence)


class Fact(NamedTuple):
    """A relation that holds for all values of `variables`."""

    relation: Relation
    variables: tuple[Var, ...] = ()

    def instances(self, part: Term) -> Iterator[Relation]:
        """The relation at those indices and outcomes which `part` mentions."""
        if not self.variables:
            yield self.relation
            return
        values = [
            dict(zip(_arguments(pattern), _arguments(entry), strict=True))
            for pattern in _entries(self.relation)
            if set(self.variables) <= set(_arguments(pattern))
            for entry in _entries(part)
            if _head(entry) == _head(pattern)
        ]
        yield from dict.fromkeys(substitute(self.relation, {v: value[v] for v in self.variables}) for value in values)


@remembered
def _entries(tree: Node) -> tuple[_Entry, ...]:
    own = [tree] if isinstance(tree, Apply | Mass) or (isinstance(tree, RandomVariable) and tree.index) else []
    return tuple(dict.fromkeys([*own, *(entry for child in tree.children for entry in _entries(child))]))


def _arguments(entry: _Entry) -> tuple[Term, ...]:
    if isinstance(entry, RandomVariable):
        return (entry.index,) if entry.index else ()
    return entry.args if isinstance(entry, Apply) else tuple(value for _, value in entry.at + entry.given)


def _head(entry: _Entry) -> object:
    if isinstance(entry, RandomVariable):
        return entry.name
    if isinstance(entry, Apply):
        return entry.name, len(entry.args)
    return entry.law, [variable for variable, _ in entry.at], [variable for variable, _ in entry.given]


def _facts_in(props: Iterable[Prop], variables: tuple[Var, ...] = ()) -> Iterator[Fact]:
    """The relations that `props` state, with each inequality turned to read `<=` or `<`."""
    for prop in props:
        match prop:
            case And(parts):
                yield from _facts_in(parts, variables)
            case ForAll(bound, _, body):
                yield from _facts_in([body], variables + bound)
            case Relation(lhs, op, rhs) if op != "!=":
                yield Fact(Relation(rhs, MIRRORED[op], lhs) if op in (">", ">=") else prop, variables)


class Scope:
    """`ends` are the first and last lines of the chain, if known."""

    def __init__(self, hypotheses: Sequence[Prop], ends: Sequence[Term] = ()) -> None:
        self.hypotheses = [part for h in hypotheses for part in (h.props if isinstance(h, And) else (h,))]
        self.ends = ends
        self.definitions = [h for h in self.hypotheses if isinstance(h, Definition)]
        self.laws = [h for h in self.hypotheses if isinstance(h, HasLaw)]
        facts = list(_facts_in(self.hypotheses))
        self.equations = [fact for fact in facts if fact.relation.op == "="]
        self.bounds = [fact for fact in facts if fact.relation.op != "="]
        logs = [part for tree in ends or self.definitions for part in tree.walk() if isinstance(part, _WITH_BASE)]
        self.bases = list(dict.fromkeys(log.base for log in logs))
        self._signs: dict[Term, int] = {}

    def sign(self, term: Term) -> int:
        """1 if `term` is plainly at least 0, -1 if it is plainly at most 0, else 0."""
        if term not in self._signs:
            self._signs[term] = self._sign_by_form(term) or self._sign_by_hypothesis(term)
        return self._signs[term]

    def _sign_by_form(self, term: Term) -> int:
        if (value := number(term)) is not None:
            return 1 if value >= 0 else -1
        match term:
            case Const() | Mass() | FamilyMass() | Size() | Indicator() | Information() | Divergence():
                return 1
            case Var(sort=Sort.COUNT) | Fn("abs" | "factorial" | "binomial"):
                return 1
            case Entropy() | LawEntropy() | CrossEntropy():
                return 0 if any(getattr(part, "continuous", False) for part in _alphabets(term)) else 1
            case Neg(arg):
                return -self.sign(arg)
            case Mul((first, *others)):
                return self.sign(first) * (self.sign(Mul(tuple(others))) if others else 1)
            case Div(top, bottom):
                return self.sign(top) * self.sign(bottom)
            case Add(terms):
                signs = {self.sign(part) for part in terms}
                return signs.pop() if len(signs) == 1 else 0
            case Pow(base, exponent):
                whole = number(exponent)
                return self.sign(base) if whole is not None and whole % 2 == 1 else 1
            case Sum() | Integral() | Expectation():
                return self.sign(term.body)
            case Product():
                return max(self.sign(term.body), 0)
            case Log(Mass() as mass):
                return 0 if any(variable.alphabet.continuous for variable, _ in mass.at) else -1
            case Log(Size() | Const() | Var(sort=Sort.COUNT)):
                return 1
            case Log(arg):
                return self.sign(collected(arg - 1))
        return 0

    def _sign_by_hypothesis(self, term: Term) -> int:
        wanted = outline(term)
        for fact in self.bounds:
            for low, _, high in (instance.parts for instance in fact.instances(term)):
                gaps = [add([high, negate(low)]), *([high] if (number(low) or 0) > 0 else [])]
                for gap in map(outline, gaps):
                    if gap.body == wanted.body and high != INFINITY:
                        return 1 if gap.coefficient * wanted.coefficient > 0 else -1
        return 0


def _alphabets(term: Term) -> list[object]:
    return [part.sort if isinstance(part, Var) else part for part in term.walk()]
