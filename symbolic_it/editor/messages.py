"""What the language server and its worker tell each other. Lines and columns count code points from 0."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

Severity: TypeAlias = Literal["error", "warning", "information", "hint"]


class Point(NamedTuple):
    line: int
    column: int


class Span(NamedTuple):
    cell: int | None  # counts from 1
    start: Point
    end: Point


@dataclass(frozen=True)
class Finding:
    span: Span
    severity: Severity
    message: str
    code: str | None = None


@dataclass(frozen=True)
class Explanation:
    span: Span
    text: str


@dataclass(frozen=True)
class Action:
    title: str
    sign: Span  # of the step that it is for
    edits: tuple[tuple[Span, str], ...]
    is_fix: bool = True
    is_preferred: bool = False


@dataclass(frozen=True)
class Text:
    """The newest text of a document, which ends the work on the one before. None closes it."""

    uri: str
    revision: int
    path: Path  # whose suffix gives the format
    text: str | None


@dataclass(frozen=True)
class Question:
    number: int
    uri: str
    kind: Literal["explain", "fix", "fix and derive"]
    span: Span


@dataclass(frozen=True)
class Answer:
    number: int
    explanation: Explanation | None = None
    actions: tuple[Action, ...] = ()


@dataclass(frozen=True)
class Findings:
    uri: str
    revision: int
    findings: tuple[Finding, ...]
    is_complete: bool
