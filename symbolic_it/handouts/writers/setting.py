"""Fitting formulas to a page. Typst measures them in a Computer Modern, so the widths serve for TeX as well."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass, replace
from itertools import count, pairwise

from symbolic_it.handouts import model as m
from symbolic_it.handouts.drawing import Picture
from symbolic_it.handouts.writers.engine import compiler, template
from symbolic_it.render.formulas.breaking import INDENT, TIMES, Breaker, Extent, continued, parts_to_measure
from symbolic_it.render.formulas.tree import NOTHING, Row, Space
from symbolic_it.render.formulas.typst import typst_math

TAG_ROOM = 3.6  # em
INSET = 2.6  # em that a list or a box takes from the line
_SLACK = 0.96  # TeX's fonts and spacing differ a little from the measured ones
_MARGIN, _GUTTER = 1.0, 0.5
_SHORT_LEFT_SIDE = 3.0
_PHONE = 17.0
_VERDICT_ROOM = 6.0
_FIGURE_SHARE = 0.62  # of the height of a page
_LEAST_SHARE = 0.2
_QUAD = Space(r"\quad", 1)
_LEAST_ROOM = 4.0  # however deep the lists or narrow the columns


@dataclass(frozen=True)
class Page:
    width_mm: float
    height_mm: float
    margin_mm: float
    font_pt: int

    @property
    def em(self) -> float:
        """The width of a line."""
        return (self.width_mm - 2 * self.margin_mm) * 72 / 25.4 / self.font_pt

    def figure_width(self, drawn: Picture, room: float) -> float:
        """In em. A figure leaves room for a heading and its caption."""
        return drawn.width_within(room * self.font_pt, _FIGURE_SHARE * self.height_mm * 72 / 25.4) / self.font_pt


_PAGES = {
    "a4": Page(210, 297, 25, 11),
    "letter": Page(215.9, 279.4, 25, 11),
    "a5": Page(148, 210, 15, 10),
    "slides": Page(160, 90, 10, 10),
    "fragment": Page(210, 297, 41.9, 11),  # no wider than the line of any of LaTeX's standard classes
}


def page_of(handout: m.Handout) -> Page:
    return _PAGES[handout.paper if handout.layout == "article" else handout.layout]


@dataclass(frozen=True)
class Fitted:
    """`scale` is below 1 only for a part that is wider than the line and has no place to break."""

    row: Row
    scale: float = 1


@dataclass(frozen=True)
class SetLine:
    left: Row
    right: Fitted
    reason: m.Inlines = ()
    tag: str = ""
    automatic: bool = False  # the tag is the next equation number
    wide: bool = False  # it runs on over the column of reasons


class Setter:
    def __init__(self, handout: m.Handout) -> None:
        self.breaker = _measure(handout)
        self._numbers = count(1)

    def tag(self, link: m.Link) -> str:
        return str(next(self._numbers)) if link.tag is None else link.tag

    def _fitted(self, row: Row, room: float) -> Fitted:
        width = self.breaker.width(row)
        return Fitted(row, 1 if width <= room else 0.97 * room / width)

    def display(self, row: Row, room: float) -> list[Fitted]:
        room = max(room * _SLACK, _LEAST_ROOM)
        rows = self.breaker.rows(row, room)
        later = [(Space(r"\qquad", INDENT), *continued(before, row)) for before, row in pairwise(rows)]
        return [self._fitted(row, room) for row in (rows[0], *later)]

    def inline(self, row: Row, room: float) -> list[Fitted]:
        """Pieces between which a paragraph may break."""
        room = max(room * _SLACK, _LEAST_ROOM)
        rows = self.breaker.rows(row, min(room, _PHONE), indent=0)
        later = [continued(before, row, explicit=False) for before, row in pairwise(rows)]
        return [self._fitted(row, room) for row in (rows[0], *later)]

    def left_side_fits(self, steps: m.Steps, room: float) -> bool:
        """Whether the first expression can stand beside the first link at little cost to the lines below."""
        left = self.breaker.width(steps.start)
        widest = max(self.breaker.width((NOTHING, *link.row)) for link in steps.links)
        return left <= _SHORT_LEFT_SIDE or left + widest <= room * _SLACK

    def reason_share(self, steps: m.Steps, room: float) -> float:
        """Wide enough for the longest verdict, and narrower than usual if every formula then fits beside it."""
        least = _VERDICT_ROOM / max(room, _PHONE)
        usual = steps.reason_share and round(max(steps.reason_share, least), 2)
        left = self.breaker.width(steps.start)
        widest = max(self.breaker.width((NOTHING, *link.row)) for link in steps.links)
        widest += left if left <= _SHORT_LEFT_SIDE else _QUAD.em
        spare = math.floor(100 * (1 - (widest / _SLACK + TAG_ROOM + _MARGIN + _GUTTER) / room)) / 100
        return spare if max(least, _LEAST_SHARE) <= spare < usual else usual

    def steps(self, steps: m.Steps, room: float) -> list[SetLine]:
        """The lines, with their equation numbers."""
        return [
            replace(line, tag=str(next(self._numbers))) if line.automatic else line for line in self.lines(steps, room)
        ]

    def lines(self, steps: m.Steps, room: float) -> list[SetLine]:
        beside = room * self.reason_share(steps, room)
        room -= beside + TAG_ROOM + _MARGIN + _GUTTER
        lines: list[SetLine] = []
        left, lead = steps.start, (NOTHING,)
        indent: Row = ()
        if self.left_side_fits(steps, room):
            room -= self.breaker.width(left) / _SLACK
        else:
            lines += [SetLine((), row, wide=self._overruns(row, room)) for row in self.display(left, room + beside)]
            left, indent = (), (_QUAD,)
        for link in steps.links:
            *first, last = self._step(indent + lead + link.row, room, 0 if _is_verdict(link) else beside)
            for row in first:
                lines.append(SetLine(left, row, wide=self._overruns(row, room)))
                left = ()
            line = SetLine(left, last, link.reason, link.tag or "", link.tag is None, self._overruns(last, room))
            lines += (
                [replace(line, reason=()), SetLine((), Fitted(()), link.reason)]
                if line.wide and link.reason
                else [line]
            )
            left = ()
        return lines

    def _step(self, row: Row, room: float, beside: float) -> list[Fitted]:
        """A formula takes the place of its reason, which moves down, if it then breaks less."""
        narrow, wide = self.display(row, room), self.display(row, room + beside)
        return wide if len(wide) < len(narrow) or any(part.scale < 1 for part in narrow) else narrow

    def _overruns(self, fitted: Fitted, room: float) -> bool:
        return self.breaker.width(fitted.row) * fitted.scale > max(room * _SLACK, _LEAST_ROOM)


def _is_verdict(link: m.Link) -> bool:
    """A verdict must stand beside its step."""
    return any(isinstance(part, m.Mark) for part in link.reason)


def _measure(handout: m.Handout) -> Breaker:
    rows: list[Row] = [(TIMES,), *(inline.row for inline in m.find(handout, m.Math))]
    rows += [display.row for display in m.find(handout, m.Display)]
    rows += [row for steps in m.find(handout, m.Steps) for row in (steps.start, *(link.row for link in steps.links))]
    items = list(dict.fromkeys(item for row in rows for item in parts_to_measure(row)))
    formulas = "".join(f"$display({typst_math((item,))})$," for item in items)
    source = f"{template('formulas.typ')}\n#extents(({formulas}))"
    sizes = json.loads(compiler(source).query("metadata", field="value", one=True))
    return Breaker({item: Extent(*size) for item, size in zip(items, sizes, strict=True)})
