"""What is in force at a point of a document: definitions, hypotheses, earlier results and conventions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cache, cached_property

from symbolic_it.core.terms import BASE, Const, Num
from symbolic_it.meaning.formula.abbreviations import Abbreviation, free_letters
from symbolic_it.meaning.formula.elaboration import usage_of
from symbolic_it.meaning.formula.facts import Conventions
from symbolic_it.meaning.formula.laws import law_key
from symbolic_it.meaning.formula.readings import Assumption
from symbolic_it.meaning.formula.scope import Scope, small, unbold
from symbolic_it.syntax.document.model import Place
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.layout import Chain, chains_of
from symbolic_it.syntax.formula.tree import Group, Row, Syntax, head_name, items_of, letters_in, spelling

MAX_HYPOTHESES = 24
_HEADS = ("H", "h", "I", "D", "KL", "CE", "E", "Var", "Cov")


class Shape(Enum):
    """Why a statement is taken as given. The text is the reason in the report."""

    DEFINITION = auto()
    VALUE = auto()
    RANGE = auto()
    DISTRIBUTION = auto()
    CONSTRAINT = auto()
    HYPOTHESIS = auto()
    RESULT = auto()  # proved, and kept for the steps that the prover cannot do from the start


@dataclass(eq=False)
class Given:
    assumption: Assumption
    shape: Shape
    place: Place | None  # None for the caller's assumptions
    defines: Abbreviation | None = None
    level: int | None = None  # it ends with the section of this level
    paragraph: int | None = None  # or with this paragraph
    is_binding: bool = False  # the author asked for it, so no later statement ends it
    is_stale: bool = False  # its section has ended
    is_redefinition: bool = False
    provided: tuple[str, ...] = ()

    @property
    def chain(self) -> Chain:
        return self.assumption.chain

    @property
    def subject(self) -> tuple[object, ...]:
        """Two statements of one subject are two scenarios."""
        chain = self.chain
        label = "p" if chain.label is None else law_key(spelling(chain.label.tree))
        if self.defines is not None:
            return self.defines.name, len(self.defines.indices)
        return chain.members[0].tree, tuple(sign.name for sign in chain.signs), label

    @property
    def is_exclusive(self) -> bool:
        """Whether it takes the place of an earlier statement of its subject."""
        return self.defines is not None or [sign.name for sign in self.chain.signs] == [r"\sim"]

    @property
    def is_list(self) -> bool:
        last = self.chain.members[-1].tree
        return isinstance(last, Group) and isinstance(last.body, Row)

    @cached_property
    def symbols(self) -> frozenset[str]:
        return symbols_of(member.tree for member in self.chain.members)

    @cached_property
    def is_readable(self) -> bool:
        return all(member.error is None for member in self.chain.members)


def symbols_of(trees: Iterable[Syntax], free_only: bool = False) -> frozenset[str]:
    """The letters of formulas, with those spellings made one that may name the same thing."""
    letters = [name for tree in trees for name in (free_letters if free_only else letters_in)(tree)]
    found = {small(unbold(law_key(name))) for name in letters if v.measure_letter(name) not in _HEADS}
    if any(v.measure_letter(name) in _HEADS for name in letters):
        found |= {"p", *(name for name in letters if name in ("h", "I", "D", "E", "H"))}
    return frozenset(found | ({"x"} if found & {"p", "q"} and not free_only else set()))


@dataclass
class Context:
    conventions: Conventions
    givens: list[Given] = field(default_factory=list)
    level: int = 0
    # The ranges written beside earlier statements. The lines that prove those statements rarely repeat them.
    side_conditions: list[Given] = field(default_factory=list)
    # The letters of which the text has said something that could not be taken up.
    unsettled: dict[str, Given] = field(default_factory=dict)

    def enter_section(self, level: int) -> None:
        self.side_conditions = [given for given in self.side_conditions if (given.level or 0) < level]
        self.unsettled = {letter: given for letter, given in self.unsettled.items() if given.level is None}
        self.givens = [given for given in self.givens if given.level is None or given.level < level]
        for given in self.givens:
            given.is_stale |= given.level is None and not given.is_binding
        if level <= self.level:
            self.conventions = replace(self.conventions, written_out={})
        self.level = level

    def enter_paragraph(self, paragraph: int) -> None:
        self.givens = [given for given in self.givens if given.paragraph in (None, paragraph)]

    def add(self, given: Given) -> None:
        def ends(old: Given) -> bool:
            if (old.is_binding and not given.is_binding) or old.place is None or given.shape is Shape.RESULT:
                return False
            is_equation = given.chain.signs[0].name in ("=", ":=", "=:", r"\sim")
            if is_equation and old.subject == given.subject:
                return given.paragraph is None or old.paragraph is not None  # a passing remark only hides it
            if given.shape is Shape.DISTRIBUTION and old.shape is Shape.VALUE and old.defines is None:
                return (
                    old.place.line != getattr(given.place, "line", 0)
                    and "p" in old.symbols
                    and old.symbols <= given.symbols | {"H", "I"}
                )
            # What was proved of a name says nothing of its next meaning.
            return old.shape is Shape.RESULT and not old.symbols.isdisjoint(given.symbols)

        if given.shape in (Shape.DISTRIBUTION, Shape.DEFINITION, Shape.VALUE) and not given.is_list:
            # A later formula for a law takes the place of its list.
            heads = [law_key(head_name(item)) for item in items_of(given.chain.members[0].tree)[:1]]
            kept = {name: row for name, row in self.conventions.written_out.items() if law_key(name) not in heads}
            self.conventions = replace(self.conventions, written_out=kept)
        old = self.definition_of(given.defines)
        given.is_redefinition = old is not None and (old.is_redefinition or old.symbols != given.symbols)
        if given.defines is not None and given.defines.indices:
            self.unsettled.pop(given.defines.stem, None)
        self.givens = [*(old for old in self.givens if not ends(old)), given]

    def write_out(self, name: Syntax, entries: Syntax) -> None:
        if isinstance(entries, Group):
            written_out = {**self.conventions.written_out, spelling(name): entries}
            self.conventions = replace(self.conventions, written_out=written_out)

    def add_side_condition(self, given: Given) -> None:
        subject = _bounded(given)
        others = [old for old in self.side_conditions if _bounded(old) != subject]
        self.side_conditions = [*others[-MAX_HYPOTHESES:], replace(given, level=self.level)]

    def add_implied_range(self, text: str, place: Place | None = None) -> None:
        """One that the notation implies, and no formula states."""
        self.add_side_condition(Given(Assumption(_chain_of(text), may_define=False), Shape.RANGE, place))

    def end(self, given: Given) -> None:
        self.givens = [old for old in self.givens if old is not given and old.shape is not Shape.RESULT]

    def definition_of(self, found: Abbreviation | None) -> Given | None:
        if found is None:
            return None
        subject = found.name, len(found.indices)
        return next((given for given in reversed(self.givens) if given.defines and given.subject == subject), None)

    def relevant(self, trees: Sequence[Syntax], extra: Sequence[Given] = ()) -> list[Given]:
        """The givens that share a letter with these formulas, or with the definitions and equations that they use."""
        candidates = [given for given in (*self.givens, *extra) if given.shape is not Shape.RESULT]
        written = {name for tree in trees for name in letters_in(tree)}
        symbols, free = set(symbols_of(trees)), set(symbols_of(trees, free_only=True))
        chosen: list[Given] = []
        for _ in range(MAX_HYPOTHESES):
            found = [given for given in candidates if given not in chosen and _bears(given, written, symbols, free)]
            if not found:
                break
            chosen += found
            for given in found:
                if given.shape is not Shape.RANGE:
                    written.update(name for member in given.chain.members for name in letters_in(member.tree))
                    symbols |= given.symbols
                    free |= given.symbols
        ordered = [given for given in candidates if given in chosen]
        loose = [given for given in ordered if given.defines is None and not given.is_binding]
        return [given for given in ordered if given not in loose[:-MAX_HYPOTHESES]]

    def results_about(self, trees: Sequence[Syntax]) -> list[Given]:
        symbols = symbols_of(trees)
        return [given for given in self.givens if given.shape is Shape.RESULT and given.symbols <= symbols][-4:]

    def learn(self, scope: Scope) -> None:
        """Keep what a chain showed of the letters and of the base."""
        seen, old = usage_of(scope), self.conventions
        ranges = [rf"{letter} \ge 1" for letter in sorted(seen.counts & {"n", "N", "m", "M", "K"})]
        for text in (*ranges, *(rf"0 \le {letter} \le 1" for letter in sorted(seen.probabilities))):
            self.add_implied_range(text)
        base = seen.measure_base or old.measure_base
        self.conventions = replace(
            old,
            laws=(old.laws | seen.laws) - seen.numbers,
            indexed_laws=(old.indexed_laws | seen.indexed_laws) - seen.numbers,
            measure_base=base if isinstance(base, Const | Num) else BASE,
        )


def _bounded(given: Given) -> list[Syntax]:
    return [member.tree for member in given.chain.members if letters_in(member.tree)][:1]


@cache
def _chain_of(text: str) -> Chain:
    return chains_of(text)[0]


def _bears(given: Given, written: set[str], symbols: set[str], free: set[str]) -> bool:
    if given.is_binding and not given.is_readable:
        return True
    if given.defines is not None:
        return given.defines.stem in written
    if given.shape is Shape.RANGE:
        return not given.symbols.isdisjoint(free)
    return not given.symbols.isdisjoint(symbols)
