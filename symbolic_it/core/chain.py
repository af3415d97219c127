"""A checked derivation as plain records, for writers. In prose and reasons, `$...$` holds LaTeX."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

from symbolic_it.core.claims import Definition, Op, Relation
from symbolic_it.core.results import Counterexample
from symbolic_it.core.terms import BASE, TWO, Prop, Term

FigureName: TypeAlias = Literal[
    "tangent",
    "binary_entropy",
    "code_length",
    "kl_directions",
    "coin_ratio",
    "sigmoid_loss",
    "jensen_chord",
    "information_diagram",
]


@dataclass(frozen=True)
class NamedLaw:
    """A member of one of `core.families`."""

    family: str
    parameters: tuple[Fraction | float, ...]


Value: TypeAlias = "Fraction | float | NamedLaw | tuple[Value, ...]"


@dataclass(frozen=True)
class Example:
    """Numbers for `refute.numeric.evaluate`, by the name of a letter, an indexed family, a function or a law.

    Tuples count from 1, and so do outcomes. A joint law has one level of nesting for each of its variables, and its
    name lists them: `p(x, y)`.
    """

    values: tuple[tuple[str, Value], ...]
    base: Term = TWO  # of a plain `\log`


@dataclass(frozen=True)
class Line:
    """`op` relates the line before this one to `term`."""

    op: Op
    term: Term
    reason: str


@dataclass(frozen=True)
class Chain:
    start: Term
    lines: tuple[Line, ...]
    operation: str | None = None  # what was done to both sides of the chain before, to get this one's first link
    values: tuple[float, ...] = ()  # of `terms`, in the example of the case or else of the derivation

    @property
    def terms(self) -> tuple[Term, ...]:
        return (self.start, *(line.term for line in self.lines))


@dataclass(frozen=True)
class Prose:
    text: str


@dataclass(frozen=True)
class Fact:
    """A proved statement that is no chain, such as an equality case."""

    statement: Prop
    reason: str


@dataclass(frozen=True)
class Disproof:
    """A tempting claim, and the counterexample to it."""

    claim: Relation
    counterexample: Counterexample


@dataclass(frozen=True)
class Case:
    """The parts from here to the next case hold under these further hypotheses."""

    title: str
    hypotheses: tuple[Prop, ...] = ()
    example: Example | None = None


Part: TypeAlias = Prose | Chain | Fact | Disproof | Case


@dataclass(frozen=True, kw_only=True)
class Worked:
    parts: tuple[Part, ...]
    name: str = ""
    title: str = ""
    topic: str = ""
    motivation: str = ""
    statement: Prop | None = None  # holds under `hypotheses` and `definitions`; `\ne` means "not in general"
    rests_on_lines: bool = False  # the statement was proved only with the chains or lemmas, not on its own
    hypotheses: tuple[Prop, ...] = ()
    definitions: tuple[Definition, ...] = ()
    provided: tuple[str, ...] = ()  # LaTeX: where all the lines are defined
    cites: tuple[str, ...] = ()  # names of other derivations
    example: Example | None = None
    figure: FigureName | None = None
    unit: Term = BASE  # the base of the measures, for `latex` and `text`

    @property
    def chains(self) -> tuple[Chain, ...]:
        return tuple(part for part in self.parts if isinstance(part, Chain))
