"""Entries by symbol and position. Where a letter has many numbered members, each member's are also kept apart."""

from __future__ import annotations

from bisect import bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import TypeVar

from symbolic_it.core.memory import REMEMBERED_FORMULAS
from symbolic_it.meaning.declarations import Binding, Premise, Remark
from symbolic_it.meaning.shapes import symbol_key, symbols_of
from symbolic_it.syntax.formula.tree import DOTS, Number, Scripted, Sym, Syntax, head_name

Scoped = TypeVar("Scoped", Premise, Binding, Remark)
Members = Mapping[str, frozenset[str]]  # by symbol, the `2` and the `5` of `a_2 + a_5`

LOOK_BACK = 80  # entries for one symbol, so that the work for a step is bounded however long the document is
_FEW_MEMBERS = 8  # of so few, what is said of one may bear on another in a way that no formula shows
_ANY = ""  # stands for the members of a letter that is written without a number
_ALL = frozenset([_ANY])
_start = attrgetter("scope.start")


def shelve(entries: list[Scoped], entry: Scoped) -> None:
    insort(entries, entry, key=_start)


def covering(entries: Sequence[Scoped], position: int) -> list[Scoped]:
    """The newest first."""
    end = bisect_right(entries, position, key=_start)
    return [entry for entry in reversed(entries[max(0, end - LOOK_BACK) : end]) if position < entry.scope.end]


def members_in(trees: Iterable[Syntax], known: Members | None = None) -> Members:
    found = dict(known or {})
    for tree in trees:
        own = _members(tree)
        found |= {symbol: numbers | found.get(symbol, numbers) for symbol, numbers in own.items()} if found else own
    return found


@lru_cache(2 * REMEMBERED_FORMULAS)
def _members(tree: Syntax) -> Members:
    parts = list(tree.walk())
    numbered = [(head_name(p), p.sub.digits) for p in parts if isinstance(p, Scripted) and isinstance(p.sub, Number)]
    numbered = [] if DOTS in parts else [(name, number) for name, number in numbered if name]
    plain = Counter(part.name for part in parts if isinstance(part, Sym)) - Counter(name for name, _ in numbered)
    whole = {*map(symbol_key, plain), *symbols_of(map(Sym, plain))}  # a measure also speaks of its law
    found = dict.fromkeys(whole, _ALL)
    for name, number in numbered:
        found[symbol_key(name)] = found.get(symbol_key(name), frozenset()) | {number}
    return found


class Shelves:
    def __init__(self) -> None:
        self._whole: dict[str, list[Premise]] = defaultdict(list)
        self._by_member: dict[str, dict[str, list[Premise]]] = defaultdict(lambda: defaultdict(list))
        self._order: dict[Premise, int] = {}

    def add(self, name: str, premise: Premise, members: Members) -> None:
        self._order[premise] = len(self._order)
        shelve(self._whole[name], premise)
        for number in members.get(symbol_key(name), _ALL):
            shelve(self._by_member[name][number], premise)

    def first(self, name: str) -> Sequence[Premise]:
        return self._whole.get(name, [])[:LOOK_BACK]

    def covering(self, name: str, position: int, members: Members | None = None) -> list[Premise]:
        """The newest first. Given `members`, those that speak only of others may be left out."""
        if name not in self._whole:
            return []
        shelves = self._by_member[name]
        if not members or len(shelves) <= _FEW_MEMBERS or _ANY in (numbers := members.get(symbol_key(name), _ALL)):
            return covering(self._whole[name], position)
        found = {premise for number in (*numbers, _ANY) for premise in covering(shelves.get(number, ()), position)}
        return sorted(found, key=lambda premise: (_start(premise), self._order[premise]), reverse=True)

    def is_crowded(self, name: str) -> bool:
        return len(self._by_member.get(name, ())) > _FEW_MEMBERS
