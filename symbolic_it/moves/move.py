"""What a move is: a named rewrite of one part of a line. Moves are not trusted; the kernel checks what they do."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from symbolic_it.core.claims import Op
from symbolic_it.core.terms import Term
from symbolic_it.moves.scope import Scope


class Rewrite(NamedTuple):
    """`old op term`. The reasons and the level default to those of the move."""

    term: Term
    op: Op = "="
    reason: str = ""
    undo: str = ""
    level: int = 0
    surcharge: float = 0  # for a result that does two things at once


Rule: TypeAlias = Callable[[Any, Scope], Iterable[Term | Rewrite]]


@dataclass(frozen=True, eq=False)
class Move:
    """`undo` is the reason when the step is read from its result back to its start.

    `cost` is what a line by this move weighs in the search, and None keeps the move for authors. A move with a `level`
    cites a theorem, which is derived from the moves of lower levels.
    """

    name: str
    kinds: tuple[type[Term], ...]
    rule: Rule
    reason: str
    undo: str
    cost: float | None
    level: int
    bounds: bool  # it is of use only in the proof of an inequality

    def rewrites(self, part: Term, scope: Scope) -> Iterator[Rewrite]:
        """Every way to apply the move to `part` as a whole, the most usual first."""
        if not isinstance(part, self.kinds):
            return
        for result in self.rule(part, scope):
            term, op, reason, undo, level, surcharge = result if isinstance(result, Rewrite) else Rewrite(result)
            if term != part:
                yield Rewrite(
                    term, op, reason or self.reason, undo or reason or self.undo, level or self.level, surcharge
                )


def move(
    name: str,
    kinds: tuple[type[Term], ...],
    reason: str,
    undo: str = "",
    *,
    cost: float | None = 1,
    level: int = 0,
    bounds: bool = False,
) -> Callable[[Rule], Move]:
    return lambda rule: Move(name, kinds, rule, reason, undo or reason, cost, level, bounds)


bounding_move = partial(move, bounds=True)
