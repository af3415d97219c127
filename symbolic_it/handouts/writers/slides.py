"""Dealing blocks out to slides, so that a derivation is cut only if no slide could hold it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from symbolic_it.handouts import model as m
from symbolic_it.handouts.writers.setting import INSET, Setter
from symbolic_it.handouts.writers.text import leads_in
from symbolic_it.render.formulas.tree import Row

# In em. They are estimates: what does not fit after all runs on to a further slide.
_LINE, _PARAGRAPH_GAP, _ROW_GAP, _DISPLAY_GAP = 1.2, 0.5, 0.55, 1.5
_REASON_SIZE, _TALLEST_IMAGE = 0.8, 16.0


@dataclass
class Slide:
    heading: m.Heading | None
    opens: bool  # it is the first slide under its heading
    blocks: list[m.Block] = field(default_factory=list)


def slides(blocks: m.Blocks, setter: Setter, room: float, height: float) -> list[Slide]:
    """A heading with nothing under it gets an empty slide."""
    dealt, used = [Slide(None, opens=True)], 0.0
    for group in inseparable(blocks):
        if isinstance(group[0], m.Heading):
            dealt.append(Slide(group[0], opens=True))
            used = 0
            continue
        needed = height if isinstance(group[0], m.Figure) else sum(_height(block, setter, room) for block in group)
        if used and used + needed > height and not _is_pointer(group):
            dealt.append(Slide(dealt[-1].heading, opens=False))
            used = 0
        dealt[-1].blocks += group
        used += needed
    return [slide for slide in dealt if slide.heading or slide.blocks]


def inseparable(blocks: m.Blocks) -> Iterator[list[m.Block]]:
    group: list[m.Block] = []
    for place, block in enumerate(blocks):
        group.append(block)
        if not leads_in(blocks, place) and not (_is_case(block) and leads_in(blocks, place + 1)):
            yield group
            group = []


def _is_case(block: m.Block) -> bool:
    return isinstance(block, m.Paragraph) and any(isinstance(part, m.Styled) for part in block.content[:1])


def _is_pointer(group: list[m.Block]) -> bool:
    """A few words, such as "See also Figure 3", do not deserve a slide of their own."""
    match group:
        case [m.Paragraph((str(words),))]:
            return len(words) < 30
    return False


def _height(block: m.Block, setter: Setter, room: float) -> float:
    match block:
        case m.Paragraph(content, "picture"):
            return max(min(image.width_pt / image.aspect / 10, _TALLEST_IMAGE) for image in m.find(content, m.Image))
        case m.Paragraph(content):
            tallest = max((_row(part.row, setter) for part in content if isinstance(part, m.Math)), default=0)
            return _lines(content, setter, room) * _LINE + _PARAGRAPH_GAP + 0.3 * (tallest > 2)
        case m.Display(row):
            return sum(_row(part.row, setter) for part in setter.display(row, room)) + _DISPLAY_GAP / 2
        case m.Steps():
            beside = setter.reason_share(block, room) * room / _REASON_SIZE
            return _DISPLAY_GAP + sum(
                max(_row(line.left + line.right.row, setter), _lines(line.reason, setter, beside) + _ROW_GAP)
                for line in setter.lines(block, room)
            )
        case m.Box(kind, blocks):
            return sum(_height(part, setter, room) for part in blocks) + (
                _LINE if kind == "statement" else _PARAGRAPH_GAP
            )
        case m.Items(entries):
            return sum(_height(part, setter, room - INSET) for entry in entries for part in entry)
        case m.Table(_, rows):
            return (len(rows) + 1) * 1.4
        case m.Listing(text):
            return text.count("\n") + 2
    return 2 * _LINE


def _row(row: Row, setter: Setter) -> float:
    return max(setter.breaker.height(row), 1.05) + _ROW_GAP


def _lines(content: m.Inlines, setter: Setter, room: float) -> int:
    breaks = sum(isinstance(part, m.LineBreak) for part in content)
    return math.ceil(0.93 * setter.width(content) / max(room, 1)) + breaks
