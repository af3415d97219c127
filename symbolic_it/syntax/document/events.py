"""What the scanner of a format finds, in reading order. `outline` makes a tree of it."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from symbolic_it.syntax.document.model import BlockKind, Item, Place


class Mark(Enum):
    BLANK_LINE = auto()
    BREAK = auto()  # ends the paragraph whatever follows, as a block of code does
    BOLD = auto()  # a line starts in bold or in italics
    RULE = auto()
    END_OF_PROOF = auto()
    END_OF_TITLE = auto()


@dataclass(frozen=True)
class Opening:
    """A block with no `kind`, such as a quote, takes that of its title or its lead, or else leaves no trace."""

    kind: BlockKind | None
    place: Place
    key: Hashable = None  # of the `Closing` that ends it. A heading has none.
    title: str = ""
    label: str | None = None
    level: int = 0
    title_follows: bool = False  # up to `Mark.END_OF_TITLE`


@dataclass(frozen=True)
class Closing:
    """Ends the innermost block with this key, if one is open."""

    key: Hashable
    by_indentation: bool = False  # which authors often forget before a display


@dataclass(frozen=True)
class Label:
    name: str


Event: TypeAlias = Item | Mark | Opening | Closing | Label
