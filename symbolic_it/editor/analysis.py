"""The work on one text of an open document.

The formulas that an edit changed are judged first. The others keep their last verdicts until the pass in reading order
reaches them, and that pass ends with just what `check` reports.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from symbolic_it.api.checking import file_report
from symbolic_it.checker.chains import Standing
from symbolic_it.checker.fixes import hypothesis_fixes, repair_fixes
from symbolic_it.checker.manuscripts import Manuscript, Site, by_sign
from symbolic_it.core.results import Step, Verdict
from symbolic_it.editor.derived_steps import derived_steps
from symbolic_it.editor.messages import Action, Explanation, Finding, Point, Severity, Span
from symbolic_it.editor.spans import holds, meets, span_in, whole, written_at
from symbolic_it.editor.symbols import symbol_at
from symbolic_it.meaning.outline import Paragraph, Passage, outline_of
from symbolic_it.meaning.statements import Statement
from symbolic_it.render.report_details import SOUND
from symbolic_it.render.report_selection import diagnostics
from symbolic_it.render.report_text import result_text

_SEVERITIES: dict[Verdict, Severity] = {
    Verdict.REFUTED: "error",
    Verdict.CONDITIONAL: "warning",
    Verdict.UNREAD: "information",
    Verdict.OPEN: "hint",
}
_MOST_AHEAD = 20  # statements; a larger change is judged in reading order
_MOST_SITES = 4  # steps of a selection that get actions
_Key = tuple[str, int, int]  # a formula's text, the start of a chain in it, and how often that came before


class _Judged(NamedTuple):
    steps: dict[int, Step]  # both by the number of the sign
    standings: dict[int, Standing]


class Analysis:
    def __init__(self, manuscript: Manuscript, previous: Analysis | None) -> None:
        self.manuscript, self.check, self.path = manuscript, manuscript.check, str(manuscript.path)
        entries = self.check.compiled.entries
        self.statements = {number: entry for number, entry in enumerate(entries) if isinstance(entry, Statement)}
        self.keys = dict(self._keys())
        self.judged: dict[int, _Judged] = {}
        self.standings: dict[int, Standing] = {}
        self._actions: dict[tuple[int, int, bool], list[Action]] = {}
        lost = [entry for entry in entries if not isinstance(entry, Statement)]
        self.report = file_report(manuscript.document, [self.check.judge(entry, {}).steps[0] for entry in lost])
        if previous is not None:
            self.check.decider.cut_short.update(previous.check.decider.cut_short)
            earlier = {previous.keys[number]: judged for number, judged in previous.judged.items()}
            for number, key in self.keys.items():
                if key in earlier:
                    self._note(number, earlier[key])

    def _keys(self) -> Iterator[tuple[int, _Key]]:
        seen: Counter[tuple[str, int]] = Counter()
        for number, statement in self.statements.items():
            written = statement.passage.formula.text, statement.chain.signs[0].start
            yield number, (*written, seen[written])
            seen[written] += 1

    def _note(self, number: int, judged: _Judged) -> None:
        self.judged[number], position = judged, self.statements[number].position
        self.standings |= {position + sign: standing for sign, standing in judged.standings.items()}

    def _judge(self, number: int) -> None:
        statement = self.statements[number]
        steps, standings = self.check.judge(statement, self.standings)
        own = {position - statement.position: standing for position, standing in standings.items()}
        self._note(number, _Judged(by_sign(statement, steps), own))

    def work(self) -> Iterator[bool]:
        """Yields after each statement, whether someone waits for the findings so far."""
        changed = [number for number in self.statements if number not in self.judged]
        if self.judged and len(changed) <= _MOST_AHEAD:
            for number in changed:
                self._judge(number)
            yield True
        for number in self.statements:
            self._judge(number)
            yield False

    def _sites(self, numbers: Iterator[int]) -> Iterator[tuple[Site, Span]]:
        """With the span of each one's sign."""
        for number in numbers:
            statement = self.statements[number]
            formula = statement.passage.formula
            for at, step in self.judged[number].steps.items() if formula.source.path == self.path else ():
                sign = statement.chain.signs[at]
                site = Site(self.manuscript, self.standings, number, statement, at, step)
                yield site, written_at(formula, sign.start, sign.start + len(sign.text))

    def _sites_near(self, span: Span) -> list[tuple[Site, Span]]:
        near = (number for number in self.judged if meets(whole(self.statements[number].passage.formula), span))
        return list(self._sites(near))

    def findings(self) -> tuple[Finding, ...]:
        found = []
        for number, judged in sorted(self.judged.items()):
            if shown := list(diagnostics(list(judged.steps.values()), unchecked=True)):
                spans = {(site.step.line, site.step.column): span for site, span in self._sites(iter([number]))}
                found += [_finding(step, spans[step.line, step.column]) for step in shown if spans]
        for step in self.report.steps:
            if step.path == self.path:
                found.append(_finding(step, _character(step.cell, step.line, step.column)))
        for problem in self.report.problems:
            if problem.path == self.path:
                span = _character(problem.cell, problem.line or 1, problem.column or 1)
                found.append(Finding(span, problem.severity, problem.message))
        return tuple(found)

    @cached_property
    def _passages(self) -> list[Passage]:
        paragraphs = [entry for entry in outline_of(self.manuscript.document.root) if isinstance(entry, Paragraph)]
        return [found for each in paragraphs for found in each.passages if found.formula.source.path == self.path]

    def explain(self, cursor: Span) -> Explanation | None:
        for site, span in self._sites_near(cursor):
            if holds(span, cursor):
                step = site.step
                return Explanation(span, result_text(f"{step.lhs} {step.relation} {step.rhs}", step))
        passage = next((passage for passage in self._passages if holds(whole(passage.formula), cursor)), None)
        return symbol_at(passage, cursor, self.check.compiled.scopes) if passage else None

    def actions(self, span: Span, may_derive: bool) -> Iterator[Action]:
        """For the signs in the span, or else for those on its lines."""
        near = self._sites_near(span)
        lines = Span(span.cell, Point(span.start.line, 0), Point(span.end.line, 1 << 30))
        chosen = [each for each in near if meets(each[1], span)] or [each for each in near if meets(each[1], lines)]
        for site, sign in chosen[:_MOST_SITES]:
            if (key := (site.entry, site.sign, may_derive)) not in self._actions:
                fixes = [*repair_fixes(site), *hypothesis_fixes(site), *(derived_steps(site) if may_derive else ())]
                self._actions[key] = [
                    Action(
                        fix.title,
                        sign,
                        tuple((span_in(fix.source, start, end), text) for start, end, text in fix.changes),
                        is_fix=site.step.verdict not in SOUND,
                        is_preferred=fix.is_certain,
                    )
                    for fix in fixes
                ]
            yield from self._actions[key]


def _character(cell: int | None, line: int, column: int) -> Span:
    return Span(cell, Point(line - 1, column - 1), Point(line - 1, column))


def _finding(step: Step, span: Span) -> Finding:
    """The details are left to the hover, which an editor shows beside this."""
    return Finding(span, _SEVERITIES[step.verdict], f"{step.verdict}: {step.reason}", step.code.value)
