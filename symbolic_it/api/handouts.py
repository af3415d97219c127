"""Makes a handout from derivations and notes."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

from symbolic_it.api.checking import checked_document
from symbolic_it.api.derivation import Derivation
from symbolic_it.api.sources import require_text
from symbolic_it.core.chain import Worked
from symbolic_it.handouts.extra import require_extra
from symbolic_it.handouts.model import Base, HandoutError, HandoutWarning, Layout, Marks, Paper, chosen
from symbolic_it.handouts.saving import check_target, save
from symbolic_it.syntax.document.files import DocumentError
from symbolic_it.syntax.document.load import load_document
from symbolic_it.syntax.settings import find_settings

if TYPE_CHECKING:
    from symbolic_it.api.deriving import Derived
    from symbolic_it.handouts.notes.reading import Checked

_LAYOUTS = {
    ".tex": ("article", "slides", "fragment"),
    ".pdf": ("article", "slides"),
    ".html": ("article",),
    ".md": ("article",),
}
_MOST_VARIANTS = 500
_FIGURE_FORMS = {".tex": "pdf", ".pdf": "svg", ".html": "svg", ".md": "svg"}


class CatalogueEntry(Protocol):
    @property
    def derivation(self) -> Derivation: ...


def handout(
    *sources: Derivation | Derived | CatalogueEntry | Worked | str | os.PathLike[str],
    output: str | os.PathLike[str],
    title: str | None = None,
    author: str = "",
    paper: str = "a4",
    layout: str = "article",
    base: int | str | None = None,
    exercises: bool = False,
    solutions: bool = False,
    seed: int | None = None,
    variants: int | None = None,
    marks: str = "errors",
    reasons: bool = False,
) -> None:
    """Writes a handout in the format that the suffix of `output` names: `.pdf`, `.tex`, `.html` or `.md`.

    A source is a `Derivation`, an entry from `symbolic_it.derivations.load`, or a string or path as on the command
    line. `solutions` implies `exercises`, and `seed` picks their variant. `variants` writes that many worksheets
    beside `output`, each with its key. `marks` and `reasons` say what is added to the steps of notes.

    Whatever of the notes is left out is a warning. Whatever goes wrong raises a `ValueError`, and leaves existing files
    as they were.
    """
    output = Path(output)
    require_text(title=title or "", author=author)
    chosen_layout, chosen_paper, chosen_base = checked_options(output, layout, paper, base)
    chosen_marks = chosen("marks", marks, Marks)
    if variants is not None and not 1 <= variants <= _MOST_VARIANTS:
        raise HandoutError(f"the number of variants must be from 1 to {_MOST_VARIANTS}, not {variants}")
    if not sources:
        raise HandoutError("a handout needs at least one source")
    found = [part for source in sources for part in resolved(source)]
    paths = list(dict.fromkeys(source for source in found if isinstance(source, Path)))
    from symbolic_it.handouts.editions import Order, editions

    order = Order(
        output,
        title,
        author,
        chosen_paper,
        chosen_layout,
        chosen_base,
        chosen_marks,
        reasons,
        exercises or solutions or variants is not None,
        solutions,
        seed,
        variants,
    )
    notes = [_checked(path, judged=marks != "none" or reasons or order.exercises) for path in paths]
    read = [*paths, *(Path(found.source.path) for checked in notes for found in checked.document.inputs)]
    check_target(output, read)
    made = editions([_worked(source) for source in found if not isinstance(source, Path)], notes, order)
    # First, so that nothing is written for a caller who has made warnings errors.
    for message in made.warnings:
        warnings.warn(message, HandoutWarning, stacklevel=2)
    save(made.pages, [*read, *made.files])


def _checked(path: Path, judged: bool) -> Checked:
    from symbolic_it.handouts.notes.reading import Checked

    settings = find_settings(path.parent)
    if judged:
        return Checked(*checked_document(path), settings)
    try:
        return Checked(load_document(path, settings), (), settings)
    except DocumentError as error:
        raise DocumentError(f"{path}: {error}") from None


def resolved(source: object) -> list[Derivation | CatalogueEntry | Worked | Path]:
    """A bare word is a name in the catalogue, even if a file is called that: `./name` means the file."""
    if isinstance(source, str | os.PathLike):
        name = os.fspath(source)
        if not re.fullmatch(r".+\.py(:.+)?", name) and not (isinstance(source, str) and re.fullmatch(r"[\w-]+", name)):
            return [Path(name)]
        # The catalogue is written with this API and stands above it, so it is found by name, as a plug-in would be.
        return list(import_module("symbolic_it.derivations").load(name))
    if isinstance(source, Derivation | Worked) or hasattr(type(source), "derivation"):
        return [cast("Derivation | CatalogueEntry | Worked", source)]
    from symbolic_it.api.deriving import Derived

    if not isinstance(source, Derived):
        raise HandoutError(f"a source is a name, a path or a derivation, not a {type(source).__name__}")
    if source.worked is None:
        raise HandoutError(f"there is no chain to put in a handout: {source}")
    return [source.worked]


def draw_ahead(results: Iterable[Worked], output: Path, base: int | str | None) -> None:
    """Puts the figures in their cache, for a caller who is waiting for other proofs."""
    from symbolic_it.handouts.drawing import picture

    for result in results:
        if result.figure:
            picture(result.figure, chosen("base", base or 2, Base), _FIGURE_FORMS[output.suffix.lower()])


def _worked(source: Derivation | CatalogueEntry | Worked) -> Worked:
    if isinstance(source, Worked):
        return source
    return (source if isinstance(source, Derivation) else source.derivation).worked


def checked_options(output: Path, layout: str, paper: str, base: int | str | None) -> tuple[Layout, Paper, Base | None]:
    """Raises if no handout could be written there, before any time goes into proofs."""
    options = (
        chosen("layout", layout, Layout),
        chosen("paper size", str(paper).lower(), Paper),
        None if base is None else chosen("base", base, Base),
    )
    if output.suffix.lower() not in _LAYOUTS:
        raise HandoutError(f"cannot tell the format of {output}: its name must end in {', '.join(_LAYOUTS)}")
    if layout not in _LAYOUTS[output.suffix.lower()]:
        suffixes = [suffix for suffix, layouts in _LAYOUTS.items() if layout in layouts]
        raise HandoutError(f"the layout `{layout}` needs an output that ends in {' or '.join(suffixes)}")
    check_target(output, ())
    require_extra()
    return options
