"""What the letters of one scope are. A scope is read several times, each time knowing what the last reading saw."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from symbolic_it.core.terms import BASE, Term
from symbolic_it.syntax.document.model import LetterKind
from symbolic_it.syntax.formula.tree import Group, Syntax

T = TypeVar("T")


@dataclass(frozen=True)
class Conventions:
    """What is settled before a scope is read: by settings, declarations and earlier formulas."""

    document: bool = False
    log_base: Term = BASE
    measure_base: Term = BASE  # of a measure in a chain that names no base
    base_letters: Mapping[str, Term] = field(default_factory=dict)  # after "$b = 2$", `\log_b` is `\log_2`
    kinds: Mapping[str, LetterKind] = field(default_factory=dict)
    laws: frozenset[str] = frozenset()
    indexed_laws: frozenset[str] = frozenset()  # those whose masses are written `p_i`
    written_out: Mapping[str, Group] = field(default_factory=dict)  # `P = (1/2, 1/2)` and `A = \{x : p(x) > 0\}`
    continuous: bool | None = None  # what the prose last said of the variables


@dataclass(frozen=True)
class Shape:
    """The variables of one mass, each with the letter of its value."""

    at: tuple[tuple[str, str], ...]
    given: tuple[tuple[str, str], ...] = ()


@dataclass
class Facts:
    """Lists keep the reading order, where a choice depends on it."""

    # Numbers
    bare: set[str] = field(default_factory=set)  # letters used as numbers
    outside: set[str] = field(default_factory=set)  # those so used outside every expectation
    counts: set[str] = field(default_factory=set)
    probabilities: set[str] = field(default_factory=set)  # the `p` of the binary entropy `H(p)`
    integers: set[str] = field(default_factory=set)
    constants_shadowed: set[str] = field(default_factory=set)  # `\pi` as a probability
    vectors: set[str] = field(default_factory=set)
    gradient: bool = False  # in a vector, so that the whole chain speaks of one component
    depends: dict[str, list[Syntax]] = field(default_factory=dict)  # `y` in `dy/dx`
    differentiated: set[str] = field(default_factory=set)
    integrated: list[str] = field(default_factory=list)
    gamma: bool = False  # beside the gamma function, `\psi` is its log's derivative
    # Indices
    free: set[str] = field(default_factory=set)  # letters that some expression leaves unbound
    summed: set[str] = field(default_factory=set)
    unranged: set[str] = field(default_factory=set)
    ranges: dict[str, tuple[Syntax, Syntax]] = field(default_factory=dict)
    slots: dict[tuple[str, int], list[str]] = field(default_factory=dict)  # the letters at each place of a family
    families: set[str] = field(default_factory=set)  # letters that have a symbolic index
    sets: dict[str, set[str]] = field(default_factory=dict)  # the named sets that a letter runs over
    set_alphabets: dict[str, str] = field(default_factory=dict)  # those that are whole alphabets
    # Random variables
    variables: list[str] = field(default_factory=list)
    sequences: set[str] = field(default_factory=set)
    continuous: set[str] = field(default_factory=set)
    discrete: set[str] = field(default_factory=set)
    outcomes: dict[str, str] = field(default_factory=dict)  # a letter, and the variable whose value it is
    random: set[str] = field(default_factory=set)  # small letters that an expectation shows to be random
    pointers: dict[str, str] = field(default_factory=dict)  # `i` in `p(x_i)`, and the `x` that it picks a value of
    listed: set[str] = field(default_factory=set)  # every such `x`
    weighted: set[str] = field(default_factory=set)  # `x` in `\sum_i p(x_i) ...`
    sampled: set[str] = field(default_factory=set)  # `x` in `\prod_i p(x_i)`
    averaged: set[str] = field(default_factory=set)  # `x` in `\sum_i \log p(x_i)`
    joint: set[str] = field(default_factory=set)  # `x` in `p(x_1, x_2)`
    sizes: dict[str, str] = field(default_factory=dict)  # `N` in `\sum_{i=1}^N p(x_i)`
    # Laws
    measured: set[str] = field(default_factory=set)  # letters that stand for a whole law, as in `H(p)`
    laws: set[str] = field(default_factory=set)
    indexed_laws: set[str] = field(default_factory=set)
    shapes: dict[str, list[Shape]] = field(default_factory=dict)
    spellings: list[Syntax] = field(default_factory=list)  # of the laws that are present
    logged: set[str] = field(default_factory=set)  # functions whose logs are taken
    distributed: dict[str, str] = field(default_factory=dict)  # a variable, and the family that it follows
    f_is_main: bool = False  # `f_X` is written, so a plain `f` is that law too
    has_measure: bool = False
    # Bases
    bases: list[Term] = field(default_factory=list)
    units: set[str] = field(default_factory=set)

    def is_listed(self, letter: str) -> bool:
        """Whether `x_1, x_2, ...` list the alphabet of `X`, rather than being a sample."""
        return letter not in self.sampled and (letter in self.weighted or letter not in self.averaged)

    def kin(self, letter: str) -> list[str]:
        """`letter`, and the letters that stand in the same places of the same families."""
        found = [letter]
        for member in found:
            for letters in self.slots.values():
                if member in letters:
                    found += [other for other in letters if other not in found]
        return found


def note(found: list[T], item: T) -> None:
    if item not in found:
        found.append(item)
