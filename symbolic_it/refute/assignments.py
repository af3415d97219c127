"""A counterexample's model as exact terms, for programs. `refute.display` writes it for people."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.results import Assignment, JointTable
from symbolic_it.core.terms import BASE, Alphabet, Apply, Law, RandomVariable, Size, Term, Var, as_term
from symbolic_it.refute.arithmetic import placeholder
from symbolic_it.refute.binders import reads_only_masses
from symbolic_it.refute.display import outcomes_are_numbers
from symbolic_it.refute.errors import NoValue
from symbolic_it.refute.laws import Joint
from symbolic_it.refute.model import Model
from symbolic_it.refute.scope import Scope
from symbolic_it.refute.value_terms import exact_term
from symbolic_it.refute.values import Value


def assignment_of(model: Model) -> Assignment:
    """Densities, and numbers that are known only by an enclosure, are left out."""
    values, tables = dict(_formulas(model)), []
    for term, value in _numbers(model):
        with suppress(NoValue):
            values[term] = exact_term(value)
    if BASE in model.built:
        values[BASE] = model.base
    for key, joint in list(model.built.items()):
        if isinstance(joint, Joint) and joint.columns and not any(c.alphabet.continuous for c in joint.columns):
            with suppress(NoValue):
                name, parameters = key[1]  # type: ignore[index]
                law = Law(name, tuple(exact_term(model.indices[index]) for index in parameters))
                tables.append(_table(law, joint, Scope(model)))
    return Assignment(values, tuple(tables))


def _numbers(model: Model) -> Iterator[tuple[Term, Value]]:
    scope, styles = Scope(model), {call.name: call.style for call in model.problem.all(Apply)}
    for knob in list(model.drawn):
        with suppress(NoValue):
            if knob.kind == "letter" and knob.owner in model.problem.all(Var):
                yield knob.owner, scope.value(knob.owner)
            elif knob.kind == "outcome" and knob.owner in model.problem.all(Var):
                value, alphabet = scope.value(knob.owner), knob.owner.sort
                place = scope.space(alphabet).locate(value) if _are_labels(alphabet, model) else None
                yield knob.owner, value if place is None else fmpq(place + 1)
            elif knob.kind == "entry" and knob.owner in styles:
                at = tuple(exact_term(model.indices[index]) for index in knob.place)
                yield Apply(knob.owner, at, styles[knob.owner]), model.drawn[knob]
    for term, body in [*model.problem.defined.items(), *((size, size) for size in model.problem.all(Size))]:
        with suppress(NoValue):
            yield term, scope.finite(body)


def _are_labels(alphabet: Alphabet, model: Model) -> bool:
    """Such outcomes are numbered from 1, as those of a list are."""
    problem = model.problem
    named = any(law.variable.alphabet == alphabet for law in problem.families)
    plain = all(
        reads_only_masses(var, tree)
        for tree in (*problem.subjects, *problem.hypotheses)
        for var in free_vars(tree)
        if var.sort == alphabet
    )
    return plain and not (named or alphabet.continuous or outcomes_are_numbers(alphabet, model))


def _outcomes(alphabet: Alphabet, scope: Scope) -> tuple[Term, ...]:
    points = scope.space(alphabet).points
    return tuple(
        map(as_term, range(1, len(points) + 1)) if _are_labels(alphabet, scope.model) else map(exact_term, points)
    )


def _formulas(model: Model) -> Iterator[tuple[Term, Term]]:
    """Of the functions that have one formula for all their arguments."""
    for key, body in model.built.items():
        if isinstance(key, tuple) and key[0] == "formula" and set(key[2]) == {None}:
            letters = tuple(Var("t" + "'" * place) for place in range(len(key[2])))
            yield Apply(key[1], letters), substitute(body, {placeholder(n): var for n, var in enumerate(letters)})


def _table(law: Law, joint: Joint, scope: Scope) -> JointTable:
    columns = sorted(joint.columns, key=lambda column: column.name)
    outcomes = tuple(_outcomes(column.alphabet, scope) for column in columns)
    masses = {row: exact_term(mass) for row, mass in joint.marginal(tuple(columns)).items()}
    return JointTable(law, tuple(RandomVariable(*column) for column in columns), outcomes, masses)
