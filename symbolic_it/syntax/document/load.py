"""Opens a document in the format that its name says."""

from __future__ import annotations

import re
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from symbolic_it.syntax.document import limits
from symbolic_it.syntax.document.chapters import scan_tex
from symbolic_it.syntax.document.collector import Collector
from symbolic_it.syntax.document.events import Mark
from symbolic_it.syntax.document.files import DocumentError, read_text
from symbolic_it.syntax.document.markdown import SUFFIXES, scan_markdown
from symbolic_it.syntax.document.model import Document, Markup, Source
from symbolic_it.syntax.document.sites import site_macros
from symbolic_it.syntax.document.tex import Tex
from symbolic_it.syntax.settings import Settings

MARKUP: dict[str, Markup] = {
    **dict.fromkeys((*SUFFIXES, ".ipynb"), "markdown"),
    **dict.fromkeys((".tex", ".ltx", ".latex", ".rnw", ".snw", ".rtex"), "latex"),
    ".txt": "plain",
}
# Read as text, their formulas would be misjudged or missed.
REFUSED = {
    ".typ": "it is Typst, whose formulas are not LaTeX: `2^10` is 1024 there",
    **dict.fromkeys((".docx", ".odt"), "it is a word processor's file; convert it with pandoc"),
    ".lyx": "it is LyX; export it to LaTeX",
}
_DEFAULTS = Settings()


def load_document(path: Path, settings: Settings = _DEFAULTS) -> Document:
    _refuse(path.suffix)
    return scan_text(read_text(path, settings.encoding), path.suffix, str(path), settings)


def scan_text(
    text: str,
    suffix: str = ".md",
    path: str = "",
    settings: Settings = _DEFAULTS,
    drafts: Mapping[Path, str] | None = None,
) -> Document:
    """A suffix that names no other format means plain text. `drafts` stand in for input files, by their real paths."""
    _refuse(suffix)
    collector, suffix = Collector(path, settings, drafts), suffix.lower()
    markup = "latex" if suffix in (".sty", ".cls") else MARKUP.get(suffix, "plain")
    parts = _cells(text, path) if suffix == ".ipynb" else [(Source(text, path), markup)]
    if path and parts and markup == "markdown":
        site_macros(parts[0][0], collector)
    for source, syntax in parts:
        collector.sources.append(source)
        if markup == "latex":
            scan_tex(source, collector, suffix)
        elif syntax == "latex":
            Tex(collector, [Path(path).parent]).scan(source)
        else:
            scan_markdown(source, collector, plain=markup == "plain")
        collector.events.append(Mark.BLANK_LINE)
    return collector.document(path, markup)


def _refuse(suffix: str) -> None:
    if suffix.lower() in REFUSED:
        raise DocumentError(REFUSED[suffix.lower()])


def _cells(text: str, path: str) -> list[tuple[Source, Markup]]:
    import nbformat  # late: it costs more than checking a page

    try:
        # Not `nbformat.reads`, which validates: a flaw in a cell's metadata is no reason to leave its formulas unread.
        with warnings.catch_warnings(action="ignore"):
            cells = nbformat.convert(nbformat.reader.reads(text), 4).cells
        sources = [
            (Source(re.sub(r"[\ud800-\udfff]", "\ufffd", re.sub(r"\r\n?", "\n", cell.source)), path, number), syntax)
            for number, cell in enumerate(cells, 1)
            if (syntax := _syntax(cell))
        ]
    except Exception as error:  # on a malformed notebook, nbformat raises whatever its code runs into
        raise DocumentError(f"it is not a Jupyter notebook: {error.__cause__ or error}") from None
    for number, cell in enumerate(cells, 1):
        if cell.cell_type not in ("markdown", "code", "raw"):
            raise DocumentError(f"cell {number} has the type {cell.cell_type!r}, and not markdown, code or raw")
    if sum(len(source.text) for source, _ in sources) > limits.FILE_BYTES:
        raise DocumentError(f"its text is larger than the limit of {limits.FILE_BYTES:,} bytes")
    return sources


def _syntax(cell: Any) -> Markup | None:
    """A raw cell that names no format may as well be code that was put aside, so it has to look like LaTeX."""
    if cell.cell_type != "raw":
        is_markdown = cell.cell_type == "markdown" or cell.source.startswith("%%markdown")
        return "markdown" if is_markdown else "latex" if cell.source.startswith("%%latex") else None
    named = str(cell.metadata.get("raw_mimetype") or cell.metadata.get("format") or "").lower()
    if named.endswith(("markdown", "html")) or cell.source.startswith("---"):
        return "markdown"
    looks_like_latex = re.search(
        r"\\(?:begin\{|newcommand|\[|\()|\$\$|\$[^$\n]{0,200}[=\\][^$\n]{0,200}\$", cell.source
    )
    return "latex" if named.endswith("tex") or (not named and looks_like_latex) else None
