"""Simpler claims from which a step follows: the step without most of its context, or inside its extrema."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic_it.notes.context import Given, Shape, symbols_of
from symbolic_it.read.formula import vocabulary as v
from symbolic_it.read.formula.syntax import Sym, Syntax, head_name, items_of, run_of

_CONSTANTS = ("e", r"\pi")
_BINDERS = v.BIG_OPERATORS | {"d", r"\partial", r"\nabla"}


def indispensable(givens: Sequence[Given], trees: Sequence[Syntax]) -> list[Given]:
    """The ranges, and the givens without which these formulas would mean something else.

    To drop any other given only makes a step more general.
    """
    written = {found.name for tree in trees for found in tree.find(Sym)}
    binds = any(name in _BINDERS or v.measure_letter(name) in ("E", "Var", "Cov") for name in written)
    reached = set(symbols_of(trees))

    def matters(given: Given) -> bool:
        found = given.defines
        if found is None or given in needed:
            return False
        if found.parameters or found.name in _CONSTANTS:
            return True
        # A letter that is defined by others of the chain moves with them, under a sum or a derivative.
        return not reached.isdisjoint(symbols_of([found.body])) if given.is_readable else binds

    needed: list[Given] = []
    while more := list(filter(matters, givens)):
        needed += more
        reached.update(*(given.symbols for given in more))
    has_entropy = any(v.measure_letter(name) == "H" for name in written)  # which a density makes differential
    return [
        given
        for given in givens
        if given in needed
        or given.is_binding
        or (given.shape is Shape.RANGE and given.is_readable)
        or (has_entropy and given.chain.signs[0].name == r"\sim")
    ]


def inside_extrema(left: Syntax, sign: str, right: Syntax) -> tuple[Syntax, Syntax] | None:
    r"""The `a` and `b` of `\max_p a = \max_p b`, which holds if they are so related everywhere."""
    (head, *first), (other, *second) = (items_of(side) or (side,) for side in (left, right))
    signs = ("=", "<=", ">=") if head_name(head) in (r"\min", r"\max") else ("=",)
    if head != other or head_name(head) not in v.EXTREMA or sign not in signs or not first or not second:
        return None
    return run_of(first), run_of(second)
