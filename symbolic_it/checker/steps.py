"""A document's steps and their verdicts, in reading order."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from symbolic_it.checker.chains import ChainCheck, Judgement, Standing
from symbolic_it.checker.deciding import Decider, Known
from symbolic_it.checker.help import help_for
from symbolic_it.checker.ignoring import with_ignored
from symbolic_it.checker.written_laws import name_written_laws
from symbolic_it.core.results import Code, Result, Step, Verdict
from symbolic_it.meaning import shapes
from symbolic_it.meaning.documents import Compiled, Lost, compile_document
from symbolic_it.meaning.statements import Statement
from symbolic_it.syntax.document.model import Document, Place
from symbolic_it.syntax.settings import Settings


def check_document(
    document: Document, *, settings: Settings, assume: Sequence[str], timeout: float, known: Known | None = None
) -> list[Step]:
    """Raises `ReadError` if one of `assume` cannot be read. `known` keeps verdicts from call to call."""
    return DocumentCheck(document, settings, assume, timeout, known).steps()


class Judged(NamedTuple):
    steps: list[Step]
    standings: dict[int, Standing]  # by position


class DocumentCheck:
    """A compiled document. An entry depends on earlier ones through `standings` alone, so any can be judged first."""

    def __init__(
        self, document: Document, settings: Settings, assume: Sequence[str], timeout: float, known: Known | None = None
    ) -> None:
        self.compiled = compile_document(document, settings, assume)
        name_written_laws(self.compiled.scopes)
        self.decider = Decider(timeout, self.compiled.habits, {} if known is None else known)

    def steps(self) -> list[Step]:
        standings: dict[int, Standing] = {}
        steps: list[Step] = []
        for entry in self.compiled.entries:
            judged = self.judge(entry, standings)
            standings |= judged.standings
            steps += judged.steps
        return steps

    def judge(self, entry: Statement | Lost, standings: Mapping[int, Standing]) -> Judged:
        if isinstance(entry, Lost):
            return Judged([_lost(entry)], {})
        try:
            judgements = _judgements(entry, self.compiled, self.decider, standings)
        except Exception as error:  # a defect of ours must not cost the other formulas their check
            failure = Result(
                verdict=Verdict.UNREAD, reason=f"symbolic-it failed on this formula: {error!r}", code=Code.DEFECT
            )
            judgements = [Judgement(failure)] * len(entry.roles)
        own = {entry.position + k: found.standing for k, found in enumerate(judgements) if found is not None}
        return Judged(with_ignored(list(_steps(entry, judgements)), entry), own)


def _judgements(
    statement: Statement, compiled: Compiled, decider: Decider, standings: Mapping[int, Standing]
) -> list[Judgement | None]:
    found = ChainCheck(statement, compiled, decider, standings).judgements()
    if statement.converse is not None and all(j is None or j.result.verdict is Verdict.PROVED for j in found):
        for back in ChainCheck(statement.converse, compiled, decider, standings).judgements():
            if back is not None and back.result.verdict is not Verdict.PROVED:
                reason = f"it follows, but for the converse: {back.result.reason}"
                return [*found[:-1], replace(back, result=replace(back.result, reason=reason))]
    return found


def _steps(statement: Statement, judgements: Sequence[Judgement | None]) -> Iterator[Step]:
    chain, formula = statement.chain, statement.passage.formula
    for step, judgement in enumerate(judgements):
        if judgement is None:
            continue
        result, error = judgement.result, judgement.error
        if error is not None and (not statement.passage.is_continued or error.text in ("", formula.text)):
            place = formula.place(error.position)
            result = replace(result, reason=f"{result.reason} (line {place.line}, column {place.column})")
        if result.verdict is Verdict.PROVED and judgement.leans_on:
            result = replace(result, reason=f"{result.reason}; given {', '.join(map(str, judgement.leans_on))}")
        left, right = chain.members[step : step + 2]
        sides = (left.text, shapes.sign_text(chain, step), right.text)
        yield _step(replace(judgement, result=result), formula.place(chain.signs[step].start), *sides)


def _lost(lost: Lost) -> Step:
    lead = "this assumption is not read, so nothing is refuted under it: " if lost.is_assumption else ""
    result = Result(verdict=Verdict.UNREAD, reason=lead + lost.error.cause, code=Code.UNREAD)
    return _step(Judgement(result, error=lost.error), lost.place, lost.text, "", "")


def _cause(judgement: Judgement) -> str | None:
    if judgement.result.verdict not in (Verdict.OPEN, Verdict.UNREAD):
        return None
    return judgement.error.cause if judgement.error else judgement.result.reason


def _step(judgement: Judgement, place: Place, lhs: str, relation: str, rhs: str) -> Step:
    return Step(
        **vars(judgement.result),
        **vars(place),
        lhs=lhs,
        relation=relation,
        rhs=rhs,
        leans_on=tuple(map(str, judgement.leans_on)),
        needs=judgement.needs,
        hint=help_for(judgement.result, next(iter(judgement.doubts), None), judgement.error),
        cause=_cause(judgement),
    )
