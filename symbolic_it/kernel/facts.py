"""Looking up what is known about an atom: instances of the hypotheses, and the facts that come with its kind."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.budget import OutOfWork
from symbolic_it.core.node import Node
from symbolic_it.core.sequences import Member, Span
from symbolic_it.kernel.algebra import multiply, power
from symbolic_it.kernel.context import Context, General, Rewrite
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.polynomial import UNIT, Atom, Kind, Poly
from symbolic_it.kernel.signset import NONNEGATIVE, POSITIVE, Signs


def _values_for(context: Context, general: General, pattern: Atom, target: Atom) -> dict[t.Var, t.Term] | None:
    if type(pattern.term) is not type(target.term):
        return None
    values: dict[t.Var, t.Term] = {}
    variables = [var for var, _ in general.bound]
    if pattern.term in variables or not _match(pattern.term, target.term, variables, values):
        return None
    known = [base.term for fact in context.facts if not fact.bound for base in fact.gap.atoms] if general.cues else []
    for cue, term in product(general.cues, known):
        if len(values) < len(variables) and _match(cue.term, term, variables, guess := dict(values)):
            values = guess
    if len(values) < len(variables):
        return None
    in_domains = all(
        context.contains(domain if isinstance(domain, t.Sort) else substitute(domain, values), values[var])
        for var, domain in general.bound
    )
    return values if in_domains and all(context.holds(substitute(p, values)) for p in general.premises) else None


def _match(pattern: object, target: object, variables: list[t.Var], values: dict[t.Var, t.Term]) -> bool:
    if isinstance(pattern, t.Var) and pattern in variables:
        # Bound names begin with "#", and a value may not carry one out of its binder.
        closed = isinstance(target, t.Term) and not any(var.name.startswith("#") for var in free_vars(target))
        closed = closed and not isinstance(target, Span)
        return closed and isinstance(target, t.Term) and values.setdefault(pattern, target) == target
    if isinstance(pattern, Node):
        if free_vars(pattern).isdisjoint(variables) or isinstance(pattern, t.Derivative):
            return pattern == target
        return isinstance(target, type(pattern)) and _match(pattern.parts, target.parts, variables, values)
    if isinstance(pattern, tuple) and isinstance(target, tuple) and len(pattern) == len(target):
        return all(_match(a, b, variables, values) for a, b in zip(pattern, target, strict=True))
    return pattern == target


def resembles(rewrite: Rewrite, term: Node) -> bool:
    return _match(rewrite.pattern.term, term, [var for var, _ in rewrite.bound], {})


def rewritten(context: Context, poly: Poly) -> Poly:
    """A monomial, with the atoms that equations determine replaced by their values."""
    if not context.rewrites or len(poly.terms) != 1:
        return poly
    [(monomial, coefficient)] = poly
    values = [_value(context, base) if k.denominator == 1 else None for base, k in monomial]
    if all(value is None for value in values):
        return poly
    parts = [
        Poly.of(base, k) if value is None else power(context, value, int(k))
        for (base, k), value in zip(monomial, values, strict=True)
    ]
    return multiply(context, *parts) * coefficient


def _value(context: Context, base: Atom) -> Poly | None:
    for rewrite in context.rewrites:
        if (values := _values_for(context, rewrite, rewrite.pattern, base)) is not None:
            return context.normal(substitute(rewrite.value, values))
    return None


def facts_about(context: Context, base: Atom) -> list[tuple[Poly, Signs]]:
    if base not in context.facts_by_atom:
        context.facts_by_atom[base] = []  # checking a premise may ask again
        try:
            found = [*context.bounds.get(base, []), *_instances(context, base), *_built_in(context, base)]
        except OutOfWork:
            del context.facts_by_atom[base]  # so that a longer search asks again
            raise
        context.facts_by_atom[base] = list(dict.fromkeys(found))
    return context.facts_by_atom[base]


def _instances(context: Context, base: Atom) -> Iterator[tuple[Poly, Signs]]:
    for fact in context.facts:
        for pattern in fact.gap.atoms:
            if type(pattern.term) is type(base.term) and (fact.bound or pattern is base):
                try:
                    if (values := _values_for(context, fact, pattern, base)) is not None:
                        yield context.normal(substitute(fact.gap.term, values)) if values else fact.gap, fact.signs
                except Rejected:
                    continue


def _built_in(context: Context, base: Atom) -> list[tuple[Poly, Signs]]:
    itself = Poly.of(base)
    match base.term:
        case t.Var(sort=t.Sort.COUNT) | t.Size():
            return [(itself - 1, NONNEGATIVE)]
        case t.Const("base"):
            return [(itself - 1, POSITIVE)]
        case t.Var(sort=t.Alphabet() as alphabet) | Member(alphabet=t.Alphabet() as alphabet) if (
            support := context.supports.get(alphabet)
        ):
            return [(gap, NONNEGATIVE) for gap in context.distances(support, itself)]
        case t.Mass(law, at):
            finite = [item for item in at if not item[0].alphabet.continuous]
            marginals = [t.Mass(law, tuple(other for other in at if other != item)) for item in finite]
            above = [context.normal(marginal) for marginal in marginals if not context.families or len(at) == 1]
            return [(gap, NONNEGATIVE) for gap in (itself, *(larger - itself for larger in above))]
        case t.Indicator():
            return [(itself, NONNEGATIVE), (UNIT - itself, NONNEGATIVE)]
        case t.Fn("ceil"):
            return [(itself - base.inner, NONNEGATIVE), (base.inner + 1 - itself, POSITIVE)]
        case t.Fn("sin" | "cos"):
            return [(UNIT - itself, NONNEGATIVE), (UNIT + itself, NONNEGATIVE)]
        case _ if base.kind is Kind.ABS:
            return [(itself - base.inner, NONNEGATIVE), (itself + base.inner, NONNEGATIVE)]
    return []
