"""Breaking a formula into rows that fit: before relations and signs, and as little as possible inside brackets."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import accumulate

from symbolic_it.render.formulas import tree as t
from symbolic_it.render.formulas.symbols import ATOMS, SIZES

INDENT = 2.0  # em, of every row but the first
TIMES = ATOMS[r"\times"]
_ROW_COST, _DEPTH_COST, _RAGGED_COST = 6.0, 3.0, 2.0


@dataclass(frozen=True)
class Extent:
    """In em, in display style."""

    width: float
    height: float


def _inside(item: t.Item) -> t.Row:
    """The smaller items that `item` can be taken apart into."""
    match item:
        case t.Fenced(_, body) | t.Command("", (body,)) | t.Scripts(t.Fenced(_, body)):
            return body
        case t.Words(text) if len(words := re.findall(r"[ -~]*? |[!-~]{1,12}|.", text)) > 1:
            return tuple(replace(item, text=word) for word in words)
    return ()


def parts_to_measure(row: t.Row) -> Iterator[t.Item]:
    """Every item whose extent a `Breaker` may ask for."""
    for item in row:
        yield item
        if isinstance(item, t.Scripts):
            yield from (item.base, replace(item, base=t.NOTHING))
        yield from parts_to_measure(_inside(item))


@dataclass(frozen=True)
class Breaker:
    extents: Mapping[t.Item, Extent]

    def width(self, row: t.Row) -> float:
        return sum(map(self._width, row)) + sum(t.gaps(row))

    def height(self, row: t.Row) -> float:
        return max((self.extents[item].height for item in row if item in self.extents), default=0)

    def _width(self, item: t.Item) -> float:
        match item:
            case t.Space(_, em):
                return em
            case t.Atom(_, "…"):
                return 1.35  # TeX spreads the dots
            case t.Sized(size):
                return 0.3 + 0.22 * SIZES[size]
            case t.Scripts(t.Sized() as base, sub, sup) if item not in self.extents:
                return self._width(base) + self.extents[t.Scripts(t.NOTHING, sub, sup)].width
            case t.Fenced() | t.Scripts(t.Fenced()):
                return self.extents[item].width + 1 / 3  # TeX puts a thin space on each side
        return 0 if item == t.NOTHING else self.extents[item].width

    def rows(self, row: t.Row, room: float, indent: float = INDENT) -> list[t.Row]:
        """Rows no wider than `room`, less `indent` after the first, unless one item alone is wider."""
        if self.width(row) <= room:
            return [row]
        row = self._opened(row, room - indent - 2)
        ends = list(
            accumulate((self._width(item) + gap for item, gap in zip(row, t.gaps(row), strict=True)), initial=0)
        )
        costs = _break_costs(row)
        best: list[tuple[float, int]] = [(0, 0)]
        for end in range(1, len(row) + 1):
            choices: list[tuple[float, int]] = []
            for start in range(end - 1, -1, -1):
                spare = 1 - (ends[end] - ends[start] + (indent + 1 if start else 0)) / room
                if spare < 0 and choices:
                    break
                ragged = _RAGGED_COST * spare**2 if spare >= 0 else -100 * spare
                choices.append((best[start][0] + costs[start] + _ROW_COST + ragged, start))
            best.append(min(choices))
        rows: list[t.Row] = []
        end = len(row)
        while end:
            start = best[end][1]
            rows.insert(0, row[start:end])
            end = start
        return rows

    def _opened(self, row: t.Row, room: float) -> t.Row:
        """`row` with each item that is too wide taken apart. Growing brackets become ones of a fixed size."""
        opened: list[t.Item] = []
        for item in row:
            if self._width(item) <= room or not _inside(item):
                opened.append(item)
                continue
            body = self._opened(_inside(item), room)
            fence = item.base if isinstance(item, t.Scripts) else item
            if isinstance(fence, t.Fenced):
                height = self.extents[fence].height
                size = min(SIZES, key=lambda size: abs(SIZES[size] - height))
                left, right = t.Sized(size, fence.left, "open"), t.Sized(size, fence.right, "close")
                body = (left, *body, replace(item, base=right) if isinstance(item, t.Scripts) else right)
            opened += body
        return tuple(opened)


def continued(before: t.Row, row: t.Row, explicit: bool = True) -> t.Row:
    """`row` as the sequel of `before`. On paper, a product that is cut in two needs its sign."""
    first, last = t.kind_of(row[0]), t.kind_of(before[-1])
    words = isinstance(row[0], t.Words) or isinstance(before[-1], t.Words)
    if explicit and last in ("ord", "close") and first in ("ord", "name", "large", "open") and not words:
        return (t.NOTHING, TIMES, *row) if _starts_factor(row[0]) else row
    return (t.NOTHING, *row) if first in ("bin", "rel", "name") and last in ("ord", "close") else row


def _starts_factor(item: t.Item) -> bool:
    return t.kind_of(item) in ("name", "large") or (isinstance(item, t.Command) and item.name == "frac")


def _break_costs(row: t.Row) -> list[float]:
    """What it costs to start a new row at each item."""
    costs: list[float] = []
    depth = 0
    kinds = t.kinds(row)
    for item, before, kind, previous in zip(row, ("open", *kinds), kinds, (t.NOTHING, *row), strict=False):
        if kind in ("close", "punct", "space") or before in ("open", "bin", "rel"):
            cost = 60.0
        elif depth and (kind == "rel" or before == "punct"):
            cost = 16  # among the arguments of a function
        elif kind == "rel" or isinstance(previous, t.Words):
            cost = 0
        elif kind == "bin":
            cost = 1 if item in (ATOMS["+"], ATOMS["-"]) else 3
        elif before == "punct" or (isinstance(previous, t.Space) and previous.em >= 1):
            cost = 0.5
        elif before in ("ord", "close") and _starts_factor(item):
            cost = 14 if isinstance(previous, t.Atom) and previous.text[-1:].isdigit() else 7  # a coefficient stays
        else:
            cost = 14 if before == "large" else 30
        costs.append(cost + _DEPTH_COST * depth**2 if costs else 0)
        depth = max(0, depth + (kind == "open") - (kind == "close"))
    return costs
