"""A handout as blocks and inlines, free of any format. Text in it is only ever text."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypeVar, get_args

from symbolic_it.core.chain import FigureName
from symbolic_it.render.formulas.tree import Row

T = TypeVar("T")
Paper: TypeAlias = Literal["a4", "letter", "a5"]
Layout: TypeAlias = Literal["article", "slides", "fragment"]
Base: TypeAlias = Literal["2", "e", "10"]
Tone: TypeAlias = Literal["good", "bad", "plain"]


class HandoutError(ValueError):
    """A handout that cannot be made. The message says what to change."""


@dataclass(frozen=True)
class Math:
    row: Row


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Styled:
    style: Literal["strong", "emph"]
    content: Inlines


@dataclass(frozen=True)
class Ref:
    """The number of the heading that has this anchor."""

    anchor: str
    number: str


@dataclass(frozen=True)
class Mark:
    """A verdict. Only the tone `good` bears a tick, and only `bad` a cross."""

    text: str
    tone: Tone


Inline: TypeAlias = str | Math | Code | Styled | Ref | Mark
Inlines: TypeAlias = tuple[Inline, ...]


@dataclass(frozen=True)
class Heading:
    level: int  # 1 to 3
    content: Inlines
    number: str = ""
    anchor: str = ""  # of letters, digits and hyphens
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    content: Inlines


@dataclass(frozen=True)
class Display:
    row: Row
    tag: str = ""


@dataclass(frozen=True)
class Link:
    """One line of a `Steps`. Its row starts with the relation. A `tag` of None stands for the next number."""

    row: Row
    reason: Inlines = ()
    tag: str | None = None


@dataclass(frozen=True)
class Steps:
    start: Row
    links: tuple[Link, ...]
    reason_share: float = 0.3  # of the line's width


@dataclass(frozen=True)
class Box:
    kind: Literal["statement", "example", "warning", "quote"]
    blocks: Blocks


@dataclass(frozen=True)
class Items:
    entries: tuple[Blocks, ...]
    first: int | None = None  # None for bullets


@dataclass(frozen=True)
class Table:
    """`shares` divide the width among the columns."""

    header: tuple[Inlines, ...]
    rows: tuple[tuple[Inlines, ...], ...]
    shares: tuple[float, ...]


@dataclass(frozen=True)
class Listing:
    text: str


@dataclass(frozen=True)
class Figure:
    name: FigureName
    caption: Inlines
    number: int


Block: TypeAlias = Heading | Paragraph | Display | Steps | Box | Items | Table | Listing | Figure
Blocks: TypeAlias = tuple[Block, ...]


@dataclass(frozen=True)
class Handout:
    title: str
    blocks: Blocks
    byline: str = ""
    paper: Paper = "a4"
    layout: Layout = "article"
    base: Base = "2"


def find(part: Any, kind: type[T]) -> Iterator[T]:
    """Everything of one class in a handout or a part of one, in reading order."""
    waiting = [part]
    while waiting:
        if isinstance(part := waiting.pop(), kind):
            yield part
        elif isinstance(part, tuple):
            waiting += reversed(part)
        else:
            waiting += [getattr(part, name) for name in reversed(getattr(part, "__dataclass_fields__", ()))]


def led_by(lead: str, *content: Inline) -> Paragraph:
    return Paragraph((Styled("strong", (lead,)), " ", *content))


def joined(parts: list[Inlines], last: str = " and ") -> Inlines:
    """`a, b and c`."""
    content: list[Inline] = []
    for place, part in enumerate(parts):
        content += ["" if place == 0 else last if place == len(parts) - 1 else ", ", *part]
    return tuple(filter(None, content))


def chosen(what: str, value: object, choices: Any) -> Any:
    """`value` as one of the strings of the `Literal` type `choices`."""
    if str(value) not in get_args(choices):
        raise HandoutError(f"unknown {what} {value!r}; expected one of: {', '.join(get_args(choices))}")
    return str(value)
