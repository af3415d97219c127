"""Where an expression stands: what is bound around it, and what the symbols of its scope are."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from symbolic_it.core.claims import Definition
from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.core.terms import BASE, TWO, Alphabet, Apply, E, Prop, RandomVariable, Size, Sort, Term, Var
from symbolic_it.meaning.formula import customs
from symbolic_it.meaning.formula.abbreviations import Abbreviation, free_letters
from symbolic_it.meaning.formula.conventions import Conventions
from symbolic_it.meaning.formula.names import capital, core
from symbolic_it.meaning.formula.symbols import Table
from symbolic_it.syntax.document.model import LetterKind
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.tree import Macro, Syntax, letters_in, spelling

MAX_DEPTH = 70
MAX_WORK = 100_000
_UNKNOWN = r"\langle\!\langle"


class Choice(Enum):
    """Notation with two usual readings. One author keeps to one, so a scope takes each choice once."""

    MIXED_NUMBER = r"1\frac{3}{4}"
    DECIMAL_COMMA = "1,024"
    UNIT_PREFIX = "kbit"
    LOG_POWER = r"\log(x)^a"
    LOG_PRODUCT = r"\log a b"
    LOG_BRACES = r"\log{a - \log{b}}"
    LOG_DOT = r"\log a \cdot b"
    LOG_SLASH = r"\log a/b"
    SLASH = "a/bc"
    SUM_REACH = r"\sum_i a_i + b_i"
    SUM_LETTERS = r"\sum p(x, y)"
    PRODUCT_REACH = r"\prod_i a_i c"
    DERIVATIVE_REACH = r"\frac{d}{dx} f g"
    RELATIVE_ENTROPY = r"H(p \| q)"
    JOINT_SELF_INFORMATION = "I(x, y)"
    EXPECTATION_POWER = "E(X)^2"
    PARAMETERS_ONLY = r"(x - \mu)^2 = \mu^2 - 2 x \mu + \text{const}"
    CONDITIONAL_DIVERGENCE = r"D(p(y|x) \| q(y|x))"


class Unmodelled(ReadError):
    """Notation that is understood but has no term. A document reads it as an unknown quantity."""


@dataclass(frozen=True)
class Guess:
    """Something that the reader had to settle by default. No counterexample may rest on one."""

    code: str
    symbol: str
    text: str


@dataclass
class Findings:
    """What one goal or hypothesis brought with it."""

    guesses: list[Guess] = field(default_factory=list)
    abbreviations: list[Abbreviation] = field(default_factory=list)  # those that it uses
    functions: list[str] = field(default_factory=list)  # those that it applies, and that nothing defines
    lists: list[str] = field(default_factory=list)  # the laws and sets that it takes from `Conventions.written_out`

    def use(self, abbreviation: Abbreviation) -> None:
        if abbreviation not in self.abbreviations:
            self.abbreviations.append(abbreviation)

    def extend(self, other: Findings) -> None:
        self.guesses += [guess for guess in other.guesses if guess not in self.guesses]
        self.abbreviations += [found for found in other.abbreviations if found not in self.abbreviations]
        self.functions += other.functions
        self.lists += other.lists


@dataclass
class Pass:
    """One reading of a whole scope."""

    conventions: Conventions
    known: Table
    choices: frozenset[Choice]
    read_term: Callable[[Scope, Syntax], Term]
    read_condition: Callable[[Scope, Syntax], Prop]
    abbreviations: list[Abbreviation] = field(default_factory=list)
    met: set[Choice] = field(default_factory=set)
    definitions: dict[Abbreviation, tuple[Definition, Findings]] = field(default_factory=dict)
    implied: list[Prop] = field(default_factory=list)  # hypotheses that the notation itself makes
    members: dict[object, tuple[Term, Findings]] = field(default_factory=dict)
    bars: dict[tuple[str, int], list[int]] = field(default_factory=dict)  # where each function was first given them
    places: dict[Syntax, int] = field(default_factory=dict)  # of each word among the outcomes of a mass
    witnesses: int = 0  # how many hypotheses have had an `\exists`
    work: int = 0


@dataclass(frozen=True)
class Scope:
    run: Pass
    findings: Findings
    base: Term | None = None  # of the measures, in a hypothesis that had its own
    is_goal: bool = True
    bound: Mapping[str, Term] = field(default_factory=dict)
    binders: Mapping[str, str] = field(default_factory=dict)  # a bound letter, and its operator
    captured: dict[RandomVariable, Var] | None = None  # by the nearest expectation that names no variables
    in_expectation: bool = False
    in_log: bool = False
    in_measure: bool = False  # random variables stand for themselves, as in `H(g(X))`
    in_example: bool = False  # a law that was given as a list of numbers stands for those
    component: Var | None = None  # vectors stand for this entry
    varying: tuple[Term, ...] = ()  # the letters of the derivatives, limits and extrema around it
    varied: Mapping[Syntax, Mapping[str, Term]] = field(default_factory=dict)  # what was bound at each derivative
    expanding: tuple[Abbreviation, ...] = ()
    depth: int = 0

    @property
    def known(self) -> Table:
        return self.run.known

    @property
    def conventions(self) -> Conventions:
        return self.run.conventions

    def but(self, **changes: Any) -> Scope:
        changed = object.__new__(Scope)  # `dataclasses.replace` would be a third of the reader's time
        changed.__dict__.update(self.__dict__, **changes)
        return changed

    def deeper(self) -> Scope:
        self.run.work += 1
        if self.run.work > MAX_WORK:
            raise LimitError(f"a formula has more than {MAX_WORK} parts, with its definitions written out")
        if self.depth >= MAX_DEPTH:
            raise LimitError(f"operators and definitions nest more than {MAX_DEPTH} deep")
        return self.but(depth=self.depth + 1)

    def term(self, tree: Syntax) -> Term:
        return self.run.read_term(self, tree)

    def member(self, tree: Syntax) -> Term:
        """A side of a statement. Two steps of a chain share one, which is read once."""
        if self.depth:
            return self.term(tree)
        key = (tree, self.base, self.is_goal, self.in_example)
        if key not in self.run.members:
            findings = Findings()
            self.run.members[key] = (self.but(findings=findings).term(tree), findings)
        term, findings = self.run.members[key]
        self.findings.extend(findings)
        return term

    def condition(self, tree: Syntax) -> Prop:
        return self.run.read_condition(self, tree)

    def binding(self, letters: Mapping[str, Term], operator: str) -> Scope:
        binders = {**self.binders, **dict.fromkeys(letters, operator)}
        return self.but(bound={**self.bound, **letters}, binders=binders)

    def takes(self, choice: Choice) -> bool:
        """Whether this reading takes the less usual side of `choice`."""
        self.run.met.add(choice)
        return choice in self.run.choices

    def guess(self, code: str, symbol: str | Syntax, text: str) -> None:
        guess = Guess(code, symbol if isinstance(symbol, str) else spelling(symbol), text)
        if guess not in self.findings.guesses:
            self.findings.guesses.append(guess)

    def kind(self, letter: str) -> LetterKind | None:
        return self.run.known[letter].declared

    def unknown(self, tree: Syntax, cause: str) -> Term:
        """`tree` as a quantity of which nothing is known, but that it may depend on its letters."""
        if not self.conventions.document or self.captured is not None or self.in_measure:
            raise Unmodelled(cause, tree.at)
        macros = [macro.name for macro in tree.find(Macro) if macro.name not in v.UNMODELLED | set(v.FONTS)]
        self.guess("unknown-command" if macros else "unmodelled", macros[0] if macros else tree, cause)
        letters = free_letters(tree)
        mentioned = {name for letter in letters_in(tree) for name in (letter, capital(letter))}
        mentioned |= {name for name in self.bound if core(name) in map(core, mentioned)}  # a sum over `z_t`
        if tree.has(Macro) or any(found.stem in mentioned for found in self.run.abbreviations):
            mentioned = set(self.bound)  # they may hide any letter
        bound = [term for name, term in self.bound.items() if name in mentioned]
        free = [self.letter(name) for name in letters if name not in self.bound and self.known[name].is_free]
        arguments = tuple(dict.fromkeys([*bound, *free, *self.varying]))
        name = rf"{_UNKNOWN} {spelling(tree)} \rangle\!\rangle"
        return Apply(name, arguments, "sub") if arguments else Var(name)

    def unknown_function(self, head: Syntax, argument: Term) -> Term:
        r"""`\arcsin x`, as some function of `x`."""
        cause = f"`{spelling(head)}` is not modelled"
        if not self.conventions.document:
            raise Unmodelled(cause, head.at)
        self.guess("unmodelled", head, cause)
        return Apply(rf"{_UNKNOWN} {spelling(head)} \rangle\!\rangle", (argument,))

    def alphabet(self, variable: str) -> Alphabet:
        estimated = re.fullmatch(r"\\hat\{(.*)\}", variable)
        if estimated and self.known[estimated[1]].is_variable:  # an estimate takes the values of what it estimates
            return self.alphabet(estimated[1])
        continuous = self.known[variable].is_continuous or self.kind(variable) == LetterKind.CONTINUOUS
        return Alphabet(variable, continuous)

    def variable(self, name: str) -> RandomVariable:
        return RandomVariable(name, self.alphabet(name))

    def variable_indexed_by(self, letter: str) -> str | None:
        """The variable over whose alphabet an index runs, because it or its like picks outcomes."""
        return next(filter(None, (self.known[other].outcome_of for other in self.known.kin(letter))), None)

    def range_of(self, letter: str) -> tuple[Syntax, Syntax] | None:
        return next(filter(None, (self.known[other].limits for other in self.known.kin(letter))), None)

    def leaves_out_entries(self, letter: str) -> bool:
        """Whether its sums start late or stop early, as from 2 or up to `n - 1`, and so tell no vector's length."""
        if (ends := self.range_of(letter)) is None:
            return False
        low, high = map(spelling, ends)
        return low not in ("0", "1") or (low == "1" and ("-" in high or high in ("i", "j")))

    def index_alphabet(self, letter: str) -> Alphabet:
        """What a sum over `letter` runs over, if no limits say."""
        kin = [other for other in self.known.kin(letter) if self.known[other].is_unranged] or [letter]
        return self.alphabet(self.variable_indexed_by(letter) or capital(min(kin).rstrip("'")))

    def letter(self, name: str) -> Term:
        """A letter as a number."""
        if name in self.bound:
            return self.bound[name]
        known, found = self.known, self.known[name]
        if found.size_of:
            return Size(self.alphabet(found.size_of))
        if found.outcome_of and not found.is_varied:
            return Var(f"{found.points_into}_{name}" if found.points_into else name, self.alphabet(found.outcome_of))
        if found.sort == Sort.COUNT:
            return Var(name, Sort.COUNT)
        is_index = found.sort == Sort.INTEGER or found.is_summed
        is_count = found.is_number and not found.is_summed and name in customs.COUNTS
        kin = [known[other] for other in known.kin(name)] if is_index and not is_count else []
        if any(other.is_unranged or other.outcome_of for other in kin) and not any(other.limits for other in kin):
            return Var(name, self.index_alphabet(name))
        return Var(name, Sort.INTEGER if is_index or found.declared == LetterKind.INTEGER else Sort.REAL)

    @property
    def log_base(self) -> Term:
        r"""The base of a plain `\log`."""
        if self.is_goal and len(self.known.units) == 1:
            return TWO if r"\bits" in self.known.units else E
        return self.conventions.log_base

    @property
    def measure_base(self) -> Term:
        if self.base is not None:
            return self.base
        if self.known.units or not self.conventions.document:
            return self.log_base
        bases = self.known.bases
        return self.log_base if BASE in bases else bases[0] if bases else self.conventions.measure_base


def has_unknown(tree: Term | Prop) -> bool:
    """Whether a part of it stands for notation that has no term."""
    return any(isinstance(part, Var | Apply) and part.name.startswith(_UNKNOWN) for part in tree.walk())


def fail(cause: str, tree: Syntax) -> ReadError:
    return ReadError(cause, tree.at, code="matrix" if cause == v.MATRIX_ALGEBRA else "notation")
