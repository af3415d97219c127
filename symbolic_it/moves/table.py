"""All the moves by name, and applying one of them as an author asks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from symbolic_it.core.claims import Op
from symbolic_it.core.terms import Prop, Term
from symbolic_it.moves import (
    algebra,
    bounds,
    calculus,
    families,
    hypotheses,
    jensen,
    logs,
    masses,
    measures,
    simplest,
    sums,
    theorems,
)
from symbolic_it.moves.keys import key, outline
from symbolic_it.moves.move import Move, Rewrite
from symbolic_it.moves.places import anywhere, everywhere
from symbolic_it.moves.scope import Scope
from symbolic_it.render.text import text

MOVES: dict[str, Move] = {
    value.name: value
    for module in (
        measures,
        hypotheses,
        masses,
        logs,
        sums,
        algebra,
        simplest,
        calculus,
        families,
        bounds,
        jensen,
        theorems,
    )
    for value in vars(module).values()
    if isinstance(value, Move)
}
MOVE_NAMES = tuple(MOVES)


class MoveError(ValueError):
    """There is no move of that name, or it does not fit the line."""


def _results(move: Move, term: Term, scope: Scope) -> Iterator[Rewrite]:
    """The move applied wherever it fits, and then in each single way."""
    singles = list(anywhere(term, lambda part: move.rewrites(part, scope), scope))

    def first(part: Term, op: Op) -> Rewrite | None:
        return next((step for step in move.rewrites(part, scope) if step.op == op), None)

    for op in dict.fromkeys(step.op for step in singles):
        if whole := everywhere(move, term, first, op, scope):
            yield whole
    yield from singles


def apply_move(
    name: str, term: Term, hypotheses: Sequence[Prop] = (), *, at: Term | None = None, to: Term | None = None
) -> tuple[Op, Term, str]:
    """The relation, the next line and the reason. Nothing here is checked: that is for the kernel.

    The move applies wherever it fits, or only within the first part that is `at`. Where it fits in several ways, `to`
    says which is meant: it is the whole next line, up to order.
    """
    if name not in MOVES:
        nearest = ", ".join(get_close_matches(name, MOVE_NAMES, cutoff=0.4) or MOVE_NAMES)
        raise MoveError(f"there is no move named {name!r}; the nearest are: {nearest}")
    scope = Scope(hypotheses, () if to is None else (term, to))

    def within(part: Term) -> Iterator[Rewrite]:
        if outline(part).body == outline(term if at is None else at).body:
            yield from _results(MOVES[name], part, scope)

    for step in anywhere(term, within, scope):
        if to is None or key(step.term) == key(to):
            return step.op, step.term if to is None else to, step.reason
    place = text(term) if at is None else f"{text(at)} in {text(term)}"
    raise MoveError(
        f"the move {name!r} does not " + (f"fit {place}" if to is None else f"turn {place} into {text(to)}")
    )
