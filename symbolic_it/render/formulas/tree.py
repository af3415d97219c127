"""The tree of a formula: its marks and their arrangement, with no meaning attached."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

# TeX's classes, which decide spacing. A `name` is an operator such as `\log`, and a `large` one is such as `\sum`.
Kind: TypeAlias = Literal["ord", "name", "large", "bin", "rel", "open", "close", "punct", "space"]


@dataclass(frozen=True)
class Placed:
    at: int = field(default=0, compare=False, kw_only=True)  # its offset in the LaTeX that it was read from


@dataclass(frozen=True)
class Atom(Placed):
    tex: str
    text: str
    kind: Kind = "ord"
    limits: bool = False  # in a display, its scripts go below and above


@dataclass(frozen=True)
class Words(Placed):
    text: str
    font: Literal["text", "textbf", "textit", "texttt"] = "text"
    unknown: bool = False  # it is LaTeX that could not be read, shown as it was written


@dataclass(frozen=True)
class Space(Placed):
    tex: str
    em: float


@dataclass(frozen=True)
class Scripts(Placed):
    base: Item
    sub: Row = ()
    sup: Row = ()


@dataclass(frozen=True)
class Command(Placed):
    """One of `symbols.ARITY`, or a pair of braces if `name` is empty. A `root` holds its degree first."""

    name: str
    args: tuple[Row, ...]


@dataclass(frozen=True)
class Fenced(Placed):
    """Delimiters that grow with what is between them."""

    left: Atom
    body: Row
    right: Atom


@dataclass(frozen=True)
class Sized(Placed):
    """A delimiter of one of `symbols.SIZES`."""

    size: str
    delimiter: Atom
    kind: Kind


@dataclass(frozen=True)
class Grid(Placed):
    """`name` is `aligned`, `cases`, `matrix` or `substack`."""

    name: str
    rows: tuple[tuple[Row, ...], ...]
    columns: str = ""  # of an `array`, such as `l|c`
    rules: tuple[int, ...] = ()  # how many rows lie above each horizontal line

    @property
    def bars(self) -> list[int]:
        """How many columns lie before each vertical line."""
        return [len(self.columns[:at].replace("|", "")) for at, letter in enumerate(self.columns) if letter == "|"]


@dataclass(frozen=True)
class Blank(Placed):
    """A line for a student to write on."""

    em: int


@dataclass(frozen=True)
class Marker(Placed):
    """What lays out a display but prints nothing. Only `parse_display` returns these."""

    name: Literal["row", "cell", "tag", "label", "notag", "qed", "rule"]
    text: str = ""


Item: TypeAlias = Atom | Words | Space | Scripts | Command | Fenced | Sized | Grid | Blank | Marker
Row: TypeAlias = tuple[Item, ...]

NOTHING = Command("", ((),))  # `{}`, which makes a leading sign binary
_FORCED: dict[str, Kind] = {"mathrel": "rel", "mathbin": "bin", "mathop": "name"}


def kind_of(item: Item) -> Kind:
    match item:
        case Atom(kind=kind) | Sized(kind=kind):
            return kind
        case Space() | Marker():
            return "space"
        case Scripts(base):
            return kind_of(base)
        case Command("overset" | "underset", (_, (base,))):
            return kind_of(base)
        case Command(name):
            return _FORCED.get(name, "ord")
    return "ord"


def kinds(row: Row) -> list[Kind]:
    """The class of each item in its place: a sign with no operand before it is not binary."""
    found: list[Kind] = []
    before: Kind = "open"
    for item in row:
        kind = kind_of(item)
        if kind == "bin" and before not in ("ord", "close"):
            kind = "ord"
        found.append(kind)
        before = before if kind == "space" else kind
    return found


def gaps(row: Row) -> list[float]:
    """The space that TeX puts before each item of a display, in em."""
    found: list[float] = []
    before: Kind | None = None
    for kind in kinds(row):
        found.append(0 if before is None or kind == "space" else _gap(before, kind))
        before = before if kind == "space" else kind
    return found


def _gap(before: Kind, after: Kind) -> float:
    if before == "open" or after in ("close", "punct") or before == after == "rel":
        return 0
    if "rel" in (before, after):
        return 5 / 18
    if "bin" in (before, after):
        return 4 / 18
    spaced = before == "punct" or after in ("name", "large") or (before in ("name", "large") and after != "open")
    return 3 / 18 if spaced else 0


def takes_limits(item: Item) -> bool:
    if isinstance(item, Command):
        return item.name in ("mathop", "underbrace", "overbrace")
    return isinstance(item, Atom) and item.limits


def are_primes(row: Row) -> bool:
    return bool(row) and all(isinstance(mark, Atom) and mark.text == "′" for mark in row)
