"""Opens a document in the format that its name says."""

from __future__ import annotations

import warnings
from pathlib import Path

from symbolic_it.syntax.document import limits
from symbolic_it.syntax.document.collector import Collector
from symbolic_it.syntax.document.files import DocumentError, read_text
from symbolic_it.syntax.document.markdown import scan_markdown
from symbolic_it.syntax.document.model import Document, Markup, Source
from symbolic_it.syntax.document.tex import scan_tex
from symbolic_it.syntax.settings import Settings

MARKUP: dict[str, Markup] = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd", ".myst", ".ipynb"), "markdown"),
    **dict.fromkeys((".tex", ".ltx", ".latex"), "latex"),
    ".txt": "plain",
}
_DEFAULTS = Settings()


def load_document(path: Path, settings: Settings = _DEFAULTS) -> Document:
    return scan_text(read_text(path), path.suffix, str(path), settings)


def scan_text(text: str, suffix: str = ".md", path: str = "", settings: Settings = _DEFAULTS) -> Document:
    """A suffix that names no other format means plain text."""
    collector, suffix = Collector(settings), suffix.lower()
    markup = MARKUP.get(suffix, "plain")
    for source in _cells(text, path) if suffix == ".ipynb" else [Source(text, path)]:
        collector.sources.append(source)
        if markup == "latex":
            scan_tex(source, collector)
        else:
            scan_markdown(source, collector, plain=markup == "plain")
            collector.passages.append("\n\n")
    return collector.document(path, markup)


def _cells(text: str, path: str) -> list[Source]:
    import nbformat  # late: it costs more than checking a page

    try:
        # Not `nbformat.reads`, which validates: a flaw in a cell's metadata is no reason to leave its formulas unread.
        with warnings.catch_warnings(action="ignore"):
            cells = nbformat.convert(nbformat.reader.reads(text), 4).cells
        sources = [
            Source(cell.source.replace("\r\n", "\n").replace("\r", "\n"), path, number)
            for number, cell in enumerate(cells, 1)
            if cell.cell_type == "markdown" or cell.source.startswith(("%%latex", "%%markdown"))
        ]
    except Exception as error:  # on a malformed notebook, nbformat raises whatever its code runs into
        raise DocumentError(f"it is not a Jupyter notebook: {error.__cause__ or error}") from None
    if sum(len(source.text) for source in sources) > limits.FILE_BYTES:
        raise DocumentError(f"its text is larger than the limit of {limits.FILE_BYTES:,} bytes")
    return sources
