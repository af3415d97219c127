"""A notebook as one Markdown text: its prose, its code, and the outputs that were saved with it."""

from __future__ import annotations

import re
import warnings
from base64 import b64encode
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import nbformat

from symbolic_it.handouts.formula_parser import parse
from symbolic_it.handouts.notes.images import Images
from symbolic_it.handouts.notes.markdown_source import as_latex_block
from symbolic_it.syntax.document.files import read_text
from symbolic_it.syntax.document.model import Place

_PICTURES = ("image/png", "image/jpeg", "image/svg+xml", "image/gif")
_TERMINAL_COLOURS = re.compile(r"\x1b\[[0-9;]*[a-zA-Z]")


def notebook_text(path: str, prose: Mapping[int | None, str], images: Images, encoding: str) -> str:
    """`prose` has the text of the cells that the checker read, by their numbers."""
    with warnings.catch_warnings(action="ignore"):
        cells = nbformat.convert(nbformat.reader.reads(read_text(Path(path), encoding)), 4).cells
    parts: list[str] = []
    for number, cell in enumerate(cells, 1):
        if number in prose:
            text = re.sub(r"\A%%\w+", "", prose[number])
            for name, forms in cell.get("attachments", {}).items():
                text = text.replace(f"attachment:{name}", _attach(forms, images))
            is_latex = cell.source.startswith("%%latex") or (cell.cell_type == "raw" and "\\" in text and number > 1)
            parts.append(as_latex_block(text) if is_latex else text)
        else:
            parts.append(images.slots.listing(cell.source))
            parts += _outputs(cell, Place(1, 1, number, path), images)
    return "\n\n".join(parts)


def _attach(forms: Mapping[str, str], images: Images) -> str:
    address = f"attachment-{len(images.attached)}"
    for kind in _PICTURES:
        if kind in forms:
            data = b64encode(forms[kind].encode()).decode() if "svg" in kind else forms[kind]
            images.attached.setdefault(address, f"data:{kind};base64,{data}")
    return address


def _outputs(cell: Any, place: Place, images: Images) -> Iterator[str]:
    slots = images.slots
    for output in cell.get("outputs", ()):
        forms = output.get("data", {})
        text = output.get("text") or forms.get("text/plain") or f"{output.get('ename', '')} {output.get('evalue', '')}"
        if any(kind in forms for kind in _PICTURES):
            yield f"![]({_attach(forms, images)})"
        elif "text/latex" in forms:
            yield slots.display(parse(forms["text/latex"].strip().strip("$")))
        elif forms and re.fullmatch(r"\s*(<[^\n]*>)?\s*", text) and len(forms) > ("text/plain" in forms):
            yield slots.inline(slots.gap(place, "an interactive output", "nothing is run"))
        else:
            yield slots.listing(_TERMINAL_COLOURS.sub("", text))
