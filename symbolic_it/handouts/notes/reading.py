"""One document of an author's, from its sources to the blocks of a handout."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from symbolic_it.core.results import Step
from symbolic_it.handouts import model as m
from symbolic_it.handouts.exercises import Sheet
from symbolic_it.handouts.notes import pandoc
from symbolic_it.handouts.notes.citations import with_citations
from symbolic_it.handouts.notes.conversion import CLOSING_LEVEL, CONTENTS, TITLE_PARTS, Converter
from symbolic_it.handouts.notes.formulas import Formulas
from symbolic_it.handouts.notes.images import Images
from symbolic_it.handouts.notes.latex_declarations import Declarations
from symbolic_it.handouts.notes.latex_source import prepared
from symbolic_it.handouts.notes.latex_tree import latex_tree
from symbolic_it.handouts.notes.markdown_numbers import Numberer
from symbolic_it.handouts.notes.markdown_source import front_matter, markdown_tree, markup_of, plain_tree, with_slots
from symbolic_it.handouts.notes.marks import Marking
from symbolic_it.handouts.notes.notebooks import notebook_text
from symbolic_it.handouts.notes.pandoc import Node
from symbolic_it.handouts.notes.project import Project
from symbolic_it.handouts.notes.raw_html import without_html
from symbolic_it.handouts.notes.slots import SLOT, Slots
from symbolic_it.handouts.wording import sentence
from symbolic_it.handouts.writers.fonts import unprintable_symbols
from symbolic_it.syntax.document.model import Document, Problem, Source
from symbolic_it.syntax.settings import Settings

_DEEPEST_HEADING = 4


@dataclass(frozen=True)
class Checked:
    document: Document
    steps: Sequence[Step]
    settings: Settings


@dataclass(frozen=True)
class Notes:
    path: str
    blocks: m.Blocks
    titles: Mapping[str, m.Inlines]  # by the names in `TITLE_PARTS`
    warnings: Sequence[str]
    files: Sequence[Path]  # its pictures and bibliographies


def read_notes(checked: Checked, marking: Marking, sheet: Sheet | None, prefix: str, suffix: str) -> Notes:
    """`prefix` starts the names of its anchors, and `suffix` is the output's."""
    try:
        return _Reader(checked, marking, sheet, prefix).notes(suffix)
    except (pandoc.PandocError, TimeoutError) as error:
        raise m.HandoutError(f"{checked.document.path}: {error}") from None
    except RecursionError:
        raise m.HandoutError(f"{checked.document.path}: its blocks are nested too deeply for a handout") from None


class _Reader:
    def __init__(self, checked: Checked, marking: Marking, sheet: Sheet | None, prefix: str) -> None:
        self.checked, self.document, self.marking = checked, checked.document, marking
        self.slots, self.project = Slots(checked.document, prefix), Project(checked.document)
        self.formulas = Formulas(self.slots, checked.steps, marking, sheet)
        self.declared = Declarations(self.slots.numbering)
        self.images = Images(self.project, self.slots, self.declared.picture_folders)

    def notes(self, suffix: str) -> Notes:
        for problem in self.document.root.leaves():
            if isinstance(problem, Problem) and problem.kind == "unread":
                self.slots.warn(problem.place, f"{problem.cause}, so this formula may be shown as text")
        tree = self.latex(self.document.sources[0]) if self.document.markup == "latex" else self.markdown()
        tree = with_citations(tree, self.declared.bibliographies, self.declared.works, self.project, self.slots)
        converter = Converter(self.slots, self.images)
        body = _ranked(converter.blocks(tree))
        # A formula in something that is not typeset must not take its error with it.
        closing = (*self.marking.remarks(self.formulas.unshown), *self.marking.summary(self.checked.steps))
        shown = ((*_with_contents(body, self.slots), *closing), tuple(converter.titles.items()))
        body, titles = self.printable(shown, suffix) if suffix in (".pdf", ".tex") else shown
        return Notes(self.document.path, body, dict(titles), list(self.slots.warnings), self.project.read)

    def printable(self, shown: Any, suffix: str) -> Any:
        """With an empty box in place of each emoji that no font has."""
        names: dict[int, str] = {}
        for symbol in unprintable_symbols("".join(m.find(shown, str)), for_tex=suffix == ".tex"):
            names[ord(symbol)] = "□"
            advice = "Symbola (Debian: fonts-symbola) has most"
            self.slots.warn(self.slots.place_of(symbol), f"no installed font has {symbol}, so a box is shown; {advice}")
        return m.mapped(shown, str, lambda text: text.translate(names)) if names else shown

    def latex(self, source: Source) -> list[Node]:
        if re.search(r"(?m)^[^%\n]*\\chapter\b(?!\*)", "\n".join(part.text for part in self.document.sources)):
            self.declared.count_within_chapters()
        return latex_tree(prepared(source, self.formulas, self.declared, self.checked.settings.macros), self.slots)

    def markdown(self) -> list[Node]:
        document, slots = self.document, self.slots
        cells = {
            source.cell: with_slots(source, self.formulas)
            for source in document.sources
            if source.path == document.path
        }
        if document.markup == "plain":
            return list(plain_tree(cells[None], slots))
        entries, text = front_matter(
            cells[None]
            if None in cells
            else notebook_text(document.path, cells, self.images, self.checked.settings.encoding),
            slots,
        )
        self.declared.bibliographies += _strings(entries.get("bibliography"))
        # An empty slot keeps a title such as "1. Codes" from opening a list.
        parts = {f"it-{name}": _strings(entries.get(name) or entries.get(name.capitalize())) for name in TITLE_PARTS}
        parts |= {"it-author": parts["it-author"] or _strings(entries.get("authors"))}
        parts |= {"callout-abstract": _strings(entries.get("abstract"))}
        opening = "".join(
            f"::: {{.{name}}}\n{slots.inline()}{_with_math(', '.join(values), slots)}\n:::\n\n"
            for name, values in parts.items()
            if values
        )
        tree = markdown_tree(opening + text, markup_of(document.path, entries, text), slots)
        tree = without_html(pandoc.rewritten(tree, self.raw_latex), slots)
        levels = [heading["c"][0] for heading in pandoc.walk(tree, "Header")]
        cited = (citation["citationId"] for cite in pandoc.walk(tree, "Cite") for citation in cite["c"][0])
        numbered = re.search(r"number[-_]sections': 'true", str(entries)) or any(
            key.startswith("sec-") for key in cited
        )
        return list(Numberer(slots, bool(numbered), min(levels, default=1)).numbered(tree))

    def raw_latex(self, part: Node) -> list[Node] | None:
        """LaTeX within pandoc's Markdown."""
        if part["t"] not in ("RawInline", "RawBlock") or part["c"][0] not in ("tex", "latex"):
            return None
        text = part["c"][1]
        blocks = self.latex(_Excerpt(text, self.document.path, origin=self.slots.place_of(SLOT.split(text)[0])))
        return (
            blocks
            if part["t"] == "RawBlock"
            else [word for block in pandoc.walk(blocks, "Para") for word in block["c"]]
        )


@dataclass(frozen=True, eq=False)
class _Excerpt(Source):
    """A piece of a source, all of which is reported at the place where it starts."""

    origin: Any = None

    def place(self, offset: int) -> Any:
        return self.origin


def _with_math(text: str, slots: Slots) -> str:
    return "".join(part if isinstance(part, str) else slots.inline(part) for part in sentence(text))


def _strings(value: object) -> list[str]:
    """The text of an entry of the front matter. An author may be a table with a name in it."""
    if isinstance(value, list):
        return [text for part in value for text in _strings(part)]
    if isinstance(value, dict):
        return _strings(value.get("name"))
    text = re.sub(r"^(\d{4}-\d\d-\d\d)[ T]\d.*", r"\1", str(value or "")).strip()
    return [text] if text and not text.startswith("`r ") and text not in ("today", "now", "last-modified") else []


def _ranked(blocks: m.Blocks) -> m.Blocks:
    """With the levels of its headings counted from 1, and none left out."""
    levels = sorted({heading.level for heading in m.find(blocks, m.Heading)} - {CLOSING_LEVEL})
    top = [heading for heading in m.find(blocks, m.Heading) if levels and heading.level == levels[0]]
    ranks = {level: min(rank, _DEEPEST_HEADING) for rank, level in enumerate(levels, 1)}
    ranks[CLOSING_LEVEL] = 1 + (len(top) == 1 and len(levels) > 1 and blocks[0] is top[0])
    return tuple(m.mapped(blocks, m.Heading, lambda heading: replace(heading, level=ranks[heading.level])))


def _with_contents(blocks: m.Blocks, slots: Slots) -> m.Blocks:
    """Each list of contents has the two highest levels of the headings after the first such list."""
    shown, entries = list(blocks), list[m.Inlines]()
    start = next((place for place, block in enumerate(blocks) if CONTENTS in m.find(block, m.Items)), len(blocks))
    headings = [(place, block) for place, block in enumerate(blocks) if isinstance(block, m.Heading) and place > start]
    top = min((heading.level for _, heading in headings), default=1)
    for place, heading in headings:
        if heading.level <= top + 1:
            anchor = slots.anchor(f"contents {place}")
            shown[place] = replace(heading, content=(m.Anchor(anchor), *heading.content))
            indentation = "\xa0" * 6 * (heading.level - top)
            entries.append((m.LineBreak(), indentation, m.Ref(anchor, m.words_of(heading.content))))
    listed = m.Paragraph(tuple(part for entry in entries for part in entry)[1:])
    return tuple(m.mapped(tuple(shown), m.Items, lambda items: listed if items == CONTENTS else items))
