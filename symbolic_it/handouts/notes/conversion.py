"""Pandoc's tree as the blocks of a handout, with the slots filled."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import Any, TypeAlias

from symbolic_it.handouts import model as m
from symbolic_it.handouts.formula_parser import parse
from symbolic_it.handouts.notes.images import Images
from symbolic_it.handouts.notes.numbering import item_marker
from symbolic_it.handouts.notes.pandoc import Node
from symbolic_it.handouts.notes.slots import SLOT, Filling, Slots

_STYLES: dict[str, m.Style] = {
    **{"Emph": "emph", "Strong": "strong", "Underline": "underline", "Strikeout": "strike"},
    **{"Superscript": "super", "Subscript": "sub", "SmallCaps": "smallcaps"},
}
_BOXES: dict[str, m.BoxKind] = {"it-theorem": "theorem", "it-callout": "callout", "it-figure": "figure"}
_ALIGNMENTS: dict[str, m.Alignment] = {"AlignCenter": "center", "AlignRight": "right", "AlignLeft": "left"}
_QUOTES = {"SingleQuote": ("‘", "’"), "DoubleQuote": ("“", "”")}
_WIDEST_IN_A_LINE = 220  # points, of a picture
_END_OF_PROOF = parse(r"\qquad\square")
TITLE_PARTS = ("title", "subtitle", "author", "institute", "date")
CLOSING_LEVEL = 0  # of a heading that is to rank with the highest of the author's
CONTENTS = m.Items(())  # stands for the list of contents until the headings are known

# What a paragraph holds before its displays cut it up.
Flow: TypeAlias = m.Inline | Filling


@dataclass
class Converter:
    slots: Slots
    images: Images
    titles: dict[str, m.Inlines] = field(default_factory=dict)  # by the names in `TITLE_PARTS`
    _anchors: list[m.Anchor] = field(default_factory=list)  # they wait for some text to stand in

    def blocks(self, nodes: Iterable[Node]) -> m.Blocks:
        return tuple(block for part in nodes for block in self.block(part["t"], part.get("c")))

    def block(self, kind: str, content: Any) -> Iterable[m.Block]:
        match kind:
            case "Para" | "Plain":
                return self.paragraph(list(self.flow(content)))
            case "LineBlock":
                return self.paragraph([part for line in content for part in (*self.flow(line), m.LineBreak())])
            case "Header":
                return self.heading(content[0], [{"t": "Plain", "c": content[2]}])
            case "CodeBlock" | "RawBlock" if content[1].strip():
                return [m.Listing(self.slots.restored(content[1]).expandtabs(4).strip("\n"))]
            case "BlockQuote":
                return [m.Box("quote", blocks)] if (blocks := self.blocks(content)) else []
            case "BulletList":
                return self.items(content, None)
            case "OrderedList":
                return self.items(content[1], content[0])
            case "DefinitionList":
                return [m.Items(tuple(self.definition(*entry) for entry in content))]
            case "HorizontalRule":
                return [m.Rule()]
            case "Table":
                return (*self.caption(content[1][1]), *self.table(*content[2:]))
            case "Figure":
                return [m.Box("figure", (*self.blocks(content[2]), *self.caption(content[1][1])))]
            case "Div":
                return self.division(next(iter(content[0][1]), ""), content[1])
        return ()

    def division(self, name: str, nodes: list[Node]) -> m.Blocks:
        if name.removeprefix("it-") in TITLE_PARTS and name.startswith("it-"):
            self.titles[name[3:]], remarks = self.line(nodes)
            return remarks
        if heading := re.fullmatch(r"it-heading-(\d)|it-closing-heading", name):
            return self.heading(int(heading[1] or CLOSING_LEVEL), nodes)
        if name == "it-caption":
            return self.caption(nodes)
        if name in ("it-title-line", "it-name"):
            title, remarks = self.line(nodes)
            return (m.Paragraph((m.Styled("strong", title),), "lead"), *remarks) if _has_text(title) else ()
        if name == "it-contents":
            return (CONTENTS,)
        blocks = self.led(nodes, "emph" if name == "it-proof" else "strong")
        blocks = (*blocks[:-1], _ended(blocks[-1])) if name == "it-proof" and blocks else blocks
        return (m.Box(_BOXES[name], blocks),) if name in _BOXES and blocks else blocks

    def led(self, nodes: list[Node], style: m.Style = "strong") -> m.Blocks:
        """A lead, such as "Theorem 2", runs into the paragraph after it."""
        if not (name := _class_of(nodes, "it-lead", "it-term")):
            return self.blocks(nodes)
        lead, remarks = self.line(nodes[0]["c"][1])
        ended = name == "it-term" or any(
            text.rstrip().endswith(tuple(".:。：")) for text in lead[-1:] if isinstance(text, str)
        )
        return (*m.run_in(m.Styled(style, lead if ended else (*lead, ".")), self.blocks(nodes[1:])), *remarks)

    def heading(self, level: int, nodes: list[Node]) -> m.Blocks:
        content, remarks = self.line(nodes)
        content = tuple(" " if isinstance(part, m.LineBreak) else part for part in content)
        return (m.Heading(level, content), *remarks) if _has_text(content) else ()

    def caption(self, nodes: list[Node]) -> m.Blocks:
        content, remarks = self.line(nodes)
        return (m.Paragraph(content, "caption"), *remarks) if _has_text(content) else ()

    def definition(self, term: list[Node], meanings: list[list[Node]]) -> m.Blocks:
        name, remarks = self.line([{"t": "Plain", "c": term}])
        return (
            *m.run_in(m.Styled("strong", name), self.blocks(part for nodes in meanings for part in nodes)),
            *remarks,
        )

    def items(self, entries: list[list[Node]], numbers: list[Any] | None) -> m.Blocks:
        before: m.Blocks = ()
        if entries and _class_of(entries[0], "it-before"):
            before, entries = self.blocks(entries[0]), entries[1:]
        markers: list[m.Inlines] = []
        shown: list[m.Blocks] = []
        count = numbers[0] if numbers else 1
        for nodes in entries:
            if _class_of(nodes, "it-marker"):
                markers.append(self.line(nodes.pop(0)["c"][1])[0])
            else:
                markers.append((item_marker(count, _pattern(*numbers)),) if numbers else ("•",))
                count += 1
            shown.append(self.led(nodes))
        first = numbers[0] if numbers else None
        usual = [(f"{first + place}.",) if first is not None else ("•",) for place in range(len(shown))]
        return (*before, m.Items(tuple(shown), first, () if markers == usual else tuple(markers))) if shown else before

    def table(self, columns: list[Any], head: list[Any], bodies: list[Any], foot: list[Any]) -> m.Blocks:
        written = [*head[1], *(row for body in bodies for row in (*body[2], *body[3])), *foot[1]]
        rows: list[tuple[m.Cell, ...]] = []
        remarks: list[m.Block] = []
        covered = [0] * len(columns)  # how many more rows a cell above takes in each column
        for _, cells in written:
            row: list[m.Cell] = []
            waiting, column = list(cells), 0
            while column < len(columns):
                if covered[column] or not waiting:
                    covered[column] = max(covered[column] - 1, 0)
                    row.append(m.Cell(()))
                else:
                    _, alignment, height, width, nodes = waiting.pop(0)
                    width = max(min(width, len(columns) - column), 1)
                    covered[column : column + width] = [height - 1] * width
                    content, found = self.line(nodes)
                    side = _ALIGNMENTS.get(alignment["t"]) or _ALIGNMENTS.get(columns[column][0]["t"], "left")
                    row.append(m.Cell(content, width, side))
                    remarks += found
                column += row[-1].columns
            rows.append(tuple(row))
        while rows and all(row[1:] and row[-1].columns == 1 and not row[-1].content for row in rows):
            rows = [row[:-1] for row in rows]
        header = rows.pop(0) if head[1] and rows else ()
        header = header if any(_has_text(cell.content) for cell in header) else ()
        return (m.Table(header, tuple(rows)), *remarks) if columns and (rows or header) else ()

    def line(self, nodes: list[Node]) -> tuple[m.Inlines, m.Blocks]:
        """Blocks where only a line can stand, as in a cell; and the remarks on their formulas."""
        content: list[m.Inline] = []
        remarks: list[m.Block] = []
        for part in nodes:
            if part["t"] in ("Para", "Plain"):
                flow = list(self.flow(part["c"]))
                found = _inlines(flow)
                remarks += [block for filling in flow if isinstance(filling, Filling) for block in filling.remarks]
            else:
                found = tuple(_as_line(self.blocks([part])))
            content += [m.LineBreak(), *found] if _has_text(content) and _has_text(found) else found
        return self.anchored(_tidy(content)), tuple(remarks)

    def anchored(self, content: m.Inlines) -> m.Inlines:
        if not _has_text(content):
            self._anchors += [part for part in content if isinstance(part, m.Anchor)]
            return ()
        waiting, self._anchors = self._anchors, []
        return (*waiting, *content)

    def paragraph(self, flow: list[Flow]) -> Iterator[m.Block]:
        """Displays cut it into several. Remarks wait for the next display, or else for its end."""
        remarks: m.Blocks = ()
        after_display = False
        for is_block, group in groupby(flow, lambda part: isinstance(part, Filling) and bool(part.blocks)):
            run = list(group)
            fillings = [part for part in run if isinstance(part, Filling)]
            if is_block:
                for filling in fillings:
                    yield from (*filling.blocks, *remarks, *filling.remarks)
                    remarks, after_display = (), True
                continue
            content = _tidy(_inlines(run))
            remarks += tuple(block for filling in fillings for block in filling.remarks)
            # A stop that is left over after a display is no paragraph.
            if not (after_display and content in [(stop,) for stop in ".,;。，"]) and (
                content := self.anchored(content)
            ):
                alone = all(isinstance(part, m.Image | m.Anchor) or part == " " for part in content)
                yield m.Paragraph(content, "picture" if alone else "text")
        yield from remarks

    def flow(self, nodes: Sequence[Node]) -> Iterator[Flow]:
        for part in nodes:
            kind, content = part["t"], part.get("c", "")
            if kind == "Str":
                for place, piece in enumerate(SLOT.split(content)):
                    yield self.slots.filling(piece) if place % 2 else piece
            elif kind in ("Space", "SoftBreak"):
                yield " "
            elif kind == "LineBreak":
                yield m.LineBreak()
            elif kind in _STYLES:
                yield from _styled(_STYLES[kind], self.flow(content))
            elif kind == "Quoted":
                opening, closing = _QUOTES[content[0]["t"]]
                yield from (opening, *self.flow(content[1]), closing)
            elif kind in ("Code", "RawInline"):
                for place, piece in enumerate(SLOT.split(content[1])):
                    yield self.slots.filling(piece) if place % 2 else m.Code(piece) if piece else ""
            elif kind == "Math":
                yield m.Math(parse(content[1]))
            elif kind == "Note":
                yield m.Footnote(self.blocks(content))
            elif kind == "Image":
                yield self.image(*content)
            elif kind == "Link":
                yield from self.link(list(self.flow(content[1])), self.slots.restored(content[2][0]))
            elif kind in ("Span", "Cite"):
                marked = kind == "Span" and "mark" in content[0][1]
                yield from _styled("underline", self.flow(content[1])) if marked else self.flow(content[1])

    def image(self, attributes: list[Any], words: list[Node], target: list[str]) -> Flow:
        description = "" if self.slots.document.markup == "latex" else m.words_of(_inlines(self.flow(words)))
        image = self.images.image(self.slots.restored(target[0]), description, dict(attributes[2]))
        if isinstance(image, m.Gap):
            is_described = description and "it-captioned" not in attributes[1]
            return replace(image, what=f"{image.what}: {description}") if is_described else image
        # A large one cuts its paragraph, as a display does. Smaller ones may stand side by side.
        is_large = image.share > 0.5 if image.share else image.width_pt > _WIDEST_IN_A_LINE
        return Filling((image,), (m.Paragraph((image,), "picture"),)) if is_large else image

    def link(self, flow: list[Flow], address: str) -> Iterator[Flow]:
        if (
            address[1:] in self.slots.numbering.targets
            and address.startswith("#")
            and all(isinstance(part, str) for part in flow)
        ):
            yield m.Ref(
                self.slots.anchor(address[1:]),
                "".join(map(str, flow)) or self.slots.numbering.targets[address[1:]].worded("named"),
            )
        elif re.match(r"(?i)(?:https?|mailto|ftp):\S{1,2000}$|[^:#\s]{1,2000}$", address):
            yield m.Hyperlink(_tidy(_inlines(flow)) or (address,), address)
            yield from (Filling(remarks=part.remarks) for part in flow if isinstance(part, Filling))
        else:
            yield from flow


def _class_of(nodes: Sequence[Node], *names: str) -> str:
    """The one of `names` that the first node is a division of."""
    return next((name for part in nodes[:1] if part["t"] == "Div" for name in part["c"][0][1] if name in names), "")


def _ended(block: m.Block) -> m.Block:
    """With the sign that ends a proof."""
    match block:
        case m.Paragraph(content):
            return replace(block, content=(*content, "\xa0", m.Math(_END_OF_PROOF[1:])))
        case m.Display(row):
            return replace(block, row=row + _END_OF_PROOF)
        case m.Steps(links=(*links, last)):
            return replace(block, links=(*links, replace(last, row=last.row + _END_OF_PROOF)))
    return block


def _styled(style: m.Style, flow: Iterable[Flow]) -> Iterator[Flow]:
    """Fillings stay outside, where they can cut the paragraph."""
    for is_filling, group in groupby(
        flow, lambda part: isinstance(part, Filling) and bool(part.blocks or part.remarks)
    ):
        run = list(group)
        yield from run if is_filling else [m.Styled(style, _inlines(run))]


def _inlines(flow: Iterable[Flow]) -> m.Inlines:
    parts = (part for piece in flow for part in (piece.inline if isinstance(piece, Filling) else (piece,)))
    # One string for each stretch of text, so that its spaces collapse.
    runs = groupby(parts, lambda part: isinstance(part, str))
    return tuple(
        filter(None, (part for is_text, run in runs for part in (["".join(map(str, run))] if is_text else run)))
    )


def _tidy(content: Sequence[m.Inline]) -> m.Inlines:
    """Without spaces or line breaks at its ends."""
    parts = list(_inlines(content))
    for place, (before, part) in enumerate(pairwise(parts), 1):
        parts[place] = part.lstrip(" ") if isinstance(part, str) and isinstance(before, m.LineBreak) else part
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        anchors = []
        while parts and not _has_text([parts[end]]):
            anchors += [part] if isinstance(part := parts.pop(end), m.Anchor) else []
        if parts and isinstance(text := parts[end], str):
            parts[end] = strip(text, " \n")
        parts = [*anchors, *parts]
    return tuple(parts)


def _has_text(content: Iterable[m.Inline]) -> bool:
    return any(
        _has_text(part.content)
        if isinstance(part, m.Styled)
        else part.strip()
        if isinstance(part, str)
        else not isinstance(part, m.Anchor | m.LineBreak)
        for part in content
    )


def _as_line(blocks: Iterable[m.Block]) -> Iterator[m.Inline]:
    for block in blocks:
        match block:
            case m.Paragraph(content) | m.Heading(_, content):
                yield from content
            case m.Display(row, _, marks):
                yield m.Math(row)
                yield from marks
            case m.Steps(start, links):
                yield m.Math(start + tuple(item for link in links for item in (*link.left, *link.row)))
                yield from (mark for link in links for mark in link.marks)
            case m.Box(_, inner):
                yield from _as_line(inner)
            case m.Items(entries):
                yield from (part for entry in entries for part in ("• ", *_as_line(entry)))
            case m.Table(header, rows):
                yield from (part for row in (header, *rows) for cell in row for part in (*cell.content, " "))
            case m.Listing(text):
                yield m.Code(text)
        yield m.LineBreak()


def _pattern(_: int, style: Node, delimiter: Node) -> str:
    first = {"LowerAlpha": "a", "UpperAlpha": "A", "LowerRoman": "i", "UpperRoman": "I"}.get(style["t"], "1")
    return {"OneParen": "{})", "TwoParens": "({})"}.get(delimiter["t"], "{}.").format(first)
