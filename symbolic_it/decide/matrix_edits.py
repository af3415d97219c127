"""The small edits that mend a slip in matrix algebra, the likeliest first."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import Relation
from symbolic_it.core.node import Node
from symbolic_it.core.results import Edit
from symbolic_it.decide import edits
from symbolic_it.render.latex import latex


def _anywhere(tree: Node, change: edits.Change) -> Iterator[Node]:
    """Lengths stay, and so does what is printed as its author wrote it."""
    yield from change(tree)
    if isinstance(tree, m.MatrixSymbol | m.Tabulated | m.NormalMean | t.Range) or m.operand_of(tree, "identity"):
        return
    for place, child in enumerate(tree.children):
        if place >= len(getattr(tree, "vars", ())) and not (place and isinstance(tree, m.Gradient | t.Derivative)):
            yield from (edits.with_child(tree, place, edited) for edited in _anywhere(child, change))


def _transposes(part: Node) -> Iterator[Node]:
    if inner := m.operand_of(part, "transpose"):
        yield inner
    elif isinstance(part, m.MatrixSymbol) or m.operand_of(part, "inverse"):
        yield m.transpose(part)  # type: ignore[arg-type]
    elif isinstance(part, m.MatrixFn) and part.name == "product":  # it stands on the wrong end
        first, *_, last = (m.operand_of(x, "transpose") or m.transpose(x) for x in part.args)
        yield m.of("product", first, *part.args[1:-1], last)


def _swaps(part: Node) -> Iterator[Node]:
    if isinstance(part, m.MatrixFn) and part.name == "product":
        args = part.args
        yield from (m.of("product", *args[:k], args[k + 1], args[k], *args[k + 2 :]) for k in range(len(args) - 1))
        yield m.of("product", *args[::-1])
        if len(args) == 2 and (inverted := m.operand_of(args[0], "inverse")):
            yield m.of("product", m.of("inverse", args[1]), inverted)
    elif isinstance(part, t.Div):
        yield t.Div(part.bottom, part.top)


def _factors(part: Node) -> Iterator[Node]:
    yield from edits.factors(part)
    if isinstance(part, m.MatrixFn) and part.name == "product":
        yield from (m.of("product", *part.args[:k], *part.args[k + 1 :]) for k in range(len(part.args)))
    elif isinstance(part, t.Add | Relation):
        for place, term in enumerate(part.children):
            if isinstance(term, t.Term):
                yield from (edits.with_child(part, place, scaled) for scaled in (2 * term, t.ONE / 2 * term))


def _powers(part: Node) -> Iterator[Node]:
    yield from edits.powers(part)
    if inner := m.operand_of(part, "inverse"):
        yield inner
    elif isinstance(part, m.MatrixSymbol):
        yield m.of("inverse", part)
    elif isinstance(part, m.MatrixFn) and part.name == "entry":
        yield part**2


def _terms(part: Node) -> Iterator[Node]:
    if isinstance(part, t.Add):
        yield from (*edits.terms(part), part + 1, part - 1)


def edited_matrices(goal: Relation) -> Iterator[tuple[Edit, Relation]]:
    """Those whose shapes still fit."""
    lengths = [x.rows for x in goal.find(m.MatrixSymbol)][:1]

    def raised(part: Node) -> Iterator[Node]:
        yield from _powers(part)
        yield from (part**length for length in lengths if isinstance(part, t.Var))

    def signs(part: Node) -> Iterator[Node]:
        yield from edits.signs(part)
        yield from [replace(part, rhs=-part.rhs)] if isinstance(part, Relation) else ()

    changes: dict[Edit, edits.Change] = {
        Edit.SIGN: signs,
        Edit.SWAP: _swaps,
        Edit.TRANSPOSE: _transposes,
        Edit.FACTOR: _factors,
        Edit.NUMBER: edits.numbers,
        Edit.POWER: raised,
        Edit.TERM: _terms,
    }
    for edit, change in changes.items():
        found = [x for x in _anywhere(goal, change) if isinstance(x, Relation)]
        for edited in sorted(found, key=lambda x: x.lhs != goal.lhs):  # slips are likelier in the newer side
            with suppress(m.ShapeError):
                m.shape_of(edited)
                if free_vars(edited) <= free_vars(goal) and latex(edited.lhs) != latex(edited.rhs):
                    yield edit, edited
