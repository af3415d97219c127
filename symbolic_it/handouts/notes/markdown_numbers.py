"""Numbers and labels for the headings, theorems, figures and tables of a Markdown document.

The divisions that result are those of `latex_source`, so that one conversion serves both.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from symbolic_it.handouts.notes import pandoc
from symbolic_it.handouts.notes.numbering import PROOFS, SHORT_NAMES, THEOREMS, Target
from symbolic_it.handouts.notes.pandoc import Node, div, node
from symbolic_it.handouts.notes.slots import Slots

_SECTIONS = ("section", "subsection", "subsubsection")
_UNTITLED = ("admonition", "details", "dropdown", "toggle", "div", "epigraph", "card", "grid", "tab-set", "margin")
_HIDDEN = {"hidden", "content-hidden"}


def _words(text: str) -> Node:
    return node("Str", text)


def _inlines(blocks: list[Node]) -> list[Node]:
    return [part for block in pandoc.walk(blocks, "Para", "Plain") for part in block["c"]]


@dataclass
class Numberer:
    slots: Slots
    numbers_sections: bool
    top_level: int  # of the headings
    waiting: str = ""  # a label that stands before its block, as in MyST

    def numbered(self, tree: Any) -> Any:
        if isinstance(tree, list):
            return [self.numbered(part) for part in tree]
        if not isinstance(tree, dict) or "c" not in tree:
            return tree
        convert: dict[str, Callable[..., Node]] = {
            "Header": self.heading,
            "Div": self.division,
            "Figure": self.figure,
            "Table": self.table,
        }
        tree = convert[tree["t"]](*tree["c"]) if tree.get("t") in convert else tree
        return tree | {"c": self.numbered(tree["c"])}

    def labelled(self, label: str, target: Target) -> Node:
        labels, self.waiting = filter(None, (label, self.waiting)), ""
        return _words("".join(self.slots.label(key, target) for key in labels))

    def heading(self, level: int, attributes: list[Any], content: list[Node]) -> Node:
        depth = level - self.top_level
        counted = self.numbers_sections and 0 <= depth < len(_SECTIONS) and "unnumbered" not in attributes[1]
        number = self.slots.numbering.step(_SECTIONS[depth]) if counted else ""
        title = "".join(part.get("c", " ") for part in pandoc.walk(content, "Str", "Space"))
        anchor = self.labelled(attributes[0], Target("Section", number, title))
        return node("Header", [level, attributes, [anchor, _words(number and f"{number}\xa0\xa0"), *content]])

    def caption(self, kind: str, label: str, content: list[Node]) -> Node:
        """Only what has a label has a number."""
        number = self.slots.numbering.step(kind.lower()) if label or self.waiting else ""
        lead = [node("Strong", [_words(f"{kind} {number}.")]), _words(" ")] if number else []
        return div("it-caption", [node("Para", [self.labelled(label, Target(kind, number)), *lead, *content])])

    def figure(self, attributes: list[Any], caption: list[Any], blocks: list[Node]) -> Node:
        for image in pandoc.walk(blocks, "Image"):
            image["c"][0][1].append("it-captioned")
        return div("it-figure", [*blocks, self.caption("Figure", attributes[0], _inlines(caption[1]))])

    def table(self, attributes: list[Any], caption: list[Any], *rest: Any) -> Node:
        table = node("Table", [["", [], []], [None, []], *rest])
        if not (attributes[0] or caption[1]):
            return table
        return div("it-plain", [self.caption("Table", attributes[0], _inlines(caption[1])), table])

    def division(self, attributes: list[Any], blocks: list[Node]) -> Node:
        label, classes, values = attributes[0], attributes[1], dict(attributes[2])
        if "it-target" in classes:
            self.waiting = label
        if any(name.startswith("it-") for name in classes):
            return node("Div", [attributes, blocks])
        if _HIDDEN & set(classes) and not values:
            return div("it-plain", [])
        names = [name.removeprefix("callout-").removeprefix("directive-") for name in classes]
        prefix = label.partition("-")[0] if "-" in label else ""
        kind = next(
            (name for name in (*names, SHORT_NAMES.get(prefix)) if name in (*THEOREMS, "algorithm", *PROOFS)), ""
        )
        is_callout = names != classes or "callout" in classes
        if prefix in ("fig", "tbl") and blocks and not is_callout:
            caption = self.caption("Figure" if prefix == "fig" else "Table", label, _inlines(blocks[-1:]))
            return div("it-figure", [*blocks[:-1], caption])
        if not (kind or is_callout):
            return div("it-plain", [node("Plain", [self.labelled(label, Target(title=label))]), *blocks])
        title = [_words(name)] if (name := values.get("name") or values.get("title")) else []
        if blocks and (first := blocks[0])["t"] == "Div" and "it-name" in first["c"][0][1]:
            title, blocks = _inlines([first]), blocks[1:]
        elif blocks and blocks[0]["t"] == "Header" and not title:
            title, blocks = blocks[0]["c"][2], blocks[1:]
        if "table" in names:
            return div("it-plain", [self.caption("Table", label, title), *blocks])
        if kind and not any(name.startswith("callout") for name in classes):
            return self.theorem(kind, label, title, blocks)
        name = next((name for name, spelt in zip(names, classes, strict=True) if name != spelt), "note")
        title = title or ([] if name in _UNTITLED else [_words(name.capitalize().replace("Seealso", "See also"))])
        line = div("it-title-line", [node("Plain", [self.labelled(label, Target(name.capitalize())), *title])])
        return div("it-callout", [line, *blocks])

    def theorem(self, kind: str, label: str, title: list[Node], blocks: list[Node]) -> Node:
        number = "" if kind in PROOFS else self.slots.numbering.step(kind)
        name = [_words(" ("), *title, _words(")")] if title else []
        lead = [
            self.labelled(label, Target(kind.capitalize(), number)),
            _words(f"{kind.capitalize()} {number}".strip()),
        ]
        shown = "it-proof" if kind == "proof" else "it-plain" if kind in PROOFS else "it-theorem"
        return div(shown, [div("it-lead", [node("Plain", lead + name)]), *blocks])
