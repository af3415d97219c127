"""The definitions of the measures, as sums and integrals of masses."""

from __future__ import annotations

from symbolic_it.core.binding import free_vars, fresh, rename_apart
from symbolic_it.core.terms import (
    ZERO,
    Covariance,
    CrossEntropy,
    Divergence,
    Entropy,
    Event,
    Expectation,
    Information,
    LawEntropy,
    Log,
    Mass,
    Mul,
    RandomVariable,
    Term,
    Var,
    Variable,
    outcome,
    total,
)

MEASURES = (Entropy, Information, LawEntropy, CrossEntropy, Divergence, Expectation, Covariance)


def definition_of(measure: Term) -> Term | None:
    """One step of unfolding. None if `measure` is no measure, or is one of blocks or of functions of variables."""
    if isinstance(measure, LawEntropy | CrossEntropy | Divergence):
        measure = rename_apart(measure, free_vars(measure.base))
    match measure:
        case Entropy():
            return _entropy(measure)
        case Information():
            return _information(measure)
        case LawEntropy(variables, p, base):
            return -total(variables, Mul((p, Log(p, base))))
        case CrossEntropy(variables, p, q, base):
            return -total(variables, Mul((p, Log(q, base))))
        case Divergence(variables, p, q, base):
            return total(variables, Mul((p, Log(p / q, base))))
        case Expectation(variables, p, body):
            return total(variables, Mul((p, body)))
        case Covariance(variables, p, left, right):
            left, right = (side - Expectation(variables, p, side) for side in (left, right))
            return Expectation(variables, p, left**2 if left == right else Mul((left, right)))
    return None


def _outcomes(measure: Entropy | Information, *groups: tuple[Variable, ...]) -> list[Event] | None:
    """Each group's variables paired with fresh outcomes; a variable in two groups gets the same one."""
    names: dict[RandomVariable, Var] = {}
    fixed = [variable for variable, _ in measure.event]
    for variable in (variable for group in groups for variable in group):
        if not isinstance(variable, RandomVariable) or variable.index is not None or variable in fixed:
            return None
        if variable not in names:
            names[variable] = fresh(outcome(variable), [*free_vars(measure), *names.values()])
    return [tuple((v, names[v]) for v in dict.fromkeys(group) if isinstance(v, RandomVariable)) for group in groups]


def _repeats_a_density(*events: Event) -> bool:
    """A continuous variable has no density given itself."""
    continuous = [variable for event in events for variable, _ in event if variable.alphabet.continuous]
    return len(set(continuous)) < len(continuous)


def _without(event: Event, other: Event) -> Event:
    return tuple(pair for pair in event if pair not in other)


def _average(measure: Entropy | Information, joint: Event, ratio: Term) -> Term:
    variables = tuple(value for _, value in joint if isinstance(value, Var))
    return total(variables, Mul((Mass(measure.law, joint, measure.event), Log(ratio, measure.base))))


def _entropy(measure: Entropy) -> Term | None:
    events = _outcomes(measure, measure.of, measure.given)
    if events is None or _repeats_a_density(*events) or (len(set(measure.of)) < len(measure.of) and _dense(events[0])):
        return None
    of, given = _without(*events), events[1]
    if not of:
        return ZERO
    return -_average(measure, given + of, Mass(measure.law, of, given + measure.event))


def _dense(event: Event) -> bool:
    return any(variable.alphabet.continuous for variable, _ in event)


def _information(measure: Information) -> Term | None:
    events = _outcomes(measure, measure.left, measure.right, measure.given)
    if events is None or _repeats_a_density(*events):
        return None
    given = events[2]
    left, right = _without(events[0], given), _without(events[1], given)
    if not left or not right:
        return ZERO
    both = left + _without(right, left)
    joint, first, second = (Mass(measure.law, at, given + measure.event) for at in (both, left, right))
    return _average(measure, both + given, joint / (first * second))
