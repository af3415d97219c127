r"""Events and finite sets: `P(A \cup B^c)`, `|A \setminus B|`, `A \subset B` and `\mathbb{1}_A`."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from symbolic_it.core import events
from symbolic_it.core.claims import And, Op, Or, relation
from symbolic_it.core.terms import MAIN_LAW, Indicator, Law, Mul, Prop, Range, Sort, Term, Var
from symbolic_it.meaning.formula.letters import abbreviation_for, name_of
from symbolic_it.meaning.formula.names import law_key
from symbolic_it.meaning.formula.scope import Scope, Unmodelled
from symbolic_it.meaning.formula.set_syntax import (
    Big,
    Complement,
    Joined,
    Named,
    SetTree,
    Whole,
    names_in,
    set_in,
    sets_under,
)
from symbolic_it.syntax.formula.tree import Group, Related, Sym, Syntax, head_name, letters_in, spelling, split

_COMPARED = {"=": "=", r"\subset": "<=", r"\supset": ">="}
_MOST_INDEPENDENT = 6


def are_events(scope: Scope, trees: Sequence[SetTree | None]) -> bool:
    names = [named.name for tree in trees if tree is not None for named in names_in(tree)]
    are_known = all(scope.known[name].is_event and name not in scope.bound for name in names)
    return bool(trees) and None not in trees and are_known


def is_chance(scope: Scope, head: Syntax, group: Group) -> bool:
    return are_events(scope, sets_under(head, group))


def chance(scope: Scope, head: Syntax, group: Group) -> Term:
    event, *given = (_condition(scope, cast(SetTree, tree)) for tree in sets_under(head, group))
    return events.chance(event, given[0] if given else None, _law(head_name(head)))


def _law(letter: str) -> Law:
    return Law(law_key(letter), letter=law_key(letter).upper())


def size(scope: Scope, tree: Syntax) -> Term | None:
    found = set_in(tree)
    if found is None or not are_events(scope, [found]):
        return None
    if not any(known.is_event for known in scope.known.types.values()):
        return None  # `|\Omega|` is then the size of an alphabet
    return events.count(_condition(scope, found))


def indicator(scope: Scope, tree: Syntax) -> Term | None:
    found = set_in(tree)
    if found is None or not are_events(scope, [found]):
        return None
    if scope.in_expectation:
        raise Unmodelled("the mean of an event's indicator is not modelled; write its probability", tree.at)
    return Indicator(_condition(scope, found))


def is_about_events(scope: Scope, trees: Sequence[Syntax], signs: Sequence[str]) -> bool:
    if not (set(signs) == {r"\perp"} or (len(signs) == 1 and signs[0] in _COMPARED)):
        return False
    found = [set_in(side) for tree in trees for side in (split(tree, "|") if r"\perp" in signs else [tree])]
    return are_events(scope, found) and any(names_in(tree) for tree in found if tree is not None)


def statement(scope: Scope, trees: Sequence[Syntax], signs: Sequence[str]) -> Prop:
    sides = [_condition(scope, cast(SetTree, set_in(side))) for tree in trees for side in split(tree, "|")]
    if signs[0] != r"\perp":
        return events.compared(sides[0], cast(Op, _COMPARED[signs[0]]), sides[1])
    members, given = sides[: len(trees)], next(iter(sides[len(trees) :]), None)
    if len(members) > _MOST_INDEPENDENT or len(sides) > len(trees) + 1 or any(split(t, "|")[1:] for t in trees[:-1]):
        raise Unmodelled("this independence of events is not modelled", trees[0].at)
    law = replace(MAIN_LAW, letter="P")
    equations = [
        relation(
            events.chance(And(some), given, law), "=", Mul(tuple(events.chance(each, given, law) for each in some))
        )
        for number in range(2, len(members) + 1)
        for some in itertools.combinations(members, number)
    ]
    return And(tuple(equations)) if equations[1:] else equations[0]


def _condition(scope: Scope, tree: SetTree) -> Prop:
    match tree:
        case Whole(is_empty):
            return events.NOTHING if is_empty else events.EVERYTHING
        case Complement(inner):
            return events.complement(_condition(scope, inner))
        case Joined(is_union, parts):
            return (Or if is_union else And)(tuple(_condition(scope, part) for part in parts))
        case Big():
            return _over(scope, tree)
    return _named(scope, tree)


def _named(scope: Scope, named: Named) -> Prop:
    found = abbreviation_for(scope, name_of(scope, named.tree), None)
    if found is not None:
        body = set_in(found.body)
        if found.parameters or body is None or not are_events(scope, [body]):
            scope.guess("set", named.name, f"the formula for the set `{named.name}` is not used")
        else:
            scope.findings.use(found)
            return _condition(scope.deeper(), body)
    if spelling(named.tree) in scope.conventions.written_out:
        scope.guess("set", named.name, f"the members of the set `{named.name}` are not modelled")
    return events.named_set(named.name, [scope.term(index) for index in named.indices])


def _over(scope: Scope, big: Big) -> Prop:
    under, high = big.under, big.high
    low = under.members[1] if isinstance(under, Related) and under.signs == ("=",) else None
    letter = under.members[0] if isinstance(under, Related) and low is not None else under
    if not isinstance(letter, Sym) or not letters_in(letter) or (low is None) != (high is None):
        raise Unmodelled("it is not clear what this union or intersection runs over", under.at)
    ends = scope.range_of(letter.name) if low is None or high is None else (low, high)
    if ends is not None and Sym(r"\infty") in ends:
        raise Unmodelled("infinitely many events are not modelled", under.at)
    domain = scope.index_alphabet(letter.name) if ends is None else Range(*map(scope.term, ends))
    index = Var(letter.name, Sort.INTEGER if isinstance(domain, Range) else domain)
    inner = _condition(scope.binding({letter.name: index}, "sum"), big.body)
    return (events.union_over if big.is_union else events.intersection_over)(index, domain, inner)
