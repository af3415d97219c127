"""The texts that an editor has open, with positions in the units that it counts in."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from lsprotocol import types as lsp
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from symbolic_it.editor.messages import Point
from symbolic_it.syntax.document.changes import with_plain_line_ends

_SUFFIXES = {"latex": ".tex", "tex": ".tex", "plaintex": ".tex", "quarto": ".qmd", "rmd": ".Rmd", "plaintext": ".txt"}
_OWN_FORMAT = (".md", ".markdown", ".mdx", ".myst", ".qmd", ".rmd", ".tex", ".sty", ".cls", ".rnw", ".txt")


class Buffer:
    """A file or a cell."""

    def __init__(self, item: lsp.TextDocumentItem, codec: PositionCodec) -> None:
        self.uri, self.version, self.language, self.codec = item.uri, item.version, item.language_id, codec
        self.lines = with_plain_line_ends(item.text).split("\n")

    @property
    def text(self) -> str:
        return "\n".join(self.lines).removeprefix("\ufeff")

    def change(self, version: int, changes: Sequence[lsp.TextDocumentContentChangeEvent]) -> None:
        self.version = version
        for change in changes:
            new = with_plain_line_ends(change.text)
            if isinstance(change, lsp.TextDocumentContentChangePartial):
                start, end = self._point(change.range.start), self._point(change.range.end)
                joined = self.lines[start.line][: start.column] + new + self.lines[end.line][end.column :]
                self.lines[start.line : end.line + 1] = joined.split("\n")
            else:
                self.lines = new.split("\n")

    def _point(self, position: lsp.Position) -> Point:
        if position.line >= len(self.lines):
            return Point(len(self.lines) - 1, len(self.lines[-1]))
        ends = accumulate(map(self.codec.client_num_units, self.lines[position.line]))
        return Point(position.line, sum(end <= position.character for end in ends))

    def _mark(self, line: int) -> int:
        """Some editors leave a byte order mark in the text."""
        return int(line == 0 and self.lines[0].startswith("\ufeff"))

    def point(self, position: lsp.Position) -> Point:
        line, column = self._point(position)
        return Point(line, column - self._mark(line))

    def range(self, *points: Point) -> lsp.Range:
        lines = [min(point.line, len(self.lines) - 1) for point in points]
        before = (
            self.lines[line][: point.column + self._mark(line)] for line, point in zip(lines, points, strict=True)
        )
        return lsp.Range(*map(lsp.Position, lines, map(self.codec.client_num_units, before)))


@dataclass
class OpenDocument:
    uri: str
    buffers: list[Buffer]  # one, or the cells of a notebook
    is_notebook: bool = False
    revision: int = 0
    is_settled: bool = False  # the findings on this revision are complete
    deaths: int = 0  # of the worker, while it was not
    published: dict[str, list[lsp.Diagnostic]] = field(default_factory=dict)

    @property
    def path(self) -> Path:
        """One that was never saved, or whose name says no format, has that of the editor's language."""
        path = Path(to_fs_path(self.uri) or "untitled")
        if self.is_notebook:
            return path.with_suffix(".ipynb")
        is_named = path.suffix.lower() in _OWN_FORMAT
        return path if is_named else path.with_suffix(_SUFFIXES.get(self.buffers[0].language, ".md"))

    @property
    def text(self) -> str:
        if not self.is_notebook:
            return re.sub("[\ud800-\udfff]", "\ufffd", self.buffers[0].text)
        kinds = ["markdown" if cell.language == "markdown" else "code" for cell in self.buffers]
        cells = [
            {"cell_type": kind, "metadata": {}, "source": cell.text}
            for kind, cell in zip(kinds, self.buffers, strict=True)
        ]
        return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})

    def buffer(self, cell: int | None) -> Buffer:
        return self.buffers[(cell or 1) - 1]

    def cell_of(self, buffer: Buffer) -> int | None:
        return self.buffers.index(buffer) + 1 if self.is_notebook else None
