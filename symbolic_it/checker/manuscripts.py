"""A document together with its text, so that a change can be tried before anyone is offered it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from symbolic_it.checker.chains import Standing
from symbolic_it.checker.deciding import Known
from symbolic_it.checker.steps import DocumentCheck
from symbolic_it.core.results import Step
from symbolic_it.meaning.statements import Statement
from symbolic_it.syntax.document.changes import Change, changed, changed_as_saved
from symbolic_it.syntax.document.files import real
from symbolic_it.syntax.document.load import scan_text
from symbolic_it.syntax.document.model import Document, Source
from symbolic_it.syntax.settings import Settings


@dataclass(frozen=True, eq=False)
class Manuscript:
    text: str
    path: Path
    settings: Settings
    assume: Sequence[str]
    timeout: float
    known: Known
    drafts: Mapping[Path, str] = field(default_factory=dict)  # of the files that it inputs

    @cached_property
    def document(self) -> Document:
        return scan_text(self.text, self.path.suffix, str(self.path), self.settings, self.drafts)

    @cached_property
    def check(self) -> DocumentCheck:
        return DocumentCheck(self.document, self.settings, self.assume, self.timeout, self.known)

    def changed(self, source: Source, changes: Sequence[Change]) -> Manuscript:
        if source.path == str(self.path):
            return replace(self, text=changed_as_saved(self.text, source, changes))
        return replace(self, drafts={**self.drafts, real(source.path): changed(source.text, changes)})

    def signs(self, entry: int, standings: Mapping[int, Standing]) -> dict[int, Step]:
        """The steps of an entry, by the number of their sign in its chain."""
        statement = self.check.compiled.entries[entry]
        return (
            by_sign(statement, self.check.judge(statement, standings).steps) if isinstance(statement, Statement) else {}
        )


def by_sign(statement: Statement, steps: Sequence[Step]) -> dict[int, Step]:
    """A sign that joins nothing has no step."""
    chain, waiting, found = statement.chain, list(steps), {}
    for number in range(len(chain.signs)):
        place = statement.passage.formula.place(chain.signs[number].start)
        if waiting and (waiting[0].line, waiting[0].column) == (place.line, place.column):
            found[number] = waiting.pop(0)
    return found


class Site(NamedTuple):
    """One step of a manuscript whose earlier entries are judged."""

    manuscript: Manuscript
    standings: Mapping[int, Standing]
    entry: int
    statement: Statement
    sign: int
    step: Step
