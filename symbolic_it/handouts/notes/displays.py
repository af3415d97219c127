"""An author's display as lines: their own rows and alignment, with marks and reasons beside them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from symbolic_it.core.chain import Chain
from symbolic_it.core.results import Step
from symbolic_it.handouts import model as m
from symbolic_it.handouts.formula_parser import printable, split_at
from symbolic_it.handouts.notes.marks import Marking, name_of
from symbolic_it.handouts.wording import chain_steps
from symbolic_it.render.formulas import tree as t

_CELL, _QUAD = t.Marker("cell"), t.Space(r"\quad", 1)
_CONNECTIVES = frozenset("⇒⟹⇔⟺⇐⟸∴∵")


@dataclass
class Line:
    left: t.Row
    right: t.Row  # it starts where the lines are aligned
    tag: str = ""
    steps: list[tuple[int, Step]] = field(default_factory=list)  # with the offset of each one's sign


def rows_of(row: t.Row) -> list[t.Row]:
    """The rows of an `aligned` become rows of the display."""
    return split_at(tuple(_flattened(row)), "row")


def _flattened(row: t.Row) -> Iterator[t.Item]:
    for item in row:
        if isinstance(item, t.Grid) and item.name == "aligned":
            for number, cells in enumerate(item.rows):
                yield from [t.Marker("row")] if number else []
                yield from _flattened(tuple(part for cell in cells for part in (_CELL, *cell))[1:])
        else:
            yield item


def lines_of(rows: Sequence[tuple[t.Row, str]]) -> list[Line]:
    """From rows and their tags."""
    aligned = len(rows) > 1 and any(_CELL in row or _goes_on(printable(row)) for row, _ in rows)
    return [Line(*(_sides(row) if aligned else ((), _joined(split_at(row, "cell")))), tag) for row, tag in rows]


def _trimmed(row: t.Row) -> t.Row:
    while row and (isinstance(row[0], t.Space) or row[0] == t.NOTHING):
        row = row[1:]
    while row and (isinstance(row[-1], t.Space) or row[-1] == t.NOTHING):
        row = row[:-1]
    return row


def _goes_on(row: t.Row) -> bool:
    return any(t.kind_of(item) in ("rel", "bin") for item in _trimmed(row)[:1])


def _joined(cells: Sequence[t.Row]) -> t.Row:
    """A further column holds a remark or another equation, and stands a little apart."""
    row: t.Row = ()
    for cell in filter(None, (_trimmed(printable(cell)) for cell in cells)):
        apart = row and "rel" not in (t.kind_of(row[-1]), t.kind_of(cell[0]))
        row += (t.Space(r"\qquad", 2), *cell) if apart else cell
    return row


def _outermost(row: t.Row) -> Iterator[int]:
    """The places outside all brackets."""
    depth = 0
    for place, item in enumerate(row):
        depth += (t.kind_of(item) == "open") - (t.kind_of(item) == "close")
        if depth <= 0:
            yield place


def _is_sign(item: t.Item) -> bool:
    return t.kind_of(item) == "rel" and not (isinstance(item, t.Atom) and item.text in ("∣", ":", "∥"))


def _at_first_sign(row: t.Row) -> tuple[t.Row, t.Row]:
    place = next((place for place in _outermost(row) if _is_sign(row[place])), 0)
    return row[:place], row[place:]


def _sides(row: t.Row) -> tuple[t.Row, t.Row]:
    first, *others = split_at(row, "cell")
    left, right = _joined([first]), _joined(others)
    if not others:
        left, right = ((), left) if _goes_on(left) else _at_first_sign(left)
    elif left and _is_sign(left[-1]) and not any(map(_is_sign, right[:1])):  # `a =& b`
        left, right = left[:-1], (left[-1], *right)
    return left, right


def place_steps(lines: list[Line], steps: Sequence[tuple[int, Step]]) -> None:
    for at, step in steps:
        holders = [line for line in lines if any(item.at <= at for item in (*line.left, *line.right) if item.at)]
        (holders or lines[:1])[-1].steps.append((at, step))


def _one_step_each(line: Line) -> Iterator[Line]:
    row, waiting = line.left + line.right, list(line.steps)
    signs = [place for place, item in enumerate(row) if _is_sign(item) and item.at in dict(waiting)]
    if len(signs) < 2:
        yield replace(line, left=row[: signs[0]], right=row[signs[0] :]) if signs else line
        return
    starts = [0, *(_new_start(row, before, sign) for before, sign in pairwise(signs)), len(row)]
    for start, sign, end in zip(starts, signs, starts[1:], strict=False):
        own = [pair for pair in waiting if end == len(row) or pair[0] <= row[sign].at]
        waiting = waiting[len(own) :]
        yield Line(_trimmed(row[start:sign]), _trimmed(row[sign:end]), line.tag if end == len(row) else "", own)


def _new_start(row: t.Row, before: int, sign: int) -> int:
    """Where the line of a sign starts: at the sign, unless a new statement begins between it and the one before."""
    for place in reversed([before + place for place in _outermost(row[before:sign])]):
        item = row[place]
        if isinstance(item, t.Atom) and item.text in _CONNECTIVES:
            return place
        if t.kind_of(item) == "punct" or (isinstance(item, t.Space) and item.em >= 1):
            return place + 1
    return sign


def display_blocks(lines: list[Line], marking: Marking, one_step_each: bool) -> tuple[m.Blocks, list[Step]]:
    """Also the steps whose working found no place among the lines."""
    parted: list[Line] = []
    for line in lines:
        marks = {name_of(step) for _, step in line.steps} if marking.marks == "all" else ()
        explained = any(marking.working(step) for _, step in line.steps)
        parted += _one_step_each(line) if one_step_each or explained or len(marks) > 1 else [line]
    links: list[m.Link] = []
    unexplained: list[Step] = []
    for line in parted:
        steps = [step for _, step in line.steps]
        link = m.Link(_indented(line.right), (), line.tag, line.left, marking.marks_of(steps))
        chain = marking.working(steps[0]) if len(steps) == 1 and any(map(_is_sign, line.right[:1])) else None
        links += _with_working(link, chain) if chain else [link]
        unexplained += [] if chain else steps
    has_reasons = any(link.reason for link in links)
    if not any(link.left or _goes_on(link.row) for link in links) or (
        len(links) == 1 and not has_reasons and not one_step_each
    ):
        return tuple(
            m.Display(link.left + _trimmed(link.row), link.tag or "", link.marks) for link in links
        ), unexplained
    start, links[0] = links[0].left, replace(links[0], left=())
    return (m.Steps(start, tuple(links), 0.3 * has_reasons, centred=not has_reasons),), unexplained


def _indented(row: t.Row) -> t.Row:
    """The rest of a sum or a product stands under the expression, not under its sign."""
    return (_QUAD, *row) if any(t.kind_of(item) == "bin" for item in row[:1]) else row


def _with_working(link: m.Link, chain: Chain) -> list[m.Link]:
    """The missing lines come before the author's own, which keeps its words, its number and its marks."""
    *missing, last = chain_steps(chain).links
    if not missing:
        return [replace(link, reason=last.reason)]
    own = replace(link, left=(), row=(last.row[0], *link.row[1:]), reason=last.reason)
    return [replace(missing[0], left=link.left), *missing[1:], own]
