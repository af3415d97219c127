"""What a document declares. Formulas, prose, directives and settings all yield these records."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import cached_property
from typing import NamedTuple

from symbolic_it.core.terms import Term
from symbolic_it.meaning import shapes
from symbolic_it.meaning.formula.abbreviations import Abbreviation
from symbolic_it.meaning.formula.readings import Assumption
from symbolic_it.syntax.document.model import LetterKind, Place
from symbolic_it.syntax.formula.layout import Chain

END = sys.maxsize


class Extent(NamedTuple):
    """A stretch of a document. Positions count its relation signs, and the formulas that have none."""

    start: int
    end: int = END

    def covers(self, position: int) -> bool:
        return self.start <= position < self.end


EVERYWHERE = Extent(0)


class Origin(Enum):
    REQUIRED = auto()  # by a directive, a setting or the caller: nothing that the text says overrides it
    STATED = auto()
    INFERRED = auto()  # from how a symbol is used
    DEFAULT = auto()  # a convention, where the text says nothing
    CLAIMED = auto()  # a step of the document, which later steps may lean on unless it is refuted


@dataclass(frozen=True, eq=False)
class Premise:
    assumption: Assumption
    origin: Origin
    scope: Extent
    home: Extent  # the part of `scope` in which the author surely still means it
    place: Place | None = None
    words: str = ""  # that state it, if no formula does
    defines: Abbreviation | None = None
    steps: tuple[int, ...] = ()  # the positions of the steps that state or claim it
    paragraph: Extent = EVERYWHERE
    domain: tuple[Chain, ...] = ()  # the bounds on the parameters of what it defines
    is_a_case: bool = False  # it is said in an aside, of a hypothesis under test, or after "if ... then"

    def may_have_lapsed(self, position: int) -> bool:
        """Of a supposition whose paragraph goes on after it, and of what was said of one case only."""
        if self.is_a_case:
            return self.home.end <= position and self.shape is not shapes.Shape.DEFINITION
        is_supposed = self.origin is Origin.STATED and self.shape is not shapes.Shape.RANGE
        return is_supposed and self.home.end <= position < self.paragraph.end

    @property
    def chain(self) -> Chain:
        return self.assumption.chain

    @cached_property
    def shape(self) -> shapes.Shape:
        return shapes.shape_of(self.chain, self.defines)

    @cached_property
    def symbols(self) -> frozenset[str]:
        return shapes.symbols_of(member.tree for member in self.chain.members)

    @cached_property
    def is_readable(self) -> bool:
        return all(member.error is None for member in self.chain.members)

    @property
    def text(self) -> str:
        """Short, for a message."""
        text = self.words or shapes.text_of(self.chain)
        return text if len(text) <= 60 else text[:57] + "..."

    def __str__(self) -> str:
        quoted = f'"{self.text}"' if self.words else f"`{self.text}`"
        return quoted if self.place is None else f"{quoted} (line {self.place.line})"


class Aspect(StrEnum):
    """What a binding says of its symbol."""

    KIND = "kind"
    GENERIC = "generic"  # "for all x": no hypothesis about it is left unsaid
    PARTICULAR = "particular"  # "the true class k"
    MADE_OF_MEMBERS = "made of members"  # "let X be their sum": it is not distributed like each X_i
    COMPLEX = "complex"
    EVENTS = "events"  # "B_1, ..., B_n are events"; with no symbol, words by which they may fill the space
    ROW = "row"  # a vector that is no column
    DRAWN = "drawn"  # it is random, whatever its letter
    NONCOMMUTING = "noncommuting"  # an operator, or an element of a group
    DEPENDS = "depends"  # "y is a function of x"
    FUNCTION = "function"  # so that it is no factor
    DENSITY = "density"  # of a law, or with no symbol of any: whether it is a density rather than a mass
    UNUSUAL = "unusual"  # the words overrule its usual meaning, as of a `\bar X` that is a median
    SCALE = "scale"  # it is a family's scale or mean, and not its rate
    DEVIATION = "deviation"  # and not a variance
    BASE = "base"  # of `\log`, or the value of the `b` of `\log_b`
    LISTED = "listed"  # a law or a set that is written out
    CONTINUITY = "continuity"  # whether the variables in general are continuous


@dataclass(frozen=True)
class Binding:
    symbol: str  # empty if it is about no symbol in particular
    aspect: Aspect
    value: LetterKind | Term | Chain | frozenset[str] | bool
    scope: Extent
    origin: Origin = Origin.STATED
    place: Place | None = None


@dataclass(frozen=True)
class Remark:
    """Words that were not understood. They name `symbol`, or with none they may restrict whatever stands near."""

    symbol: str
    words: str
    scope: Extent
    place: Place | None = None
