"""What the server for assistants computes, in a worker, and the shapes of its results. Formulas are LaTeX."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, Field

from symbolic_it.core.results import Result, Verdict
from symbolic_it.render.report_text import error_text

_Result = TypeVar("_Result")


class Counterexample(BaseModel):
    values: dict[str, str]
    lhs: str = Field(description="The value of the left side there.")
    rhs: str


class Judgement(BaseModel):
    verdict: Verdict
    reason: str
    code: str
    evidence: str | None = Field(description="Only `certificate` means that the kernel accepted a proof.")
    provided: list[str] = Field(description="The conditions under which the proof holds.")
    holds_if: list[str] = Field(description="Hypotheses under which a conditional claim is proved.")
    counterexample: Counterexample | None
    repair: str | None = Field(description="The claim after the smallest edit that makes it provable.")
    remainder: str | None = Field(description="Of an open claim, the difference between its sides that is left.")
    proof: list[str] = Field(description="The facts that the certificate adds up.")


class Claimed(Judgement):
    read_as: str | None = Field(description="The claim that was judged. Make sure that it is the one you meant.")
    hypotheses: list[str] = Field(description="The assumptions, as they were read.")


class Line(BaseModel):
    relation: str
    expression: str
    reason: str


class Derivation(Claimed):
    lines: list[Line] = Field(description="Each relates the one before to its expression. Empty if none were found.")
    markdown: str | None = Field(description="The whole derivation, typeset.")


class Step(Judgement):
    path: str
    cell: int | None
    line: int
    column: int
    lhs: str
    relation: str
    rhs: str
    leans_on: list[str] = Field(description="The premises and earlier steps that the verdict rests on.")
    needs: list[str] = Field(description="The symbols or words that stand in the way of a verdict.")
    hint: str | None
    ignored: bool = Field(description="The author has silenced it with `it: ignore`.")


class Problem(BaseModel):
    severity: str
    message: str
    path: str
    cell: int | None
    line: int | None


class Report(BaseModel):
    summary: str
    counts: dict[Verdict, int]
    steps: list[Step]
    problems: list[Problem]


def or_its_error(function: Callable[..., _Result], *arguments: object) -> _Result | str:
    """Not every exception survives the way from a worker."""
    try:
        return function(*arguments)
    except Exception as error:
        return error_text(error)


def _as_read(result: Result) -> dict[str, Any]:
    from symbolic_it.render.latex import latex

    claim = result.terms and result.terms.claim
    hypotheses = list(map(latex, claim.hypotheses)) if claim else []
    return result.record() | {"read_as": claim and latex(claim.goal), "hypotheses": hypotheses}


def proved(claim: str, assume: Sequence[str], timeout: float) -> Claimed:
    from symbolic_it.api.proving import prove

    return Claimed(**_as_read(prove(claim, assume, timeout)))


def derived(
    expression: str, to: str | None, in_terms_of: Sequence[str], assume: Sequence[str], timeout: float
) -> Derivation:
    from symbolic_it.api.deriving import derive
    from symbolic_it.render.latex import SIGNS, latex

    found = derive(expression, to, assume, timeout, in_terms_of=in_terms_of)
    lines = [
        Line(relation=SIGNS[line.op], expression=latex(line.term, among=chain.terms), reason=line.reason)
        for chain in (found.worked.chains[-1:] if found.worked else ())
        for line in chain.lines
    ]
    return Derivation(**_as_read(found), lines=lines, markdown=found.render("markdown") if found.worked else None)


def checked(path: Path, text: str | None, assume: Sequence[str], timeout: float, verbose: bool) -> Report:
    from symbolic_it.api.checking import Options, Task, run
    from symbolic_it.render.report_details import SOUND, summary
    from symbolic_it.syntax.document import limits
    from symbolic_it.syntax.settings import find_settings

    if text is None and not path.is_file():
        raise ValueError(f"{path} is not a file")
    if text is not None and len(text) > limits.FILE_BYTES:
        raise ValueError(f"the text is larger than the limit of {limits.FILE_BYTES:,} bytes")
    report = run([Task(path, find_settings(path.parent), text)], Options(tuple(assume), timeout))
    steps = [Step(**step.record()) for step in report.steps if verbose or step.verdict not in SOUND]
    problems = [Problem(**asdict(problem)) for file in report.files for problem in file.problems]
    return Report(summary=summary(report, is_listed=True), counts=report.counts, steps=steps, problems=problems)
