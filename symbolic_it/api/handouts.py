"""Makes a handout from derivations and notes."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from symbolic_it.api.checking import checked_document
from symbolic_it.api.derivation import Derivation
from symbolic_it.core.chain import Worked
from symbolic_it.handout_kit.extra import require_extra
from symbolic_it.handout_kit.model import Base, HandoutError, Layout, Paper, chosen
from symbolic_it.handout_kit.saving import check_target, save

_LAYOUTS = {
    ".tex": ("article", "slides", "fragment"),
    ".pdf": ("article", "slides"),
    ".html": ("article",),
    ".md": ("article",),
}


class CatalogueEntry(Protocol):
    @property
    def derivation(self) -> Derivation: ...


def handout(
    *sources: Derivation | CatalogueEntry | Worked | str | os.PathLike[str],
    output: str | os.PathLike[str],
    title: str | None = None,
    author: str = "",
    paper: str = "a4",
    layout: str = "article",
    base: int | str | None = None,
    exercises: bool = False,
    solutions: bool = False,
    seed: int | None = None,
) -> None:
    """Writes a handout in the format that the suffix of `output` names: `.pdf`, `.tex`, `.html` or `.md`.

    A source is a `Derivation`, an entry from `symbolic_it.derivations.load`, or the path of some notes. `solutions`
    implies `exercises`, and `seed` picks their variant. Whatever goes wrong raises a `ValueError`, and leaves an
    existing `output` as it was.
    """
    output = Path(output)
    chosen_layout: Layout = chosen("layout", layout, Layout)
    chosen_paper: Paper = chosen("paper size", paper.lower(), Paper)
    chosen_base: Base | None = None if base is None else chosen("base", base, Base)
    check_output(output, chosen_layout)
    if not sources:
        raise HandoutError("a handout needs at least one source")
    paths = list(dict.fromkeys(Path(source) for source in sources if isinstance(source, str | os.PathLike)))
    from symbolic_it.handout_kit.assembly import assemble, render
    from symbolic_it.handout_kit.exercises import Sheet

    notes = [checked_document(path) for path in paths]
    check_target(output, [*paths, *(Path(source.path) for document, _ in notes for source in document.sources)])
    results = [_worked(source) for source in sources if not isinstance(source, str | os.PathLike)]
    sheet = Sheet(seed or 0) if exercises or solutions else None
    made = assemble(results, notes, title, chosen_base, sheet, solutions)
    byline = ", ".join(filter(None, (author, f"variant {seed}" if sheet and seed is not None else "")))
    save(output, *render(replace(made, byline=byline, paper=chosen_paper, layout=chosen_layout), output))


def _worked(source: Derivation | CatalogueEntry | Worked) -> Worked:
    if isinstance(source, Worked):
        return source
    return (source if isinstance(source, Derivation) else source.derivation).worked


def check_output(output: Path, layout: str) -> None:
    """Raises if no handout could be written there, before any time goes into proofs."""
    chosen("layout", layout, Layout)
    if output.suffix.lower() not in _LAYOUTS:
        raise HandoutError(f"cannot tell the format of {output}: its name must end in {', '.join(_LAYOUTS)}")
    if layout not in _LAYOUTS[output.suffix.lower()]:
        suffixes = [suffix for suffix, layouts in _LAYOUTS.items() if layout in layouts]
        raise HandoutError(f"the layout `{layout}` needs an output that ends in {' or '.join(suffixes)}")
    check_target(output, ())
    require_extra()
