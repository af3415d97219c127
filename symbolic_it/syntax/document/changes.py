"""Changes to the text of a file or a cell, made in the file as it was saved: its line ends and its JSON stay."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from symbolic_it.syntax.document.files import DocumentError
from symbolic_it.syntax.document.model import Source

_CHARACTER = re.compile(r"\r\n|.", re.DOTALL)
_JSON_STRING = re.compile(r'"((?:[^"\\]|\\.)*+)"')
_JSON_CHARACTER = re.compile(r"\\r\\n|\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.")
_CELL_TEXT = re.compile(r'(?<!\\)"source"\s*:\s*')


class Change(NamedTuple):
    start: int
    end: int
    text: str


def changed(text: str, changes: Iterable[Change]) -> str:
    for start, end, new in sorted(changes, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def with_plain_line_ends(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text)


def changed_as_saved(saved: str, source: Source, changes: Sequence[Change]) -> str:
    """`changes` count in the text of `source`, which was read from `saved`. Raises `DocumentError` if it was not."""
    if source.cell is not None:
        return _changed_notebook(saved, source, source.cell, changes)
    start = int(saved.startswith("\ufeff"))
    if with_plain_line_ends(saved[start:]) != source.text:
        raise DocumentError("it changed while it was being checked")
    line_end = re.search(r"\r\n?|\n|\Z", saved)
    spans = [found.span() for found in _CHARACTER.finditer(saved, start)]
    return _at(saved, spans, [(a, b, new.replace("\n", (line_end and line_end[0]) or "\n")) for a, b, new in changes])


def _at(saved: str, spans: Sequence[tuple[int, int]], changes: Iterable[tuple[int, int, str]]) -> str:
    """`spans` say where each character of the source is saved."""
    starts = [*(start for start, _ in spans), spans[-1][1]]
    return changed(saved, [Change(starts[a], spans[b - 1][1] if a < b else starts[a], new) for a, b, new in changes])


def _changed_notebook(saved: str, source: Source, cell: int, changes: Sequence[Change]) -> str:
    escaped = [(a, b, json.dumps(new, ensure_ascii=False)[1:-1]) for a, b, new in changes]
    for spans in _saved_cells(saved, source.text):
        # Several cells may have the same text.
        cells = json.loads(new := _at(saved, spans, escaped)).get("cells", ())
        if len(cells) >= cell and _text_of(cells[cell - 1].get("source")) == changed(source.text, changes):
            return new
    raise DocumentError("it changed while it was being checked, or its format is older than version 4")


def _saved_cells(saved: str, text: str) -> Iterator[list[tuple[int, int]]]:
    for key in _CELL_TEXT.finditer(saved):
        value, end = json.JSONDecoder().raw_decode(saved, key.end())
        if _text_of(value) == text:
            strings = _JSON_STRING.finditer(saved, key.end(), end)
            yield [found.span() for string in strings for found in _JSON_CHARACTER.finditer(saved, *string.span(1))]


def _text_of(value: object) -> str:
    return with_plain_line_ends("".join(map(str, value)) if isinstance(value, list) else str(value))
