"""From checked sources to the bytes of a handout."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from symbolic_it.core.chain import Worked
from symbolic_it.handouts import model as m
from symbolic_it.handouts.exercises import Sheet
from symbolic_it.handouts.notes.reading import Notes
from symbolic_it.handouts.results import result_blocks, topic_title
from symbolic_it.handouts.saving import figure_folder
from symbolic_it.handouts.writers.html import write_html
from symbolic_it.handouts.writers.markdown import write_markdown
from symbolic_it.handouts.writers.pdf import write_pdf
from symbolic_it.handouts.writers.tex import write_tex


def assemble(
    results: Sequence[Worked],
    notes: Iterable[Notes] = (),
    title: str | None = None,
    base: m.Base | None = None,
    sheet: Sheet | None = None,
) -> m.Handout:
    """`notes` are taken after `results` are set, so that the exercises of both are numbered in order."""
    blocks = result_blocks(results, base, sheet) if results else ()
    documents = list(notes)
    subtitle = byline = ""
    if len(documents) == 1 and not results:
        own, blocks = _titled(documents[0], keep_heading=title is not None)
        own, _, subtitle = f"{own}\n{_words(documents[0], 'subtitle')}".strip().partition("\n")
        title, subtitle = (own or None, subtitle) if title is None else (title, "")
        byline = _byline(documents[0])
    else:
        blocks += tuple(block for document in documents for block in _as_chapter(document))
    if sheet and not sheet.count:
        raise m.HandoutError("no exercise can be made: the sources hold no proved chain and no example")
    return m.Handout(_default_title(results) if title is None else title, blocks, byline, subtitle, base=base or "2")


def _words(notes: Notes, part: str) -> str:
    return m.words_of(notes.titles.get(part, ()))


def _byline(notes: Notes) -> str:
    lines = (line.strip() for part in ("author", "institute", "date") for line in _words(notes, part).split("\n"))
    return ", ".join(filter(None, lines))


def _titled(notes: Notes, keep_heading: bool = False) -> tuple[str, m.Blocks]:
    """Its title and the rest. An opening heading is the title if it is the only one of its level, or repeats it."""
    title, blocks = _words(notes, "title"), notes.blocks
    if keep_heading or not blocks or not isinstance(first := blocks[0], m.Heading):
        return title, blocks
    words = m.words_of(first.content)
    alone = all(heading.level > first.level for heading in m.find(blocks[1:], m.Heading))
    is_plain = all(isinstance(part, str | m.Anchor | m.Styled) for part in first.content)
    if words != title and (title or not alone or not is_plain):
        return title, blocks
    return words, m.mapped(blocks[1:], m.Heading, lambda heading: replace(heading, level=heading.level - alone))


def _as_chapter(notes: Notes) -> m.Blocks:
    title, blocks = _titled(notes)
    heading = m.Heading(1, (title.replace("\n", ": ") or Path(notes.path).name,))
    under = tuple(
        m.Paragraph((m.Styled("emph", (line,)),)) for line in (_words(notes, "subtitle"), _byline(notes)) if line
    )
    return heading, *under, *m.mapped(blocks, m.Heading, lambda inner: replace(inner, level=min(inner.level + 1, 4)))


def _default_title(results: Sequence[Worked]) -> str:
    if not results:
        return "Notes"
    topics = {result.topic for result in results}
    return (topic_title(topics.pop()) if len(topics) == 1 else "") or "Information theory"


def render(handout: m.Handout, output: Path) -> tuple[bytes, dict[str, bytes]]:
    """The file in the format that the suffix of `output` names, and the figures to go beside it."""
    suffix = output.suffix.lower()
    if suffix in (".pdf", ".html"):
        return (write_pdf if suffix == ".pdf" else write_html)(handout), {}
    return (write_tex if suffix == ".tex" else write_markdown)(handout, figure_folder(output))
