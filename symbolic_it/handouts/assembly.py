"""From checked sources to the bytes of a handout."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from symbolic_it.core.chain import Worked
from symbolic_it.core.results import Step
from symbolic_it.handouts import model as m
from symbolic_it.handouts.exercises import Sheet
from symbolic_it.handouts.notes import note_blocks
from symbolic_it.handouts.results import result_blocks, topic_title
from symbolic_it.handouts.saving import figure_folder
from symbolic_it.handouts.writers.html import write_html
from symbolic_it.handouts.writers.markdown import write_markdown
from symbolic_it.handouts.writers.pdf import write_pdf
from symbolic_it.handouts.writers.tex import write_tex
from symbolic_it.syntax.document.model import Document


def assemble(
    results: Sequence[Worked],
    notes: Sequence[tuple[Document, Sequence[Step]]],
    title: str | None,
    base: m.Base | None,
    sheet: Sheet | None,
    solutions: bool,
) -> m.Handout:
    blocks = result_blocks(results, base, sheet) if results else ()
    for document, steps in notes:
        body = note_blocks(document, steps, sheet)
        own_title = _own_title(body)
        if len(notes) == 1 and not results:
            title, body = (own_title, body[1:]) if title is None and own_title else (title, body)
        elif not isinstance(body[0], m.Heading):
            body = (m.Heading(1, (Path(document.path).name,)), *body)
        blocks += body
    if sheet and not sheet.count:
        raise m.HandoutError("no exercise can be made: the sources hold no proved chain and no example")
    if sheet and solutions:
        blocks += sheet.solutions()
    return m.Handout(_default_title(results) if title is None else title, blocks, base=base or "2")


def _own_title(blocks: m.Blocks) -> str | None:
    """The words of an opening heading that is the only one of its level."""
    first, *others = blocks
    if not isinstance(first, m.Heading) or not all(isinstance(part, str) for part in first.content):
        return None
    alone = all(heading.level > first.level for heading in m.find(tuple(others), m.Heading))
    return "".join(map(str, first.content)) if alone else None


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
