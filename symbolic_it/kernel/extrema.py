"""Normal forms of `min`, `max`, `argmin` and `argmax`: added constants, positive factors and logs come out."""

from __future__ import annotations

from typing import Literal

from symbolic_it.core import terms as t
from symbolic_it.core.binding import substitute
from symbolic_it.core.claims import And, Relation
from symbolic_it.kernel.algebra import divide, multiply
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.definedness import conditions
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.facts import rewritten
from symbolic_it.kernel.polynomial import Kind, Poly, Value, atom, order
from symbolic_it.kernel.powers import exponential, logarithm, require_finite
from symbolic_it.kernel.signset import NEGATIVE, NONNEGATIVE, POSITIVE
from symbolic_it.kernel.sums import canonical_names
from symbolic_it.kernel.ties import refuse_if_tied

MAX_MONOTONE_MAPS = 4


def open_extremum(context: Context, term: t.Extremum) -> tuple[Context, list[t.Var], t.Term, list[t.Prop]]:
    """Its context, variables, body and region: the values that meet `where` and at which the body is defined."""
    refuse_if_tied(context, term)
    inner, renaming = context.avoiding(term), {}
    for var in term.vars:
        renaming[var] = inner.new_var(var.sort)
        inner = inner.avoiding(renaming[var])
    body = substitute(term.body, renaming)
    region = [] if term.where is None else [substitute(term.where, renaming)]
    inner = inner.assuming(region)
    region += [condition for condition in conditions(body, inner.props) if not inner.holds(condition)]
    inner = inner.assuming(region)
    if inner.absurd:
        raise Rejected("an extremum runs over nothing")
    return inner, list(renaming.values()), body, region


def extremum(context: Context, term: t.Extremum) -> Poly:
    inner, variables, body, region = open_extremum(context, term)
    sign = 1 if term.kind.endswith("max") else -1
    offset, scale, shape = _affine_parts(inner, inner.normal(body) * sign, variables)
    if term.kind.startswith("arg"):
        for _ in range(MAX_MONOTONE_MAPS):
            shape = _affine_parts(inner, _through_log(inner, shape), variables)[2]
        return _atom(context, "argmax", variables, shape, region)
    largest = _largest(context, inner, variables, require_finite(inner, shape), region)
    return (offset + multiply(context, scale, largest)) * sign


def _largest(context: Context, inner: Context, variables: list[t.Var], shape: Poly, region: list[t.Prop]) -> Poly:
    if not shape:
        return shape
    if (single := shape.single) and single.kind is Kind.LOG and inner.sign(single.inner) <= POSITIVE:
        return logarithm(context, _atom(context, "max", variables, single.inner, region))
    if single and single.kind is Kind.EXP:
        return exponential(context, _atom(context, "max", variables, single.inner, region))
    return _atom(context, "max", variables, shape, region)


def _affine_parts(context: Context, poly: Poly, variables: list[t.Var]) -> tuple[Poly, Poly, Poly]:
    """A finite offset and a positive scale that are free of the variables, and the shape that they apply to."""
    shape = Poly({m: c for m, c in poly if any(not base.free.isdisjoint(variables) for base, _ in m)})
    offset, scale = require_finite(context, poly - shape), Poly.number(1)
    if shape:
        monomial, coefficient = max(shape, key=lambda item: [p for p in item[0] if not p[0].free.isdisjoint(variables)])
        constant = Poly({tuple(p for p in monomial if p[0].free.isdisjoint(variables)): coefficient})
        signs = context.sign(constant)
        known = signs in (POSITIVE, NEGATIVE) and context.is_finite(constant)
        scale = constant * min(signs) if known else Poly.number(max(coefficient, -coefficient))
    return offset, scale, divide(context, shape, scale)


def _through_log(context: Context, shape: Poly) -> Poly:
    """An increasing function of a monomial that keeps one sign: its log, or minus the log of its opposite."""
    if len(shape.terms) == 1 and context.is_finite(shape) and not any(a.kind is Kind.LOG for a in shape.atoms):
        for sign in (1, -1):
            if context.sign(shape * sign) <= NONNEGATIVE:
                single = (shape * sign).single
                if single and isinstance(single.term, t.Product):
                    return context.normal(t.ln(single.term)) * sign
                return logarithm(context, shape) * sign
    return shape


def _atom(
    context: Context, kind: Literal["max", "argmax"], variables: list[t.Var], shape: Poly, region: list[t.Prop]
) -> Poly:
    limits = [t.Indicator(prop) for prop in region]
    names = canonical_names(variables, t.Add((shape.term, *limits)))
    parts = {_tidied(context, substitute(prop, names)) for prop in region}
    where = And(tuple(sorted(parts, key=order))) if parts else None
    body = Value(context.blank.normal(substitute(shape.term, names)).term)
    return rewritten(context, Poly.of(atom(t.Extremum(kind, tuple(names.values()), body, where))))


def _tidied(context: Context, prop: t.Prop) -> t.Prop:
    if isinstance(prop, Relation):
        return Relation(context.blank.normal(prop.lhs).term, prop.op, context.blank.normal(prop.rhs).term)
    return prop.props[0] if isinstance(prop, And) and len(prop.props) == 1 else prop
