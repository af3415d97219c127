"""When two lines are the same line: up to the order of terms, factors and sums, signs, and the names of indices."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias
from zlib import crc32

from symbolic_it.core.node import Node
from symbolic_it.core.terms import (
    Add,
    Alphabet,
    Binder,
    Div,
    Entropy,
    Information,
    Integral,
    Mass,
    Mul,
    Neg,
    Num,
    Pow,
    Sum,
    Var,
)

_Names: TypeAlias = tuple[tuple[str, str], ...]  # each bound letter in reach, and the name that it has in a key
_FEATURE_BITS = 2048


class Outline(NamedTuple):
    """A term as a number times a `body`. `features` has one bit for each part, so similar terms share most bits."""

    coefficient: Fraction | int
    body: str
    features: int = 0
    above: tuple[str, ...] = ()
    below: tuple[str, ...] = ()
    summands: tuple[tuple[str, Fraction | int], ...] = ()

    @property
    def key(self) -> str:
        return self.body if self.coefficient == 1 else f"{self.coefficient}*{self.body}"


def key(tree: Node) -> str:
    return outline(tree).key


def feature(text: str) -> int:
    return 1 << (crc32(text.encode()) % _FEATURE_BITS)


@lru_cache(maxsize=1 << 16)
def outline(tree: Node, names: _Names = ()) -> Outline:
    match tree:
        case Num(value):
            return Outline(int(value) if value.denominator == 1 else value, "")
        case Var(name):
            return _atom(dict(names).get(name, name), 0)
        case Neg(arg):
            inner = outline(arg, names)
            return inner._replace(coefficient=-inner.coefficient)
        case Add():
            return _sum([outline(term, names) for term in tree.terms])
        case Mul():
            return _product([outline(factor, names) for factor in tree.factors])
        case Div(top, bottom) if (divisor := outline(bottom, names)).coefficient:
            coefficient = 1 if divisor.coefficient == 1 else 1 / Fraction(divisor.coefficient)
            inverse = Outline(coefficient, "", divisor.features, divisor.below, divisor.above)
            return _product([outline(top, names), inverse])
        case Pow(base, Num(2 | 3 as count)) if not isinstance(base, Num):
            return _product([outline(base, names)] * int(count))
        case Sum() | Integral():
            return _total(tree, names)
    if isinstance(tree, Binder):
        names = _bind(tree.vars, names)
    features = 0
    for child in tree.children:
        features |= outline(child, names).features
    unordered = isinstance(tree, Mass | Entropy | Information)
    return _atom(f"{type(tree).__name__}({','.join(_spell(part, names, unordered) for part in tree.parts)})", features)


def _spell(part: object, names: _Names, unordered: bool = False) -> str:
    if isinstance(part, Node):
        return outline(part, names).key
    if isinstance(part, tuple):
        items = [_spell(item, names) for item in part]
        return f"[{','.join(sorted(items) if unordered else items)}]"
    return str(part)


def _atom(body: str, features: int, coefficient: int = 1) -> Outline:
    return Outline(coefficient, body, features | feature(body), (body,))


def _bind(variables: tuple[Var, ...], names: _Names) -> _Names:
    """Indices are numbered within their own alphabet, so sums over different alphabets may come in any order."""
    for var in variables:
        kind = f"#{var.sort.name if isinstance(var.sort, Alphabet) else ''}#"
        names = (*names, (var.name, f"{kind}{sum(name.startswith(kind) for _, name in names)}"))
    return names


def _sum(parts: list[Outline]) -> Outline:
    terms: list[tuple[str, Fraction | int]] = []
    features = 0
    for part in parts:
        features |= part.features
        if part.summands and abs(part.coefficient) == 1:
            terms += [(body, part.coefficient * coefficient) for body, coefficient in part.summands]
        else:
            terms.append((part.body, part.coefficient))
    terms.sort()
    sign = -1 if terms and terms[0][1] < 0 else 1
    terms = sorted((body, sign * coefficient) for body, coefficient in terms)
    body = f"({'+'.join(f'{coefficient}*{body}' for body, coefficient in terms)})"
    return Outline(sign, body, features | feature(body), (body,), (), tuple(terms))


def _product(parts: list[Outline]) -> Outline:
    coefficient: Fraction | int = 1
    features = 0
    for part in parts:
        coefficient *= part.coefficient
        features |= part.features
    above = tuple(sorted(factor for part in parts for factor in part.above))
    below = tuple(sorted(factor for part in parts for factor in part.below))
    body = "*".join(above) + "".join(f"/{factor}" for factor in below)
    return Outline(coefficient, body, features | feature(body), above, below)


def _total(total: Sum | Integral, names: _Names) -> Outline:
    ranges = []
    body: Node = total
    while isinstance(body, Sum | Integral):
        domain = outline(body.domain, names).key
        names = _bind(body.vars, names)
        ranges.append(f"{type(body).__name__} {names[-1][1]} {domain} {_spell(getattr(body, 'where', None), names)}")
        body = body.body
    inner = outline(body, names)
    sign = -1 if inner.coefficient < 0 else 1
    summand = inner._replace(coefficient=sign * inner.coefficient).key
    return _atom(f"{{{';'.join(sorted(ranges))}:{summand}}}", inner.features, sign)
