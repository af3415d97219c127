"""The values of entropies, divergences and expectations, straight from the masses."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence

from symbolic_it.core.terms import (
    Alphabet,
    Covariance,
    CrossEntropy,
    Divergence,
    E,
    Entropy,
    Expectation,
    Information,
    Law,
    LawEntropy,
    RandomVariable,
    Term,
    Transformed,
    Var,
    Variable,
)
from symbolic_it.refute import infinities, values
from symbolic_it.refute.allowed_zeros import SoftLog
from symbolic_it.refute.arithmetic import in_base
from symbolic_it.refute.binders import over, reads_only_masses
from symbolic_it.refute.closed_functions import Form, Span, Split
from symbolic_it.refute.errors import Undefined, Unsure
from symbolic_it.refute.infinities import INFINITE, Void, log_of_ratio, negate, weigh
from symbolic_it.refute.laws import Cells, Column, Joint
from symbolic_it.refute.masses import cells_of, columns_of, family_mass, family_of, joint_of, outcomes_of
from symbolic_it.refute.scope import Scope, meaning_of
from symbolic_it.refute.values import ONE, ZERO, Value, sign


def _average(variables: Sequence[Var], weight: Term, body: Term, scope: Scope) -> Value:
    if not variables:
        return weigh(scope.value(weight), scope.value(body))
    var, *rest = variables
    if not isinstance(var.sort, Alphabet):
        raise Unsure
    stepwise = var.sort.continuous and reads_only_masses(var, weight) and reads_only_masses(var, body)
    return over(var.sort, lambda x: _average(rest, weight, body, scope.bind((var,), (x,))), scope, stepwise=stepwise)


@meaning_of(LawEntropy, CrossEntropy, Divergence)
def _of_laws(term: LawEntropy | CrossEntropy | Divergence, scope: Scope) -> Value:
    arg = term.p / term.q if isinstance(term, Divergence) else term.p if isinstance(term, LawEntropy) else term.q
    natural = _average(term.vars, term.p, SoftLog(arg, E), scope)
    return in_base(natural if isinstance(term, Divergence) else negate(natural), term.base, scope)


@meaning_of(Expectation)
def _expectation(term: Expectation, scope: Scope) -> Value:
    return _average(term.vars, term.p, term.body, scope)


@meaning_of(Covariance)
def _covariance(term: Covariance, scope: Scope) -> Value:
    names = Var("#left"), Var("#right")
    means = [infinities.finite(_average(term.vars, term.p, side, scope)) for side in (term.left, term.right)]
    return _average(term.vars, term.p, (term.left - names[0]) * (term.right - names[1]), scope.bind(names, means))


def _reader(variable: Variable, joint: Joint, scope: Scope) -> Callable[[tuple[int, ...]], Hashable]:
    """What a row of the table says about a variable."""
    columns = columns_of(variable, scope)
    joint.include(columns)
    places = [joint.columns.index(column) for column in columns]
    if not isinstance(variable, Transformed):
        return lambda row: tuple([row[place] for place in places])
    if any(column.alphabet.continuous for column in columns):
        raise Unsure
    inputs = variable.body.find(RandomVariable)
    points = [scope.space(column.alphabet).points for column in columns]

    def read(row: tuple[int, ...]) -> Hashable:
        outcomes = [space[row[place]] for space, place in zip(points, places, strict=True)]
        return scope.model.index(scope.bind(inputs, outcomes).finite(variable.body))

    return read


def outcomes_and_masses(
    groups: Sequence[Sequence[Variable]], law: Law, scope: Scope, event: Cells = ()
) -> Iterator[tuple[list[Hashable], Value]]:
    """For each row of the table within the event: the outcome of each group of variables, and the row's mass."""
    if not all(scope.space(c.alphabet).points for group in groups for v in group for c in columns_of(v, scope)):
        raise Unsure
    joint = joint_of(law, scope)
    readers = [[_reader(variable, joint, scope) for variable in group] for group in groups]
    joint.include(column for column, _ in event)
    fixed = [(joint.columns.index(column), place) for column, place in event]
    scope.model.budget.spend(1 + len(joint.rows) // 2)
    for row, mass in joint.rows.items():
        if all(row[at] == place for at, place in fixed):
            yield [tuple([read(row) for read in group]) for group in readers], mass


def _stretch(variable: Transformed, scope: Scope) -> tuple[RandomVariable, Value]:
    """The variable `X` and `ln |a|`, if this is `a X + b`."""
    inputs = variable.body.find(RandomVariable)
    span = Span(-INFINITE, INFINITE, scope.model.budget)
    if len(inputs) != 1:
        raise Unsure
    try:
        image = scope.bind(inputs, [span.variable()]).value(variable.body)
    except Split as split:
        if split.span is not span:
            raise
        raise Unsure from None
    if not isinstance(image, Form) or image.span is not span:
        raise Unsure
    slope = image.coefficients(1)[1]
    return inputs[0], values.log(slope * sign(slope))


def _own_entropy(column: Column, joint: Joint, scope: Scope) -> Value:
    def term(x: Value) -> Value:
        mass = family_mass(*family_of(joint.name, column, scope), x, Scope(scope.model))
        return weigh(mass, negate(log_of_ratio(mass, ONE)))

    return over(column.alphabet, term, scope)


def _joint_entropy(variables: Sequence[Variable], term: Entropy | Information, event: Cells, scope: Scope) -> Value:
    joint, parts = joint_of(term.law, scope), []
    tabled: list[Variable] = []
    apart: dict[Column, None] = {}
    for variable in variables:
        if isinstance(variable, Transformed) and any(c.alphabet.continuous for c in columns_of(variable, scope)):
            variable, stretch = _stretch(variable, scope)
            parts.append(stretch)
        columns = columns_of(variable, scope)
        if isinstance(variable, Transformed) or all(scope.space(column.alphabet).points for column in columns):
            tabled.append(variable)
        else:
            apart.update(dict.fromkeys(columns))
    parts += [_own_entropy(column, joint, scope) for column in apart]
    masses: dict[Hashable, Value] = {}
    for (outcome,), mass in outcomes_and_masses([tabled], term.law, scope, event):
        masses[outcome] = masses.get(outcome, ZERO) + mass
    if not masses:
        return Void.OFF_SUPPORT
    whole = values.total(list(masses.values()))
    parts += [mass / whole * values.log(whole / mass) for mass in masses.values()]
    for column in (
        column for variable in tabled for column in columns_of(variable, scope) if column.alphabet.continuous
    ):
        space, place = scope.space(column.alphabet), joint.columns.index(column)
        rows = [
            (row, mass) for row, mass in joint.rows.items() if all(row[joint.columns.index(c)] == n for c, n in event)
        ]
        parts += [mass / whole * values.log(space.width(row[place])) for row, mass in rows]
    return infinities.add(parts)


@meaning_of(Entropy, Information)
def _of_variables(term: Entropy | Information, scope: Scope) -> Value:
    groups = [term.of] if isinstance(term, Entropy) else [term.left, term.right]
    used = [column for group in (*groups, term.given) for variable in group for column in columns_of(variable, scope)]
    fixed = outcomes_of(term.event, scope)
    dense = [column for column in (*used, *(fixed or ())) if column.alphabet.continuous]
    if len(set(dense)) < len(dense):
        raise Undefined  # a continuous variable has no density given itself
    if not all(scope.space(column.alphabet).points for column in fixed or ()):
        raise Unsure
    event = None if fixed is None else cells_of(fixed, scope)
    if event is None:
        return Void.OFF_SUPPORT

    def entropy(*parts: tuple[Variable, ...]) -> Value:
        return _joint_entropy(sum(parts, term.given), term, event, scope)

    plus = [entropy(group) for group in groups]
    minus = [entropy(*groups)] if len(groups) > 1 else []
    return in_base(infinities.add([*plus, *map(negate, [*minus, entropy()])]), term.base, scope)
