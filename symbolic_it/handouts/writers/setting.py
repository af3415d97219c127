"""Fitting formulas to a page. Typst measures them in a Computer Modern, so the widths serve for TeX as well."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, count, pairwise
from typing import Any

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
_LEAST_REASON = 6.0
_FIGURE_SHARE = 0.62  # of the height of a page
_LEAST_SHARE = 0.2
_QUAD = Space(r"\quad", 1)
_MARK_MARGIN = 24.0  # mm
_LETTER, CELL_INSET = 0.5, 1.2
_WITH_ROWS: Any = m.Math | m.Display | m.Link | m.Steps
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

    def image_width(self, image: m.Image, room: float) -> float:
        tallest = _FIGURE_SHARE * self.height_mm * 72 / 25.4 / self.font_pt
        return min(image.share * room or image.width_pt / self.font_pt, room, tallest * image.aspect)


_PAGES = {
    "a4": Page(210, 297, 25, 11),
    "letter": Page(215.9, 279.4, 25, 11),
    "a5": Page(148, 210, 15, 10),
    "slides": Page(160, 90, 10, 9),
    "fragment": Page(210, 297, 41.9, 11),  # no wider than the line of any of LaTeX's standard classes
}


def page_of(handout: m.Handout) -> Page:
    page = _PAGES[handout.paper if handout.layout == "article" else handout.layout]
    return replace(page, margin_mm=max(page.margin_mm, _MARK_MARGIN)) if any(m.find(handout, m.Mark)) else page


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
    marks: tuple[m.Mark, ...] = ()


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

    def _widths(self, steps: m.Steps) -> tuple[float, float]:
        """Of the widest left side and the widest link."""
        left = max(self.breaker.width(row) for row in (steps.start, *(link.left for link in steps.links)))
        return left, max(self.breaker.width((NOTHING, *link.row)) for link in steps.links)

    def left_side_fits(self, steps: m.Steps, room: float) -> bool:
        """Whether the first expression can stand beside the first link at little cost to the lines below."""
        left, widest = self._widths(steps)
        return left <= _SHORT_LEFT_SIDE or left + widest <= room * _SLACK

    def reason_share(self, steps: m.Steps, room: float) -> float:
        """Narrower than usual if every formula then fits beside it."""
        least = _LEAST_REASON / max(room, _PHONE)
        usual = steps.reason_share and round(max(steps.reason_share, least), 2)
        left, widest = self._widths(steps)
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
        has_tags = not steps.centred or any(link.tag != "" for link in steps.links)
        room -= beside + TAG_ROOM * has_tags + (_MARGIN + _GUTTER) * (not steps.centred)
        fits = self.left_side_fits(steps, room)
        room -= self._widths(steps)[0] / _SLACK * fits
        lines: list[SetLine] = []
        for place, link in enumerate(steps.links):
            left, row = link.left if place else steps.start, (NOTHING, *link.row)
            if (
                not fits
                and left
                and self._stands_alone(steps, place)
                and self.breaker.width(left + row) <= room * _SLACK
            ):
                left, row = (), left + link.row
            elif not fits:
                above = self.display(left, room + beside) if left else []
                lines += [SetLine((), part, wide=self._overruns(part, room)) for part in above]
                left, row = (), (_QUAD, *row)
            *first, last = self._step(row, room, beside)
            for part in first:
                lines.append(SetLine(left, part, wide=self._overruns(part, room)))
                left = ()
            line = SetLine(
                left, last, link.reason, link.tag or "", link.tag is None, self._overruns(last, room), link.marks
            )
            moved = line.wide and link.reason
            lines += [replace(line, reason=()), SetLine((), Fitted(()), link.reason)] if moved else [line]
        return lines

    def _stands_alone(self, steps: m.Steps, place: int) -> bool:
        """Whether a link is an author's whole equation, with no further line to be aligned with it."""
        return steps.centred and all(link.left for link in steps.links[place + 1 : place + 2])

    def width(self, content: m.Inlines) -> float:
        """Of its longest line, roughly."""
        widths = [0.0]
        for part in content:
            match part:
                case m.Math(row):
                    widths[-1] += self.breaker.width(row)
                case m.Styled(_, inner) | m.Hyperlink(inner):
                    widths[-1] += 1.15 * self.width(inner)
                case m.Image(width_pt=points):
                    widths[-1] += points / 11
                case m.LineBreak():
                    widths.append(0)
                case str() | m.Code() | m.Ref() | m.Gap():
                    widths[-1] += sum(_LETTER if letter < "\u2e80" else 1 for letter in m.words_of((part,)))
        return max(widths)

    def columns(self, table: m.Table, room: float) -> list[float]:
        """Their widths with their insets. Narrow columns get what they need, and the others share the rest."""
        if table.shares:
            return [share * room for share in table.shares]
        needs = [CELL_INSET + 1.0] * sum(cell.columns for cell in table.header or table.rows[0])
        for row in (table.header, *table.rows):
            for cell, start in zip(row, accumulate((cell.columns for cell in row), initial=0), strict=False):
                need = (1.2 * self.width(cell.content) + CELL_INSET) / cell.columns
                needs[start : start + cell.columns] = [max(old, need) for old in needs[start : start + cell.columns]]
        widths = list(needs)
        for done, column in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
            widths[column] = min(needs[column], room / (len(needs) - done))
            room -= widths[column]
        return widths

    def _step(self, row: Row, room: float, beside: float) -> list[Fitted]:
        """A formula takes the place of its reason, which moves down, if it then breaks less."""
        narrow, wide = self.display(row, room), self.display(row, room + beside)
        return wide if len(wide) < len(narrow) or any(part.scale < 1 for part in narrow) else narrow

    def _overruns(self, fitted: Fitted, room: float) -> bool:
        return self.breaker.width(fitted.row) * fitted.scale > max(room * _SLACK, _LEAST_ROOM)


def _rows(part: object) -> Iterator[Row]:
    for found in m.find(part, _WITH_ROWS):
        if isinstance(found, m.Steps):
            yield from (found.start, *_rows(found.links))
        elif isinstance(found, m.Link):
            yield from (found.left, found.row, *_rows((found.reason, found.marks)))
        else:
            yield from (found.row, *_rows(getattr(found, "marks", ())))


def _measure(handout: m.Handout) -> Breaker:
    rows = [(TIMES,), *_rows(handout)]
    items = list(dict.fromkeys(item for row in rows for item in parts_to_measure(row)))
    formulas = "".join(f"$display({typst_math((item,))})$," for item in items)
    source = f"{template('formulas.typ')}\n#extents(({formulas}))"
    sizes = json.loads(compiler(source).query("metadata", field="value", one=True))
    return Breaker({item: Extent(*size) for item, size in zip(items, sizes, strict=True)})
