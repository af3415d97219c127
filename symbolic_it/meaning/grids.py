"""What a grid of cells says of a law: a list of values with their masses, or a two-way table."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from symbolic_it.core import terms as t
from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.meaning.finite.unknowns import added
from symbolic_it.meaning.finite.values import MOST_CELLS
from symbolic_it.meaning.formula.conventions import Conventions
from symbolic_it.meaning.formula.texts import read_expressions

Grid: TypeAlias = list[list[str]]  # the LaTeX of each cell
Masses: TypeAlias = list[tuple[str, str]]
_ARRAY = re.compile(
    r"(?P<before>[^&]*?)(?:\\left\s*(?:\\\{|.)|[(\[])?\s*\\begin\{(?P<name>array|[pb]?matrix)\}(?P<body>.*?)\\end\{(?P=name)\}"
    r"\s*(?:\\right\s*(?:\\\}|.)|[)\]])?[\s.,]*",
    re.DOTALL,
)
_MASS = re.compile(
    r"(?P<law>[pPqQ]|\\Pr|\\mathbb\{P\})(?:_(?P<label>\\[a-z]+|\w|\{[^{}]*\}))?\s*(?:\\left)?\((?P<inside>[^()]*?)(?:\\right)?\)"
)
_VARIABLE = re.compile(r"([A-Za-z])(?:_\{?[ijk]\}?)?(?:\s*=\s*[a-z](?:_\{?[ijk]\}?)?)?")
_VALUE = re.compile(r"(?:([A-Za-z])\s*=\s*)?([-+]?\d+(?:\.\d+)?|[a-zA-Z](?:_\{?\d+\}?)?|\\text\{[\w ]+\}|[?*])")
_MARGIN = re.compile(r"(?:\\text\{)?(?:totals?|sums?|marginal|\\Sigma|\\sum|Σ)\}?|", re.IGNORECASE)
_CHANCE = re.compile(r"\\text\{prob(?:\.|abilit(?:y|ies))?\}|[pP]", re.IGNORECASE)
_CORNER = re.compile(r"([A-Za-z])\s*(?:\\backslash|\\setminus|\\|/)\s*([A-Za-z])")


class Header(NamedTuple):
    """Of `p(y | x)`."""

    law: str
    at: tuple[str, ...]
    given: tuple[str, ...] = ()

    def mass(self, outcome: dict[str, str]) -> str:
        sides = (", ".join(f"{name} = {outcome[name]}" for name in side) for side in (self.at, self.given) if side)
        return self.law + "(" + r" \mid ".join(sides) + ")"


def grid_in(formula: str) -> tuple[Grid, str]:
    """Of a formula that is one array or matrix, with what it is equated to."""
    found = _ARRAY.fullmatch(formula) if r"\begin" in formula and len(formula) < 40 * MOST_CELLS else None
    before = found["before"].strip() if found else ""
    if found is None or not re.fullmatch(r"([^=]{1,40}=)?", before):
        return [], ""
    body = re.sub(r"^\s*\{[^{}]*\}", "", found["body"]) if found["name"] == "array" else found["body"]
    rows = re.split(r"\\\\(?:\[[^\]]*\])?", re.sub(r"\\(?:hline|toprule|midrule|bottomrule)", "", body))
    return [[cell.strip() for cell in row.split("&")] for row in rows if row.strip()], before.removesuffix("=").strip()


def equation_for(grid: Grid, name: str = "") -> str | None:
    """None unless the grid plainly gives masses that add up to 1."""
    if len({len(row) for row in grid}) != 1 or len(grid) * len(grid[0]) > 2 * MOST_CELLS:
        return None
    turned = [list(column) for column in zip(*grid, strict=True)]
    masses = _matrix(grid, name) or _two_way(grid, name) or _listing(grid) or _listing(turned)
    if not 1 < len(masses) <= MOST_CELLS or len(dict(masses)) < len(masses):
        return None
    return " = ".join("(" + ", ".join(side) + ")" for side in zip(*masses, strict=True))


def _header(text: str) -> Header | None:
    if (found := _MASS.fullmatch(text)) is None:
        return None
    sides = [side.split(",") for side in re.split(r"\\mid|\\vert|\\?\|", found["inside"])]
    names = [tuple(filter(None, map(_variable, side))) for side in sides]
    if len(sides) > 2 or list(map(len, names)) != list(map(len, sides)):
        return None
    label = found["label"] or ""
    is_own_law = label and not re.fullmatch(r"\{?(?:[A-Z,| ]|\\mid|\\vert)+\}?", label)
    return Header(found["law"] + (f"_{label}" if is_own_law else ""), *names)


def _variable(text: str) -> str | None:
    found = _VARIABLE.fullmatch(text.strip())
    return found[1].upper() if found else None


def _values(cells: Sequence[str]) -> tuple[str | None, list[str]] | None:
    """The variable that the labels name, if they do, and its values."""
    labels = [found for cell in cells if (found := _VALUE.fullmatch(cell))]
    names = {found[1] and found[1].upper() for found in labels}
    if len(labels) < len(cells) or len(names) != 1:
        return None
    stems = {found[2][0].upper() for found in labels}
    implied = stems.pop() if len(stems) == 1 and all("_" in found[2] for found in labels) else None
    return names.pop() or implied, [_label(found[2]) for found in labels]


def _label(value: str) -> str:
    """A letter in a table is the name of one value, and no variable."""
    if value in "?*":
        return r"\text{erased}"
    return rf"\text{{{value}{value}}}" if value.isalpha() and value not in "abc" else value.replace(" ", "")


def _add_up(rows: Sequence[Sequence[str]]) -> bool:
    try:
        for row in rows:
            if not all(row) or r"\text" in "".join(row):
                return False
            if added(read_expressions(row, {}, Conventions())[0]) != t.ONE:
                return False
    except (ReadError, LimitError):
        return False
    return bool(rows)


def _listing(grid: Grid) -> Masses:
    """Columns of values, and beside them columns of masses."""
    heads, rows = grid[0], [row for row in grid[1:] if not _MARGIN.fullmatch(row[0])]
    columns: dict[str, list[str]] = {}
    masses: Masses = []
    for head, *cells in zip(heads, *rows, strict=True):
        header = Header("P", tuple(columns)) if columns and _CHANCE.fullmatch(head) else _header(head)
        if header is None and not masses and (name := _variable(head)) and (values := _values(cells)):
            columns[name] = values[1]
        elif header is not None and {*header.at, *header.given} == set(columns):
            outcomes = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
            cases: dict[tuple[str, ...], list[str]] = {}
            for outcome, cell in zip(outcomes, cells, strict=True):
                cases.setdefault(tuple(outcome[name] for name in header.given), []).append(cell)
            if _add_up(list(cases.values())):
                masses += [(header.mass(outcome), cell) for outcome, cell in zip(outcomes, cells, strict=True)]
    return masses


def _two_way(grid: Grid, name: str) -> Masses:
    def is_margin(label: str) -> bool:
        return bool(_MARGIN.fullmatch(label) or _header(label))

    grid = [row[:-1] for row in grid] if len(grid[0]) > 3 and is_margin(grid[0][-1]) else grid
    grid = grid[:-1] if len(grid) > 3 and is_margin(grid[-1][0]) else grid
    down, across = _values([row[0] for row in grid[1:]]), _values(grid[0][1:])
    if down is None or across is None:
        return []
    header, corner = _header(grid[0][0]) or _header(name), _CORNER.fullmatch(grid[0][0])
    names = [down[0] or (corner and corner[1].upper()), across[0] or (corner and corner[2].upper())]
    return _cells(header, names, down[1], across[1], [row[1:] for row in grid[1:]])


def _matrix(grid: Grid, name: str) -> Masses:
    """`p(y | x) =` a matrix. Two values are 0 and 1; more have no numbers, as people count from 0 or from 1."""
    header = _header(name)
    if header is None or len(header.at + header.given) != 2:
        return []
    names: list[str | None] = [None, None] if header.given else [*header.at]
    down, across = (
        ["0", "1"] if size == 2 else [rf"\text{{{axis}{_letters(k)}}}" for k in range(size)]
        for axis, size in (("row", len(grid)), ("column", len(grid[0])))
    )
    return _cells(header, names, down, across, grid)


def _letters(number: int) -> str:
    return "".join(chr(ord("A") + int(digit, 16)) for digit in f"{number:x}")


def _cells(header: Header | None, names: list[str | None], down: list[str], across: list[str], body: Grid) -> Masses:
    """`names` are the variables of the rows and of the columns, where the labels tell."""
    first, second = names
    turned = [list(column) for column in zip(*body, strict=True)]
    if header is None and first and second:
        is_joint = _add_up([[cell for row in body for cell in row]])
        header = Header("P", (first, second)) if is_joint else None
    if header is None or len(variables := [*header.given, *header.at]) != 2:
        return []
    if not first and not second and header.given:
        first = variables[not _add_up(body)]
    first = first or next((name for name in variables if second and name != second), None)
    second = second or next((name for name in variables if first and name != first), None)
    if not first or not second or {first, second} != set(variables):
        return []
    rows = [[cell for row in body for cell in row]] if not header.given else body if first in header.given else turned
    if not _add_up(rows):
        return []
    return [
        (header.mass({first: x, second: y}), cell)
        for x, row in zip(down, body, strict=True)
        for y, cell in zip(across, row, strict=True)
    ]
