"""Builds the tree of blocks. Here it is decided where a paragraph ends, and a block that has no written end."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from symbolic_it.syntax.document import limits
from symbolic_it.syntax.document.events import Closing, Event, Label, Mark, Opening
from symbolic_it.syntax.document.leads import Lead, lead_of, named_theorem
from symbolic_it.syntax.document.model import Block, BlockKind, Formula, Item, Place, Prose
from symbolic_it.syntax.document.words import joined_prose

_ANSWERS = (BlockKind.PROOF, BlockKind.SOLUTION)
_QUESTIONS = (BlockKind.THEOREM, BlockKind.EXERCISE)
_STATEMENTS = (BlockKind.THEOREM, BlockKind.DEFINITION, BlockKind.REMARK)
_SENTENCE_GOES_ON = re.compile(
    r"\s*(?:[a-z,;，；]|Where\b|其中|式中|这里|這裡|ここで|ただし|여기서|단,|[をがとでのはに]|이다)"
)
_THEOREM_GOES_ON = re.compile(
    r"(?:Then|Moreover|Furthermore|Further|In addition|In particular|Equality|We (?:then )?have|Here)\b"
    r"|[则則且]|那么|那麼|等号|当且仅当|このとき|ならば|그러면|이때"
)
_AFTER_CASES = re.compile(r"\s*(?:In (?:both|all|either|each|any) |Combining|Altogether|综上|綜上|以上より|いずれ)")
_AFTER_EXAMPLE = re.compile(r"\s*(?:In general|More generally|一般地|一般来说|更一般|一般に|일반적으로)")
_FULL_STOP = re.compile(r"(?<!\\right)[.!?。！？．](?:\s|\\\\|\\end\{\w+\*?\})*$")
_STARTS_WITH_SIGN = re.compile(r"[\s&]*(?:[=<>≤≥]|\\(?:[lg]eq?|approx)(?![A-Za-z]))")
_LINE_AFTER_SENTENCE = re.compile(r"(?:^|[.!?。．])[ \t]*\n")


@dataclass
class _Open:
    kind: BlockKind | None
    place: Place
    key: Hashable = None
    title: str = ""
    label: str | None = None
    level: int = 0
    by_lead: bool = False
    children: list[Block | Item] = field(default_factory=list)


def outline(events: Iterable[Event], path: str) -> Block:
    builder = _Builder(Place(1, 1, None, path))
    for event in events:
        builder.add(event)
    return builder.finish()


class _Builder:
    def __init__(self, start: Place) -> None:
        self.stack = [_Open(BlockKind.DOCUMENT, start, key=self)]
        self.paragraph: list[Item] = []
        self.last: Formula | Prose | None = None  # of the paragraph, white space aside
        self.after_blank_line = self.after_bold = self.in_title = False
        self.held: list[Item] = []  # directives between paragraphs, which go with what follows
        self.dedents: list[Closing] = []  # that take effect unless the sentence goes on

    def add(self, event: Event) -> None:
        if isinstance(event, Prose):
            self._prose(event)
        elif isinstance(event, Formula):
            self._formula(event)
        elif isinstance(event, Mark):
            self._mark(event)
        elif isinstance(event, Opening):
            self._open(event)
        elif isinstance(event, Closing) and event.by_indentation:
            self.dedents.append(event)
            self.after_blank_line = True
        elif isinstance(event, Closing):
            if any(block.key == event.key for block in self.stack):
                self._break()
                self._release()
                self._close(event.key)
        elif isinstance(event, Label):
            self.stack[-1].label = self.stack[-1].label or event.name
        else:
            (self.paragraph if self.paragraph and not self.after_blank_line else self.held).append(event)

    def finish(self) -> Block:
        self._break()
        self._release()
        while len(self.stack) > 1:
            self._pop()
        return Block(BlockKind.DOCUMENT, tuple(self.stack[0].children), self.stack[0].place)

    def _formula(self, formula: Formula) -> None:
        if self.after_blank_line and self.last is not None:
            is_led_to = not _FULL_STOP.search(self.last.text[-80:])
            if isinstance(self.last, Formula):
                is_led_to = is_led_to and (formula.display or bool(_STARTS_WITH_SIGN.match(formula.text)))
            if not (is_led_to or (formula.display and not self.dedents)):
                self._break()
        elif self.last is None:
            self._break()
        self._append(formula)

    def _prose(self, prose: Prose) -> None:
        if prose.text.isspace():
            self.paragraph += [prose] if self.paragraph else []
            return
        if self.in_title or self.stack[-1].kind is BlockKind.CELL:
            self._append(prose)
            return
        start = 0
        if self.last is None or self.after_blank_line or self.after_bold:
            if lead := lead_of(prose.text, stands_out=self.after_bold) or (
                self.after_bold and named_theorem(prose.text)
            ):
                start = self._lead(lead, prose.place(len(prose.text) - len(prose.text.lstrip())))
            elif self.last is None or self.after_blank_line:
                self._resume(prose.text)
        for line in _LINE_AFTER_SENTENCE.finditer(prose.text):
            if line.end() > start and (lead := lead_of(prose.text, line.end())):
                self._append(prose.part(start, line.end()))
                start = self._lead(lead, prose.place(line.end()))
        self._append(prose.part(start))

    def _resume(self, text: str) -> None:
        """Before the first words after a blank line."""
        if isinstance(self.last, Formula) and _SENTENCE_GOES_ON.match(text):
            return
        self._break()
        for kind, ending in ((BlockKind.CASE, _AFTER_CASES), (BlockKind.EXAMPLE, _AFTER_EXAMPLE)):
            top = self.stack[-1]
            if top.by_lead and top.kind is kind and top.children and ending.match(text):
                self._pop()

    def _append(self, item: Formula | Prose) -> None:
        if not item.text.strip():
            return
        if self.paragraph:
            self.paragraph += self.held
            self.held = []
        self._release()
        self.paragraph.append(item)
        self.last, self.after_blank_line, self.after_bold = item, False, False

    def _mark(self, mark: Mark) -> None:
        if mark is Mark.BOLD:
            self.after_bold = True
        elif mark is Mark.BLANK_LINE:
            self.after_blank_line = not self.in_title and self.stack[-1].kind is not BlockKind.CELL
        elif mark is Mark.END_OF_TITLE:
            self._end_title()
        elif not self.in_title and self.stack[-1].kind is not BlockKind.CELL:
            self._break()
            while mark is not Mark.BREAK and self.stack[-1].by_lead:
                self._pop()

    def _lead(self, lead: Lead, place: Place) -> int:
        self._break()
        top = self.stack[-1]
        if not top.children and not top.by_lead and top.kind in (None, lead.kind):
            top.title = top.title or lead.title
            self._name_top(lead.kind)
            return lead.end
        self._end_leads(lead.kind)
        self._release()
        self._push(_Open(lead.kind, place, title=lead.title, by_lead=True))
        return lead.end

    def _name_top(self, kind: BlockKind) -> None:
        top = self.stack.pop()
        top.kind = kind
        self._end_leads(kind)
        self.stack.append(top)

    def _end_leads(self, following: BlockKind) -> None:
        """Ends the blocks that leads have opened. A case ends only the case before it."""
        while self.stack[-1].by_lead and (following is not BlockKind.CASE or self.stack[-1].kind is BlockKind.CASE):
            self._pop(is_answered=following in _ANSWERS)

    def _open(self, opening: Opening) -> None:
        self._break()
        top = self.stack[-1]
        is_fresh = top.key and not (top.children or top.title or top.level)
        if opening.level and is_fresh and top.kind not in (BlockKind.DOCUMENT, BlockKind.ITEM, None):
            self.in_title = opening.title_follows  # Quarto's way to give a theorem its title
            return
        if opening.level:
            self._release()
            while self.stack[-1].by_lead or (self.stack[-1].key is None and self.stack[-1].level >= opening.level):
                self._pop()
        elif opening.kind not in (None, BlockKind.ITEM, BlockKind.TABLE, BlockKind.ROW, BlockKind.CELL):
            self._end_leads(opening.kind)
        self._release()
        if self._push(_Open(opening.kind, opening.place, opening.key, opening.title, opening.label, opening.level)):
            self.in_title = opening.title_follows

    def _end_title(self) -> None:
        if not self.in_title:
            return
        self.in_title = False
        top, written = self.stack[-1], self.paragraph
        parts = [f"${item.text}$" if isinstance(item, Formula) else getattr(item, "text", "") for item in written]
        top.title = " ".join("".join(parts).split()) or top.title
        if not any(isinstance(item, Formula) for item in written):
            self.paragraph = []
            self.held += [item for item in written if not isinstance(item, Prose)]
        self._break()
        lead = lead_of(re.sub(r"^[\d.]+ ", "", top.title), stands_out=True)
        has_ended = top is not self.stack[-1]  # with the list item that held it
        if lead is None or has_ended or top.kind not in (None, BlockKind.SECTION):
            return
        if top.level and lead.kind in (BlockKind.DEFINITION, BlockKind.REMARK):  # the section says more than that
            self._push(_Open(lead.kind, top.place, by_lead=True))
        else:
            self._name_top(lead.kind)

    def _break(self) -> None:
        """Ends the paragraph, and the blocks that only its sentence had kept open."""
        if self.in_title:
            self._end_title()
        leaves, top = _tidied(self.paragraph), self.stack[-1]
        first = next((leaf for leaf in leaves if isinstance(leaf, Formula | Prose)), None)
        if first is None or top.kind is BlockKind.CELL:
            top.children += leaves
        else:
            top.children.append(Block(BlockKind.PARAGRAPH, tuple(leaves), first.place()))
        self.paragraph, self.last, self.after_blank_line = [], None, False
        dedents, self.dedents = self.dedents, []
        for closing in dedents:
            self._close(closing.key)

    def _release(self) -> None:
        self.stack[-1].children += self.held
        self.held = []

    def _push(self, block: _Open) -> bool:
        if len(self.stack) > limits.BLOCK_DEPTH or self.stack[-1].kind is BlockKind.CELL:
            return False
        self.stack.append(block)
        return True

    def _close(self, key: Hashable) -> None:
        if any(block.key == key for block in self.stack):
            while self._pop().key != key:
                pass

    def _pop(self, is_answered: bool = False) -> _Open:
        block = self.stack.pop()
        end = len(block.children)
        if block.by_lead and block.kind in _STATEMENTS and not (is_answered and block.kind is BlockKind.THEOREM):
            end = _end_of_statement(block.children, block.kind is BlockKind.THEOREM)
        elif block.kind in _QUESTIONS:  # an answer that is written within its question
            kinds = [child.kind if isinstance(child, Block) else None for child in block.children]
            end = next((index for index, kind in enumerate(kinds) if kind in _ANSWERS), end)
        siblings = self.stack[-1].children
        is_empty_row = block.kind is BlockKind.ROW and not any(getattr(cell, "children", 1) for cell in block.children)
        if is_empty_row:
            return block
        if block.kind is None:
            end = 0
        else:
            children = tuple(block.children[:end])
            siblings.append(Block(block.kind, children, block.place, block.title, block.label, block.level))
        siblings += block.children[end:]
        return block


def _end_of_statement(children: Sequence[Block | Item], is_theorem: bool) -> int:
    """A statement with no written end is one paragraph, with its lists and, in a theorem, its "Then ..."."""
    is_stated = False
    for index, child in enumerate(children):
        if not isinstance(child, Block):
            continue
        text = "".join(leaf.text if isinstance(leaf, Prose) else "$" for leaf in child.leaves())
        if is_stated and child.kind is BlockKind.PARAGRAPH and not (is_theorem and _THEOREM_GOES_ON.match(text)):
            return index
        is_name = "$" not in text and len(text) < 50 and index == 0 and not _FULL_STOP.search(text)
        is_stated = not is_name and not text.endswith((":", "："))
    return len(children)


def _tidied(items: list[Item]) -> list[Item]:
    """With each run of prose as one, and no white space at the ends."""
    leaves: list[Item] = []
    for source, run in groupby(items, lambda item: item.source if isinstance(item, Prose) else None):
        parts = list(run)
        leaves += parts if source is None else [joined_prose([part for part in parts if isinstance(part, Prose)])]
    if leaves and isinstance(first := leaves[0], Prose):
        leaves[0] = first.part(len(first.text) - len(first.text.lstrip()))
    if leaves and isinstance(last := leaves[-1], Prose):
        leaves[-1] = last.part(0, len(last.text.rstrip()))
    return [leaf for leaf in leaves if not isinstance(leaf, Prose) or leaf.text]
