"""PDF through Typst. The source is all code and string literals, so no text is ever read as markup."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate

import typst

from symbolic_it.handouts import model as m
from symbolic_it.handouts.drawing import picture
from symbolic_it.handouts.writers import fonts
from symbolic_it.handouts.writers.engine import compiled, template
from symbolic_it.handouts.writers.setting import CELL_INSET, INSET, TAG_ROOM, Fitted, Setter, page_of
from symbolic_it.handouts.writers.slides import inseparable, slides
from symbolic_it.handouts.writers.text import (
    all_text,
    anchors_of,
    breakable,
    file_name,
    leads_in,
    visible,
    without_marks,
)
from symbolic_it.render.formulas.tree import Grid
from symbolic_it.render.formulas.typst import string, typst_math

_SHORT_FORMULA = 13.0  # em: a paragraph does not break inside a shorter one


def write_pdf(handout: m.Handout) -> bytes:
    writer = _Writer(handout)
    try:
        # PDF/A forbids the box of a missing character, which Typst otherwise prints without a warning.
        return compiled(writer.source(), writer.pictures, format="pdf", pdf_standards=["a-2b"])
    except typst.TypstError as error:
        if lacking := re.search(r'the text `?"(.+?)"`? could not be displayed', error.message):
            character = re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), lacking[1])[0]
            raise fonts.missing_font(character) from None
        raise m.HandoutError(f"Typst could not typeset the handout: {error.message}") from None


def _array(parts: Iterable[str]) -> str:
    return "(" + "".join(f"{part}," for part in parts) + ")"


def _content(parts: Iterable[str]) -> str:
    return "{[]\n" + "\n".join(parts) + "}"


def _tag(tag: str) -> str:
    return string(f"({visible(tag)})" if tag else "")


class _Writer:
    def __init__(self, handout: m.Handout) -> None:
        self.handout, self.page, self.setter = handout, page_of(handout), Setter(handout)
        self.slides = handout.layout == "slides"
        self.anchors, self.placed = anchors_of(handout), set[str]()
        self.pictures: dict[str, bytes] = {}

    def source(self) -> str:
        page, text = self.page, all_text(self.handout)
        settings = (
            f"title: {string(breakable(self.handout.title))}, byline: {string(breakable(self.handout.byline))}, "
            f"subtitle: {string(breakable(self.handout.subtitle))}, "
            f"width: {page.width_mm}mm, height: {page.height_mm}mm, margin: {page.margin_mm}mm, "
            f"size: {page.font_pt}pt, slides: {str(self.slides).lower()}, "
            f"fonts: {_array(map(string, fonts.preferred_families(text)))}, lang: {string(fonts.language(text)[:2])}"
        )
        body = self.frames() if self.slides else self.blocks(self.handout.blocks, page.em)
        return f"{template('formulas.typ')}\n{template('page.typ')}\n#handout({settings}, {body})"

    def frames(self) -> str:
        """Typst fills the slides under each heading itself, and cuts a derivation only if no slide could hold it."""
        parts, room = [], self.page.em
        for slide in slides(self.handout.blocks, self.setter, room, math.inf):
            heading = slide.heading or m.Heading(1, (self.handout.title,))
            shown = self.block(heading, room)  # first, for it holds the anchors
            title = self.inlines(
                (heading.number and f"{heading.number}\xa0\xa0", *without_marks(heading.content)[0]), room
            )
            groups = (
                f'boxed("example", {self.blocks(tuple(group), room)})' for group in inseparable(tuple(slide.blocks))
            )
            parts.append(
                f"slide({shown}, {title}, {_content(groups)})"
                if slide.blocks
                else f"page(align(center + horizon, {shown}))"
            )
        return _content(parts)

    def blocks(self, blocks: m.Blocks, room: float) -> str:
        parts = []
        for place, block in enumerate(blocks):
            follows_heading = place > 0 and isinstance(blocks[place - 1], m.Heading)
            if isinstance(block, m.Heading) and block.new_page and not follows_heading:
                parts.append("pagebreak(weak: true)" if blocks is self.handout.blocks else "")
            shown = self.block(block, room)
            parts.append(f"block(sticky: true, width: 100%, {shown})" if leads_in(blocks, place) else shown)
        return _content(parts)

    def block(self, block: m.Block, room: float) -> str:
        match block:
            case m.Heading(level, content, number, anchor):
                title = self.inlines((f"{number}\xa0\xa0", *content) if number else content, room * 0.7)
                return f"[#heading(level: {level}, {title}){f'<{anchor}>' if anchor else ''}]"
            case m.Paragraph(content, "caption"):
                return f"caption({self.inlines(content, room * 0.85)})"
            case m.Paragraph(content, "picture"):
                return f"align(center, par(justify: false, {self.inlines(content, room)}))"
            case m.Rule():
                return "line(length: 100%, stroke: 0.4pt + luma(170))"
            case m.Paragraph(content):
                # Formulas do not stretch, so with many of them the few spaces would gape.
                formulas = sum(self.setter.breaker.width(part.row) for part in content if isinstance(part, m.Math))
                style = "justify: false, " * (formulas > room / 3)
                style += "leading: 1.1em, " * any(m.find(content, Grid))
                return f"par({style}{self.inlines(content, room)})"
            case m.Display(row, tag, marks):
                rows = self.setter.display(row, room - 2 * TAG_ROOM * bool(tag))
                return f"shown({_tag(tag)} + {self.inlines(marks, room)}, {', '.join(map(self.formula, rows))})"
            case m.Steps():
                share = self.setter.reason_share(block, room)
                lines = (
                    (
                        self.formula(Fitted(line.left)),
                        right,
                        reason,
                        f"{_tag(line.tag)} + {self.inlines(line.marks, room)}",
                    )
                    for line in self.setter.steps(block, room)
                    for right in [self.formula(line.right) if line.right.row else "none"]
                    for reason in ["none" if line.wide else self.inlines(line.reason, share * room)]
                )
                layout = f"{room:.2f}em, {share * room:.2f}em, {str(block.centred).lower()}"
                return f"steps({layout}, {', '.join(map(_array, lines))})"
            case m.Box(kind, blocks):
                return f"boxed({string(kind)}, {self.blocks(blocks, room - INSET * (kind != 'figure'))})"
            case m.Items(entries, _, markers) if markers:
                marked = (
                    _array((self.inlines(marker, room), self.blocks(entry, room - 1.5 * INSET)))
                    for marker, entry in zip(markers, entries, strict=True)
                )
                return f"labelled({', '.join(marked)})"
            case m.Items(entries, first):
                start = "list(tight: false," if first is None else f"enum(tight: false, start: {first},"
                return f"{start} {', '.join(self.blocks(entry, room - INSET) for entry in entries)})"
            case m.Table():
                return self.table(block, room)
            case m.Listing(text):
                code = "\n".join(breakable(line.replace(" ", "\xa0")).replace("\xa0", " ") for line in text.split("\n"))
                return f"raw(block: true, {string(code)})"
            case m.Figure(name, caption, number):
                drawn = picture(name, self.handout.base, "svg")
                width = self.page.figure_width(drawn, room)
                words = self.inlines(m.led_by(f"Figure {number}.", *caption).content, room * 0.85)
                return f"picture({string(drawn.data.decode())}, {width:.2f}em, {words})"

    def table(self, table: m.Table, room: float) -> str:
        widths = self.setter.columns(table, room)

        def cells(row: tuple[m.Cell, ...]) -> Iterator[str]:
            for cell, start in zip(row, accumulate((cell.columns for cell in row), initial=0), strict=False):
                content = self.inlines(cell.content, sum(widths[start : start + cell.columns]) - CELL_INSET)
                yield f"({cell.columns}, {cell.alignment}, {content})"

        body = ", ".join(cell for row in table.rows for cell in cells(row))
        return f"ruled({_array(f'{width:.2f}em' for width in widths)}, {_array(cells(table.header))}, {body})"

    def formula(self, fitted: Fitted, display: bool = True) -> str:
        shown = f"$display({typst_math(fitted.row)})$" if display else f"${typst_math(fitted.row)}$"
        return shown if fitted.scale == 1 else f"text({fitted.scale:.3f}em, {shown})"

    def inlines(self, content: m.Inlines, room: float) -> str:
        return _content(self.inline(part, room) for part in content)

    def inline(self, part: m.Inline, room: float) -> str:
        match part:
            case str():
                return f"text({string(breakable(part))})"
            case m.Math(row):
                pieces = (self.formula(piece, display=False) for piece in self.setter.inline(row, room))
                shown = " + sym.zws + ".join(pieces)
                return f"box({shown})" if self.setter.breaker.width(row) < min(_SHORT_FORMULA, room / 2) else shown
            case m.Code(text):
                return f"raw({string(breakable(text))})"
            case m.Styled(style, content):
                return f"{style}({self.inlines(content, room)})"
            case m.Ref(anchor, number):
                return (
                    f"link(<{anchor}>, {string(visible(number))})"
                    if anchor in self.anchors
                    else self.inline(number, room)
                )
            case m.Anchor(name):
                is_new = name in self.anchors - self.placed  # a heading stands again on each of its slides
                self.placed.add(name)
                return f"[#metadata(none)<{name}>]" if is_new else "[]"
            case m.Hyperlink(content, address):
                return f"link({string(address)}, {self.inlines(content, room)})"
            case m.Footnote(blocks):
                lone = blocks[0].content if len(blocks) == 1 and isinstance(blocks[0], m.Paragraph) else None
                return f"footnote({self.inlines(lone, room) if lone else self.blocks(blocks, room)})"
            case m.LineBreak():
                return "linebreak()"
            case m.Image():
                self.pictures[name := file_name(part, "picture")] = part.data
                size = f"width: {self.page.image_width(part, room):.2f}em"
                return f"box(image({string(name)}, {size}, alt: {string(visible(part.description))}))"
            case m.Gap():
                return f"gap({string(breakable(part.text))})"
            case m.Mark(text, tone):
                return f"mark({string(tone)}, {string(text)})"
