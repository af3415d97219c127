"""The rules of probability."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations

from symbolic_it.core.binding import free_vars
from symbolic_it.core.terms import (
    ONE,
    Alphabet,
    Div,
    Entropy,
    Event,
    Information,
    Integral,
    Law,
    Log,
    Mass,
    Mul,
    Sum,
    Term,
    Var,
    total,
)
from symbolic_it.moves.independence import why_independent
from symbolic_it.moves.measures import replacements
from symbolic_it.moves.move import Rewrite, move
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.shape import Total, edit, factors, nest, wrap


def _splits(event: Event) -> Iterator[tuple[Event, Event]]:
    """Each way to cut `event` into some of it, not none, and the rest."""
    for size in range(1, len(event) + 1):
        for chosen in combinations(event, size):
            yield chosen, _minus(event, chosen)


def _minus(event: Event, other: Event) -> Event:
    return tuple(pair for pair in event if pair not in other)


def _mass(law: Law, at: Event, given: Event, scope: Scope) -> Mass:
    """A mass, spelt as the author spells it if they do, and otherwise in the order of the alphabet."""
    for mass in (mass for end in scope.ends for mass in end.find(Mass)):
        if mass.law == law and set(mass.at) == set(at) and set(mass.given) == set(given):
            return mass
    at, given = (tuple(sorted(event, key=lambda pair: pair[0].name)) for event in (at, given))
    return Mass(law, at, given)


def _products(mass: Mass, scope: Scope) -> Iterator[Term]:
    for first, rest in _splits(mass.at):
        if rest:
            yield Mul((_mass(mass.law, first, mass.given, scope), _mass(mass.law, rest, first + mass.given, scope)))


@move("product rule", (Mass, Div), "product rule")
def product_rule(term: Mass | Div, scope: Scope) -> Iterator[Term]:
    match term:
        case Mass():
            yield from _products(term, scope)
        case Div(Mass() as top, Mass() as bottom) if (top.at, top.given) == (bottom.at, bottom.given):
            yield from map(Div, _products(top, scope), _products(bottom, scope))


@move("as marginal", (Log,), "write as a marginal", "marginalise", bounds=True)
def as_marginal(log: Log, scope: Scope) -> Iterator[Rewrite]:
    """Over a hidden variable of the claim, so that Jensen's inequality can apply to the log."""
    if not isinstance(mass := log.arg, Mass) or not any(free_vars(mass) <= free_vars(end) for end in scope.ends):
        return
    pairs = [pair for end in scope.ends for other in end.find(Mass) for pair in other.at + other.given]
    own = {variable for variable, _ in mass.at + mass.given}
    for variable, value in dict.fromkeys(pairs):
        if variable not in own and isinstance(value, Var) and value not in free_vars(mass):
            joint = _mass(mass.law, (*mass.at, (variable, value)), mass.given, scope)
            reasons = f"write as a marginal, summing over ${value.name}$", f"marginalise over ${value.name}$"
            yield Rewrite(Log(total((value,), joint), log.base), "=", *reasons)


@move("conditional", (Mass,), "definition of conditional probability")
def conditional(mass: Mass, scope: Scope) -> Iterator[Term]:
    for moved, kept in reversed(list(_splits(mass.given))):
        yield Div(_mass(mass.law, moved + mass.at, kept, scope), _mass(mass.law, moved, kept, scope))


@move("bayes", (Mass,), "Bayes' rule", cost=1.1, level=1)
def bayes(mass: Mass, scope: Scope) -> Iterator[Term]:
    for seen, kept in reversed(list(_splits(mass.given))):
        likelihood, prior = _mass(mass.law, seen, mass.at + kept, scope), _mass(mass.law, mass.at, kept, scope)
        yield Div(Mul((likelihood, prior)), _mass(mass.law, seen, kept, scope))


@move("join masses", (Mul, Div), "product rule")
def join_masses(term: Term, scope: Scope) -> Iterator[Term | Rewrite]:
    masses = [(place, part, above) for place, (part, above) in enumerate(factors(term)) if isinstance(part, Mass)]
    for (i, first, above), (j, second, also_above) in permutations(masses, 2):
        if first.law != second.law:
            continue
        if above == also_above and set(second.given) == set(first.at + first.given):
            yield edit(term, {min(i, j): _mass(first.law, first.at + second.at, first.given, scope), max(i, j): ONE})
        elif above != also_above and set(second.at) < set(first.at) and set(first.given) == set(second.given):
            ratio = _mass(first.law, _minus(first.at, second.at), second.at + first.given, scope)
            yield Rewrite(edit(term, {i: ratio, j: ONE}), reason="definition of conditional probability")


@move("independence", (Mass, Entropy, Information), "independence")
def independence(term: Mass | Entropy | Information, scope: Scope) -> Iterator[Rewrite]:
    if isinstance(term, Mass):
        yield from _factorised(term, scope)
        return
    for result, (_, _, (name, reason, level)) in replacements(term, scope):
        if name == "independence":
            yield Rewrite(result, reason=reason, level=level)


def _factorised(mass: Mass, scope: Scope) -> Iterator[Rewrite]:
    def why(*events: Event) -> str | None:
        left, right, given = (frozenset(variable for variable, _ in event) for event in events)
        return why_independent(left, right, given, mass.law, scope.hypotheses)

    for dropped, kept in reversed(list(_splits(mass.given))):
        if reason := why(mass.at, dropped, kept):
            yield Rewrite(Mass(mass.law, mass.at, kept), reason=reason)
    for first, rest in _splits(mass.at):
        if rest and mass.at[0] in first and (reason := why(first, rest, mass.given)):
            yield Rewrite(Mul((Mass(mass.law, first, mass.given), Mass(mass.law, rest, mass.given))), reason=reason)


def _summed_out(outer: Total, body: Term) -> tuple[Term, bool] | None:
    """`body` summed over an outcome that only one mass mentions, and whether nothing is left of that mass."""
    if not isinstance(outer, Sum | Integral) or not isinstance(outer.domain, Alphabet):
        return None
    (var,) = outer.vars
    match [(place, factor) for place, factor in enumerate(factors(body)) if var in free_vars(factor.term)]:
        case [(place, (Mass(law, at, given), True))] if getattr(outer, "where", None) is None:
            rest = Mass(law, tuple(pair for pair in at if pair[1] != var), given)
            if len(rest.at) == len(at) - 1 and var not in free_vars(rest):
                return edit(body, {place: rest if rest.at else ONE}), not rest.at
    return None


def _marginals(term: Term) -> Iterator[tuple[Term, str, bool]]:
    """The nest with one more of its outcomes summed out each time, their names, and whether a whole mass is gone."""
    totals, body = nest(term)
    names: list[str] = []
    for inner in reversed(list(totals)):
        if found := _summed_out(inner, body):
            body, whole = found
            totals = [other for other in totals if other is not inner]
            names.insert(0, inner.vars[0].name)
            yield wrap(totals, body), ", ".join(names), whole


@move("marginalise", (Sum, Integral), "marginalise", "write as a marginal")
def marginalise(term: Term, scope: Scope) -> Iterator[Rewrite]:
    for result, names, whole in reversed(list(_marginals(term))):
        if not whole:
            yield Rewrite(result, "=", f"marginalise over ${names}$", f"write as a marginal, summing over ${names}$")


@move("total mass", (Sum, Integral), "the total probability is 1", cost=0.95)
def total_mass(term: Term, scope: Scope) -> Iterator[Term]:
    yield from (result for result, _, whole in reversed(list(_marginals(term))) if whole)
