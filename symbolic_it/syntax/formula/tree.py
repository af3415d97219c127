"""The syntax tree of one expression. It says how things are written, not yet what they mean."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Mapping
from dataclasses import field
from functools import cached_property, lru_cache

from symbolic_it.core.node import Node, node
from symbolic_it.syntax.formula import vocabulary as v


class Syntax(Node):
    at: int  # the offset of its first character in the formula

    @cached_property
    def unscripted(self) -> Scripted:
        return Scripted(self, at=self.at)

    @cached_property
    def letters(self) -> list[str]:
        if isinstance(self, Sym):
            return [] if self.name in v.NOT_LETTERS else [self.name]
        inside = (name for child in self.children if isinstance(child, Syntax) for name in child.letters)
        return list(dict.fromkeys(inside))


@node
class Sym(Syntax):
    """A letter, a word or an operator, in canonical LaTeX."""

    name: str
    at: int = field(default=0, compare=False)
    upright: bool = field(default=False, compare=False)
    spaced: bool = field(default=False, compare=False)  # a thin space stands before it


@node
class Number(Syntax):
    digits: str
    at: int = field(default=0, compare=False)


@node
class Scripted(Syntax):
    base: Syntax
    sub: Syntax | None = None
    sup: Syntax | None = None
    primes: int = 0
    at: int = field(default=0, compare=False)


@node
class Group(Syntax):
    """`bracket` is the opening one, or `[)` or `(]`."""

    bracket: str
    body: Syntax
    at: int = field(default=0, compare=False)


@node
class Command(Syntax):
    r"""`\frac`, `\binom`, `\sqrt` (degree first), `!`, `cases` (values and conditions in turn) or `matrix` (rows).

    `comma` has the two readings of `1,024`, and `prefix` the size and the unit of `kbit`.
    """

    name: str
    args: tuple[Syntax, ...]
    at: int = field(default=0, compare=False)


@node
class Macro(Syntax):
    """A command that is not understood, with the groups after it."""

    name: str
    args: tuple[Syntax, ...]
    at: int = field(default=0, compare=False)


@node
class Run(Syntax):
    """Operands and operators, side by side."""

    items: tuple[Syntax, ...]
    at: int = field(default=0, compare=False)


@node
class Related(Syntax):
    members: tuple[Syntax, ...]
    signs: tuple[str, ...]
    at: int = field(default=0, compare=False)


@node
class Row(Syntax):
    """Entries between commas, semicolons, colons and bars."""

    entries: tuple[Syntax, ...]
    separators: tuple[str, ...]
    at: int = field(default=0, compare=False)


EMPTY = Run(())
DOTS = Sym(r"\ldots")


def items_of(tree: Syntax) -> tuple[Syntax, ...]:
    return tree.items if isinstance(tree, Run) else (tree,)


def run_of(items: Iterable[Syntax]) -> Syntax:
    found = tuple(items)
    return found[0] if len(found) == 1 else Run(found, found[0].at if found else 0)


def unbraced(tree: Syntax, *brackets: str) -> Syntax:
    """`tree` without the braces, or the other `brackets`, around the whole of it."""
    while isinstance(tree, Group) and tree.bracket in ("{", *brackets):
        tree = tree.body
    return tree


def split(tree: Syntax, *separators: str) -> list[Syntax]:
    """The parts of a row between these separators."""
    if not isinstance(tree, Row):
        return [tree]
    cuts = [0, *(i + 1 for i, found in enumerate(tree.separators) if found in separators), len(tree.entries)]
    return [
        tree.entries[a] if b == a + 1 else Row(tree.entries[a:b], tree.separators[a : b - 1], tree.entries[a].at)
        for a, b in itertools.pairwise(cuts)
    ]


def parts_of(tree: Syntax) -> Scripted:
    """Any item as a base with scripts, of which it may have none."""
    return tree if isinstance(tree, Scripted) else tree.unscripted


def with_scripts(parts: Scripted, sub: Syntax | None, sup: Syntax | None, primes: int = 0) -> Syntax:
    return Scripted(parts.base, sub, sup, primes, parts.at) if sub or sup or primes else parts.base


def head_name(tree: Syntax) -> str:
    """The name of a symbol, whatever scripts it has; empty for anything else."""
    base = tree.base if isinstance(tree, Scripted) else tree
    return base.name if isinstance(base, Sym) else ""


def is_letter(tree: Syntax) -> bool:
    """A letter or a word, whatever scripts it has."""
    name = head_name(tree)
    return name != "" and name not in v.NOT_LETTERS


def is_sign(tree: Syntax, *names: str) -> bool:
    return isinstance(tree, Sym) and tree.name in names


def is_bracket(tree: Syntax, *brackets: str) -> bool:
    """A group in one of these brackets, whatever scripts it has."""
    base = tree.base if isinstance(tree, Scripted) else tree
    return isinstance(base, Group) and base.bracket in brackets


def letters_in(tree: Syntax) -> list[str]:
    return tree.letters.copy()


def replaced(tree: Syntax, changes: Mapping[Syntax, Syntax]) -> Syntax:
    """`tree` with whole subtrees replaced, all at once."""
    if tree in changes:
        return changes[tree]
    made = tree.map(lambda child: replaced(child, changes))
    if (
        isinstance(made, Scripted)
        and isinstance(inner := made.base, Scripted)
        and not (inner.sub and made.sub)
        and not (inner.sup and made.sup)
    ):
        return Scripted(inner.base, inner.sub or made.sub, inner.sup or made.sup, inner.primes + made.primes, made.at)
    return made


@lru_cache(4096)
def spelling(tree: Syntax) -> str:
    """LaTeX for a name or a label."""
    if isinstance(tree, Scripted) and tree.sub is None and tree.sup is None and not tree.primes:
        tree = tree.base  # by far the commonest call
    if isinstance(tree, Sym):
        return tree.name
    match tree:
        case Number(digits):
            return digits
        case Scripted(base, sub, sup, primes):
            scripts = [mark + _script(part) for mark, part in (("_", sub), ("^", sup)) if part is not None]
            return spelling(base) + "'" * primes + "".join(scripts)
        case Group(bracket, body):
            closer = {"(": ")", "[": "]", "{": "}", r"\{": r"\}"}.get(bracket, bracket.replace(r"\l", r"\r"))
            return bracket + spelling(body) + closer
        case Command(name, args) | Macro(name, args):
            return name + "".join(f"{{{spelling(arg)}}}" for arg in args)
        case Row(parts, marks) | Related(parts, marks):
            return _joined(spelling(part) + mark for part, mark in zip(parts, (*marks, ""), strict=True))
    return _joined(map(spelling, items_of(tree)))


@lru_cache(4096)
def spelling_of(base: Syntax, sub: Syntax | None, sup: Syntax | None = None, primes: int = 0) -> str:
    """Of a base with these scripts. It saves building and hashing a tree for every mention of a letter."""
    return spelling(Scripted(base, sub, sup, primes))


def whole_name(tree: Syntax) -> str:
    """A letter with its subscript and its primes, but not its superscript."""
    return spelling_of(tree.base, tree.sub, None, tree.primes) if isinstance(tree, Scripted) else spelling(tree)


def _joined(texts: Iterable[str]) -> str:
    out = ""
    for text in texts:
        out += " " + text if text[:1].isalpha() and re.search(r"\\[A-Za-z]+$", out) else text
    return out


def _script(tree: Syntax) -> str:
    text = "*" if is_sign(tree, r"\times") else spelling(tree)
    return text if re.fullmatch(r"\\[A-Za-z]+|.", text) else f"{{{text}}}"
