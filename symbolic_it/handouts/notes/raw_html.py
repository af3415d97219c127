"""HTML within Markdown. Tags that shape text become pandoc's own nodes, and none is passed on as a tag."""

from __future__ import annotations

import re
from html import escape

from symbolic_it.handouts.notes import pandoc
from symbolic_it.handouts.notes.pandoc import Node, node
from symbolic_it.handouts.notes.slots import Slots

_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*)")
_SHAPING = frozenset(
    [
        "a",
        "abbr",
        "b",
        "big",
        "blockquote",
        "br",
        "caption",
        "cite",
        "code",
        "col",
        "colgroup",
        "dd",
        "del",
        "div",
        "dl",
        "dt",
        "em",
        "figcaption",
        "figure",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "hr",
        "i",
        "img",
        "ins",
        "kbd",
        "li",
        "mark",
        "ol",
        "p",
        "pre",
        "q",
        "s",
        "samp",
        "small",
        "span",
        "strike",
        "strong",
        "sub",
        "sup",
        "table",
        "tbody",
        "td",
        "tfoot",
        "th",
        "thead",
        "tr",
        "tt",
        "u",
        "ul",
        "var",
    ]
)
_AS_DIVISION = {"details": "callout-details", "summary": "it-name", "center": "it-figure"}
_TRANSPARENT = frozenset(
    [
        "font",
        "section",
        "article",
        "aside",
        "main",
        "header",
        "footer",
        "nav",
        "picture",
        "source",
        "html",
        "body",
        "head",
        "label",
        "meta",
        "link",
        "wbr",
    ]
)
_ACTIVE = frozenset(["script", "iframe", "video", "audio", "embed", "object", "canvas", "svg", "form"])
_KEPT = "it-kept"


def without_html(blocks: list[Node], slots: Slots) -> list[Node]:
    """Pandoc gives each tag as a node of its own, so the tree goes through HTML and back to pair them."""
    kept: list[Node] = []

    def before(part: Node) -> list[Node] | None:
        if part["t"] in ("Note", "Cite"):  # these would not survive the way
            kept.append(node("Note", _paired(part["c"], kept)) if part["t"] == "Note" else part)
            return [node("Span", [["", [_KEPT], []], [node("Str", str(len(kept) - 1))]])]
        if part["t"] in ("RawInline", "RawBlock") and part["c"][0].startswith("html"):
            html = _shaping(part["c"][1], slots)
            if part["t"] == "RawBlock" or "<" in html or "&" in html:
                return [node(part["t"], ["html", html])] if html else []
            return [node("Str", html)]
        return None

    return _paired(pandoc.rewritten(blocks, before), kept)


def _paired(blocks: list[Node], kept: list[Node]) -> list[Node]:
    def after(part: Node) -> list[Node] | None:
        if part["t"] == "Span" and _KEPT in part["c"][0][1]:
            number = "".join(word["c"] for word in pandoc.walk(part, "Str"))
            return kept[int(number) : int(number) + 1] if number.isdecimal() else None
        return None

    if any(pandoc.walk(blocks, "RawInline", "RawBlock")):
        blocks = pandoc.read(pandoc.as_html(blocks), "html-auto_identifiers")
    return list(pandoc.rewritten(blocks, after))


def _shaping(html: str, slots: Slots) -> str:
    """`html` with only the tags that shape text. What is no tag of HTML, such as `<EOS>`, is text."""
    html = re.sub(r"(?is)<!--.*?-->|<style\b.*?</style>|<!doctype[^>]*>", "", html)
    # A page's own typesetter of formulas prints nothing itself.
    html = re.sub(
        r"(?is)<script\b.*?</script>",
        lambda found: "" if re.search("(?i)mathjax|katex", found[0]) else "<script>",
        html,
    )

    def tag(found: re.Match[str]) -> str:
        closing, name = found[1], found[2].lower()
        if name in _SHAPING:
            return found[0]
        if name in _AS_DIVISION:
            return "</div>" if closing else f'<div class="{_AS_DIVISION[name]}">'
        if name in _ACTIVE and not closing:
            place = slots.place_of(found[0], f"<{name}")
            return slots.inline(slots.gap(place, f"an embedded {name}", "nothing is run or fetched"))
        return "" if name in _TRANSPARENT | _ACTIVE else escape(found[0])

    return re.sub(_TAG.pattern + r"""(?:"[^"]*"|'[^']*'|[^>])*>""", tag, html)
