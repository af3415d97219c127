"""The tables of what a document declares, and what of it is in force at a position."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from symbolic_it.meaning.declarations import Aspect, Binding, Extent, Origin, Premise, Remark
from symbolic_it.meaning.domains import is_used_outside
from symbolic_it.meaning.formula.abbreviations import Abbreviation
from symbolic_it.meaning.formula.set_syntax import COMPLEMENT_MARKS
from symbolic_it.meaning.shapes import Shape, symbol_key, symbols_of
from symbolic_it.meaning.shelves import LOOK_BACK, Members, Shelves, covering, members_in, shelve
from symbolic_it.syntax.formula.tree import Syntax, letters_in

Filter = Callable[[Premise], bool]

# These keep the work for a step bounded, however long the document is.
_MOST_HYPOTHESES = 24
_MOST_CLAIMS = 6
_MOST_ROUNDS = 12
_MOST_FROM_AFAR = 8  # definitions of other sections. In a reference work, each brings in the letters of its own.


def name_key(name: Abbreviation) -> tuple[str, int]:
    return name.name, len(name.indices)


def premise_members(premise: Premise) -> Members:
    return members_in(member.tree for member in premise.chain.members)


def _member_named(name: Abbreviation) -> Members:
    number = re.fullmatch(r"_\{?(\d+)\}?", name.name.removeprefix(name.stem))
    return {symbol_key(name.stem): frozenset([number[1]])} if number and not name.indices else {}


class Scopes:
    def __init__(self) -> None:
        self._definitions = Shelves()  # by the letter of the name
        self._hypotheses, self._claims, self._required = Shelves(), Shelves(), Shelves()  # by each of their symbols
        self._tables = (self._required, self._hypotheses, self._claims)
        self._bindings: dict[tuple[Aspect, str], list[Binding]] = defaultdict(list)
        self._remarks: dict[str, list[Remark]] = defaultdict(list)
        self._hidden: dict[Premise, list[Extent]] = defaultdict(list)
        self._order: dict[Premise, int] = {}

    def add(self, premise: Premise) -> None:
        self._order[premise] = len(self._order)
        if premise.defines is not None:
            self._definitions.add(premise.defines.stem, premise, _member_named(premise.defines))
            return
        tables = {Origin.CLAIMED: self._claims, Origin.REQUIRED: self._required}
        members = premise_members(premise)
        for symbol in premise.symbols if premise.is_readable or premise.origin is not Origin.REQUIRED else [""]:
            tables.get(premise.origin, self._hypotheses).add(symbol, premise, members)

    def premises(self) -> list[Premise]:
        return list(self._order)

    def bind(self, binding: Binding) -> None:
        shelve(self._bindings[binding.aspect, binding.symbol], binding)

    def remark(self, remark: Remark) -> None:
        shelve(self._remarks[remark.symbol], remark)

    def hide(self, premise: Premise, extent: Extent) -> None:
        """Something newer takes its place there."""
        if premise.origin is not Origin.REQUIRED or extent.end >= premise.scope.end:
            self._hidden[premise].append(extent)

    def _live(self, shelves: Shelves, name: str, position: int, members: Members | None = None) -> Iterator[Premise]:
        for premise in shelves.covering(name, position, members):
            hidden = self._hidden.get(premise)
            if position not in premise.steps and not (hidden and any(e.covers(position) for e in hidden[-LOOK_BACK:])):
                yield premise

    def about(self, symbols: Iterable[str], position: int, members: Members | None = None) -> list[Premise]:
        """All that is in force and mentions one of the symbols, but for definitions. The oldest is first."""
        found = {
            p for symbol in symbols for table in self._tables for p in self._live(table, symbol, position, members)
        }
        return sorted(found, key=self._order.__getitem__)

    def definitions(
        self, stem: str, position: int, admits: Filter | None = None, members: Members | None = None
    ) -> list[Premise]:
        """For each name with this letter, its newest formula."""
        newest: dict[tuple[str, int], Premise] = {}
        for premise in filter(admits, self._live(self._definitions, stem, position, members)):
            assert premise.defines is not None
            known = newest.setdefault(name_key(premise.defines), premise)
            is_custom = known.origin is Origin.DEFAULT and premise.origin is Origin.STATED
            if is_custom or (premise.origin is Origin.REQUIRED and known.origin is not Origin.REQUIRED):
                newest[name_key(premise.defines)] = premise
        return list(newest.values())

    def definition(self, name: Abbreviation, position: int) -> Premise | None:
        found = self.definitions(name.stem, position, lambda p: p.origin is not Origin.CLAIMED, _member_named(name))
        return next((p for p in found if p.defines is not None and name_key(p.defines) == name_key(name)), None)

    def meanings(self, name: Abbreviation) -> int:
        """How often the whole document defines it."""
        premises = self._definitions.first(name.stem)
        return sum(
            p.origin is Origin.STATED and p.defines is not None and p.defines.name == name.name for p in premises
        )

    def binding(self, aspect: Aspect, symbol: str, position: int) -> Binding | None:
        """What is required comes before what is stated, and that before what is inferred."""
        if (entries := self._bindings.get((aspect, symbol))) is None:
            return None
        return min(covering(entries, position), key=lambda binding: binding.origin.value, default=None)

    def remarks(self, symbol: str, position: int) -> Iterator[Remark]:
        return iter(covering(self._remarks.get(symbol, ()), position))

    def bearing_on(self, trees: Sequence[Syntax], position: int, admits: Filter) -> list[Premise]:
        """The premises that share a letter with these formulas, or with the definitions and equations that they use."""
        letters, members = _mentioned(tuple(trees))
        written = set(letters)
        symbols, free = set(symbols_of(trees)), set(symbols_of(trees, free_only=True))
        chosen: set[Premise] = set(self._live(self._required, "", position))
        seen_letters: set[str] = set()
        seen_symbols: set[str] = set()

        def applies(definition: Premise) -> bool:
            is_near = from_afar < _MOST_FROM_AFAR or definition.home.covers(position)
            return is_near and admits(definition) and not is_used_outside(definition, trees)

        for _ in range(_MOST_ROUNDS):
            from_afar = sum(p.defines is not None and not p.home.covers(position) for p in chosen)
            found = [p for stem in written - seen_letters for p in self.definitions(stem, position, applies, members)]
            about = self.about(symbols - seen_symbols, position, members)
            found += [p for p in about if _bears(p, symbols, free) and admits(p)]
            seen_letters, seen_symbols = set(written), set(symbols)
            new = set(found) - chosen
            stated = (premise for premise in new if premise.defines or premise.origin is not Origin.CLAIMED)
            earlier, members = members, members_in((m.tree for p in stated for m in p.chain.members), members)
            if members != earlier:  # a crowded letter is looked up again, for the members that have come in
                seen_letters -= {stem for stem in written if self._definitions.is_crowded(stem)}
                seen_symbols -= {s for s in symbols if any(table.is_crowded(s) for table in self._tables)}
            for premise in new:
                chosen.add(premise)
                if premise.shape is not Shape.RANGE and (premise.defines or premise.origin is not Origin.CLAIMED):
                    written.update(name for member in premise.chain.members for name in letters_in(member.tree))
                    symbols |= premise.symbols
                    free |= premise.symbols
            if written == seen_letters and symbols == seen_symbols:
                break
        return _newest(sorted(chosen, key=self._order.__getitem__))


@lru_cache(8)  # each step of a chain asks about all its lines
def _mentioned(trees: tuple[Syntax, ...]) -> tuple[frozenset[str], Members]:
    return frozenset(name for tree in trees for name in letters_in(tree)), members_in(trees)


def _bears(premise: Premise, symbols: set[str], free: set[str]) -> bool:
    if premise.origin is Origin.CLAIMED and premise.shape is not Shape.RANGE:
        # A claim helps if it speaks of nothing else, or if one of its sides stands in the step.
        sides = [symbols_of([member.tree], free_only=True) for member in premise.chain.members]
        return any(side and side - COMPLEMENT_MARKS <= symbols for side in sides)
    return premise.shape is not Shape.RANGE or not premise.symbols.isdisjoint(free)


def _newest(premises: list[Premise]) -> list[Premise]:
    loose = [premise for premise in premises if premise.defines is None and premise.origin is not Origin.REQUIRED]
    claims = [premise for premise in loose if premise.origin is Origin.CLAIMED]
    hypotheses = [premise for premise in loose if premise.origin is not Origin.CLAIMED]
    dropped = {*claims[:-_MOST_CLAIMS], *hypotheses[:-_MOST_HYPOTHESES]}
    return [premise for premise in premises if premise not in dropped]
