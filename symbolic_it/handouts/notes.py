"""An author's notes as part of a handout: their prose, and their formulas with a verdict on each step."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from symbolic_it.core.results import Step
from symbolic_it.handouts import model as m
from symbolic_it.handouts.exercises import Sheet
from symbolic_it.handouts.marking import PROVED, Marking, mark, marks, remarks
from symbolic_it.handouts.prose import Filler, Slot, markdown_blocks, plain_blocks, slot, without_slots
from symbolic_it.handouts.prose_latex import latex_blocks
from symbolic_it.handouts.wording import math
from symbolic_it.syntax.document.model import Document, Formula

_READERS = {"markdown": markdown_blocks, "latex": latex_blocks, "plain": plain_blocks}
_MEANINGS = {
    "proved": "by the kernel",
    "refuted": "false, with a counterexample",
    "conditional": "true only under a further hypothesis",
    "open": "neither proved nor refuted",
    "given": "a definition or a hypothesis",
    "unread": "notation not understood",
    "by example": "the sides differ in some case",
    "rounded": "a correctly rounded decimal",
}


def note_blocks(document: Document, steps: Sequence[Step], sheet: Sheet | None) -> m.Blocks:
    formulas = [passage for passage in document.passages if isinstance(passage, Formula)]
    owned, strays = _share_out(formulas, steps)
    marking, slots, text = Marking(), list[Slot](), ""
    for passage in document.passages:
        if isinstance(passage, str):
            text += without_slots(passage)
        elif re.fullmatch(r"\s*\\(eq)?ref\{[^{}]*\}\s*", passage.text):
            text += passage.text.strip()
        else:
            own = owned[id(passage)]
            shown = passage.display or bool(re.match(r"\s*\\begin\{(align|split)", passage.text))
            blocks = marking.display(passage, own) if shown else ()
            text += slot(len(slots))
            slots.append(Slot((math(passage.text), *marks(own)), _with_gaps(blocks, sheet), remarks(own)))
    body = tuple(_READERS[document.markup](text, Filler(slots, marking.labels)))
    # A formula inside something that is not typeset, such as a drawing, must not take its error with it.
    shown_boxes = list(m.find(body, m.Box))
    lost = tuple(box for box in remarks(steps) if box not in shown_boxes)
    unplaced = (m.Paragraph((f"Line {step.line} of the source: {step.reason}", *marks([step]))) for step in strays)
    return (*body, *unplaced, *lost, _summary(steps))


def _share_out(formulas: list[Formula], steps: Sequence[Step]) -> tuple[dict[int, list[Step]], list[Step]]:
    """The steps of each formula, by its identity, and those that are in none."""
    holders = {}
    for formula in formulas:
        for offset in range(len(formula.text) or 1):
            place = formula.place(offset)
            holders[place.path, place.cell, place.line, place.column] = id(formula)
    owned: dict[int, list[Step]] = defaultdict(list)
    for step in steps:
        owned[holders.get((step.path, step.cell, step.line, step.column), 0)].append(step)
    return owned, owned.pop(0, [])


def _with_gaps(blocks: m.Blocks, sheet: Sheet | None) -> m.Blocks:
    """Only a chain that is proved throughout becomes an exercise."""
    gapped: list[m.Block] = []
    for block in blocks:
        if (
            sheet
            and isinstance(block, m.Steps)
            and block.start
            and all(link.reason == (PROVED,) for link in block.links)
        ):
            gapped += sheet.gaps(block, sheet.chance(str(sheet.count)), ask_reason=False)
        else:
            gapped.append(block)
    return tuple(gapped)


def _summary(steps: Sequence[Step]) -> m.Paragraph:
    counts = Counter(mark(step).text for step in steps)
    parts = [f"{counts[name]} {name} ({meaning})" for name, meaning in _MEANINGS.items() if counts[name]]
    return m.led_by("Verdicts.", "; ".join(parts) + "." if parts else "Nothing checked: no step was found.")
