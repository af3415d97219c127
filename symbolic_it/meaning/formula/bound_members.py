r"""A bound `x_1` is a letter of its own, so an `x_i` beside it must not run through it: `\sum_{x_1} \sum_i x_i`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.sequences import Member, Span
from symbolic_it.meaning.formula.names import small
from symbolic_it.meaning.formula.scope import Scope, Unmodelled
from symbolic_it.syntax.formula.tree import Syntax

_MEMBER = re.compile(r"(?P<stem>.+?)(?:_\{?|\^\{\()(?P<place>\d+|[A-Za-z])\)?\}?")
_KEEP_ENTRIES = ("derivative", "value", "parameter")  # these binders know that `x_1` is one of the `x_i`


def require_apart(scope: Scope, index: t.Var, domain: t.Domain, body: t.Term, sign: Syntax) -> None:
    """Of a sum or a product over `index`, with the binders around it and those within it."""
    around = [name for name, operator in scope.binders.items() if operator not in _KEEP_ENTRIES]
    pairs: list[tuple[str, t.Term | t.Binder]] = [
        (name, body) for name in around if isinstance(scope.bound.get(name), t.Var)
    ]
    pairs += [(var.name, part) for part in body.walk() if isinstance(part, t.Binder) for var in part.vars]
    for name, reach in pairs:
        if (bound := _MEMBER.fullmatch(name)) is None or bound["place"] == index.name:
            continue
        for place in _places(reach, bound["stem"]):
            if index in free_vars(place) and not _misses(place, index, domain, bound["place"]):
                raise Unmodelled(f"as `{index.name}` runs, it may pick the `{name}` that is bound here", sign.at)


def _places(term: t.Term | t.Binder, stem: str) -> Iterator[t.Term]:
    for found in term.find(t.Apply):
        if isinstance(found, Member):
            if small(found.name.removesuffix(r"_\bullet")) == small(stem) and not isinstance(found.args[1], Span):
                yield found.args[1]
        elif found.name == stem and found.style != "call" and len(found.args) == 1:
            yield found.args[0]


def _misses(place: t.Term, index: t.Var, domain: t.Domain, bound: str) -> bool:
    """Whether the range starts after the bound member, or ends before it."""
    letter, shift = _linear(place)
    if letter != index.name or not isinstance(domain, t.Range):
        return False
    own, at = ("", int(bound)) if bound.isdigit() else (bound, 0)
    (first, low), (last, high) = _linear(domain.low), _linear(domain.high)
    return (first == own and low + shift > at) or (last == own and high + shift < at)


def _linear(term: t.Term) -> tuple[str | None, Fraction]:
    """`t - 1` as `t` and -1. A number has the empty letter, and any other term none."""
    match term:
        case t.Num(value):
            return "", value
        case t.Var(name):
            return name, Fraction(0)
        case t.Add((t.Var(name), t.Num(value))):
            return name, value
        case t.Add((t.Var(name), t.Neg(t.Num(value)))):
            return name, -value
    return None, Fraction(0)
