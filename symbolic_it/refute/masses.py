"""The values of masses: of the named families, and of the joint laws of a model."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import HasLaw
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.sequences import Process, Sequences, Span
from symbolic_it.core.terms import (
    Block,
    Event,
    FamilyMass,
    Interval,
    Law,
    Mass,
    Prop,
    RandomVariable,
    Range,
    Sort,
    Term,
    Transformed,
    Var,
    Variable,
)
from symbolic_it.refute.alphabets import integer
from symbolic_it.refute.arithmetic import is_whole
from symbolic_it.refute.errors import Undefined, Unsure
from symbolic_it.refute.infinities import Void, compare
from symbolic_it.refute.laws import Cells, Column, Constraint, Joint, LawName
from symbolic_it.refute.paths import column_at, members_fixed
from symbolic_it.refute.processes import common_column, lineage_of
from symbolic_it.refute.scope import Scope, meaning_of
from symbolic_it.refute.tilted_laws import growth, tilted
from symbolic_it.refute.values import ZERO, Value, sign

_OUTCOME = Var("#x")
_LONGEST_BLOCK = 12


@lru_cache(maxsize=256)
def _template(name: str, vector: Term | None) -> tuple[list[Term], Range | Interval, Term, list[Prop]]:
    """A family in placeholders. A `vector` of masses is used by its name, and has no value of its own."""
    family = FAMILIES[name]
    slots: list[Term] = [
        Var(f"#{n}", Sort.INTEGER if n in family.integer_parameters else Sort.REAL)
        for n in range(len(family.parameters))
    ]
    parameters = [vector, *slots[1:]] if vector else slots
    return slots, family.support(*parameters), family.mass(_OUTCOME, *parameters), family.constraints(*parameters)


def family_mass(name: str, parameters: Sequence[Term], at: Value, scope: Scope) -> Value:
    family, vector = FAMILIES[name], parameters[0] if name == "categorical" else None
    slots, support, mass, constraints = _template(name, vector)
    given = [ZERO if parameter is vector else scope.finite(parameter) for parameter in parameters]
    inner = scope.bind([*slots, _OUTCOME], [*given, at])
    if not all(is_whole(given[n]) for n in family.integer_parameters) or not all(map(inner.value, constraints)):
        raise Undefined
    sides = compare(inner.value(support.low), at), compare(at, inner.value(support.high))
    if 1 in sides or not (family.continuous or is_whole(at)):
        return ZERO
    if family.continuous and 0 in sides:
        raise Unsure  # densities are known only almost everywhere
    return inner.value(mass)


@meaning_of(FamilyMass)
def _family_mass(term: FamilyMass, scope: Scope) -> Value:
    return family_mass(term.family, term.parameters, scope.finite(term.at), scope)


@lru_cache(maxsize=256)
def _plain_column(variable: RandomVariable) -> Column:
    name = variable.name
    return Column(
        name.replace("{", "").replace("}", "") if name[-1:] == "}" and "_{" in name else name, variable.alphabet
    )


def columns_of(variable: Variable, scope: Scope) -> list[Column]:
    """For a function of variables, those that it reads."""
    if isinstance(variable, Transformed):
        return [column for inner in variable.body.find(RandomVariable) for column in columns_of(inner, scope)]
    if isinstance(variable, Block):
        indices = range(integer(scope.finite(variable.low)), integer(scope.finite(variable.high)) + 1)
        if len(indices) > _LONGEST_BLOCK:
            raise Unsure
    elif variable.index is None:
        return [_plain_column(variable)]
    else:
        indices = range(start := integer(scope.finite(variable.index)), start + 1)
    return [column_at(variable.name, variable.alphabet, index, scope) for index in indices]


def law_name(law: Law, scope: Scope) -> LawName:
    if scope.bound and not scope.model.problem.family_letters.isdisjoint(scope.bound):
        raise Unsure  # it is not clear whether the law moves with the letter
    return law.name, tuple([scope.model.index(scope.finite(parameter)) for parameter in law.parameters])


def stated_family(name: Hashable, column: Column, scope: Scope) -> HasLaw | None:
    """The family that a hypothesis gives this variable. One with a free index is taken to speak of every index."""
    top = Scope(scope.model)
    column = common_column(name, column, top) or column
    for law in scope.model.problem.families:
        variable = law.variable
        if variable.index is not None and free_vars(variable.index):
            if any(free_vars(part) & free_vars(variable.index) for part in (law.law, *law.parameters)):
                raise Unsure
            same = column.alphabet == variable.alphabet and column.name.startswith(f"{variable.name}_")
        else:
            same = columns_of(variable, top) == [column]
        if same and law_name(law.law, top) == name:
            return law
    return None


def family_of(name: Hashable, column: Column, scope: Scope) -> tuple[str, tuple[Term, ...]]:
    """For a variable on an infinite alphabet. Where no hypothesis names its family, it borrows and varies one."""
    column = common_column(name, column, Scope(scope.model)) or column
    if stated := stated_family(name, column, scope):
        return stated.family, stated.parameters
    law = next(law for law in scope.model.problem.families if law.variable.alphabet == column.alphabet)
    *others, last = law.parameters
    if law.family not in ("categorical", "discrete uniform") and scope.model.choose(name, (column, "borrowed"), 3):
        law = replace(law, parameters=(*others, (others[0] + last) / 2 if law.family == "uniform" else last / 2))
    scope.model.built["borrowed", name, column] = law
    return law.family, law.parameters


def _moving_joint(law: Law, scope: Scope) -> Joint:
    model, problem = scope.model, scope.model.problem
    variables = problem.all(RandomVariable)
    has_sequences = any(isinstance(part, Block | Process | Sequences) for part in problem.nodes)
    if problem.families or problem.separations or has_sequences or any(v.index is not None for v in variables):
        raise Unsure
    name = law.name, (model.index(ZERO),) * len(law.parameters)
    if ("law", name) not in model.built:
        table = model.built["law", name] = Joint(name, model, Scope(model).space, lambda _: None, ())
        table.include(map(_plain_column, variables))
        model.built["tilt", name] = law
    return tilted(model.built["law", name], scope.finite(growth(law)))


def joint_of(law: Law, scope: Scope) -> Joint:
    if law.parameters and (law.name, len(law.parameters)) in scope.model.problem.tilted:
        return _moving_joint(law, scope)
    model, name = scope.model, law_name(law, scope)
    joint: Joint | None = model.built.get(("law", name))
    if joint is None:
        top = Scope(model)

        def marginal(column: Column) -> list[Value] | None:
            stated = stated_family(name, column, top)
            points = top.space(column.alphabet).points
            return [family_mass(stated.family, stated.parameters, x, top) for x in points] if stated else None

        constraints = [
            Constraint(*[[column for variable in group for column in columns_of(variable, top)] for group in rule[:3]])
            for rule in model.problem.separations
            if law_name(rule.law, top) == name
        ]
        joint = Joint(name, model, top.space, marginal, constraints, partial(lineage_of, name, scope=top))
        pins = [(*key[1:], mass) for key, mass in model.pins.items() if key[0] == name]
        pins.sort(key=lambda pin: (len(pin[1]), len(pin[0])))
        for number, (at, given, mass) in enumerate(pins):
            alike = [a for a, g, _ in pins[:number] if g == given and dict(a).keys() == dict(at).keys()]
            joint.pin(at, given, mass, alike)
        model.built["law", name] = joint
    return joint


def _fixed(variable: RandomVariable, term: Term, scope: Scope) -> list[tuple[Column, Value]]:
    if isinstance(variable.index, Span) or isinstance(variable.alphabet, Sequences):
        return members_fixed(variable, term, scope)
    return [(columns_of(variable, scope)[0], scope.finite(term))]


def outcomes_of(event: Event, scope: Scope) -> dict[Column, Value] | None:
    """None if the event gives one variable two values."""
    found: dict[Column, Value] = {}
    for column, value in (pair for variable, term in event for pair in _fixed(variable, term, scope)):
        if column in found:
            if column.alphabet.continuous:
                raise Unsure
            if compare(found[column], value):
                return None
        found[column] = value
    return found


def cells_of(outcomes: dict[Column, Value], scope: Scope) -> Cells | None:
    """Of the variables that the joint table holds. None if an outcome lies outside its alphabet."""
    cells = []
    for column, value in outcomes.items():
        if (space := scope.space(column.alphabet)).points:
            if (place := space.locate(value)) is None:
                return None
            cells.append((column, place))
    return tuple(cells)


def _unconditional(law: Law, event: Event, scope: Scope) -> Value:
    """A variable on an infinite alphabet is independent of all others."""
    outcomes = outcomes_of(event, scope)
    cells = None if outcomes is None else cells_of(outcomes, scope)
    if outcomes is None or cells is None:
        return ZERO
    joint = joint_of(law, scope)
    mass = joint.marginal(tuple([column for column, _ in cells])).get(tuple([place for _, place in cells]), ZERO)
    for column, place in cells:
        if column.alphabet.continuous:
            mass = mass / scope.space(column.alphabet).width(place)
    if len(cells) < len(outcomes):
        for column, value in outcomes.items():
            if not scope.space(column.alphabet).points:
                mass = mass * family_mass(*family_of(joint.name, column, scope), value, Scope(scope.model))
    return mass


@meaning_of(Mass)
def _mass(term: Mass, scope: Scope) -> Value:
    if not term.given:
        return _unconditional(term.law, term.at, scope)
    condition = _unconditional(term.law, term.given, scope)
    both = _unconditional(term.law, term.given + term.at, scope)
    return both / condition if sign(condition) else Void.OFF_SUPPORT
