"""The way in: statements and their premises, as they are written, to propositions in each of their readings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import Definition, relation
from symbolic_it.core.errors import ReadError
from symbolic_it.core.terms import INFINITY, Mass, Prop, Sort, Term, Var
from symbolic_it.meaning.formula.conventions import Conventions
from symbolic_it.meaning.formula.matrices.claims import MatrixReading, matrix_readings
from symbolic_it.meaning.formula.readings import Assumption, Outcome, attempt, infer_scope, read_scope
from symbolic_it.meaning.formula.readings import Reading as _Pass
from symbolic_it.meaning.formula.scope import Findings, Scope
from symbolic_it.meaning.formula.scope import Guess as Guess
from symbolic_it.meaning.formula.statements import statement
from symbolic_it.meaning.formula.symbols import Table
from symbolic_it.syntax.document.model import LetterKind
from symbolic_it.syntax.formula.layout import Chain


@dataclass(frozen=True)
class Elaborated:
    """One goal or premise: its proposition, or why it has none."""

    prop: Prop | None
    error: ReadError | None = None
    guesses: tuple[Guess, ...] = ()
    functions: tuple[str, ...] = ()  # those that it applies, and that nothing defines or declares
    definitions: tuple[Assumption, ...] = ()  # those that it uses, whether they are written out in it or not
    lists: tuple[str, ...] = ()  # the laws and sets that it takes from `Conventions.written_out`


@dataclass(frozen=True)
class Usage:
    """What the formulas showed of their letters, which later formulas may take for granted."""

    laws: frozenset[str]  # letters that stand for a whole law, as in `H(p)`
    indexed_laws: frozenset[str]  # those whose masses are written `p_i`
    numbers: frozenset[str]
    counts: frozenset[str]
    probabilities: frozenset[str]  # the `p` of the binary entropy `H(p)`
    measure_base: Term | None  # None if they have no measure


@dataclass(frozen=True)
class Reading:
    goals: tuple[Elaborated, ...]
    premises: Mapping[Assumption, Elaborated]  # without those that define a name
    definitions: Mapping[Assumption, Definition]  # of the names that some goal or premise keeps
    implied: tuple[Prop, ...]  # hypotheses that the notation itself makes
    index_ranges: Mapping[Var, tuple[Prop, ...]]  # a free index lies within the limits of its family's sums
    usage: Usage
    table: Table  # the type of each symbol
    customary: tuple[Prop, ...] = ()  # hypotheses that nothing states, which a proof must list
    named_lengths: tuple[Prop, ...] = ()  # it must list these too, though they are built into the goal


def elaborate(goals: Sequence[Chain], premises: Sequence[Assumption], conventions: Conventions) -> list[Reading]:
    """The readings, the likeliest first. All the formulas share one meaning of each letter."""
    readers = [partial(statement, chain=goal) for goal in goals]
    readings = [_reading(found) for found in read_scope(readers, goals, premises, conventions)]
    plain, with_matrices = readings[0], []
    for step, found in enumerate(matrix_readings(goals, premises, conventions)):
        goal = plain.goals[step]
        if isinstance(found, ReadError) and goal.error is not None and goal.error.code == "matrix":
            readings = [_with_goal(reading, step, Elaborated(None, found)) for reading in readings]
        elif isinstance(found, list) and _needs_matrices(goal, found[0]):
            readings = [_with_goal(reading, step, _ELSEWHERE) for reading in readings]
            with_matrices += [_matrix_reading(plain, step, each) for each in found]
    return [*readings, *with_matrices]


def _needs_matrices(plain: Elaborated, found: MatrixReading) -> bool:
    if plain.prop is not None and plain.prop.has(Mass) and found.only_passes_arrays:
        return False  # as in `p(\mathbf{X} | \mathbf{Z})`, where they are outcomes like any other
    return plain.prop is None or bool(plain.guesses) or found.has_matrix


_ELSEWHERE = Elaborated(None)  # another reading has this goal


def _with_goal(reading: Reading, step: int, goal: Elaborated) -> Reading:
    return replace(reading, goals=(*reading.goals[:step], goal, *reading.goals[step + 1 :]))


def _matrix_reading(plain: Reading, step: int, found: MatrixReading) -> Reading:
    """Each goal with matrices has readings of its own, as its shapes may fail to fit while those of others do."""
    premises = {assumption: _elaborated(outcome) for assumption, outcome in found.premises.items()}
    others = (_ELSEWHERE,) * len(plain.goals)
    reading = Reading(others, premises, {}, found.implied, {}, plain.usage, plain.table, found.assumed, found.lengths)
    return _with_goal(reading, step, _elaborated(Outcome(found.goal, None, found.findings)))


def evident_types(chain: Chain, said_continuous: bool | None = None) -> Mapping[str, LetterKind]:
    """The vectors, matrices, sets, events and continuous variables that one formula shows beyond doubt."""
    table, _ = infer_scope([chain], (), Conventions(document=True, continuous=said_continuous))
    variables = {*table.variables, *table.outcomes.values()}
    continuous = {name: LetterKind.CONTINUOUS for name in variables if table[name].is_continuous}
    return {name: found.declared for name, found in table.types.items() if found.declared} | continuous


def _usage(scope: Scope) -> Usage:
    table, types = scope.known, scope.known.types.items()
    return Usage(
        frozenset(name for name, law in table.laws.items() if law.is_whole),
        frozenset(name for name, law in table.laws.items() if law.is_indexed),
        frozenset(name for name, found in types if found.is_number),
        frozenset(name for name, found in types if found.sort == Sort.COUNT),
        frozenset(name for name, found in types if found.is_probability and found.is_number),
        scope.but(is_goal=True).measure_base if table.has_measure else None,
    )


def _reading(found: _Pass[Prop]) -> Reading:
    scope, run = found.scope, found.scope.run
    props = [outcome.value for outcome in (*found.goals, *found.hypotheses.values()) if outcome.value is not None]
    ranges = {var: _index_range(scope, var) for prop in props for var in free_vars(prop)}
    return Reading(
        tuple(map(_elaborated, found.goals)),
        {assumption: _elaborated(outcome) for assumption, outcome in found.hypotheses.items()},
        {name.origin: made for name, (made, _) in run.definitions.items() if isinstance(name.origin, Assumption)},
        tuple(run.implied),
        {var: bounds for var, bounds in ranges.items() if bounds},
        _usage(scope),
        scope.known,
    )


def _elaborated(outcome: Outcome[Prop]) -> Elaborated:
    findings: Findings = outcome.findings
    origins = [name.origin for name in findings.abbreviations]
    return Elaborated(
        outcome.value,
        outcome.error,
        tuple(findings.guesses),
        tuple(dict.fromkeys(findings.functions)),
        tuple(origin for origin in origins if isinstance(origin, Assumption)),
        tuple(findings.lists),
    )


def _index_range(scope: Scope, var: Var) -> tuple[Prop, ...]:
    ends = scope.range_of(var.name) if var.sort == Sort.INTEGER else None
    if ends is None:
        return ()
    low, high = (attempt(scope, partial(Scope.term, tree=end)).value for end in ends)
    if low is None or high is None or var in free_vars(low) | free_vars(high):
        return ()
    return (relation(low, "<=", var), *([] if high == INFINITY else [relation(var, "<=", high)]))
