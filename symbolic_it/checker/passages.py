"""A document's formulas as chains, each with its sentence, its directives and the chain that it continues."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from symbolic_it.checker.cues import FORMULA, Cues
from symbolic_it.core.errors import LimitError
from symbolic_it.syntax.document.model import Directive, Document, Formula, Item, Problem, Prose, Section
from symbolic_it.syntax.formula.layout import Chain, chains_of
from symbolic_it.syntax.formula.tree import items_of


@dataclass(frozen=True, eq=False)
class Passage:
    formula: Formula
    chains: tuple[Chain, ...]
    cues: Cues
    is_given: bool = False  # by `it: given`
    failure: str | None = None  # the limit that kept it from being split
    is_continued: bool = False  # its first member was written in an earlier formula
    paragraph: int = 0  # a display belongs to the paragraph that leads to it

    @property
    def is_inline(self) -> bool:
        return not self.formula.display


def passages_of(document: Document) -> list[Passage | Item]:
    """The document's items, with a passage for each formula that is not skipped."""
    texts = [_text_of(item) for item in document.items]
    out: list[Passage | Item] = []
    directive, previous, paragraph = None, None, 0
    for i, item in enumerate(document.items):
        if isinstance(item, Directive) and item.kind != "assume":
            directive = item.kind
        elif isinstance(item, Formula):
            cues = Cues.around("".join(texts[max(i - 30, 0) : i]), "".join(texts[i + 1 : i + 12]), item.display)
            passage = replace(_split(item, cues), is_given=directive == "given", paragraph=paragraph)
            adjacent = i > 0 and not re.search(r"\w", texts[i - 1])
            is_prominent = item.display or adjacent or item.source.text.startswith("$$", item.span[0])
            passage = _continuing(passage, previous if is_prominent else None)
            if directive != "skip":
                out.append(passage)
            if passage.chains and (is_prominent or previous is None or previous.is_inline):
                previous = None if directive == "skip" else passage
            directive = None
        else:
            if isinstance(item, Section) or (isinstance(item, Problem) and item.kind == "unread"):
                previous = None
            if isinstance(item, Prose):
                paragraph += len(re.findall(r"\n\s*\n\s*(?=[^\sa-z])|\n\s*(?:[-*+]|\d+\.|\\item)\s", item.text))
            out.append(item)
    return out


def _text_of(item: Item) -> str:
    if isinstance(item, Formula):
        ends_sentence = re.search(r"(?<!\\right)\.\s*(\\\\|\\end\{\w+\*?\}|\s)*$", item.text)
        return FORMULA + (". " if ends_sentence else "")
    return item.text if isinstance(item, Prose) else ". " if isinstance(item, Section) else ""


def _split(formula: Formula, cues: Cues) -> Passage:
    try:
        return Passage(formula, tuple(chains_of(formula.text)), cues)
    except LimitError as error:
        return Passage(formula, (), cues, failure=str(error))


def _continuing(passage: Passage, previous: Passage | None) -> Passage:
    """A formula that starts with a relation sign goes on from where the last one ended."""
    if not passage.chains:
        return passage
    first = passage.chains[0]
    head = first.members[0]
    if items_of(head.tree) or head.error is not None or not first.signs:
        return passage
    statements = [chain for chain in previous.chains if not chain.is_condition] if previous else []
    if not statements:
        return replace(passage, chains=passage.chains[1:]) if passage.is_inline else passage
    ends = [member for member in statements[-1].members if member.text]
    first = replace(first, members=(*ends[-1:], *first.members[1:])) if ends else first
    return replace(passage, chains=(first, *passage.chains[1:]), is_continued=True)
