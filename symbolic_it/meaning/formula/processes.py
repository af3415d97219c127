r"""Statements about a whole sequence: `X_1 \to \cdots \to X_n`, `X_i \sim N(0, 1)`, and factorisations of its law."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import ForAll, Relation
from symbolic_it.core.sequences import Member, Process, Property, Sequences, Span, taking
from symbolic_it.core.terms import (
    INFINITY,
    ONE,
    ZERO,
    Law,
    Mass,
    Mul,
    Num,
    Product,
    Prop,
    RandomVariable,
    Range,
    Term,
    Var,
)
from symbolic_it.meaning.formula import customs, paths
from symbolic_it.meaning.formula.abbreviations import Abbreviation
from symbolic_it.meaning.formula.letters import mentioned_through
from symbolic_it.meaning.formula.members import family_member
from symbolic_it.meaning.formula.names import capital, is_capital, law_key, small
from symbolic_it.meaning.formula.scope import Scope, Unmodelled
from symbolic_it.meaning.formula.symbols import Table
from symbolic_it.meaning.formula.variables import entries_of
from symbolic_it.syntax.formula.layout import chains_of
from symbolic_it.syntax.formula.tree import (
    DOTS,
    Number,
    Row,
    Scripted,
    Sym,
    Syntax,
    head_name,
    items_of,
    letters_in,
    parts_of,
    spelling,
)

_WORDS: dict[str, tuple[Property, ...]] = {
    r"\mathrm{iid}": ("independent", "identical"),
    r"\mathrm{independent}": ("independent",),
    r"\mathrm{identical}": ("identical",),
    r"\mathrm{markov}": ("markov",),
    r"\mathrm{stationary}": ("stationary",),
}
_CHAINS: dict[str, Property] = {r"\to": "markov", r"\perp": "independent"}
_ENDLESS = Sym(r"\infty")


class Stated(NamedTuple):
    stem: str
    ends: tuple[Syntax, Syntax] | None
    kinds: tuple[Property, ...]
    law: Syntax | None = None  # that each member follows

    @property
    def variable(self) -> str:
        return capital(self.stem)


def _members(entries: Sequence[Syntax]) -> tuple[str, tuple[Syntax, Syntax] | None] | None:
    is_endless = len(entries) > 1 and entries[-1] == DOTS
    match paths.collapsed([*entries, Scripted(parts_of(entries[0]).base, Sym("n"))] if is_endless else entries):
        case [entry] if ends := paths.ends_written(entry):
            return head_name(entry), (ends[0], _ENDLESS if is_endless else ends[1])
        case [entry] if isinstance(index := paths.index_written(entry), Sym) and index.name in customs.ANY_MEMBER:
            return (head_name(entry), None) if parts_of(entry).sub is None or parts_of(entry).sup is None else None
    return None


def properties_named(word: Syntax) -> tuple[Property, ...]:
    r"""By the right side of `X_i \sim \mathrm{Markov}`."""
    return _WORDS.get(head_name(word).lower(), ())


def stated_by(trees: Sequence[Syntax], signs: Sequence[str]) -> Stated | None:
    if DOTS in trees and len(set(signs)) == 1 and signs[0] in _CHAINS and (members := _members(trees)):
        return Stated(*members, (_CHAINS[signs[0]],))
    if list(signs) != [r"\sim"] or not (members := _members(entries_of(trees[0]))):
        return None
    law = trees[1]
    if kinds := properties_named(law):
        return Stated(*members, kinds)
    if law == Sym(capital(members[0])):  # `X_i \sim X`
        return Stated(*members, ("identical",))
    head = items_of(law)[0] if items_of(law) else law
    is_common = family_member(law, after_tilde=True) is not None or (
        isinstance(head, Sym) and law_key(head.name) == "p" and not law.has(Row, Scripted)
    )
    is_listed = DOTS in entries_of(trees[0]) or members[1] is None  # the law of `X^n` is not that of one member
    return (
        Stated(*members, ("identical",), law)
        if is_common and is_listed and customs.ANY_MEMBER.isdisjoint(letters_in(law))
        else None
    )


def read(scope: Scope, stated: Stated, law: Law) -> list[Prop]:
    if scope.is_goal and not scope.conventions.document:
        raise Unmodelled("a property of a whole sequence can be assumed, but not proved", 0)
    used = [found for found in scope.run.abbreviations if stated.law and found.stem in letters_in(stated.law)]
    if any(not customs.ANY_MEMBER.isdisjoint(mentioned_through(scope, found)) for found in used):
        raise Unmodelled("the parameters of this law change from member to member", 0)
    span = None if stated.ends is None else Range(*(scope.term(end) for end in stated.ends))
    return [Process(kind, scope.variable(stated.variable), span, law) for kind in stated.kinds]


def sample_means(table: Table, trees: Sequence[Syntax], defined: Sequence[Abbreviation]) -> list[Abbreviation]:
    r"""Beside a sample `X_1, \ldots, X_n`, a `\bar{X}` that nothing defines is its mean."""
    trees = [*trees, *(found.body for found in defined)]
    means = []
    for variable, found in table.types.items():
        if found.members is None or found.members[0] != Number("1") or found.members[1] == _ENDLESS:
            continue
        for stem in dict.fromkeys((variable, small(variable))):
            name, count = rf"\bar{{{stem}}}", found.members[1]
            if any(name in letters_in(tree) for tree in trees) and all(other.stem != name for other in defined):
                mean = rf"\frac{{1}}{{{spelling(count)}}} \sum_{{i=1}}^{{{spelling(count)}}} {stem}_i"
                body = chains_of(mean)[0].members[0].tree
                is_indexed = any(
                    Scripted(Sym(name), count) == replace(use, sup=None)
                    for tree in trees
                    for use in tree.find(Scripted)
                )
                means.append(Abbreviation(name, name, (count,) if is_indexed else (), None, body))
    return means


def is_generic(scope: Scope, var: Var, prop: Prop) -> bool | None:
    """Whether a hypothesis is about every value of a sequence or of its index; None for other letters."""
    members = prop.find(Member)
    if isinstance(var.sort, Sequences):
        own = [found for found in members if found.args[0] == var]
        is_each = len(own) == 1 and any(
            is_generic(scope, index, prop) for index in free_vars(own[0].args[1]) & free_vars(prop)
        )
        is_outcome = any(var in free_vars(mass) for mass in prop.find(Mass))
        if is_capital(var.name) and not is_each and not is_outcome:
            scope.guess("sequence", var.name, f"a hypothesis is read as one about the values that `{var.name}` took")
        return is_outcome or (is_each and is_capital(var.name))
    if not any(var in free_vars(found.args[1]) for found in members):
        return None
    return var.name in customs.ANY_MEMBER or scope.known[var.name].is_summed


class _Path(NamedTuple):
    """The masses of one law along one sequence."""

    law: Law
    variable: RandomVariable
    values: Var

    def mass(self, index: Term, *given: Term) -> Mass:
        at, *others = (taking(self.variable, self.values, place) for place in (index, *given))
        return Mass(self.law, (at,), tuple(others))

    def stating(self, low: Term, high: Term, *kinds: Property) -> list[Prop]:
        return [Process(kind, self.variable, Range(low, high), self.law, of_family=False) for kind in kinds]


def factorisation(prop: Prop, generic: Sequence[Var]) -> list[Prop]:
    """What an equation for the masses of all sequences amounts to, if it is one of the usual ones."""
    match prop:
        case Relation(Mass(law, ((RandomVariable(name, alphabet, Term() as index), Member(_, (Var() as x, _))),)), "="):
            path = _Path(law, RandomVariable(name, alphabet), x)
        case _:
            return []
    if x not in generic or not all(isinstance(part, Var) and part not in generic for part in law.parameters):
        return []
    if isinstance(index, Span):
        return [] if free_vars(index) & set(generic) else _of_stretch(path, index, prop.lhs, prop.rhs)
    for past in prop.lhs.find(Span) if index in generic else ():
        if (prop.lhs, prop.rhs) == (path.mass(index, Span(past.low, index - 1)), path.mass(index, index - 1)):
            return path.stating(past.low, INFINITY, "markov") if isinstance(past.low, Num) else []
    return []


def _of_stretch(path: _Path, span: Span, left: Term, right: Term) -> list[Prop]:
    low, high = span.low, span.high
    match right:
        case Product((k,), domain, body, None) if domain == Range(low, high) and left == path.mass(span):
            value = path.mass(k).at[0][1]
            likes = [Mass(path.law, ((replace(path.variable, index=like), value),)) for like in (None, low)]
            if body in likes:
                return path.stating(low, high, "independent", "identical")
            if body == path.mass(k):
                return path.stating(low, high, "independent")
        case Product((k,), domain, body, None) if domain == Range(low, high) and low == ONE:
            if (left, body) == (path.mass(span, ZERO), path.mass(k, k - 1)):
                return path.stating(ZERO, high, "markov")
        case Mul((Mass() as first, Product((k,), Range(Num(start), end), body, None))) if left == path.mass(span):
            edge = {path.mass(k, k - 1): low, path.mass(k - 1, k): high}.get(body) if isinstance(body, Mass) else None
            if edge and (Num(start - 1), end) == (low, high) and replace(first, law=path.law) == path.mass(edge):
                # The chain may start from another law, as a diffusion model does from its prior.
                starts = ForAll((path.values,), None, Relation(path.mass(edge), "=", first))
                return [*path.stating(low, high, "markov"), *([starts] if first.law != path.law else [])]
    return []
