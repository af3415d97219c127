"""The layout of Markdown: code, fenced formulas, headings, lists, quotes, tables and directives."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt

from symbolic_it.syntax.document.events import Closing, Event, Mark, Opening
from symbolic_it.syntax.document.leads import kind_named
from symbolic_it.syntax.document.model import BlockKind, Problem, Source
from symbolic_it.syntax.document.words import FANCY_MARKER

_MATH_FENCE = re.compile(r"\{?\.?(?:math|katex|amsmath)\b(?!-)")
# The directives whose content is Markdown, beside theorems and their kin. Any other fence holds code.
_PROSE_FENCE = re.compile(
    r"\{(?:prf:\w+|=latex|=tex|=html|raw\} *(?:latex|html)|admonition|attention|caution|danger|error|hint|important"
    r"|note|seealso|tip|warning|margin|aside|sidebar|dropdown|toggle|tabbed|tab-set|tab-item|card|grid|grid-item"
    r"|grid-item-card|panels|div|container|figure|table|list-table|topic|epigraph|pull-quote|blockquote|highlights"
    r"|glossary|only|hypothesis|block2?|asis|(?:exercise|solution)-end)(?![\w-])|ad-\w+"
)
# MyST's `{include}`, and knitr's child documents.
_INCLUDE = re.compile(
    r""" *(?:\{include\} +|\{r\b(?:.{0,200}?\bchild *= *["']|\}\n#\| child: *["']?))(?P<file>[^\s"']+)"""
)
_DIRECTIVE = re.compile(r"""[`~:]{3,}[ \t]*(?:\{(?P<attributes>[^\n]*?)\}(?![^\n]*["']\})|(?P<word>[\w-]+))[ \t:]*""")
_OPTIONS = re.compile(r"(?:[ \t>]*:[\w-]+:.*\n)*")
_DIVISION = re.compile(r"[ \t>]*(:{3,})[ \t]*(\S?)")
_ADMONITION = re.compile(r"""(?:!!!|\?\?\?\+?) +([\w-]+) *["']?""")
_FANCY_ITEM = re.compile(rf"^([ \t>]*)({FANCY_MARKER})(?=[ \t])", re.MULTILINE)
# What is indented below one of these is its content, and not code: admonitions, tabs, footnotes, HTML, Pandoc's lists.
_CONTAINER = re.compile(rf"""!!!|\?\?\?|:::|=== "|\[\^|<(?!!--|/)|\\(?:begin|item)|(?:[:~]|{FANCY_MARKER})\s""")
_CONTAINERS = {"list_item": BlockKind.ITEM, "blockquote": None, "table": BlockKind.TABLE, "tr": BlockKind.ROW}
_COMMENT = re.compile(r"^ {0,3}<!--(?:(?!<!--|-->)[\s\S])*+-->", re.MULTILINE)
_FENCE_DEPTH = 8


class Stretch(NamedTuple):
    """Text that is not prose. It may be empty, and only give the place of its event."""

    start: int
    end: int
    event: Event | None = None
    kind: Literal["markup", "code", "math", "include"] = "markup"
    content: tuple[int, int] = (0, 0)  # of a formula, or the name of a file


@cache
def _parser(indented_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["inline", "text_join", "reference"])
    return parser if indented_code else parser.disable("code")


def layout(source: Source, start: int, indented_code: bool) -> list[Stretch]:
    stretches = _Lines(source, start, len(source.text), 0).stretches(indented_code)
    return sorted(stretches, key=lambda stretch: stretch.start)


class _Lines:
    def __init__(self, source: Source, start: int, end: int, depth: int) -> None:
        self.source, self.depth, self.text = source, depth, source.text[start:end]
        self.lines = self.text.split("\n")
        lengths = (len(line) + 1 for line in self.lines)
        self.offsets = [min(offset, end) for offset in accumulate(lengths, initial=start)]

    def stretches(self, indented_code: bool) -> Iterator[Stretch]:
        offsets, place = self.offsets, self.source.place
        contained = list(accumulate(self.lines, _is_contained, initial=False))
        # CommonMark knows only numbers as markers, so it is shown `01.` for `(a)`.
        numbered = _FANCY_ITEM.sub(lambda item: item[1] + "1.".zfill(len(item[2])), self.text)
        shown = _COMMENT.sub(lambda comment: re.sub("[`~]", "x", comment[0]), numbered)  # a fence in it opens nothing
        tokens = _parser(indented_code).parse(shown)
        closings: list[Stretch] = []
        for index, token in enumerate(tokens):
            first, last = token.map or (0, 0)
            start, end = offsets[first], offsets[last]
            name = token.type.removesuffix("_open").removesuffix("_close")
            if name in _CONTAINERS and token.nesting < 0:
                yield closings.pop()
            elif name in _CONTAINERS:
                key = (self.source, self.depth, index)
                marker = self.lines[first].lstrip(" \t>").partition(" ")[0] if name == "list_item" else ""
                yield Stretch(start, start, Opening(_CONTAINERS[name], place(start), key, marker))
                closings.append(Stretch(end, end, Closing(key, by_indentation=name in ("list_item", "blockquote"))))
            elif token.type == "thead_open":
                rule = last
            elif token.type == "thead_close":
                yield Stretch(offsets[rule], offsets[rule + 1])
            elif token.type == "code_block" and not contained[first]:
                yield Stretch(start, end, Mark.BREAK, "code")
            elif token.type == "hr":
                yield Stretch(start, end - (end > start + len(self.lines[first])), Mark.RULE)
            elif token.type == "fence":
                yield from self._fence(first, last, token.markup, token.info.strip())
            elif token.type == "heading_open" and not _is_formula(token.markup, tokens[index + 1].content):
                yield Stretch(
                    start, start, Opening(BlockKind.SECTION, place(start), None, "", None, int(token.tag[1]), True)
                )
                title_end = start + len(self.lines[first])
                yield Stretch(title_end, max(title_end, end - 1), Mark.END_OF_TITLE)
            elif token.type in ("paragraph_open", "heading_open", "code_block"):
                for number in range(first, last):
                    yield from self._division(number)

    def _fence(self, first: int, last: int, ticks: str, info: str) -> Iterator[Stretch]:
        offsets = self.offsets
        is_closed = last - first > 1 and self.lines[last - 1].strip("> \t").startswith(ticks)
        start, end = offsets[first] + self.lines[first].index(ticks), offsets[last]
        content = (offsets[first + 1], offsets[last - is_closed])
        name = re.match(r"\{([\w:-]+)", info)
        if not is_closed and self.source.text[content[0] : content[1]].strip():
            problem = Problem("this fence is never closed", self.source.place(start), "warning")
            yield Stretch(offsets[first], offsets[first], problem)
        if included := _INCLUDE.match(self.source.text, start + len(ticks), end):
            yield Stretch(offsets[first], end, None, "include", included.span("file"))
        elif _MATH_FENCE.match(info):
            yield Stretch(start, end, None, "math", content)
        elif (_PROSE_FENCE.match(info) or (name and kind_named(name[1]))) and self.depth < _FENCE_DEPTH:
            key = (self.source, start)
            opening = list(self._directive(start, content[0], key))
            yield from opening
            inside = min(max(content[0], opening[-1].end), content[1])
            yield from _Lines(self.source, inside, content[1], self.depth + 1).stretches(False)
            gate = re.match(r"\{(\w+)-(start|end)\}", info)  # MyST's exercise that runs on between two fences
            if gate is None or gate[2] == "end":
                yield Stretch(content[1], end, Closing(gate[1] if gate else key))
            else:
                yield Stretch(content[1], end, Mark.BREAK)
        else:
            yield Stretch(offsets[first], end, Mark.BREAK, "code")

    def _division(self, number: int) -> Iterator[Stretch]:
        """A line that opens or closes a `:::` division, or opens one of MkDocs' admonitions."""
        line, start, end = self.lines[number], self.offsets[number], self.offsets[number + 1]
        if (colons := _DIVISION.match(line)) and not colons[2]:
            yield Stretch(start, start + len(line), Closing(":::"))
        elif colons and not line.startswith("{math}", colons.start(2)):
            yield from self._directive(start + colons.start(1), end, ":::")
        elif admonition := _ADMONITION.match(line):
            opening = Opening(kind_named(admonition[1]), self.source.place(start), "!!!", title_follows=True)
            yield Stretch(start, start + admonition.end(), opening)
            yield Stretch(start + len(line.rstrip("\"' ")), start + len(line), Mark.END_OF_TITLE)
            after = next((n for n in range(number + 1, len(self.lines)) if self.lines[n][:1].strip()), len(self.lines))
            yield Stretch(self.offsets[after], self.offsets[after], Closing("!!!"))

    def _directive(self, start: int, end: int, key: object) -> Iterator[Stretch]:
        """The first line of a fence or a division, and MyST's options below it."""
        text = self.source.text
        head = _DIRECTIVE.match(text, start, min(end, start + 500))
        attributes = (head["attributes"] or head["word"] or "") if head else ""
        options = _OPTIONS.match(text, end)
        assert options is not None
        names = re.findall(r"(?:^|(?<=\.)|(?<=type=['\"]))[\w:-]+|(?<=#)[a-z]+(?=-)", attributes)
        names += re.findall(r":class: *(\w+)", options[0])
        label = re.search(
            r"""(?:#|label=['"]|:(?:label|name): *|^\w+,? +(?=[\w-]+(?:,|$)))([\w:.-]+)""", attributes + options[0]
        )
        kind = next(filter(None, map(kind_named, names)), None)
        if attributes.endswith("-start"):
            key = attributes.removesuffix("-start")
        if named := re.compile(r"""\b(?:name|title)=(["'])(.*?)\1""").search(text, start, min(end, start + 500)):
            title = named.span(2)
        else:
            line_end = end - text.endswith("\n", 0, end)
            title = (min(head.end(), line_end) if head else line_end, line_end)
        opening = Opening(kind, self.source.place(start), key, label=label[1] if label else None, title_follows=True)
        yield Stretch(start, title[0], opening)
        yield Stretch(title[1], options.end(), Mark.END_OF_TITLE)


def _is_contained(was_contained: bool, line: str) -> bool:
    return was_contained if line[:1] in ("", " ", "\t") else bool(_CONTAINER.match(line))


def _is_formula(underline: str, title: str) -> bool:
    """In a formula, a line with only `=` or `-` underlines nothing."""
    return underline[0] != "#" and re.search(r"\$\$|\\[\[a-z]|\n", title) is not None
