"""Reads goals and their hypotheses as one scope, in each of the ways that the notation allows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

from symbolic_it.core.errors import LimitError, ReadError
from symbolic_it.core.terms import Prop, Term
from symbolic_it.meaning.formula import laws
from symbolic_it.meaning.formula.abbreviations import INDEX_LETTERS, Abbreviation, abbreviation
from symbolic_it.meaning.formula.bits import xor_operands
from symbolic_it.meaning.formula.conventions import Conventions
from symbolic_it.meaning.formula.expressions import read_term
from symbolic_it.meaning.formula.inference import infer
from symbolic_it.meaning.formula.letters import mentioned_through
from symbolic_it.meaning.formula.members import family_member
from symbolic_it.meaning.formula.mixtures import is_law
from symbolic_it.meaning.formula.names import is_capital, law_key
from symbolic_it.meaning.formula.processes import sample_means
from symbolic_it.meaning.formula.scope import Choice, Findings, Guess, Pass, Scope, Unmodelled
from symbolic_it.meaning.formula.statements import (
    generalised,
    is_function_of,
    law_label,
    read_condition,
    statement,
)
from symbolic_it.meaning.formula.symbols import Table
from symbolic_it.syntax.formula.layout import Chain
from symbolic_it.syntax.formula.tree import (
    DOTS,
    Group,
    Number,
    Related,
    Row,
    Scripted,
    Syntax,
    head_name,
    is_letter,
    items_of,
    letters_in,
    parts_of,
    whole_name,
)

T = TypeVar("T")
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
        if len(self.chain.members) < 2:
            return None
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
    goals: Sequence[Callable[[Scope], T]],
    written: Sequence[Chain],
    assumptions: Sequence[Assumption],
    conventions: Conventions,
) -> list[Reading[T]]:
    """The readings, the likeliest first. They may repeat one another. The `goals` read the chains `written`."""
    table, definitions = infer_scope(written, assumptions, conventions)
    stated = [assumption for assumption in assumptions if assumption.abbreviation not in definitions]
    readings: list[Reading[T]] = []
    waiting: list[frozenset[Choice]] = [frozenset()]
    for choices in waiting:
        run = Pass(conventions, table, choices, read_term, read_condition, definitions)
        readings.append(_read_once(run, goals, stated))
        waiting += [more for choice in Choice if choice in run.met and (more := choices | {choice}) not in waiting]
        if len(readings) == MAX_READINGS:
            for outcome in readings[0].goals if len(waiting) > MAX_READINGS else ():
                outcome.findings.guesses.append(Guess("readings", "", "the notation can be read in too many ways"))
            break
    return readings


def infer_scope(
    goals: Sequence[Chain], assumptions: Sequence[Assumption], conventions: Conventions
) -> tuple[Table, list[Abbreviation]]:
    """The types of the symbols, and the names that the assumptions define."""

    def defined(table: Table, among: Sequence[Assumption]) -> list[Abbreviation]:
        scope = Scope(Pass(conventions, table, frozenset(), read_term, read_condition), Findings(), is_goal=False)
        for assumption in among:
            scope.run.abbreviations.extend(filter(None, [_defined_by(scope, assumption)]))
        return scope.run.abbreviations

    def types(definitions: list[Abbreviation]) -> Table:
        stated = [c for a in assumptions if a.abbreviation not in definitions for c in (a.chain, *a.conditions)]
        labels = [label for chain in (*goals, *stated) if (label := law_label(chain))]
        run = Pass(conventions, Table(), frozenset(), read_term, read_condition, definitions)
        return infer(run, list(map(_tree, goals)), list(map(_tree, stated)), labels)

    likely = defined(Table(), assumptions)
    table = types(likely)
    # The types may show that what looks like a definition is an equation, such as `p_1 = 0.5` beside `p_i`.
    definitions = defined(table, [assumption for assumption in assumptions if assumption.abbreviation in likely])
    definitions += sample_means(table, [member.tree for chain in goals for member in chain.members], definitions)
    return (table if definitions == likely else types(definitions)), definitions


def _tree(chain: Chain) -> Syntax:
    moduli = [sign.modulus.tree for sign in chain.signs[:1] if sign.modulus]
    related = Related(tuple(member.tree for member in chain.members), tuple(sign.name for sign in chain.signs))
    return Row((related, *moduli), (",",)) if moduli else related


def _read_once(run: Pass, goals: Sequence[Callable[[Scope], T]], stated: Sequence[Assumption]) -> Reading[T]:
    outer = Scope(run, Findings(), is_goal=False)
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
    prop = statement(scope, chain)
    for guess in scope.findings.guesses:
        if guess.code == "type":  # to take `p(0) = p(1)` for `0 = p` would prove too much
            raise Unmodelled(guess.text, chain.members[0].start)
    return generalised(scope, prop, conditions, assumption.fixed)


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
    if laws.is_listed_law(scope, found):
        return found
    if isinstance(body, Group) and isinstance(body.body, Row) and not is_capital(found.stem):
        return None
    key, known = law_key(found.stem), scope.known
    if _is_labelled_law(head) and _is_labelled_law(body):
        return None  # `p_g = p_{data}`
    if known[found.stem].is_indexed and isinstance(parts_of(head).sub, Number):
        return None  # one entry of a family
    is_whole_law = key in known.laws or known.law(key).is_indexed or (found.stem in ("P", "Q") and is_letter(body))
    if is_whole_law and (
        (key in ("p", "q") and found.name == found.stem and not known[found.name].is_number) or found.parameters
    ):
        return None
    if (
        known[found.name].size_of is not None
        or (known[found.name].outcome_of is not None and not found.parameters)
        or head_name(body) == r"\infty"
    ):
        return None
    if found.name in known.outcomes.values() and known[found.name].is_variable and known.has_masses:
        return None  # a variable that has masses of its own cannot be written out
    signatures = [signature for each in known.signatures.values() for signature in each]
    if xor_operands(scope, body) and any(found.name in dict(each.at + each.given) for each in signatures):
        return None  # likewise, where its masses are at numbers
    for other in scope.run.abbreviations:
        if (other.name, len(other.parameters)) == (found.name, len(found.parameters)):
            return None
    uses = mentioned_through(scope, found)
    is_circular = any(
        other.stem in uses and found.stem in other.mentions and other.stem != found.stem
        for other in scope.run.abbreviations
    )
    is_circular |= any(_writes(found, other) and _writes(other, found) for other in scope.run.abbreviations)
    return None if is_circular else found


def _is_labelled_law(tree: Syntax) -> bool:
    label = parts_of(tree).sub
    is_law_letter = is_letter(tree) and law_key(head_name(tree)) in ("p", "q")
    return is_law_letter and label is not None and bool(set(letters_in(label)) - INDEX_LETTERS)


def _writes(definition: Abbreviation, other: Abbreviation) -> bool:
    """Whether the body of one definition has the very name of the other, with its labels."""
    return any(whole_name(part) == other.name for part in definition.body.find(Scripted))
