"""Between offsets in a source and the spans of messages."""

from __future__ import annotations

from symbolic_it.editor.messages import Point, Span
from symbolic_it.syntax.document.model import Formula, Source
from symbolic_it.syntax.tokens import TOKEN


def span_in(source: Source, start: int, end: int) -> Span:
    first, last = source.place(start), source.place(end)
    return Span(source.cell, Point(first.line - 1, first.column - 1), Point(last.line - 1, last.column - 1))


def written_at(formula: Formula, start: int, end: int) -> Span:
    """Where a part of the formula's text was written. For a macro, that is its call."""
    origins = formula.origins[start:end] or formula.span[:1]
    token = TOKEN.match(formula.source.text, max(origins))
    return span_in(formula.source, min(origins), token.end() if token else max(origins))


def whole(formula: Formula) -> Span:
    return span_in(formula.source, *formula.span)


def meets(one: Span, other: Span) -> bool:
    return one.cell == other.cell and one.start <= other.end and other.start <= one.end


def holds(span: Span, cursor: Span) -> bool:
    """Whether the character after the cursor is in the span."""
    return span.cell == cursor.cell and span.start <= cursor.start < span.end
