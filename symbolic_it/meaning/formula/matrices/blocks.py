"""Matrices in blocks. A statement about them becomes one about each block, so nothing past the reader meets them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias, cast

from symbolic_it.core import matrices as m
from symbolic_it.core import terms as t
from symbolic_it.core.binding import substitute
from symbolic_it.core.claims import And, Relation
from symbolic_it.core.matrices import of
from symbolic_it.core.node import Node, node
from symbolic_it.core.terms import ONE, ZERO, Term
from symbolic_it.meaning.formula.matrices.typed import Misfit, Partition, Shapes, Typed, product_of

Grid: TypeAlias = Sequence[Sequence[Term]]


@node
class Blocks(Term):
    rows: tuple[tuple[Term, ...], ...]


class _NotByBlocks(Exception):
    pass


def in_blocks(shapes: Shapes, entries: Sequence[Sequence[Typed]]) -> Typed:
    """A plain 0 takes the shape that its row and its column leave it, and any other number is 1 by 1."""
    heights = [_common_length(shapes, row, 0) for row in entries]
    widths = [_common_length(shapes, column, 1) for column in zip(*entries, strict=True)]

    def block(entry: Typed, shape: m.Shape) -> Term:
        if entry.shape is not None:
            return entry.term
        return shapes.filled(shape, ZERO).term if entry.term == ZERO else t.Mul((entry.term, of("identity", ONE)))

    rows = tuple(tuple(block(x, (heights[i], widths[j])) for j, x in enumerate(row)) for i, row in enumerate(entries))
    height, width = (Partition(tuple(lengths)) if lengths[1:] else lengths[0] for lengths in (heights, widths))
    return Typed(Blocks(rows), (height, width))


def _common_length(shapes: Shapes, line: Sequence[Typed], axis: int) -> Term:
    lengths = [entry.shape[axis] if entry.shape else ONE for entry in line if entry.term != ZERO]
    if not all(shapes.equate(lengths[0], length) for length in lengths):
        raise Misfit("blocks of one matrix", *line)
    return lengths[0] if lengths else shapes.unknown()


def block_by_block(shapes: Shapes, prop: t.Prop) -> t.Prop:
    if not prop.has(Blocks):
        return prop
    prop = substitute(prop, {unknown: shapes.resolved(unknown) for unknown in shapes.unknowns})
    lowering = _Lowering(prop)
    try:
        if not isinstance(prop, Relation) or prop.op != "=":
            return prop.map(lowering.whole)
        left, right = map(lowering.grid, _without_inverse(prop.lhs, prop.rhs))
    except _NotByBlocks:
        raise Misfit("worked out block by block", *map(Typed, prop.find(Blocks))) from None
    links = [Relation(a, "=", b) for rows in zip(left, right, strict=True) for a, b in zip(*rows, strict=True)]
    return And(tuple(links)) if links[1:] else links[0]


def _without_inverse(left: Term, right: Term) -> tuple[Term, Term]:
    """`M^{-1} = N` says that `M N = I`."""
    for side, other in (left, right), (right, left):
        if isinstance(matrix := m.operand_of(side, "inverse"), Blocks) and not matrix.rows[0][0].has(Blocks):
            heights = tuple(m.matrix_shape(_Lowering(side).whole(row[0]))[0] for row in matrix.rows)
            return of("product", matrix, other), of("identity", Partition(heights))
    return left, right


def _lengths(length: Term) -> tuple[Term, ...]:
    return length.lengths if isinstance(length, Partition) else (length,)


def _each(change: Callable[..., Term], *grids: Grid) -> Grid:
    return [[change(*blocks) for blocks in zip(*rows, strict=True)] for rows in zip(*grids, strict=True)]


def _zero(rows: Term, columns: Term) -> Term:
    return Shapes().filled((rows, columns), ZERO).term


def _is_zero(block: Term) -> bool:
    return isinstance(block, m.Tabulated) and block.body == ZERO


def _times(left: Grid, right: Grid) -> Grid:
    def block(row: Sequence[Term], column: Sequence[Term]) -> Term:
        terms = [of("product", a, b) for a, b in zip(row, column, strict=True) if not _is_zero(a) and not _is_zero(b)]
        return _sum(terms) if terms else _zero(m.matrix_shape(row[0])[0], m.matrix_shape(column[0])[1])

    return [[block(row, column) for column in zip(*right, strict=True)] for row in left]


def _sum(terms: Sequence[Term]) -> Term:
    return t.Add(tuple(terms)) if terms[1:] else terms[0]


class _Lowering:
    def __init__(self, statement: Node) -> None:
        self.inverted = [found.args[0] for found in statement.find(m.MatrixFn) if found.name == "inverse"]

    def whole(self, tree: Node) -> Term:
        """Of what is not itself in blocks, though its parts may be."""
        match self.grid(cast(Term, tree)):
            case [[only]]:
                return only
        raise _NotByBlocks

    def grid(self, term: Term) -> Grid:
        if not term.has(Blocks, Partition):
            return [[term]]
        match term:
            case Blocks(rows):
                return _each(self.whole, rows)
            case t.Add(parts):
                return _each(lambda *blocks: t.Add(blocks), *map(self.grid, parts))
            case t.Neg(arg):
                return _each(t.Neg, self.grid(arg))
            case t.Mul(factors):
                numbers = tuple(map(self.whole, factors[:-1]))  # the reader puts the matrix last
                return _each(lambda block: t.Mul((*numbers, block)), self.grid(factors[-1]))
            case t.Div(top, bottom):
                return _each(lambda block: t.Div(block, self.whole(bottom)), self.grid(top))
            case t.Sum(body=body):
                return _each(lambda block: replace(term, body=block), self.grid(body))
            case m.Tabulated(rows=height, columns=width) if _is_zero(term):
                return [[_zero(rows, columns) for columns in _lengths(width)] for rows in _lengths(height)]
            case m.MatrixFn("identity", (length,)):
                places = list(enumerate(_lengths(length)))
                return [[of("identity", a) if i == j else _zero(a, b) for j, b in places] for i, a in places]
            case m.MatrixFn("product", (first, *others)):
                product = self.grid(first)
                for other in others:
                    product = _times(product, self.grid(other))
                return product
            case m.MatrixFn("transpose", (matrix,)):
                return _each(m.transpose, list(zip(*self.grid(matrix), strict=True)))
            case m.MatrixFn("trace", (matrix,)):
                return [[_sum([of("trace", row[k]) for k, row in enumerate(self.grid(matrix))])]]
            case m.MatrixFn("squared norm", (matrix,)):
                return [[_sum([of("squared norm", block) for row in self.grid(matrix) for block in row])]]
            case m.MatrixFn("det", (matrix,)):
                return [[self.determinant(self.grid(matrix))]]
            case Partition():
                raise _NotByBlocks
        return [[term.map(self.whole)]]

    def determinant(self, grid: Grid) -> Term:
        """Through a Schur complement only of a block that the statement itself inverts, so as to assume no more."""
        pairs = [(i, j) for j in range(len(grid)) for i in range(j)]
        if all(_is_zero(grid[i][j]) for i, j in pairs) or all(_is_zero(grid[j][i]) for i, j in pairs):
            return product_of([of("det", row[k]) for k, row in enumerate(grid)])
        for k in (0, 1) if len(grid) == 2 else ():
            if (pivot := grid[k][k]) in self.inverted or m.operand_of(pivot, "identity"):
                through = of("product", grid[1 - k][k], of("inverse", pivot), grid[k][1 - k])
                return t.Mul((of("det", pivot), of("det", t.Add((grid[1 - k][1 - k], -through)))))
        raise _NotByBlocks
