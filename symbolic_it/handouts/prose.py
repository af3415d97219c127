"""An author's prose as blocks. Its formulas are typeset already, and stand in the text as numbered slots."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from symbolic_it.handouts import model as m
from symbolic_it.handouts.formula_parser import parse
from symbolic_it.render.formulas.tree import Words

# Noncharacters, which Unicode keeps for such uses.
SLOT = re.compile("\ufdd0(\\d+)\ufdd1")
_REFERENCE = re.compile(r"\\(eq)?ref\{([^{}]*)\}")
_BULLET = re.compile(r"\s*[-•*](\s+|$)")
# A stretch of LaTeX in a page that was saved as text, such as `p_1 \cdot q^{N}`.
_TERM = r"(?:\\[A-Za-z]+|[A-Za-z0-9](?=[_^]))(?:[_^][A-Za-z0-9]|[_^]?\{(?:[^{}]|\{[^{}]*\})*\})*"
_BARE = re.compile(rf"(?<![\w\\]){_TERM}(?: (?:[-+] )?{_TERM})*(?![A-Za-z0-9_])", re.ASCII)
_MAX_COLUMNS = 8


def slot(number: int) -> str:
    return f"\ufdd0{number}\ufdd1"


def without_slots(text: str) -> str:
    return re.sub("[\ufdd0\ufdd1]", "", text)


@dataclass(frozen=True)
class Slot:
    inline: m.Inlines
    blocks: m.Blocks = ()  # of a display
    remarks: m.Blocks = ()  # to follow the paragraph or the display


@dataclass(frozen=True)
class Filler:
    """Puts the formulas back."""

    slots: Sequence[Slot]
    labels: Mapping[str, str]  # the number of each labelled equation

    def text(self, text: str) -> str:
        def number(reference: re.Match[str]) -> str:
            tag = self.labels.get(reference[2])
            return reference[0] if tag is None else f"({tag})" if reference[1] else tag

        return _REFERENCE.sub(number, text)

    def inlines(self, content: m.Inlines) -> m.Inlines:
        filled: list[m.Inline] = []
        for part in content:
            if isinstance(part, m.Styled):
                filled.append(m.Styled(part.style, self.inlines(part.content)))
            elif isinstance(part, str):
                for place, piece in enumerate(SLOT.split(part)):
                    filled += self.slots[int(piece)].inline if place % 2 else [self.text(piece)]
            else:
                filled.append(part)
        # One string for each stretch of text, so that its spaces collapse.
        runs = groupby(filled, lambda part: isinstance(part, str))
        return tuple(
            filter(None, (part for is_text, run in runs for part in (["".join(map(str, run))] if is_text else run)))
        )

    def remarks(self, content: object) -> m.Blocks:
        found = (self.slots[int(number)] for text in m.find(content, str) for number in SLOT.findall(text))
        return tuple(block for used in found for block in used.remarks)

    def paragraph(self, content: Iterable[m.Inline]) -> Iterator[m.Block]:
        """Displays cut it into several."""
        run: list[m.Inline] = []
        for part in content:
            for place, piece in enumerate(SLOT.split(part) if isinstance(part, str) else [part]):
                used = self.slots[int(str(piece))] if place % 2 else None
                if used and used.blocks:
                    yield from (*self._run(tuple(run)), *used.blocks, *used.remarks)
                    run = []
                else:
                    run.append(slot(int(str(piece))) if used else piece)
        yield from self._run(tuple(run))

    def _run(self, content: m.Inlines) -> m.Blocks:
        filled = self.inlines(content)
        # A stop that is left over after a display is no paragraph.
        if all(isinstance(part, str) for part in filled) and "".join(map(str, filled)).strip() in ("", *".,;。，"):
            return ()
        opening = filled[0].lstrip() if isinstance(filled[0], str) else filled[0]
        return m.Paragraph((opening, *filled[1:])), *self.remarks(content)

    def heading(self, level: int, content: m.Inlines) -> m.Blocks:
        return m.Heading(min(level, 3), self.inlines(content)), *self.remarks(content)

    def table(self, rows: list[list[m.Inlines]]) -> m.Blocks:
        columns = max(map(len, rows))
        cells = [tuple(self.inlines(cell) for cell in row) + ((),) * (columns - len(row)) for row in rows]
        remarks = self.remarks(tuple(map(tuple, rows)))
        if columns > _MAX_COLUMNS:
            return m.Items(tuple((m.Paragraph(m.joined(list(row), ", ")),) for row in cells)), *remarks
        return m.Table(cells[0], tuple(cells[1:]), (1 / columns,) * columns), *remarks


def plain_blocks(text: str, filler: Filler) -> Iterator[m.Block]:
    """Each line is a paragraph, unless it goes on in lower case from an unfinished one."""
    entries: list[m.Blocks] = []
    for line in [*re.sub(r"(?<=[\w,]) *\n(?=[a-z])", " ", text).split("\n"), ""]:
        bullet = _BULLET.match(line)
        blocks = tuple(filler.paragraph(_with_bare_math(line[bullet.end() if bullet else 0 :].strip())))
        if bullet:
            entries += [blocks] if blocks else []
            continue
        if entries:
            yield m.Items(tuple(entries))
            entries = []
        yield from blocks


def _with_bare_math(text: str) -> Iterator[m.Inline]:
    start = 0
    for found in _BARE.finditer(text):
        row = parse(found[0])
        if re.search(r"\\[a-z]{2}|[_^]\{", found[0]) and row and not any(m.find(row, Words)):
            yield from (text[start : found.start()], m.Math(row))
            start = found.end()
    yield text[start:]


def markdown_blocks(text: str, filler: Filler) -> m.Blocks:
    # With HTML off, a tag is text. Backslashes stay too, except before Markdown's own signs.
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return tuple(_blocks(SyntaxTreeNode(parser.parse(text)).children, filler))


def _blocks(nodes: Sequence[SyntaxTreeNode], filler: Filler) -> Iterator[m.Block]:
    for node in nodes:
        match node.type:
            case "heading":
                yield from filler.heading(int(node.tag[1]), _inlines(node))
            case "paragraph":
                yield from filler.paragraph(_inlines(node))
            case "blockquote":
                yield m.Box("quote", tuple(_blocks(node.children, filler)))
            case "bullet_list" | "ordered_list":
                first = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
                yield m.Items(tuple(tuple(_blocks(entry.children, filler)) for entry in node.children), first)
            case "table":
                rows = (row for section in node.children for row in section.children)
                yield from filler.table([[_inlines(cell) for cell in row.children] for row in rows])
            case "fence" | "code_block" if SLOT.search(node.content):  # MyST's directives, or an indented display
                yield from markdown_blocks(re.sub(r"(?m)^[ \t]+", "", node.content), filler)
            case "fence" | "code_block" if node.content.strip():
                yield m.Listing(node.content.expandtabs(4).rstrip("\n"))


def _inlines(parent: SyntaxTreeNode) -> m.Inlines:
    content: list[m.Inline] = []
    for node in parent.children:
        match node.type:
            case "softbreak" | "hardbreak":
                content.append(" ")
            case "code_inline":
                content.append(node.content if SLOT.search(node.content) else m.Code(node.content))
            case "strong" | "em":
                content.append(m.Styled("strong" if node.type == "strong" else "emph", _inlines(node)))
            case "image":
                content += ["[image: ", *(_inlines(node) or [str(node.attrs["src"])[:60]]), "]"]
            case "link":
                words, address = _inlines(node), str(node.attrs["href"])
                content += [*words, f" ({address})" if address.startswith("http") and words != (address,) else ""]
            case _:
                content += _inlines(node) if node.children else [node.content]
    return tuple(content)
