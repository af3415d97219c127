"""Sequences that are independent, identical, Markov or stationary by the way that their joint law is built."""

from __future__ import annotations

from collections.abc import Hashable

from flint import fmpq

from symbolic_it.core.sequences import Process
from symbolic_it.core.terms import INFINITY
from symbolic_it.refute.errors import Unsure
from symbolic_it.refute.infinities import compare
from symbolic_it.refute.laws import Column, Lineage
from symbolic_it.refute.scope import Scope, meaning_of

_ALIKE = {"identical", "stationary"}


def _place(column: Column) -> tuple[str, int] | None:
    name, _, index = column.name.rpartition("_")
    return (name, int(index)) if index.lstrip("-").isdigit() else None


def _processes(law: Hashable, name: str, scope: Scope) -> list[Process]:
    letter, parameters = law if isinstance(law, tuple) else (law, ())
    named = [process for process in scope.model.problem.processes if process.variable.name == name]
    return [process for process in named if process.holds_under(str(letter), len(parameters))]


def _kinds(processes: list[Process], index: int, scope: Scope) -> set[str]:
    def covers(process: Process) -> bool:
        span, at = process.span, fmpq(index)
        return span is None or (
            compare(scope.finite(span.low), at) <= 0
            and (span.high == INFINITY or compare(at, scope.finite(span.high)) <= 0)
        )

    return {process.kind for process in processes if covers(process)}


def common_column(law: Hashable, column: Column, scope: Scope) -> Column | None:
    """The plain variable whose law this member has."""
    lineage = lineage_of(law, column, scope)
    return lineage.common if lineage else None


def lineage_of(law: Hashable, column: Column, scope: Scope) -> Lineage | None:
    if not scope.model.problem.processes or (place := _place(column)) is None:
        return None
    (name, index), processes = place, _processes(law, place[0], scope)
    if not (kinds := _kinds(processes, index, scope)):
        return None
    if index < 0:
        raise Unsure
    before = _kinds(processes, index - 1, scope) if index else set()
    is_linked = bool(before & _ALIKE if kinds & _ALIKE else before) and all(p.kind != "independent" for p in processes)
    previous = Column(f"{name}_{index - 1}", column.alphabet) if is_linked else None
    return Lineage(previous, Column(name, column.alphabet) if kinds & _ALIKE else None)


@meaning_of(Process)
def _process(prop: Process, scope: Scope) -> bool:
    """Only as a hypothesis, which the model was built to meet unless something else was dictated to it."""
    model, name = scope.model, prop.variable.name
    pinned = [column for _, at, given in model.pins for column, _ in (*at, *given)]
    named = [law.variable for law in model.problem.families if law.variable.name == name and law.variable.index]
    if prop not in model.problem.processes or named or any((_place(c) or ("",))[0] == name for c in pinned):
        raise Unsure
    return True
