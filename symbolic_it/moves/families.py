"""Moves for variables that follow a named family."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.families import FAMILIES
from symbolic_it.core.terms import (
    ONE,
    TWO,
    ZERO,
    Add,
    Alphabet,
    E,
    FamilyMass,
    Fn,
    Integral,
    Log,
    Mass,
    Mul,
    Num,
    Pow,
    Sort,
    Sum,
    Term,
    Var,
)
from symbolic_it.moves.algebra import factor_places
from symbolic_it.moves.move import Rewrite, move
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.settle import settled
from symbolic_it.moves.shape import add, negate, number, numeral, power, times, without

_Moment = Callable[..., Term]
_MEAN_AND_VARIANCE: dict[str, tuple[_Moment, _Moment]] = {
    "bernoulli": (lambda p: p, lambda p: p * (1 - p)),
    "binomial": (lambda n, p: n * p, lambda n, p: n * p * (1 - p)),
    "geometric": (lambda p: 1 / p, lambda p: (1 - p) / p**2),
    "poisson": (lambda rate: rate, lambda rate: rate),
    "uniform": (lambda a, b: (a + b) / 2, lambda a, b: (b - a) ** 2 / 12),
    "exponential": (lambda rate: 1 / rate, lambda rate: 1 / rate**2),
    "laplace": (lambda mean, scale: mean, lambda mean, scale: 2 * scale**2),
    "gamma": (lambda shape, rate: shape / rate, lambda shape, rate: shape / rate**2),
    "beta": (lambda a, b: a / (a + b), lambda a, b: a * b / ((a + b) ** 2 * (a + b + 1))),
    "normal": (lambda mean, variance: mean, lambda mean, variance: variance),
}
_MOST_OUTCOMES = 8
_CAPITALISED = ("bernoulli", "poisson", "laplace")


def _title(family: str) -> str:
    return f"the {family.capitalize() if family in _CAPITALISED else family} law"


def _as_family(term: Term, scope: Scope) -> FamilyMass | None:
    match term:
        case FamilyMass():
            return term
        case Mass(law, ((variable, value),), ()):
            for hypothesis in scope.laws:
                if (hypothesis.law, hypothesis.variable) == (law, variable):
                    return FamilyMass(hypothesis.family, value, hypothesis.parameters)
    return None


def _written_out(term: Term, scope: Scope) -> Term:
    """`term` with the formula of each family for its mass."""
    if mass := _as_family(term, scope):
        formula = FAMILIES[mass.family].mass(mass.at, *mass.parameters)
        numeric = any(number(part) is not None for part in (mass.at, *mass.parameters))
        return settled(formula) if numeric else formula
    return term.map(lambda child: _written_out(child, scope) if isinstance(child, Term) else child)


def _few_outcomes(mass: FamilyMass) -> Sequence[int]:
    match mass:
        case FamilyMass("bernoulli"):
            return 1, 0
        case FamilyMass("binomial", _, (Num(trials), _)) if trials < _MOST_OUTCOMES:
            return range(int(trials) + 1)
    return ()


@move("family mass", (Sum, Integral, Log, Mass, FamilyMass), "put in the masses of the laws")
def family_mass(term: Term, scope: Scope) -> Iterator[Rewrite]:
    masses = (
        [mass for part in term.find(Term) if (mass := _as_family(part, scope))] if scope.laws else term.find(FamilyMass)
    )
    if not masses:
        return
    first, family = masses[0], FAMILIES[masses[0].family]
    reason = f"{'density' if family.continuous else 'mass function'} of {_title(first.family)}"
    if not isinstance(term, Sum | Integral):
        # The search keeps the mass that weights a sum, as its moments are known.
        if isinstance(term, Log) or not scope.ends or term in scope.ends:
            yield Rewrite(_written_out(term, scope), reason=reason)
    elif isinstance(term.domain, Alphabet) and first.at == term.vars[0]:
        (var,) = term.vars
        if outcomes := _few_outcomes(first):
            terms = [_written_out(substitute(term.body, {var: numeral(value)}), scope) for value in outcomes]
            yield Rewrite(add(terms), reason=f"write out the {'two ' * (len(terms) == 2)}outcomes")
        elif not scope.ends and not any(log.has(Mass, FamilyMass) for log in term.find(Log)):
            value = Var(var.name, Sort.REAL if family.continuous else Sort.INTEGER)
            body = _written_out(substitute(term.body, {var: value}), scope)
            yield Rewrite(type(term)((value,), family.support(*first.parameters), body), reason=reason)
        elif not scope.ends:
            logs = term.body.map(lambda part: _written_out(part, scope) if part.has(Log) else part)
            yield Rewrite(replace(term, body=logs), reason=reason)


def _weight(term: Sum | Integral, var: Var, scope: Scope) -> Iterator[tuple[Term, FamilyMass]]:
    """The masses of families that `term` may average over, as they would be written in it."""
    for part in term.body.find(Term):
        if (mass := _as_family(part, scope)) and mass.at == var:
            yield part, mass
    parameters = [part for part in term.body.find(Var) if part != var]
    for name in ("exponential", "geometric", "poisson"):
        for parameter in parameters:
            if FAMILIES[name].support(parameter) == term.domain:
                yield FAMILIES[name].mass(var, parameter), FamilyMass(name, var, (parameter,))


def _squares_about(body: Term, var: Var, mean: Term, variance: Term) -> Iterator[tuple[Term, Term, str]]:
    """The mean of `(x - c)^2`, for each such square in `body`."""
    for square in body.find(Pow):
        if square.exponent == TWO and isinstance(square.base, Add) and var in square.base.terms:
            offset = settled(substitute(square.base, {var: mean}))
            if offset != ZERO and not offset.has(Sum, Integral) and var not in free_vars(settled(square.base - var)):
                yield square, add([variance, power(offset, TWO)]), "mean and variance"


def _particular_moments(mass: FamilyMass) -> Iterator[tuple[Term, Term, str]]:
    match mass:
        case FamilyMass("laplace", at, (mean, scale)):
            yield Fn("abs", (add([at, negate(mean)]),)), scale, "mean distance from the centre"
        case FamilyMass("gamma", at, (shape, rate)):
            yield Log(at, E), Fn("digamma", (shape,)) - Log(rate, E), "mean log"


@move("moment", (Sum, Integral), "moments of the law")
def moment(term: Sum | Integral, scope: Scope) -> Iterator[Rewrite]:
    (var,) = term.vars
    for weight, mass in _weight(term, var, scope):
        if mass.family not in _MEAN_AND_VARIANCE:
            continue
        mean, variance = (rule(*mass.parameters) for rule in _MEAN_AND_VARIANCE[mass.family])
        known = [
            (var, mean, "mean"),
            (power(var - mean, TWO), variance, "variance"),
            (power(var, TWO), add([variance, power(mean, TWO)]), "second moment"),
            *_squares_about(term.body, var, mean, variance),
            *_particular_moments(mass),
            *([] if isinstance(weight, Mass) else [(ONE, ONE, "total probability")]),
        ]
        for function, value, name in known:
            places = factor_places(Mul((weight, function)), term.body)
            if places and var not in free_vars(constant := without(term.body, places)):
                yield Rewrite(times(constant, value), reason=f"{name} of {_title(mass.family)}")
