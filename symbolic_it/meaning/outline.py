"""From a document's tree of blocks to its paragraphs, each with its sentences and the extents of what surrounds it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate

from symbolic_it.core.errors import LimitError
from symbolic_it.core.memory import REMEMBERED_FORMULAS
from symbolic_it.meaning.declarations import EVERYWHERE, Extent
from symbolic_it.meaning.prose.phrasebook import FORMULA
from symbolic_it.meaning.prose.sentences import Mention, Sentence, sentences_of
from symbolic_it.meaning.prose.stances import goes_on
from symbolic_it.meaning.tables import with_tables_read
from symbolic_it.syntax.document.model import (
    Block,
    BlockKind,
    Declaration,
    Directive,
    Formula,
    Item,
    Place,
    Problem,
    Prose,
)
from symbolic_it.syntax.formula import vocabulary as v
from symbolic_it.syntax.formula.layout import Chain, Member, chains_of
from symbolic_it.syntax.formula.tokens import tokenize
from symbolic_it.syntax.formula.tree import items_of

_ANSWERS = {
    BlockKind.THEOREM: BlockKind.PROOF,
    BlockKind.EXERCISE: BlockKind.SOLUTION,
    BlockKind.EXAMPLE: BlockKind.SOLUTION,
}
_SELF_CONTAINED = (BlockKind.EXAMPLE, BlockKind.EXERCISE, BlockKind.SOLUTION, BlockKind.CASE)
_OPEN_ENDED = (BlockKind.PARAGRAPH, BlockKind.DEFINITION, BlockKind.TABLE)
_chains_of = lru_cache(REMEMBERED_FORMULAS)(chains_of)


@dataclass(frozen=True, eq=False)
class Passage:
    """A formula, split into chains."""

    formula: Formula
    chains: tuple[Chain, ...]
    position: int = 0
    directive: str | None = None  # "given" or "skip"
    failure: str | None = None  # the limit that kept it from being split
    is_continued: bool = False  # its first member was written in an earlier formula
    ignores: tuple[Directive, ...] = ()  # each `it: ignore` that bears on it

    @property
    def size(self) -> int:
        return max(1, sum(len(chain.signs) for chain in self.chains))


@dataclass(frozen=True)
class Surroundings:
    section: Extent = EVERYWHERE
    block: Extent = EVERYWHERE  # with which a hypothesis ends. A theorem's takes in its proof.
    example: Extent = EVERYWHERE  # with which even a definition ends
    kind: BlockKind = BlockKind.DOCUMENT  # of the nearest block that is no list item
    title: str = ""


@dataclass(frozen=True, eq=False)
class Paragraph:
    sentences: tuple[Sentence, ...]
    passages: tuple[Passage, ...]  # one for each formula of the sentences
    extent: Extent
    around: Surroundings
    opens_block: bool
    parts: tuple[Prose | Formula, ...]
    starts: tuple[int, ...]  # of the parts, in its text
    reach: int = 0  # the end of the paragraphs after it that go on from it, as with "Then ..."

    def position_of(self, sentence: Sentence, offset: int) -> int:
        """Of the first formula from `offset` on."""
        number = sentence.first + sentence.text.count(FORMULA, 0, offset)
        return self.passages[number].position if number < len(self.passages) else self.extent.end

    def extent_of(self, sentence: Sentence) -> Extent:
        return Extent(self.position_of(sentence, 0), self.position_of(sentence, len(sentence.text)))

    def place(self, sentence: Sentence, offset: int) -> Place:
        number = bisect_right(self.starts, sentence.start + offset) - 1
        return self.parts[number].place(sentence.start + offset - self.starts[number])


@dataclass(frozen=True)
class Instruction:
    item: Directive | Declaration
    position: int
    around: Surroundings


def outline_of(root: Block) -> list[Paragraph | Instruction]:
    root = with_tables_read(root)
    entries = list(_Outliner(root).walk(root, Surroundings(), opens_block=False))
    later: Paragraph | None = None
    for number, entry in reversed(list(enumerate(entries))):
        if isinstance(entry, Paragraph):
            is_continued = later is not None and all(map(goes_on, later.sentences[:1]))
            reach = min(later.reach, entry.around.block.end) if later and is_continued else entry.extent.end
            entries[number] = later = replace(entry, reach=reach)
    return entries


class _Outliner:
    def __init__(self, root: Block) -> None:
        self.leaves: dict[Block, list[tuple[int, Item | Passage]]] = {}  # of each paragraph, with their positions
        self.extents: dict[Block, Extent] = {}
        self.position = 0
        self.directive: str | None = None
        self.ignores: list[Directive] = []
        self.last: Member | None = None  # what a formula that starts with a sign goes on from
        self.last_was_display = False
        self.measure(root)

    def measure(self, block: Block) -> None:
        start, self.leaves[block] = self.position, []
        is_section, outer = bool(block.level) or block.kind is BlockKind.SECTION, list(self.ignores)
        if is_section:
            self.last = None
        previous: Block | Item | None = None
        for child in _with_rows_joined(block.children):
            if isinstance(child, Block):
                self.measure(child)
            elif isinstance(child, Formula):
                is_adjacent = isinstance(previous, Formula) or (isinstance(previous, Prose) and previous.text.isspace())
                passage = self.with_ignores(self.split(child, is_adjacent))
                self.leaves[block].append((self.position, passage))
                self.position += passage.size
            else:
                self.leaves[block].append((self.position, child))
                if isinstance(child, Directive) and child.kind == "ignore":
                    self.ignores.append(child)
                elif isinstance(child, Directive) and child.kind != "assume":
                    self.directive = child.kind
                elif isinstance(child, Problem) and child.kind == "unread":
                    self.last, self.ignores = None, [found for found in self.ignores if found.lasts]
            previous = child
        self.extents[block] = Extent(start, self.position)
        if is_section:
            self.ignores = [found for found in self.ignores if found in outer or not found.lasts]

    def with_ignores(self, passage: Passage) -> Passage:
        """A formula that the sentence only mentions on its way uses none of them up."""
        ignores = tuple(self.ignores)
        if passage.formula.display or any(chain.signs for chain in passage.chains):
            self.ignores = [found for found in ignores if found.lasts]
        return replace(passage, ignores=ignores)

    def split(self, formula: Formula, is_adjacent: bool) -> Passage:
        directive, self.directive = self.directive, None
        if directive == "skip":
            self.last = None
            return Passage(formula, (), self.position, directive)
        try:
            passage = Passage(formula, tuple(_chains_of(formula.text)), self.position, directive)
        except LimitError as error:
            return Passage(formula, (), self.position, directive, failure=str(error))
        is_prominent = is_adjacent or _is_set_off(formula)
        passage = _continuing(passage, self.last if is_prominent else None)
        statements = [chain for chain in passage.chains if not chain.is_condition]
        if statements and (is_prominent or not self.last_was_display):
            self.last = next((member for member in reversed(statements[-1].members) if member.text), None)
            self.last_was_display = formula.display
        return passage

    def walk(self, block: Block, around: Surroundings, opens_block: bool) -> Iterator[Paragraph | Instruction]:
        for position, leaf in self.leaves[block]:
            if isinstance(leaf, Declaration) or (isinstance(leaf, Directive) and leaf.kind == "assume"):
                yield Instruction(leaf, position, around)
        if block.kind in (BlockKind.PARAGRAPH, BlockKind.CELL):
            yield self.paragraph(block, around, opens_block)
        inner = [child for child in block.children if isinstance(child, Block)]
        shared = None
        for number, child in enumerate(inner):
            answers = inner[number + 1 : number + 2]
            extent = self.extents[child]
            if shared is not None:  # it proves or solves the block before it
                extent, shared = shared, None
            elif answers and answers[0].kind is _ANSWERS.get(child.kind) and not _is_about_another(answers[0]):
                extent = shared = Extent(extent.start, self.extents[answers[0]].end)
            is_title = bool(block.level) and child.place.line == block.place.line
            opens = number == 0 and (is_title or block.kind not in (BlockKind.DOCUMENT, BlockKind.SECTION))
            yield from self.walk(child, self.inside(child, extent, around), opens)

    def inside(self, block: Block, extent: Extent, around: Surroundings) -> Surroundings:
        if block.kind is BlockKind.DEFINITION:
            around = replace(around, kind=block.kind)
        if block.kind in _OPEN_ENDED or block.kind is BlockKind.CELL:
            return around
        if block.kind in (BlockKind.ITEM, BlockKind.ROW):
            # An item with one statement is a part of a list of hypotheses. One with more stands by itself.
            passages = [leaf for leaf in self.passages_in(block) if any(chain.signs for chain in leaf.chains)]
            return replace(around, block=extent) if len(passages) > 1 else around
        around = replace(around, block=extent, kind=block.kind, title=block.title)
        if block.level or block.kind is BlockKind.SECTION:
            around = replace(around, section=extent)
        return replace(around, example=extent) if block.kind in _SELF_CONTAINED else around

    def passages_in(self, block: Block) -> Iterator[Passage]:
        yield from (leaf for _, leaf in self.leaves[block] if isinstance(leaf, Passage))
        for child in block.children:
            if isinstance(child, Block):
                yield from self.passages_in(child)

    def paragraph(self, block: Block, around: Surroundings, opens_block: bool) -> Paragraph:
        leaves = [leaf for _, leaf in self.leaves[block] if isinstance(leaf, Prose | Passage)]
        passages = tuple(leaf for leaf in leaves if isinstance(leaf, Passage))
        texts = [leaf.text.replace(FORMULA, " ") if isinstance(leaf, Prose) else FORMULA for leaf in leaves]
        mentions = [
            Mention(found.formula.text, found.formula.display, any(chain.signs for chain in found.chains))
            for found in passages
        ]
        parts = tuple(leaf if isinstance(leaf, Prose) else leaf.formula for leaf in leaves)
        starts = tuple(accumulate(map(len, texts), initial=0))[:-1]
        sentences = tuple(sentences_of("".join(texts), mentions))
        return Paragraph(sentences, passages, self.extents[block], around, opens_block, parts, starts)


def _is_set_off(formula: Formula) -> bool:
    return formula.display or formula.source.text.startswith("$$", formula.span[0])


def _is_about_another(proof: Block) -> bool:
    return " of " in proof.title


def _with_rows_joined(children: Sequence[Block | Item]) -> list[Block | Item]:
    """Two displays are one formula if an operator joins them, as when a long sum is typed line by line."""
    out: list[Block | Item] = []
    for child in children:
        gap = int(bool(out) and isinstance(out[-1], Prose) and out[-1].text.isspace())
        before = out[-1 - gap] if len(out) > gap else None
        if isinstance(child, Formula) and isinstance(before, Formula) and _goes_on(before, child):
            joint = r" \\ "
            origins = [*before.origins, *[child.span[0]] * len(joint), *child.origins]
            out[-1 - gap :] = [replace(before, text=before.text + joint + child.text, origins=origins)]
        else:
            out.append(child)
    return out


def _goes_on(first: Formula, second: Formula) -> bool:
    if first.source is not second.source or not (_is_set_off(first) and _is_set_off(second)):
        return False
    try:
        before, after = (
            [t for t in tokenize(f.text) if t.kind not in ("AMP", "QUAD", "BREAK")] for f in (first, second)
        )
    except LimitError:
        return False
    if not before or not after:
        return False
    is_a_new_statement = after[0].text == "-" and any(token.kind == "REL" for token in after)
    is_waiting = before[-1].matches("SYM", *v.INFIX) or (before[-1].kind == "REL" and after[0].kind != "REL")
    return is_waiting or (after[0].matches("SYM", *v.INFIX) and not is_a_new_statement)


def _continuing(passage: Passage, last: Member | None) -> Passage:
    """A formula that starts with a relation sign goes on from where the last one ended."""
    if not passage.chains:
        return passage
    first = passage.chains[0]
    if items_of(first.members[0].tree) or first.members[0].error is not None or not first.signs:
        return passage
    if last is None:
        return passage if passage.formula.display else replace(passage, chains=passage.chains[1:])
    first = replace(first, members=(last, *first.members[1:]))
    return replace(passage, chains=(first, *passage.chains[1:]), is_continued=True)
