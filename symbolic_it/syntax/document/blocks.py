"""The block structure of Markdown: what is code, what is a heading, and what is a fenced formula."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt

_MATH_FENCE = re.compile(r"\{?\.?(?:math|katex|amsmath)\b")
# MyST's directives whose content is Markdown. Any other fence holds code.
_PROSE_FENCE = re.compile(
    r"\{(?:prf:\w+|=latex|=tex|admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|margin"
    r"|sidebar|dropdown|toggle|tabbed|tab-set|tab-item|card|grid|grid-item|grid-item-card|panels|div|figure|table"
    r"|list-table|topic|epigraph|exercise|solution|proof|theorem|lemma|corollary|definition|example|remark)\}|ad-\w+"
)
# What is indented below one of these is its content, and not code: MkDocs' admonitions and tabs, footnotes, HTML.
_CONTAINER = re.compile(r"""!!!|\?\?\?|:::|=== "|\[\^|<(?!!--|/)""")
_FENCE_DEPTH = 8


class Block(NamedTuple):
    start: int
    end: int
    kind: Literal["code", "fence", "math", "heading"]  # a fence alone, around Markdown
    content: tuple[int, int] = (0, 0)  # of a formula
    title: str = ""
    level: int = 0


@cache
def _parser(indented_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).disable(["inline", "text_join", "reference"])
    return parser if indented_code else parser.disable("code")


def blocks(text: str, start: int, end: int, indented_code: bool, depth: int = 0) -> Iterator[Block]:
    lines = text[start:end].split("\n")
    offsets = [min(offset, end) for offset in accumulate((len(line) + 1 for line in lines), initial=start)]
    contained = list(
        accumulate(
            lines,
            lambda inside, line: inside if line[:1] in ("", " ", "\t") else bool(_CONTAINER.match(line)),
            initial=False,
        )
    )
    tokens = _parser(indented_code).parse(text[start:end])
    for index, token in enumerate(tokens):
        if token.map is None:
            continue
        first, last = token.map
        if token.type == "code_block" and not contained[first]:
            yield Block(offsets[first], offsets[last], "code")
        elif token.type == "heading_open":
            title = tokens[index + 1].content
            # In a formula, a line with only `=` or `-` underlines nothing.
            if token.markup[0] == "#" or not re.search(r"\$\$|\\[\[a-z]|\n", title):
                yield Block(offsets[first], offsets[first], "heading", title=title, level=int(token.tag[1]))
        elif token.type == "fence":
            closed = last - first > 1 and lines[last - 1].strip("> \t").startswith(token.markup)
            content = (offsets[first + 1], offsets[last - closed])
            info = token.info.strip()
            opening = offsets[first] + lines[first].index(token.markup)
            if _MATH_FENCE.match(info):
                yield Block(opening, offsets[last], "math", content)
            elif _PROSE_FENCE.match(info) and depth < _FENCE_DEPTH:
                yield Block(opening, opening + len(token.markup) + token.info.find("}") + 1, "fence")
                yield from blocks(text, *content, False, depth + 1)
                yield Block(content[1], offsets[last], "fence")
            else:
                yield Block(offsets[first], offsets[last], "code")
