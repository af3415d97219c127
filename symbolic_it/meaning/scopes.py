"""The tables of what a document declares, and what of it is in force at a position."""

from __future__ import annotations

from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from symbolic_it.meaning.declarations import Aspect, Binding, Extent, Origin, Premise, Remark
from symbolic_it.meaning.domains import is_used_outside
from symbolic_it.meaning.formula.abbreviations import Abbreviation
from symbolic_it.meaning.formula.set_syntax import COMPLEMENT_MARKS
from symbolic_it.meaning.shapes import Shape, symbols_of
from symbolic_it.syntax.formula.tree import Syntax, letters_in

Scoped = TypeVar("Scoped", Premise, Binding, Remark)
Filter = Callable[[Premise], bool]

# These keep the work for a step bounded, however long the document is.
_LOOK_BACK = 80  # entries for one symbol
_MOST_HYPOTHESES = 24
_MOST_CLAIMS = 6
_MOST_ROUNDS = 12


def _start(entry: Premise | Binding | Remark) -> int:
    return entry.scope.start


def _covering(entries: Sequence[Scoped], position: int) -> Iterator[Scoped]:
    """The newest first."""
    end = bisect_right(entries, position, key=_start)
    return (entry for entry in reversed(entries[max(0, end - _LOOK_BACK) : end]) if position < entry.scope.end)


def name_key(name: Abbreviation) -> tuple[str, int]:
    return name.name, len(name.indices)


class Scopes:
    def __init__(self) -> None:
        self._definitions: dict[str, list[Premise]] = defaultdict(list)  # by the letter of the name
        self._hypotheses: dict[str, list[Premise]] = defaultdict(list)  # by each of their symbols
        self._claims: dict[str, list[Premise]] = defaultdict(list)
        self._required: dict[str, list[Premise]] = defaultdict(list)
        self._bindings: dict[tuple[Aspect, str], list[Binding]] = defaultdict(list)
        self._remarks: dict[str, list[Remark]] = defaultdict(list)
        self._hidden: dict[Premise, list[Extent]] = defaultdict(list)
        self._order: dict[Premise, int] = {}

    def add(self, premise: Premise) -> None:
        self._order[premise] = len(self._order)
        if premise.defines is not None:
            insort(self._definitions[premise.defines.stem], premise, key=_start)
            return
        tables = {Origin.CLAIMED: self._claims, Origin.REQUIRED: self._required}
        for symbol in premise.symbols if premise.is_readable or premise.origin is not Origin.REQUIRED else [""]:
            insort(tables.get(premise.origin, self._hypotheses)[symbol], premise, key=_start)

    def premises(self) -> list[Premise]:
        return list(self._order)

    def bind(self, binding: Binding) -> None:
        insort(self._bindings[binding.aspect, binding.symbol], binding, key=_start)

    def remark(self, remark: Remark) -> None:
        insort(self._remarks[remark.symbol], remark, key=_start)

    def hide(self, premise: Premise, extent: Extent) -> None:
        """Something newer takes its place there."""
        if premise.origin is not Origin.REQUIRED or extent.end >= premise.scope.end:
            self._hidden[premise].append(extent)

    def _live(self, entries: Sequence[Premise], position: int) -> Iterator[Premise]:
        for premise in _covering(entries, position):
            is_hidden = any(extent.covers(position) for extent in self._hidden.get(premise, ())[-_LOOK_BACK:])
            if not is_hidden and position not in premise.steps:
                yield premise

    def about(self, symbols: Iterable[str], position: int) -> list[Premise]:
        """All that is in force and mentions one of the symbols, but for definitions. The oldest is first."""
        tables = (self._required, self._hypotheses, self._claims)
        found = {p for symbol in symbols for table in tables for p in self._live(table.get(symbol, ()), position)}
        return sorted(found, key=self._order.__getitem__)

    def definitions(self, stem: str, position: int, admits: Filter = lambda _: True) -> list[Premise]:
        """For each name with this letter, its newest formula."""
        newest: dict[tuple[str, int], Premise] = {}
        for premise in filter(admits, self._live(self._definitions.get(stem, ()), position)):
            assert premise.defines is not None
            known = newest.setdefault(name_key(premise.defines), premise)
            if premise.origin is Origin.REQUIRED and known.origin is not Origin.REQUIRED:
                newest[name_key(premise.defines)] = premise
        return list(newest.values())

    def definition(self, name: Abbreviation, position: int) -> Premise | None:
        found = self.definitions(name.stem, position, lambda premise: premise.origin is not Origin.CLAIMED)
        return next((p for p in found if p.defines is not None and name_key(p.defines) == name_key(name)), None)

    def meanings(self, name: Abbreviation) -> int:
        """How often the whole document defines it."""
        premises = self._definitions.get(name.stem, ())[:_LOOK_BACK]
        return sum(
            p.origin is Origin.STATED and p.defines is not None and p.defines.name == name.name for p in premises
        )

    def binding(self, aspect: Aspect, symbol: str, position: int) -> Binding | None:
        """What is required comes before what is stated, and that before what is inferred."""
        found = _covering(self._bindings.get((aspect, symbol), ()), position)
        return min(found, key=lambda binding: binding.origin.value, default=None)

    def remarks(self, symbol: str, position: int) -> Iterator[Remark]:
        return _covering(self._remarks.get(symbol, ()), position)

    def bearing_on(self, trees: Sequence[Syntax], position: int, admits: Filter) -> list[Premise]:
        """The premises that share a letter with these formulas, or with the definitions and equations that they use."""
        written = {name for tree in trees for name in letters_in(tree)}
        symbols, free = set(symbols_of(trees)), set(symbols_of(trees, free_only=True))
        chosen: set[Premise] = set(self._live(self._required.get("", ()), position))
        seen_letters: set[str] = set()
        seen_symbols: set[str] = set()

        def applies(definition: Premise) -> bool:
            return admits(definition) and not is_used_outside(definition, trees)

        for _ in range(_MOST_ROUNDS):
            found = [p for stem in written - seen_letters for p in self.definitions(stem, position, applies)]
            found += [p for p in self.about(symbols - seen_symbols, position) if admits(p) and _bears(p, symbols, free)]
            seen_letters, seen_symbols = set(written), set(symbols)
            for premise in set(found) - chosen:
                chosen.add(premise)
                if premise.shape is not Shape.RANGE and (premise.defines or premise.origin is not Origin.CLAIMED):
                    written.update(name for member in premise.chain.members for name in letters_in(member.tree))
                    symbols |= premise.symbols
                    free |= premise.symbols
            if written == seen_letters and symbols == seen_symbols:
                break
        return _newest(sorted(chosen, key=self._order.__getitem__))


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
