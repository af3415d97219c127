"""The formulas of a document as slots, each with its numbers, its marks and its remarks."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from symbolic_it.core.results import Step
from symbolic_it.handouts import model as m
from symbolic_it.handouts.exercises import Sheet
from symbolic_it.handouts.formula_parser import parse, parse_display, printable, split_at
from symbolic_it.handouts.notes.displays import display_blocks, lines_of, place_steps, rows_of
from symbolic_it.handouts.notes.marks import Marking, name_of
from symbolic_it.handouts.notes.numbering import REFERENCES, Target
from symbolic_it.handouts.notes.slots import Filling, Slots, without_slots
from symbolic_it.render.formulas import tree as t
from symbolic_it.render.text import plain
from symbolic_it.syntax.document.model import Block, BlockKind, Document, Formula, Item, Source
from symbolic_it.syntax.document.stream import Stream
from symbolic_it.syntax.tokens import Token

_NUMBERED_BY_ROW = ("align", "gather", "eqnarray", "flalign", "alignat", "xalignat", "IEEEeqnarray")
_NUMBERED = (*_NUMBERED_BY_ROW, "equation", "multline", "dmath")
_REFERENCE = re.compile(rf"({'|'.join(map(re.escape, REFERENCES))})\{{([^{{}}]*)\}}")
_LONGEST_TAG = 7  # characters; a longer one is a remark, and follows its row


def formulas_of(document: Document) -> list[Formula]:
    return [item for item in document.root.leaves() if isinstance(item, Formula)]


def _proved_below(block: Block) -> Iterator[Item]:
    """What is in the statements of theorems that the author goes on to prove."""
    blocks = [child for child in block.children if isinstance(child, Block)]
    for child, after in zip_longest(blocks, blocks[1:]):
        is_stated = child.kind is BlockKind.THEOREM and after is not None and after.kind is BlockKind.PROOF
        yield from child.leaves() if is_stated else _proved_below(child)


class Formulas:
    def __init__(self, slots: Slots, steps: Sequence[Step], marking: Marking, sheet: Sheet | None) -> None:
        self.slots, self.marking, self.sheet = slots, marking, sheet
        self.unshown = list(steps)  # those that no typeset formula has held so far
        self._statements = set(map(id, _proved_below(slots.document.root)))
        self._steps_at: dict[tuple[object, ...], list[Step]] = defaultdict(list)
        for step in steps:
            self._steps_at[step.path, step.cell, step.line, step.column].append(step)
        self._starting: dict[Source, dict[int, list[Formula]]] = defaultdict(lambda: defaultdict(list))
        for formula in formulas_of(slots.document):
            self._starting[formula.source][formula.span[0]].append(formula)

    def starting(self, source: Source) -> dict[int, list[Formula]]:
        r"""The formulas of a source by where their delimiters open. `\intertext` makes several of one."""
        return self._starting[source]

    def divided(self, parts: Sequence[Formula], tokens: Sequence[Token], starred: bool, label: str = "") -> list[Token]:
        r"""The slots of the parts of one display, and between them the words of each `\intertext` in its `tokens`."""
        shown = [Token(self.slot(part, starred, label * (part is parts[-1])), part.origins[0]) for part in parts]
        return sorted([*shown, *_intertext(tokens)], key=lambda token: token.at)

    def slot(self, formula: Formula, starred: bool = False, label: str = "") -> str:
        """Numbers the formula now, and typesets it once the labels that it may refer to are known."""
        if reference := _REFERENCE.fullmatch(formula.text.strip()):
            return self.slots.references(reference[2].split(","), REFERENCES[reference[1]], formula.place())
        displayed = formula.display or bool(re.match(r"\s*\\begin\{(align|split)", formula.text))
        anchors, tags = self._numbered(formula, starred, label) if displayed else ("", None)
        return anchors + self.slots.later(lambda: self._filling(formula, tags))

    def _groups(self, formula: Formula, text: str) -> list[list[t.Row]]:
        """The rows, in groups that share a number."""
        outer = parse_display(text)
        groups = map(rows_of, split_at(outer, "row") if formula.environment in _NUMBERED_BY_ROW else [outer])
        return [group for group in groups if any(map(printable, group))]

    def _numbered(self, formula: Formula, starred: bool, label: str) -> tuple[str, list[str]]:
        """The slots of its labels, and the tag of each row."""
        anchors, tags = "", list[str]()
        groups = self._groups(formula, formula.text)
        for group in groups:
            rows = [row for row in group if printable(row)]
            own = [next((mark.text for mark in _markers([row], "tag")), "") for row in rows]
            labels = [mark.text for mark in _markers(group, "label")] + [label] * bool(label and group is groups[-1])
            counted = formula.environment in _NUMBERED and not starred and not _markers(group, "notag")
            counted &= not (
                formula.environment in _NUMBERED_BY_ROW and _markers(group, "qed")
            )  # it takes the tag's place
            if not any(own):
                own[-1] = next((mark.text for mark in _markers(group, "tag")), "")
            if not any(own) and (counted or (labels and self.slots.document.markup != "latex")):
                own[-1] = self.slots.numbering.step("equation")
            target = Target("Equation", _tag_text(next(filter(None, reversed(own)), "")))
            anchors += "".join(self.slots.label(key, target) for key in labels)
            tags += own
        return anchors, tags

    def _resolved(self, formula: Formula) -> str:
        """Its text with the numbers of its references written in. Padding keeps the signs at their offsets."""

        def number(reference: re.Match[str]) -> str:
            found = self.slots.referred(reference[2], REFERENCES[reference[1]], formula.place(reference.start()))
            words = found.number if isinstance(found, m.Ref) else "??"
            return rf"\text{{{words}}}".ljust(len(reference[0]))

        return _REFERENCE.sub(number, without_slots(formula.text))

    def _steps(self, formula: Formula) -> list[tuple[int, Step]]:
        """With the offset of each one's sign."""
        found: list[tuple[int, Step]] = []
        for at in range(len(formula.origins)):
            place = formula.place(at)
            own = self._steps_at.pop((place.path, place.cell, place.line, place.column), [])
            found += [(at, step) for step in own]
        taken = {id(step) for _, step in found}
        self.unshown = [step for step in self.unshown if id(step) not in taken] if taken else self.unshown
        return found

    def _filling(self, formula: Formula, tags: list[str] | None) -> Filling:
        text, placed = self._resolved(formula), self._steps(formula)
        steps, row = [step for _, step in placed], parse(text)
        self._warn_of_unknown(formula, row)
        marking = replace(self.marking, reasons=False) if id(formula) in self._statements else self.marking
        inline: m.Inlines = (m.Math(row), *marking.marks_of(steps))
        written = without_slots(formula.source.text[slice(*formula.span)])
        rows = [row for group in self._groups(formula, text) for row in group if printable(row)] if tags else []
        if not tags or not rows:
            return Filling(inline, (), marking.remarks(steps, steps), written)
        lines = lines_of([_tagged(*pair) for pair in zip(rows, [*tags, *[""] * len(rows)], strict=False)])
        place_steps(lines, placed)
        # Only a chain that is proved throughout becomes an exercise.
        sheet = self.sheet if steps and all(name_of(step) == "proved" for step in steps) else None
        blocks, unexplained = display_blocks(lines, marking, one_step_each=sheet is not None)
        if sheet and isinstance(chain := blocks[0], m.Steps) and chain.start and _is_one_chain(chain):
            blocks = sheet.gaps(replace(chain, centred=False), sheet.chance(str(sheet.count)))
        return Filling(inline, blocks, marking.remarks(steps, unexplained), written)

    def _warn_of_unknown(self, formula: Formula, row: t.Row) -> None:
        unknown = [words.text for words in m.find(row, t.Words) if words.unknown]
        if len(unknown) == len(row) and "".join(unknown).split() == formula.text.split() and len(row) > 1:
            self.slots.warn(formula.place(), "this formula cannot be typeset, and is shown as it was written")
            return
        for name in dict.fromkeys(re.findall(r"\\[a-zA-Z]+|\\.", " ".join(unknown))):
            self.slots.warn_once(
                name,
                formula.place(formula.text.find(name)),
                f"`{name}` is not known, and is shown as written; define it here or under `macros` in the settings",
            )


def _is_one_chain(steps: m.Steps) -> bool:
    """A definition cannot be worked out, so it is no link."""
    signs = [link.row[0] for link in steps.links if link.row and not link.left and link.row[:1] != parse(":=")]
    return len(signs) == len(steps.links) and all(t.kind_of(sign) == "rel" for sign in signs)


def _markers(rows: Sequence[t.Row], name: str) -> list[t.Marker]:
    return [item for row in rows for item in row if isinstance(item, t.Marker) and item.name == name]


def _tag_text(tag: str) -> str:
    return plain(tag.replace("$", ""))


def _tagged(row: t.Row, tag: str) -> tuple[t.Row, str]:
    if len(_tag_text(tag)) <= _LONGEST_TAG:
        return row, _tag_text(tag)
    return (*row, *(replace(item, at=0) for item in parse(rf"\qquad\text{{({tag})}}"))), ""


def _intertext(tokens: Sequence[Token]) -> Iterator[Token]:
    stream = Stream(tokens=tokens)
    while token := stream.take():
        if token.text in (r"\intertext", r"\shortintertext"):
            in_math = False
            for word in stream.argument():
                in_math ^= word.text in ("$", r"\(")
                yield from [] if in_math or word.text == "$" else [word]
                in_math &= word.text != r"\)"
