"""What pandoc must not touch stands in the text as a numbered slot, and is put back afterwards."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from symbolic_it.handouts import model as m
from symbolic_it.handouts.notes.numbering import Numbering, Style, Target
from symbolic_it.render.formulas.tree import Row
from symbolic_it.syntax.document.model import Document, Place

# A slot is one character of Unicode's private planes. Noncharacters may pad it, where columns must stay in place.
_FIRST, _LAST, PADDING = 0xF0000, 0x10FFFD, "\ufdd0"
SLOT = re.compile(f"([{chr(_FIRST)}-{chr(_LAST)}]){PADDING}*")


def without_slots(text: str) -> str:
    """An author's own text must not pass for a slot. Offsets stay as they are."""
    return re.sub(f"[{chr(_FIRST)}-{chr(_LAST)}{PADDING}]", " ", text)


@dataclass(frozen=True)
class Filling:
    inline: m.Inlines = ()
    blocks: m.Blocks = ()  # in place of `inline`, wherever the paragraph can be cut
    remarks: m.Blocks = ()  # to follow the paragraph or the display
    written: str | None = None  # of a formula: its source


class Slots:
    """The slots of one document, with its labels and its warnings."""

    def __init__(self, document: Document, prefix: str) -> None:
        self.document, self.prefix = document, prefix  # the prefix keeps the anchors of two documents apart
        self.numbering = Numbering()
        self.warnings: dict[str, None] = {}
        self._fillings: list[Callable[[], Filling]] = []
        self._warned_of: set[str] = set()
        self._anchors: dict[str, str] = {}

    def later(self, fill: Callable[[], Filling]) -> str:
        """A slot that is filled once every label is known."""
        if _FIRST + len(self._fillings) > _LAST:
            limit = f"{len(self._fillings):,} formulas, labels and references"
            raise m.HandoutError(f"{self.document.path}: it has more than the limit of {limit}")
        self._fillings.append(cache(fill))
        return chr(_FIRST + len(self._fillings) - 1)

    def inline(self, *content: m.Inline) -> str:
        return self.later(lambda: Filling(content))

    def display(self, row: Row) -> str:
        return self.later(lambda: Filling((m.Math(row),), (m.Display(row),)))

    def listing(self, code: str) -> str:
        code = without_slots(code).expandtabs(4).strip("\n").rstrip()
        return self.later(lambda: Filling((m.Code(code),), (m.Listing(code),))) if code else ""

    def filling(self, slot: str) -> Filling:
        return self._fillings[ord(slot) - _FIRST]()

    def restored(self, text: str) -> str:
        """For code and addresses, where a formula was none after all."""
        return SLOT.sub(lambda slot: self.filling(slot[1]).written or "", text)

    def warn(self, place: Place, message: str) -> None:
        self.warnings[f"{place}: {message}"] = None

    def warn_once(self, subject: str, place: Place, message: str) -> None:
        """At the first of what may be many uses."""
        if subject not in self._warned_of:
            self._warned_of.add(subject)
            self.warn(place, message)

    def gap(self, place: Place, what: str, cause: str) -> m.Gap:
        self.warn(place, f"{what} is left out: {cause}")
        return m.Gap(what.replace("`", ""))

    def place_of(self, *texts: str) -> Place:
        """Where one of `texts` is first written. Pandoc keeps no places."""
        for text in filter(None, texts):
            for source in self.document.sources:
                if (at := source.text.find(text)) >= 0:
                    return source.place(at)
        return Place(1, 1, None, self.document.path)

    def anchor(self, label: str) -> str:
        return self._anchors.setdefault(label, f"{self.prefix}-{len(self._anchors) + 1}")

    def label(self, label: str, target: Target) -> str:
        """The slot that references to `label` lead to."""
        if label in self.numbering.targets:
            return ""
        self.numbering.targets[label] = target
        return self.inline(m.Anchor(self.anchor(label)))

    def referred(self, label: str, style: Style, place: Place | None = None) -> m.Ref | m.Gap:
        if (target := self.numbering.targets.get(label)) is None:
            self.warn(place or self.place_of(label), f"nothing in this document has the label `{label}`")
            return m.Gap(f"reference {label}")
        return m.Ref(self.anchor(label), self.restored(target.worded(style)) or "here")

    def references(self, labels: Iterable[str], style: Style, place: Place | None = None) -> str:
        return self.later(lambda: Filling(m.joined([(self.referred(key.strip(), style, place),) for key in labels])))
