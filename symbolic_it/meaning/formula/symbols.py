"""The table of what each symbol of a scope is. `inference.py` makes it, and elaboration only reads it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from symbolic_it.core.terms import Sort, Term
from symbolic_it.syntax.document.model import LetterKind
from symbolic_it.syntax.formula.tree import Scripted, Syntax


class Kind(StrEnum):
    REAL = "real"
    INTEGER = "integer"
    INDEX = "index"
    OUTCOME = "outcome"
    RANDOM = "random"
    CONTINUOUS = "continuous"
    SEQUENCE = "sequence"
    LAW = "distribution"
    EVENT = "event"
    SET = "set"
    FUNCTION = "function"
    VECTOR = "vector"
    MATRIX = "matrix"


class Type(NamedTuple):
    """What one name is. The name of a vector, a family or a sequence has no index."""

    declared: LetterKind | None = None  # by the document, or beyond doubt by a formula
    shape: tuple[Syntax | None, ...] = ()  # one length for a vector and two for a matrix; None where it is not written
    sort: Sort = Sort.REAL
    depends_on: tuple[Syntax, ...] = ()  # the `x` of `dy/dx`
    limits: tuple[Syntax, Syntax] | None = None  # of an index
    is_function: bool = False
    is_event: bool = False  # or a set that is only counted: a part of the one space of `core.events`
    # Its tie to a random variable
    outcome_of: str | None = None
    size_of: str | None = None  # `N` in `\sum_{i=1}^N p(x_i)`
    alphabet_of: str | None = None
    summed_by: Syntax | None = None  # of a set: the `x` of `\sum_{x \in A}`
    points_into: str | None = None  # the `i` of `p(x_i)` picks a value of `x`
    is_listed: bool = False  # `x_1, x_2, ...` are the alphabet of `X`
    is_sample: bool = False  # they are draws of `X`
    has_mass: bool = False  # it stands before the bar of some mass
    is_joint: bool = False  # they are values of different variables, as in `p(x_1, x_2)`
    is_path: bool = False  # `x_t` is the value of `X_t`, as in `p(x_{1:T})`
    is_drawn: bool = False  # a small letter that is itself random
    is_partial: bool = False  # it is a part of a larger set, or less than another count
    # As a random variable
    is_variable: bool = False
    is_sequence: bool = False
    is_described: bool = False  # a hypothesis says how the members of the sequence are distributed
    members: tuple[Syntax, Syntax] | None = None  # the first and the last that it speaks of
    is_continuous: bool = False
    is_discrete: bool = False
    is_bit: bool = False  # its values are 0 and 1
    is_summed_over: bool = False
    family: str | None = None
    # How it is used
    is_number: bool = False
    is_outside: bool = False  # as a number, outside every expectation
    is_free: bool = False
    is_indexed: bool = False
    is_summed: bool = False
    is_unranged: bool = False  # summed without limits
    is_integrated: bool = False
    is_varied: bool = False  # a derivative is taken in it
    is_logged: bool = False  # a function whose log is taken
    is_probability: bool = False  # the `p` of the binary entropy `H(p)`

    @property
    def is_vector(self) -> bool:
        return len(self.shape) == 1


class Signature(NamedTuple):
    """The variables of one mass, each with the letter of its value."""

    at: tuple[tuple[str, str], ...]
    given: tuple[tuple[str, str], ...] = ()


class LawType(NamedTuple):
    """Laws have names of their own, as one letter may be a law and a number: `p(x) = p^x (1 - p)^{1 - x}`."""

    signatures: tuple[Signature, ...] = ()
    is_applied: bool = False
    is_whole: bool = False  # it stands for the whole law, as in `H(p)`
    is_indexed: bool = False  # its masses are written `p_i`


_UNSEEN, _UNSEEN_LAW = Type(), LawType()


@dataclass(frozen=True)
class Table:
    """The mappings keep the reading order, where a choice depends on it."""

    types: Mapping[str, Type] = field(default_factory=dict)
    laws: Mapping[str, LawType] = field(default_factory=dict)
    slots: Mapping[tuple[str, int], tuple[str, ...]] = field(default_factory=dict)  # the indices of each family
    spellings: tuple[Scripted, ...] = ()  # of the laws that are present, with their parameters as a subscript
    bases: tuple[Term, ...] = ()  # of the logs of the goals
    varied: tuple[Syntax, ...] = ()  # the letters that derivatives are taken in
    units: frozenset[str] = frozenset()
    has_one_unit: bool = False  # only one quantity names its unit
    has_measure: bool = False
    has_gradient: bool = False  # in a vector, so that the whole chain speaks of one component
    has_gamma: bool = False  # beside the gamma function, `\psi` is its log's derivative
    f_is_main: bool = False  # `f_X` is written, so a plain `f` is that law too

    def __getitem__(self, name: str) -> Type:
        return self.types.get(name, _UNSEEN)

    def law(self, name: str) -> LawType:
        return self.laws.get(name, _UNSEEN_LAW)

    def kind(self, name: str) -> Kind:
        found = self[name]
        if found.declared is not None:
            return Kind(found.declared.value)
        tests = (
            (found.is_sequence, Kind.SEQUENCE),
            (found.is_continuous, Kind.CONTINUOUS),
            (found.is_variable, Kind.RANDOM),
            (found.outcome_of, Kind.OUTCOME),
            (len(found.shape) == 2, Kind.MATRIX),
            (found.is_vector, Kind.VECTOR),
            (name in self.laws and not found.is_number, Kind.LAW),
            (found.is_function or found.depends_on, Kind.FUNCTION),
            (found.is_summed, Kind.INDEX),
            (found.sort != Sort.REAL, Kind.INTEGER),
        )
        return next((kind for holds, kind in tests if holds), Kind.REAL)

    @property
    def variables(self) -> list[str]:
        return [name for name, found in self.types.items() if found.is_variable]

    @property
    def distributed(self) -> dict[str, str]:
        """The variables that follow a named family, with it."""
        return {name: found.family for name, found in self.types.items() if found.family}

    @property
    def outcomes(self) -> dict[str, str]:
        return {name: found.outcome_of for name, found in self.types.items() if found.outcome_of}

    @property
    def signatures(self) -> dict[str, tuple[Signature, ...]]:
        return {name: found.signatures for name, found in self.laws.items() if found.signatures}

    @property
    def has_masses(self) -> bool:
        return any(found.is_applied for found in self.laws.values())

    def kin(self, letter: str) -> list[str]:
        """`letter`, and the letters that stand in the same places of the same families."""
        found = [letter]
        for member in found:
            for letters in self.slots.values():
                if member in letters:
                    found += [other for other in letters if other not in found]
        return found
