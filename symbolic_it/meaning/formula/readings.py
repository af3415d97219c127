"""Reads goals and their hypotheses as one scope, in each of the ways that the notation allows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.core.terms import Prop, Term
from symbolic_it.meaning.formula import laws
from symbolic_it.meaning.formula.abbreviations import Abbreviation, abbreviation
from symbolic_it.meaning.formula.expressions import read_term
from symbolic_it.meaning.formula.facts import Conventions, Facts
from symbolic_it.meaning.formula.letters import mentioned_through
from symbolic_it.meaning.formula.members import family_member
from symbolic_it.meaning.formula.mixtures import is_law
from symbolic_it.meaning.formula.scope import Choice, Findings, Pass, Scope, is_capital
from symbolic_it.meaning.formula.statements import generalised, is_function_of, read_condition, statement
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import DOTS, Group, Number, Row, Syntax, head_name, is_letter, items_of, parts_of

T = TypeVar("T")
MAX_PASSES = 7
MAX_READINGS = 8


@dataclass(frozen=True, eq=False)
class Assumption:
    chain: Chain
    conditions: tuple[Chain, ...] = ()
    base: Term | None = None  # of its measures, if not that of the goals
    may_define: bool = True
    fixed: frozenset[str] = frozenset()  # letters that are about one value here, however generic they look

    @cached_property
    def sides(self) -> list[Syntax]:
        """Of an equation, with the name first."""
        return [member.tree for member in self.chain.members[:: -1 if self.chain.signs[0].name == "=:" else 1]]

    @cached_property
    def abbreviation(self) -> Abbreviation | None:
        return abbreviation(self.sides[0], self.sides[1], self.base, self)


@dataclass(frozen=True)
class Outcome(Generic[T]):
    """One goal or hypothesis: its value, or why it has none."""

    value: T | None
    error: ReadError | None
    findings: Findings


@dataclass(frozen=True)
class Reading(Generic[T]):
    goals: list[Outcome[T]]
    hypotheses: dict[Assumption, Outcome[Prop]] = field(default_factory=dict)  # without the definitions
    scope: Scope = None  # type: ignore[assignment]


def read_scope(
    goals: Sequence[Callable[[Scope], T]], assumptions: Sequence[Assumption], conventions: Conventions
) -> list[Reading[T]]:
    """The readings, the likeliest first. They may repeat one another."""
    readings: list[Reading[T]] = []
    waiting: list[frozenset[Choice]] = [frozenset()]
    known = Facts()
    for choices in waiting:
        for _ in range(MAX_PASSES):
            run = Pass(conventions, known, choices, read_term, read_condition)
            reading = _read_once(run, goals, assumptions)
            if run.seen == known:
                break
            known = run.seen
        else:
            for outcome in reading.goals:
                outcome.findings.doubts.append("it is not clear what its letters stand for")
        readings.append(reading)
        waiting += [more for choice in Choice if choice in run.met and (more := choices | {choice}) not in waiting]
        if len(readings) == MAX_READINGS:
            if len(waiting) > MAX_READINGS:
                for outcome in readings[0].goals:
                    outcome.findings.doubts.append("the notation can be read in too many ways")
            break
    return readings


def _read_once(run: Pass, goals: Sequence[Callable[[Scope], T]], assumptions: Sequence[Assumption]) -> Reading[T]:
    outer = Scope(run, Findings(), is_goal=False)
    stated = []
    for assumption in assumptions:
        found = _defined_by(outer, assumption)
        run.abbreviations.append(found) if found is not None else stated.append(assumption)
    outcomes = [attempt(Scope(run, Findings()), goal) for goal in goals]
    hypotheses = {
        assumption: attempt(
            Scope(run, Findings(), assumption.base, is_goal=False),
            lambda scope, a=assumption: _hypothesis(scope, a),  # type: ignore[misc]
        )
        for assumption in stated
    }
    return Reading(outcomes, hypotheses, outer)


def _hypothesis(scope: Scope, assumption: Assumption) -> Prop:
    chain = assumption.chain
    conditions = (*assumption.conditions, *([chain] if chain.lead == "exists" else []))
    return generalised(scope, statement(scope, chain), conditions, assumption.fixed)


def attempt(scope: Scope, read: Callable[[Scope], T]) -> Outcome[T]:
    try:
        return Outcome(read(scope), None, scope.findings)
    except ReadError as error:
        return Outcome(None, error, scope.findings)
    except LimitError as error:
        return Outcome(None, ReadError(str(error)), scope.findings)
    except RecursionError:
        return Outcome(None, ReadError("the formula nests too deep"), scope.findings)


def _defined_by(scope: Scope, assumption: Assumption) -> Abbreviation | None:
    """The name that an assumption defines, unless it is better kept as an equation."""
    chain = assumption.chain
    if not assumption.may_define or len(chain.signs) != 1 or chain.signs[0].name not in ("=", ":=", "=:"):
        return None
    if any(member.error for member in chain.members) or any(other.signs for other in assumption.conditions):
        return None
    (head, body), found = assumption.sides, assumption.abbreviation
    if any(other.lead == "exists" for other in (chain, *assumption.conditions)):
        return None
    if found is not None and not assumption.fixed.isdisjoint(map(head_name, found.parameters)):
        return None
    if found is None or family_member(body, is_letter(head) and is_law(scope, head)) is not None:
        return None
    if (DOTS in items_of(body) and len(items_of(body)) == 3) or is_function_of(scope, head, body):
        return None
    if isinstance(body, Group) and isinstance(body.body, Row) and not is_capital(found.stem):
        return None
    key, known = laws.law_key(found.stem), scope.known
    if found.stem in known.families and isinstance(parts_of(head).sub, Number):
        return None  # one entry of a family
    is_whole_law = key in known.laws or key in known.indexed_laws or (found.stem in ("P", "Q") and is_letter(body))
    if is_whole_law and (
        (key in ("p", "q") and found.name == found.stem and found.name not in known.bare) or found.parameters
    ):
        return None
    if (
        found.name in known.sizes
        or (found.name in known.outcomes and not found.parameters)
        or head_name(body) == r"\infty"
    ):
        return None
    if found.name in known.outcomes.values() and found.name in known.variables and known.shapes:
        return None  # a variable that has masses of its own cannot be written out
    for other in scope.run.abbreviations:
        if (other.name, len(other.parameters)) == (found.name, len(found.parameters)):
            return None
    uses = mentioned_through(scope, found)
    is_circular = any(
        other.stem in uses and found.stem in other.mentions and other.stem != found.stem
        for other in scope.run.abbreviations
    )
    return None if is_circular else found
