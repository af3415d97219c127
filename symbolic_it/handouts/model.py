"""A handout as blocks and inlines, free of any format. Text in it is only ever text."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias, TypeVar, get_args

from symbolic_it.core.chain import FigureName
from symbolic_it.render.formulas.github import github_tex
from symbolic_it.render.formulas.tree import Row
from symbolic_it.render.text import plain

T = TypeVar("T")
Paper: TypeAlias = Literal["a4", "letter", "a5"]
Layout: TypeAlias = Literal["article", "slides", "fragment"]
Base: TypeAlias = Literal["2", "e", "10"]
Tone: TypeAlias = Literal["good", "bad", "plain"]
Marks: TypeAlias = Literal["all", "errors", "none"]
Style: TypeAlias = Literal["strong", "emph", "underline", "strike", "smallcaps", "super", "sub"]
BoxKind: TypeAlias = Literal["statement", "theorem", "example", "warning", "quote", "callout", "figure"]
Alignment: TypeAlias = Literal["left", "center", "right"]


class HandoutError(ValueError):
    """A handout that cannot be made. The message says what to change."""


class HandoutWarning(UserWarning):
    """Something in the notes that the handout lacks. The message starts with its place."""


@dataclass(frozen=True)
class Math:
    row: Row


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Styled:
    style: Style
    content: Inlines


@dataclass(frozen=True)
class Ref:
    """The number or the name of what has this anchor."""

    anchor: str
    number: str


@dataclass(frozen=True)
class Anchor:
    name: str  # of letters, digits and hyphens


@dataclass(frozen=True)
class Hyperlink:
    content: Inlines
    address: str


@dataclass(frozen=True)
class Footnote:
    blocks: Blocks


@dataclass(frozen=True)
class LineBreak:
    pass


@dataclass(frozen=True)
class Image:
    data: bytes
    form: str  # the usual suffix of its format, without the dot
    width_pt: float
    aspect: float  # its width over its height
    share: float = 0  # of the line's width, if that and not `width_pt` is its size
    description: str = ""


@dataclass(frozen=True)
class Gap:
    """It shows where something of the notes is left out."""

    what: str

    @property
    def text(self) -> str:
        return f"[not shown: {self.what}]"


@dataclass(frozen=True)
class Mark:
    """A verdict, for the margin beside its place. Only the tone `good` bears a tick, and only `bad` a cross."""

    text: str
    tone: Tone
    grounds: Blocks = ()  # what a click on it opens


Inline: TypeAlias = str | Math | Code | Styled | Ref | Anchor | Hyperlink | Footnote | LineBreak | Image | Gap | Mark
Inlines: TypeAlias = tuple[Inline, ...]


@dataclass(frozen=True)
class Heading:
    level: int  # 1 to 4
    content: Inlines
    number: str = ""
    anchor: str = ""  # of letters, digits and hyphens
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    content: Inlines
    role: Literal["text", "lead", "caption", "picture"] = "text"  # a lead stays with the block after it


@dataclass(frozen=True)
class Display:
    row: Row
    tag: str = ""
    marks: tuple[Mark, ...] = ()


@dataclass(frozen=True)
class Link:
    """One line of a `Steps`. Its row starts with the relation. A `tag` of None stands for the next number."""

    row: Row
    reason: Inlines = ()
    tag: str | None = None
    left: Row = ()  # a new left side
    marks: tuple[Mark, ...] = ()


@dataclass(frozen=True)
class Steps:
    start: Row
    links: tuple[Link, ...]
    reason_share: float = 0.3  # of the line's width
    centred: bool = False


@dataclass(frozen=True)
class Box:
    kind: BoxKind
    blocks: Blocks


@dataclass(frozen=True)
class Items:
    entries: tuple[Blocks, ...]
    first: int | None = None  # None for bullets
    markers: tuple[Inlines, ...] = ()  # in place of the bullets or the numbers


@dataclass(frozen=True)
class Cell:
    content: Inlines
    columns: int = 1
    alignment: Alignment = "left"


@dataclass(frozen=True)
class Table:
    """`shares` divide the width among the columns. Without them, each is as wide as it needs."""

    header: tuple[Cell, ...]
    rows: tuple[tuple[Cell, ...], ...]
    shares: tuple[float, ...] = ()


@dataclass(frozen=True)
class Rule:
    pass


@dataclass(frozen=True)
class Listing:
    text: str


@dataclass(frozen=True)
class Figure:
    name: FigureName
    caption: Inlines
    number: int


Block: TypeAlias = Heading | Paragraph | Display | Steps | Box | Items | Table | Listing | Figure | Rule
Blocks: TypeAlias = tuple[Block, ...]


@dataclass(frozen=True)
class Handout:
    title: str
    blocks: Blocks
    byline: str = ""
    subtitle: str = ""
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


def mapped(part: Any, kind: type[T], change: Callable[[T], object]) -> Any:
    """A handout or a part of one, with everything of one class changed."""
    if isinstance(part, tuple):
        part = tuple(mapped(inner, kind, change) for inner in part)
    elif names := getattr(part, "__dataclass_fields__", ()):
        part = replace(part, **{name: mapped(getattr(part, name), kind, change) for name in names})
    return change(part) if isinstance(part, kind) else part


def words_of(content: Inlines) -> str:
    """Where only plain text can stand, as in a title."""
    words = ""
    for part in content:
        match part:
            case str(text) | Code(text) | Ref(_, text):
                words += text
            case Styled(_, inner) | Hyperlink(inner):
                words += words_of(inner)
            case Math(row):
                words += plain(github_tex(row))
            case Footnote(blocks):
                words += f" ({' '.join(words_of(paragraph.content) for paragraph in find(blocks, Paragraph))})"
            case Gap():
                words += part.text
            case LineBreak():
                words += "\n"
    return words


def led_by(lead: str, *content: Inline) -> Paragraph:
    return Paragraph((Styled("strong", (lead,)), " ", *content))


def run_in(lead: Inline, blocks: Blocks) -> Blocks:
    if blocks and isinstance(first := blocks[0], Paragraph) and first.role == "text":
        return (replace(first, content=(lead, " ", *first.content)), *blocks[1:])
    return (Paragraph((lead,), "lead" if blocks else "text"), *blocks)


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
