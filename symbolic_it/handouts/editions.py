"""The files that one call makes: a handout, or a class set of worksheets with their keys."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from symbolic_it.core.chain import Worked
from symbolic_it.handouts import model as m
from symbolic_it.handouts.assembly import assemble, render
from symbolic_it.handouts.exercises import Sheet
from symbolic_it.handouts.notes.marks import Marking
from symbolic_it.handouts.notes.own_source import marked_source
from symbolic_it.handouts.notes.reading import Checked, Notes, read_notes


@dataclass(frozen=True)
class Order:
    """The options of `handout`, checked."""

    output: Path
    title: str | None
    author: str
    paper: m.Paper
    layout: m.Layout
    base: m.Base | None
    marks: m.Marks
    reasons: bool
    exercises: bool
    solutions: bool
    seed: int | None
    variants: int | None

    @property
    def marking(self) -> Marking:
        return Marking(self.marks, self.reasons, opens=self.output.suffix.lower() == ".html")


@dataclass
class Editions:
    pages: dict[Path, tuple[bytes, dict[str, bytes]]] = field(default_factory=dict)  # each with its figures
    warnings: dict[str, None] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)  # those that were read on the way


def editions(results: Sequence[Worked], notes: Sequence[Checked], order: Order) -> Editions:
    made, output = Editions(), order.output
    if _keeps_source(results, notes, order):
        titles = {name: text for name, text in (("title", order.title), ("author", order.author)) if text}
        page, warnings = marked_source(notes[0], order.marking, output, titles)
        return Editions({output: (page, {})}, dict.fromkeys(warnings))
    if order.variants is None:
        sheet, key = _sheet_and_key(results, notes, order, made)
        made.pages[output] = render(key if order.solutions else sheet, output)
        return made
    seeds = range(first := 1 if order.seed is None else order.seed, first + order.variants)
    for seed in seeds:
        stem = f"{output.stem}-{seed:0{len(str(seeds[-1]))}}"
        paths = output.with_stem(stem), output.with_stem(f"{stem}-key")
        for path, handout in zip(paths, _sheet_and_key(results, notes, replace(order, seed=seed), made), strict=True):
            made.pages[path] = render(handout, path)
    return made


def _keeps_source(results: Sequence[Worked], notes: Sequence[Checked], order: Order) -> bool:
    """From one `.tex` file to another, unless what is asked for needs the text set anew."""
    is_lone_latex = not results and [checked.document.markup for checked in notes] == ["latex"]
    return is_lone_latex and order.output.suffix.lower() == ".tex" and order.layout == "article" and not order.exercises


def _sheet_and_key(
    results: Sequence[Worked], notes: Sequence[Checked], order: Order, made: Editions
) -> tuple[m.Handout, m.Handout]:
    """The handout without its solutions and with them."""
    sheet = Sheet(order.seed or 0) if order.exercises else None

    def read() -> Iterator[Notes]:
        for number, checked in enumerate(notes, 1):
            found = read_notes(checked, order.marking, sheet, f"notes-{number}", order.output.suffix.lower())
            made.warnings |= dict.fromkeys(found.warnings)
            made.files += found.files
            yield found

    handout = assemble(results, read(), order.title, order.base, sheet)
    variant = f"variant {order.seed}" if sheet and order.seed is not None else ""
    byline = ", ".join(filter(None, (order.author or handout.byline, variant)))
    handout = replace(handout, byline=byline, paper=order.paper, layout=order.layout)
    return handout, replace(handout, blocks=handout.blocks + (sheet.solutions() if sheet else ()))
