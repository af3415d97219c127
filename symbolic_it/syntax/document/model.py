"""A document as the checker sees it: a tree of blocks whose leaves are formulas, prose and directives."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Literal, TypeAlias


@dataclass(frozen=True)
class Place:
    """`line` and `column` count code points from 1. In a notebook they count within `cell`, which counts from 1."""

    line: int
    column: int
    cell: int | None = None
    path: str = ""

    def __str__(self) -> str:
        cell = "" if self.cell is None else f":cell {self.cell}"
        return f"{self.path}{cell}:{self.line}:{self.column}"


@dataclass(frozen=True, eq=False)
class Source:
    """The text of one file or one notebook cell. Its lines end in `\\n` alone."""

    text: str = field(repr=False)
    path: str = ""
    cell: int | None = None

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        return Place(line, offset - self._line_starts[line - 1] + 1, self.cell, self.path)

    def line(self, number: int) -> str:
        start = self._line_starts[number - 1]
        end = self.text.find("\n", start)
        return self.text[start : None if end < 0 else end]


@dataclass(frozen=True)
class Formula:
    r"""The LaTeX between two delimiters, with macros expanded, comments dropped and Markdown's escapes undone.

    `&`, `\\`, `\label` and inner environments (`aligned`, `split`, `cases`) are still there. An outer environment
    (`equation`, `align*`) is not, and `environment` names it, without the star. `\intertext` ends a formula; the rest
    of its environment is the next one.
    """

    text: str
    display: bool
    source: Source = field(repr=False)
    origins: Sequence[int] = field(repr=False)  # the offset in `source` of each character; a macro's is its call's
    span: tuple[int, int]  # in `source`, with the delimiters
    environment: str | None = None
    bare: bool = False  # it has no delimiters, as in a web page saved as text, so its ends are a guess
    label: str | None = None  # the first one, if several rows have their own
    tag: str | None = None

    def place(self, offset: int = 0) -> Place:
        """Where the character at `offset` of `text` was written."""
        return self.source.place(self.origins[min(offset, len(self.origins) - 1)] if self.origins else self.span[0])


@dataclass(frozen=True)
class Prose:
    """The words between two other items, as a reader sees them. Between two formulas it may be white space alone.

    Markup and comments are gone. A cross-reference or a span of code is the word `ref`.
    """

    text: str
    source: Source = field(repr=False)
    origins: Sequence[int] = field(repr=False)  # the offset in `source` of each character

    def place(self, offset: int = 0) -> Place:
        return self.source.place(self.origins[min(offset, len(self.origins) - 1)])

    def part(self, start: int, end: int | None = None) -> Prose:
        return Prose(self.text[start:end], self.source, self.origins[start:end])


class LetterKind(StrEnum):
    RANDOM = "random"  # a random variable on a finite alphabet
    CONTINUOUS = "continuous"  # a random variable with a density
    DISTRIBUTION = "distribution"  # a pmf or a density
    FUNCTION = "function"
    REAL = "real"
    INTEGER = "integer"
    VECTOR = "vector"
    MATRIX = "matrix"
    EVENT = "event"
    SET = "set"


@dataclass(frozen=True)
class Directive:
    """`it: assume FORMULA`, until the section ends; `it: given`, `it: skip` and `it: ignore`, for the next formula."""

    kind: Literal["assume", "given", "skip", "ignore"]
    argument: Formula | None  # of `assume`, and only of it
    place: Place
    targets: tuple[str, ...] = ()  # of `ignore`: codes, and numbers of steps. None means every step.
    lasts: bool = False  # of `ignore`: until the section ends


@dataclass(frozen=True)
class Declaration:
    r"""`it: random X, Y` or `it: distribution q, \pi`. It holds until the letter is declared again."""

    kind: LetterKind
    letters: tuple[str, ...]  # in LaTeX, with macros expanded
    place: Place


@dataclass(frozen=True)
class Problem:
    """A formula that was lost (`unread`), a mistake in a directive (`error`), or anything else worth a `warning`."""

    cause: str
    place: Place
    kind: Literal["unread", "error", "warning"]


@dataclass(frozen=True)
class Input:
    """A file that the command or comment at offset `at` of `parent` made the scanner read."""

    parent: Source
    at: int
    source: Source
    silent: bool  # a style file, or the main file of a chapter: only its definitions count


Markup: TypeAlias = Literal["markdown", "latex", "plain"]
Item: TypeAlias = Formula | Prose | Directive | Declaration | Problem


class BlockKind(StrEnum):
    DOCUMENT = "document"
    SECTION = "section"
    THEOREM = "theorem"  # also a lemma, a proposition, a corollary, a claim, a fact or a property
    PROOF = "proof"
    DEFINITION = "definition"
    EXAMPLE = "example"
    EXERCISE = "exercise"
    SOLUTION = "solution"
    REMARK = "remark"
    CASE = "case"
    ITEM = "item"  # of a list
    PARAGRAPH = "paragraph"
    TABLE = "table"
    ROW = "row"
    CELL = "cell"


@dataclass(frozen=True, eq=False)
class Block:
    """Formulas and prose lie only in a paragraph or a cell, and these hold no blocks. Other leaves lie anywhere.

    A display belongs to the paragraph that leads to it, and so does the rest of its sentence. A proof or a solution is
    the sibling after its theorem or exercise. A title that holds formulas is also the block's first paragraph.
    """

    kind: BlockKind
    children: tuple[Block | Item, ...]
    place: Place
    title: str = ""  # of a list's item, its marker
    label: str | None = None
    level: int = 0  # above 0 if a heading opened the block, as `## Proof` does. A beamer frame has level 6.

    def leaves(self) -> Iterator[Item]:
        for child in self.children:
            if isinstance(child, Block):
                yield from child.leaves()
            else:
                yield child


@dataclass(frozen=True)
class Document:
    path: str
    root: Block
    sources: tuple[Source, ...] = field(default=(), repr=False)  # its own text or cells, and the files that it inputs
    markup: Markup = "markdown"
    inputs: tuple[Input, ...] = field(default=(), repr=False)
