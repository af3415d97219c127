"""Formulas that have the form of a set, and the letters that their use shows to be events."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeAlias

from symbolic_it.meaning.formula import customs
from symbolic_it.meaning.formula.names import core, is_capital, is_word, law_key
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import (
    Group,
    Macro,
    Number,
    Related,
    Row,
    Run,
    Scripted,
    Sym,
    Syntax,
    head_name,
    is_letter,
    is_sign,
    items_of,
    letters_in,
    parts_of,
    run_of,
    spelling,
    split,
    unbraced,
    with_scripts,
)

INDICATORS = (r"\mathbb{1}", r"\mathbb{I}")
_UNIONS, _INTERSECTIONS = (r"\cup", r"\text{or}"), (r"\cap", r"\text{and}")
_NEGATIONS = (r"\neg", r"\lnot", r"\mathrm{not}", r"\text{not}")
_COMPLEMENTS = ("c", "C", r"\complement", r"\mathrm{c}", r"\mathrm{C}")
COMPLEMENT_MARKS = frozenset((*_NEGATIONS, *_COMPLEMENTS))  # some of which look like letters


@dataclass(frozen=True)
class Named:
    name: str
    indices: tuple[Syntax, ...]
    tree: Syntax


@dataclass(frozen=True)
class Whole:
    is_empty: bool


@dataclass(frozen=True)
class Complement:
    inner: SetTree


@dataclass(frozen=True)
class Joined:
    is_union: bool
    parts: tuple[SetTree, ...]
    is_marked: bool = True  # by a sign that a joint law is never written with

    __match_args__ = ("is_union", "parts")


@dataclass(frozen=True)
class Big:
    is_union: bool
    under: Syntax
    high: Syntax | None
    body: SetTree


SetTree: TypeAlias = Named | Whole | Complement | Joined | Big


@lru_cache(maxsize=4096)
def set_in(tree: Syntax) -> SetTree | None:
    r"""None if it has another form, or mixes `\cup`, `\cap` and `\setminus` with no brackets."""
    tree = unbraced(tree, "(", "[")
    if isinstance(tree, Row):
        return (
            _joined(False, [set_in(entry) for entry in tree.entries], False) if set(tree.separators) == {","} else None
        )
    items = items_of(tree)
    if items[:2] == (Sym(r"\Omega"), Sym("-")):
        items = (items[0], Sym(r"\setminus"), *items[2:])
    signs = {item.name for item in items if isinstance(item, Sym)} & {*_UNIONS, *_INTERSECTIONS, r"\setminus"}
    if len(signs) > 1 or not items:
        return None
    if signs:
        (sign,) = signs
        cuts = [-1, *(place for place, item in enumerate(items) if is_sign(item, sign)), len(items)]
        if any(_big_sign(item) for item in items[: cuts[-2]]):
            return None  # it is not clear how far that reaches
        first, *others = (set_in(run_of(items[a + 1 : b])) for a, b in itertools.pairwise(cuts))
        others = [part and Complement(part) for part in others] if sign == r"\setminus" else others
        return _joined(sign in _UNIONS, [first, *others], sign != r"\cap")
    head, rest = items[0], items[1:]
    if isinstance(head, Macro | Sym) and head.name in _NEGATIONS:
        inner = set_in(run_of((*getattr(head, "args", ()), *rest)))
        return inner and Complement(inner)
    if sign_name := _big_sign(head):
        parts, body = parts_of(head), set_in(run_of(rest))
        return Big(sign_name == r"\bigcup", parts.sub, parts.sup, body) if parts.sub and body else None
    if not rest:
        return _operand(head)
    are_letters = all(map(is_letter, items))  # `AB` is an intersection, but `P(A)` is none
    return _joined(False, list(map(_operand, items)), False) if are_letters else None


def _big_sign(item: Syntax) -> str | None:
    base = parts_of(item).base
    if isinstance(item, Scripted) and isinstance(base, Macro | Sym):
        return {r"\bigcup": r"\bigcup", r"\cup": r"\bigcup", r"\bigcap": r"\bigcap", r"\cap": r"\bigcap"}.get(base.name)
    return None


def _joined(is_union: bool, parts: Sequence[SetTree | None], is_marked: bool) -> SetTree | None:
    return None if None in parts else Joined(is_union, tuple(filter(None, parts)), is_marked)


def _operand(item: Syntax) -> SetTree | None:
    parts, name = parts_of(item), head_name(item)
    if parts.sup is not None:
        inner = set_in(with_scripts(parts, parts.sub, None, parts.primes))
        return Complement(inner) if inner and spelling(parts.sup) in _COMPLEMENTS else None
    if isinstance(item, Macro):
        inner = set_in(item.args[0]) if item.name == r"\bar" and len(item.args) == 1 else None
        return inner and Complement(inner)
    if isinstance(item, Group):
        return set_in(item) if item.bracket in ("(", "[", "{") else None
    if is_sign(item, r"\emptyset", r"\Omega"):
        return Whole(name == r"\emptyset")
    if name.startswith(r"\bar{"):
        inner = _operand(with_scripts(replace(parts, base=Sym(name[5:-1], item.at)), parts.sub, None, parts.primes))
        return inner and Complement(inner)
    if parts.primes or not is_letter(item) or not (is_word(name) or (is_capital(name) and core(name) == name)):
        return None  # a prime is a complement to some, and another event to others
    if parts.sub is None or (letters_in(parts.sub) and not set(letters_in(parts.sub)) <= customs.INDICES):
        return None if isinstance(parts.sub, Related | Row) else Named(spelling(item), (), item)
    return Named(name, tuple(split(parts.sub, ",")), item)


def parts_in(tree: SetTree) -> Iterator[SetTree]:
    yield tree
    match tree:
        case Complement(inner) | Big(body=inner):
            yield from parts_in(inner)
        case Joined(_, parts):
            yield from (found for part in parts for found in parts_in(part))


def names_in(tree: SetTree) -> list[Named]:
    return [found for found in parts_in(tree) if isinstance(found, Named)]


def sets_under(head: Syntax, group: Group) -> list[SetTree | None]:
    """The event of `P(...)`, and its condition. Nothing if it is no probability."""
    if not isinstance(head, Sym) or law_key(head.name) not in ("p", "q") or group.bracket not in ("(", "[", r"\{"):
        return []
    sides = split(group.body, "|")
    return list(map(set_in, sides)) if len(sides) <= 2 else [None]


# Which letters are events


@dataclass(frozen=True)
class _Use:
    """Letters that stand together, and so are all events or none."""

    names: frozenset[str]
    is_evident: bool = False
    is_excluded: bool = False
    families: frozenset[str] = frozenset()  # those with a letter for an index
    is_about_families: bool = False
    is_count: bool = False  # `|A|`, which may as well be an absolute value


def event_letters(
    trees: Sequence[Syntax], known: Collection[str], others: Collection[str]
) -> tuple[set[str], set[str]]:
    """The letters that are events or counted sets here, and those that cannot be.

    `known` were said to be sets, and `others` to be something else.

    With no sign of an event, `P(A | B)` is a mass of two variables, which covers the case of events. So is `P(B_i)`,
    whose `B_i` are then the values of one variable, unless a formula says how those events lie to each other.
    """
    uses = [use for tree in trees for use in _uses(tree)]
    if not any(use.is_evident or not use.names.isdisjoint(known) for use in uses if not use.is_excluded):
        return set(), {name for use in uses if use.is_excluded for name in use.names}
    related = {name for use in uses if use.is_about_families for name in use.families}
    excluded = {name for use in uses for name in (use.names if use.is_excluded else use.families - related)}
    excluded.update(others)
    marked = {name for use in uses if use.is_evident for name in use.names} | set(known)
    excluded |= {name for use in uses for name in use.names if name in ("X", "Y", "Z") and name not in marked}
    while more := {name for use in uses if not use.names.isdisjoint(excluded) for name in use.names} - excluded:
        excluded |= more
    return {name for use in uses for name in use.names if name in known or not use.is_count} - excluded, excluded


def _use(sets: Sequence[SetTree], is_evident: bool = False, is_about_families: bool = False) -> _Use:
    nodes = [found for tree in sets for found in parts_in(tree)]
    names = [found for found in nodes if isinstance(found, Named)]
    is_plain = all(isinstance(found, Named) or (isinstance(found, Joined) and not found.is_marked) for found in nodes)
    has_mean = any(isinstance(found, Complement) and found.inner in _MEANS for found in nodes)
    return _Use(
        frozenset(named.name for named in names),
        (is_evident or not is_plain) and not has_mean,
        families=frozenset(named.name for named in names if any(map(letters_in, named.indices))),
        is_about_families=is_about_families or any(isinstance(found, Big) for found in nodes),
    )


_MEANS = [Named(name, (), Sym(name)) for name in "XYZ"]  # `\bar{X}` is the mean of a sample


def _ruled_out(tree: Syntax) -> _Use:
    wholes = [spelling(found) for found in tree.find(Scripted)]
    return _Use(frozenset(filter(is_capital, (*letters_in(tree), *wholes))), is_excluded=True)


@lru_cache(maxsize=1024)
def _uses(tree: Syntax) -> tuple[_Use, ...]:
    if not any(is_capital(name) or is_word(name) for name in letters_in(tree)):
        return ()
    if isinstance(tree, Related):
        return (*_of_relation(tree), *(use for member in tree.members for use in _uses(member)))
    found = list(_of_items(items_of(tree))) if isinstance(tree, Run | Scripted | Group) else []
    inside = [child for child in tree.children if isinstance(child, Syntax)]
    return (*found, *(use for child in inside for use in _uses(child)))


def _of_relation(related: Related) -> Iterator[_Use]:
    sides = related.members
    if set(related.signs) <= {"=", ":=", r"\subset", r"\supset"} and related.signs:
        sets = list(filter(None, map(set_in, sides)))
        has_sign = any(is_sign(item, *v.SET_SIGNS, r"\emptyset") for side in sides for item in side.find(Sym))
        if len(sets) == len(sides) and has_sign:
            yield _use(sets, is_evident=True)
    if set(related.signs) == {r"\perp"}:
        groups = [set_in(group) for side in sides for group in split(side, "|")]
        yield from map(_ruled_out, sides) if None in groups else [_use(list(filter(None, groups)))]
    if r"\sim" in related.signs or r"\in" in related.signs:
        is_in_a_family = related.signs == (r"\in",) and is_letter(sides[1])  # as in `A \in \mathcal{F}`
        yield from map(_ruled_out, sides[is_in_a_family:])
    if any(not letters_in(side) and side not in (Number("0"), Number("1")) for side in sides) and "=" in related.signs:
        for side in sides:  # a law would not have one number for all its values
            head, *rest = items_of(side) or (side,)
            if len(rest) == 1 and isinstance(rest[0], Group) and None not in (found := sets_under(head, rest[0])):
                use = _use(list(filter(None, found)))
                yield replace(use, is_evident=use.is_evident or use.names.isdisjoint(customs.VARIABLES))


def _of_items(items: Sequence[Syntax]) -> Iterator[_Use]:
    if len(items) == 1:
        parts = parts_of(items[0])
        if isinstance(items[0], Group) and items[0].bracket == "|" and (found := set_in(items[0].body)):
            has_sign = any(is_sign(item, *v.SET_SIGNS) for item in items[0].find(Sym))
            yield replace(_use([found]), is_evident=has_sign, is_count=not has_sign)
        elif parts.sub is not None and head_name(parts) in INDICATORS and (found := set_in(parts.sub)):
            yield _use([found], is_evident=True, is_about_families=True)
        elif parts.sub is not None and head_name(parts) in v.BIG_OPERATORS:
            yield _ruled_out(parts.sub)
    for before, item, after in zip((None, *items), items, items[1:], strict=False):
        if not isinstance(after, Group):
            continue
        sets = sets_under(item, after)
        if sets and None not in sets:
            is_complement = before is not None and is_sign(before, "-") and items[:2] == (Number("1"), before)
            use = _use(list(filter(None, sets)))
            is_evident = is_complement and len(items) == 4 and use.names.isdisjoint(customs.VARIABLES)
            yield replace(use, is_evident=use.is_evident or is_evident)
        elif sets or head_name(item) in INDICATORS or v.measure_letter(head_name(item)) in v.PROBABILISTIC:
            yield _ruled_out(Run((parts_of(item).sub or after, after)))
