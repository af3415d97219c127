r"""Tables of masses in a document. Each becomes one equation that is given: `(p(X = 0), p(X = 1)) = (0.2, 0.8)`."""

from __future__ import annotations

import re
from dataclasses import replace

from symbolic_it.meaning.grids import Grid, equation_for, grid_in
from symbolic_it.syntax.document.model import Block, BlockKind, Directive, Formula, Item, Prose

_RELATION = re.compile(r"[=<>]|\\(?:leq?|geq?|approx)(?![a-z])")
_NAMES_A_VALUE = re.compile(r"\s*(?:[A-Za-z]\s*=[^=]*|\\?\w+\s*\([^()]*\)\s*)")


def with_tables_read(block: Block) -> Block:
    children: list[Block | Item] = []
    for child in block.children:
        if isinstance(child, Formula) and (equation := equation_for(*grid_in(child.text))) is not None:
            children += _given(equation, child)
        elif isinstance(child, Block) and child.kind is BlockKind.TABLE:
            children += _table(child)
        else:
            children.append(with_tables_read(child) if isinstance(child, Block) else child)
    is_same = len(children) == len(block.children) and all(
        a is b for a, b in zip(children, block.children, strict=True)
    )
    return block if is_same else replace(block, children=tuple(children))


def _given(equation: str, first: Formula | Prose) -> list[Item]:
    at = first.origins[0]
    formula = Formula(equation, True, first.source, [at] * len(equation), getattr(first, "span", (at, at)))
    return [Directive("given", None, formula.place()), formula]


def _table(table: Block) -> list[Block]:
    rows = [row for row in table.children if isinstance(row, Block) and row.kind is BlockKind.ROW]
    cells = [[_leaves(cell) for cell in row.children if isinstance(cell, Block)] for row in rows]
    grid: Grid = [[_latex(cell) for cell in row] for row in cells]
    equation = equation_for(grid)
    leaves = [leaf for row in cells for cell in row for leaf in cell]
    if equation is None or not leaves[0].origins:
        return [table]
    paragraph = replace(table, kind=BlockKind.PARAGRAPH, children=tuple(_given(equation, leaves[0])))
    has_claims = any(_RELATION.search(text) and not _NAMES_A_VALUE.fullmatch(text) for row in grid for text in row)
    others = tuple(child for child in table.children if child not in rows)
    return [paragraph, table if has_claims else replace(table, children=others)]


def _leaves(cell: Block) -> list[Formula | Prose]:
    return [leaf for leaf in cell.children if isinstance(leaf, Formula | Prose) and leaf.text.strip()]


def _latex(cell: list[Formula | Prose]) -> str:
    def latex(leaf: Formula | Prose) -> str:
        text = leaf.text.strip()
        if isinstance(leaf, Formula):
            return text
        return rf"\text{{{text}}}" if re.fullmatch(r"[^\W\d_]{2}[\w ]*", text) else text.replace("%", r"\%")

    return " ".join(map(latex, cell))
