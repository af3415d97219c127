"""Marks the steps that `it: ignore` silences. They keep their verdicts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from symbolic_it.core.results import Step, by_diagnostic
from symbolic_it.meaning.statements import Statement
from symbolic_it.syntax.document.model import Directive, Formula


def with_ignored(steps: Sequence[Step], statement: Statement) -> list[Step]:
    """The two steps of a mistyped line are silenced together."""
    passage, chain = statement.passage, statement.chain
    if not passage.ignores:
        return list(steps)
    earlier = statement.position - passage.position
    places = [passage.formula.place(sign.start) for sign in chain.signs]
    numbers = {(place.line, place.column): number for number, place in enumerate(places, earlier + 1)}
    marked: list[Step] = []
    for group in by_diagnostic(steps):
        is_ignored = any(
            _silences(directive, step, numbers[step.line, step.column], passage.formula)
            for directive in passage.ignores
            for step in group
        )
        marked += [replace(step, ignored=is_ignored) for step in group]
    return marked


def _silences(directive: Directive, step: Step, number: int, formula: Formula) -> bool:
    if _stands_within(directive, formula) and not directive.lasts and directive.place.line != step.line:
        return False
    return not directive.targets or not {str(number), step.code}.isdisjoint(directive.targets)


def _stands_within(directive: Directive, formula: Formula) -> bool:
    start, place = formula.source.place(formula.span[0]), directive.place
    is_later = (place.line, place.column) > (start.line, start.column)
    return is_later and (place.path, place.cell) == (start.path, start.cell)
