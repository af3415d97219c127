"""Applying a move somewhere inside a line, and working out which way an inequality then points."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, cast

from symbolic_it.core.claims import MIRRORED, Op
from symbolic_it.core.terms import (
    ZERO,
    Add,
    Derivative,
    Div,
    E,
    Evaluated,
    Expectation,
    Extremum,
    Fn,
    Integral,
    Limit,
    Log,
    Mul,
    Neg,
    Pow,
    Product,
    Sum,
    Term,
)
from symbolic_it.moves.move import Move, Rewrite
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.shape import number, tidy, times

_WITH_BODY = (Sum, Integral, Expectation, Product, Limit, Extremum, Derivative, Evaluated)
_OPENINGS = {
    "since ": "since ",
    "definition of ": "definitions of ",
    "log of ": "log of ",
    "marginalise over ": "marginalise over ",
}
_MOST_REASONS = 3


def operands(term: Term) -> tuple[Term, ...]:
    """The parts of `term` inside which moves apply."""
    match term:
        case Add(parts) | Mul(parts) | Fn(_, parts):
            return parts
        case Neg(arg) | Log(arg):
            return (arg,)
        case Div(first, second) | Pow(first, second):
            return first, second
    return (term.body,) if isinstance(term, _WITH_BODY) else ()


def with_operands(term: Term, parts: tuple[Term, ...]) -> Term:
    match term:
        case Mul((*_, Sum() | Integral())) if not isinstance(parts[-1], Sum | Integral):
            return times(*parts)
        case Add() | Mul():
            return tidy(type(term)(parts))
        case Fn(name):
            return Fn(name, parts)
        case Neg() | Div():
            return tidy(type(term)(*parts))
        case Log(_, base):
            return Log(parts[0], base)
        case Pow(_, _, style):
            return tidy(Pow(parts[0], parts[1], style))
    return tidy(replace(cast(Any, term), body=parts[0]))


def direction(term: Term, place: int, scope: Scope) -> int:
    """1 if `term` plainly grows with its operand at `place`, -1 if it plainly falls, else 0."""
    match term:
        case Add() | Sum() | Integral() | Expectation() | Limit() | Fn("floor" | "ceil" | "min" | "max"):
            return 1
        case Extremum(kind):
            return int(kind in ("min", "max"))
        case Neg():
            return -1
        case Log(_, base):
            return 1 if (number(base) or 2) > 1 else -1
        case Mul(parts):
            return scope.sign(Mul(parts[:place] + parts[place + 1 :])) if len(parts) > 1 else 1
        case Div(top, bottom):
            return -scope.sign(top) * abs(scope.sign(bottom)) if place else scope.sign(bottom)
        case Pow(base, exponent):
            return int(base == E or (number(base) or 0) > 1) if place else scope.sign(exponent) * (scope.sign(base) > 0)
        case Product(body=body):
            return max(scope.sign(body), 0)
    return 0


def _seen_from(term: Term, place: int, op: Op, scope: Scope) -> Op | None:
    if op == "=":
        return op
    sign = direction(term, place, scope)
    return None if not sign else op if sign > 0 else MIRRORED[op]


def lifted(term: Term, place: int, step: Rewrite, scope: Scope) -> Rewrite | None:
    """The rewrite of `term` that `step` makes of its operand at `place`."""
    op = _seen_from(term, place, step.op, scope)
    if op is None or (step.term == ZERO and _refuses_zero(term, place)):
        return None
    parts = operands(term)
    return step._replace(term=with_operands(term, (*parts[:place], step.term, *parts[place + 1 :])), op=op)


def _refuses_zero(term: Term, place: int) -> bool:
    return isinstance(term, Log) or (isinstance(term, Div) and place == 1)


def anywhere(term: Term, rewrites: Callable[[Term], Iterator[Rewrite]], scope: Scope) -> Iterator[Rewrite]:
    """Each rewrite of one part of `term`, outer and earlier parts first."""
    yield from rewrites(term)
    for place, part in enumerate(operands(term)):
        for step in anywhere(part, rewrites, scope):
            if whole := lifted(term, place, step, scope):
                yield whole


def everywhere(
    move: Move, term: Term, first: Callable[[Term, Op], Rewrite | None], op: Op, scope: Scope
) -> Rewrite | None:
    """`move` applied at once to all the outermost parts for which `first` has a rewrite that keeps to `op`."""
    made: list[Rewrite] = []

    def visit(part: Term, wanted: Op | None, zero_allowed: bool) -> Term:
        if wanted is None:
            return part
        if (step := first(part, wanted)) and (zero_allowed or step.term != ZERO):
            made.append(step)
            return step.term
        before = len(made)
        parts = tuple(
            visit(inner, _seen_from(part, place, wanted, scope), zero_allowed and not _refuses_zero(part, place))
            for place, inner in enumerate(operands(part))
        )
        return with_operands(part, parts) if len(made) > before else part

    result = visit(term, op, True)
    if not made:
        return None
    reason = _together([step.reason for step in made]) or move.reason
    undo = _together([step.undo for step in made]) or move.undo
    return Rewrite(result, op, reason, undo, max(step.level for step in made), max(step.surcharge for step in made))


def _is_list(reason: str) -> bool:
    return reason.startswith("marginalise") and "," in reason


def _together(reasons: list[str]) -> str | None:
    """One reason for several, if they are the same or open alike."""
    distinct = list(dict.fromkeys(reasons))
    if len(distinct) == 1:
        return distinct[0]
    for opening, plural in _OPENINGS.items():
        if all(reason.startswith(opening) for reason in distinct) and len(distinct) <= _MOST_REASONS:
            *others, last = (reason.removeprefix(opening) for reason in distinct)
            return f"{plural}{', '.join(others)} and {last}" if not any(map(_is_list, distinct)) else None
    return None
