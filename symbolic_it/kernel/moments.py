"""The sums and integrals that have a closed form: a table of axioms, and the check of a hint that names one."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.claims import relation
from symbolic_it.kernel.axioms import Axiom
from symbolic_it.kernel.context import Context, Index
from symbolic_it.kernel.derivatives import differentiate
from symbolic_it.kernel.errors import Rejected, require
from symbolic_it.kernel.polynomial import Kind, Poly, Value

MAX_MOMENT = 8


class Moment(NamedTuple):
    """The sum of `term` in `x` is `value`, differentiated `k` times if it holds `s`. Ends `a` and `b` are finite."""

    axiom: Axiom
    domain: t.Range | t.Interval
    term: t.Term
    value: t.Term
    conditions: tuple[t.Prop, ...] = ()


def _positive(*terms: t.Term) -> tuple[t.Prop, ...]:
    return tuple(relation(term, ">", 0) for term in terms)


x, a, b, k, s, r = map(t.Var, "xabksr")
_Q = r * t.exp(s)
_GROWTH = x**k * t.exp(Value(s * x))
_POWER = x ** (s - 1) * t.ln(x) ** k
_GEOMETRIC = Axiom.GEOMETRIC_MOMENTS, t.Range(a, b), _GROWTH * r**x, (_Q**a - _Q ** (b + 1)) / (1 - _Q)
_NATURALS, _HALF_LINE, _TAIL = t.Range(t.ZERO, t.INFINITY), t.Interval(t.ZERO, t.INFINITY), t.Interval(a, t.INFINITY)
_SPAN, _PLAIN = t.Interval(a, b), Axiom.ANTIDERIVATIVES
MOMENTS = {
    "geometric sum": Moment(*_GEOMETRIC, (relation(_Q, "!=", 1), *_positive(_Q))),
    "geometric sum from 0 on": Moment(*_GEOMETRIC, (relation(_Q, "!=", 1), relation(k, "=", 0), relation(a, ">=", 0))),
    "geometric": Moment(Axiom.GEOMETRIC_MOMENTS, _NATURALS, _GROWTH * r**x, 1 / (1 - _Q), _positive(1 - _Q, 1 + _Q)),
    "poisson": Moment(Axiom.POISSON_MOMENTS, _NATURALS, _GROWTH * r**x / t.Fn("factorial", (x,)), t.exp(_Q)),
    "binomial": Moment(
        Axiom.BINOMIAL_MOMENTS,
        t.Range(t.ZERO, b),
        _GROWTH * r**x / (t.Fn("factorial", (x,)) * t.Fn("factorial", (b - x,))),
        (1 + _Q) ** b / t.Fn("factorial", (b,)),
        (relation(b, ">=", 0), *_positive(_Q)),
    ),
    "binomial theorem": Moment(
        Axiom.BINOMIAL_MOMENTS,
        t.Range(t.ZERO, b),
        r**x * s ** (b - x) / (t.Fn("factorial", (x,)) * t.Fn("factorial", (b - x,))),
        (r + s) ** b / t.Fn("factorial", (b,)),
        (relation(b, ">=", 0), relation(k, "=", 0)),
    ),
    "normal": Moment(
        Axiom.NORMAL_MOMENTS,
        t.REAL_LINE,
        _GROWTH * t.exp(-r * x**2),
        (t.PI / r) ** Fraction(1, 2) * t.exp(s**2 / (4 * r)),
        _positive(r),
    ),
    "half normal": Moment(
        Axiom.NORMAL_MOMENTS,
        _HALF_LINE,
        x**k * t.exp(-r * x**2),
        t.Fn("gamma", ((k + 1) / 2,)) / (2 * r ** ((k + 1) / 2)),
        _positive(r),
    ),
    "gamma": Moment(
        Axiom.GAMMA_MOMENTS, _HALF_LINE, _POWER * t.exp(-r * x), t.Fn("gamma", (s,)) / r**s, _positive(r, s)
    ),
    "beta": Moment(
        Axiom.GAMMA_MOMENTS,
        t.Interval(t.ZERO, t.ONE),
        _POWER * (1 - x) ** (r - 1),
        t.Fn("gamma", (s,)) * t.Fn("gamma", (r,)) / t.Fn("gamma", (s + r,)),
        _positive(r, s),
    ),
    "exponential": Moment(_PLAIN, _SPAN, _GROWTH, (t.exp(s * b) - t.exp(s * a)) / s, (relation(s, "!=", 0),)),
    "exponential tail": Moment(_PLAIN, _TAIL, _GROWTH, -t.exp(s * a) / s, _positive(-s)),
    "whole power": Moment(_PLAIN, _SPAN, x**k, (b ** (k + 1) - a ** (k + 1)) / (k + 1)),
    "reciprocal": Moment(
        _PLAIN, _SPAN, t.ln(x) ** k / x, (t.ln(b) ** (k + 1) - t.ln(a) ** (k + 1)) / (k + 1), _positive(a, b)
    ),
    "power": Moment(_PLAIN, _SPAN, _POWER, (b**s - a**s) / s, (relation(s, "!=", 0), *_positive(a, b))),
    "power from 0": Moment(_PLAIN, t.Interval(t.ZERO, b), _POWER, b**s / s, _positive(b, s)),
    "power tail": Moment(_PLAIN, _TAIL, _POWER, -(a**s) / s, _positive(a, -s)),
}


def closed_form(context: Context, index: Index, summand: Poly) -> Poly | None:
    """`context` has bound the index."""
    domain = index.domain
    if isinstance(domain, t.Alphabet):
        return None
    for hint in context.record.advisor.on_sum(context, index, summand):
        with suppress(Rejected):
            # Any other letter could be one that is bound here, and would leave its binder with the result.
            require(free_vars(t.Add(hint.values)) <= free_vars(index.over(summand.term)), "a value has a stray letter")
            ordered = index.endless or context.holds(relation(domain.high + 1, ">=", domain.low))
            require(ordered, "a range may have a negative length")
            if hint.rule in MOMENTS:
                return _moment(context, index.var, domain, summand, MOMENTS[hint.rule], *hint.values)
            if (type(domain), hint.rule) in RULES:
                return RULES[type(domain), hint.rule](context, index.var, domain, summand, *hint.values)
    return None


def _moment(
    context: Context, var: t.Var, domain: t.Range | t.Interval, summand: Poly, row: Moment, *given: t.Term
) -> Poly:
    order, low, skipped = _small(context, given[0]), domain.low, 0
    if isinstance(domain, t.Range) and row.domain.low == t.ZERO:  # a series that starts late lacks its first terms
        low, skipped = t.ZERO, _small(context, domain.low)
    for wanted, end in ((row.domain.low, low), (row.domain.high, domain.high)):
        fits = not t.is_infinite(end) if wanted in (a, b) else end == wanted
        require(fits and type(row.domain) is type(domain), "the axiom is for another domain")
    values = {x: var, a: low, b: domain.high, k: t.as_term(order), s: Value(given[1]), r: Value(given[2])}
    require(all(context.holds(substitute(prop, values)) for prop in row.conditions), "a condition is not evident")
    term, value = substitute(row.term, values), row.value
    if _are_equal(context, context.normal(-term), summand):  # the normal form writes `1/(1 - x)` as `-1/(x - 1)`
        term, value = -term, -value
    require(_are_equal(context, context.normal(term), summand), "the axiom is for another summand")
    for _ in range(order if s in free_vars(value) else 0):
        value = differentiate(context.blank, value, s)
    context.uses(row.axiom)
    missing = (context.normal(substitute(term, {var: t.as_term(place)})) for place in range(skipped))
    return context.normal(substitute(value, values)) - Poly.sum(missing)


def _small(context: Context, term: t.Term) -> int:
    number = context.normal(term).constant
    require(number in range(MAX_MOMENT + 1), "not a small natural number")
    return int(number or 0)


def _are_equal(context: Context, first: Poly, second: Poly) -> bool:
    """Of monomials, whose exponentials may split one exponent in different ways."""
    if len(first.terms) != 1 or len(second.terms) != 1:
        return False
    rests = [[(c, [item for item in m if item[0].kind is not Kind.EXP]) for m, c in poly] for poly in (first, second)]
    powers = [(base, n * sign) for poly, sign in ((first, 1), (second, -1)) for m in poly.terms for base, n in m]
    return rests[0] == rests[1] and context.is_zero(Poly.sum(e.inner * n for e, n in powers if e.kind is Kind.EXP))


def _differences(context: Context, var: t.Var, domain: t.Range, summand: Poly, *coefficients: t.Term) -> Poly:
    """The steps of a polynomial add up to its change."""

    def at(point: t.Term) -> Poly:
        return context.normal(t.Add(tuple(c * point**degree for degree, c in enumerate(coefficients))))

    require(not t.is_infinite(domain) and at(var + 1) - at(var) == summand, "the summand is no such step")
    return at(domain.high + 1) - at(domain.low)


def _split(context: Context, var: t.Var, domain: t.Interval, summand: Poly, point: t.Term) -> Poly:
    require(context.contains(domain, point), "the point is not known to lie inside")
    halves = t.Interval(domain.low, point), t.Interval(point, domain.high)
    return Poly.sum(context.normal(t.Integral((var,), half, summand.term)) for half in halves)


def _move(context: Context, var: t.Var, domain: t.Interval, summand: Poly, origin: t.Term, turn: t.Term) -> Poly:
    """Put `origin + x` or `origin - x` for `x`."""
    require(turn in (t.ONE, t.as_term(-1)) and context.contains(t.Sort.REAL, origin), "not a shift or a reflection")
    ends = [turn * (end if t.is_infinite(end) else end - origin) for end in (domain.low, domain.high)]
    moved = substitute(summand.term, {var: origin + turn * var})
    return context.normal(t.Integral((var,), t.Interval(*ends[:: 1 if turn == t.ONE else -1]), moved))


def _stretch(context: Context, var: t.Var, domain: t.Interval, summand: Poly, origin: t.Term, scale: t.Term) -> Poly:
    """Put `(x - origin) / scale` for `x`, on the whole line."""
    is_affine = context.contains(t.Sort.REAL, origin) and context.holds(relation(scale, "!=", 0))
    require(domain == t.REAL_LINE and is_affine, "not an affine map of the line onto itself")
    moved = substitute(summand.term, {var: (var - Value(origin)) / Value(scale)})
    return context.normal(t.Integral((var,), domain, moved) / t.Fn("abs", (scale,)))


RULES: dict[tuple[type, str], Callable[..., Poly]] = {
    (t.Range, "differences"): _differences,
    (t.Interval, "split"): _split,
    (t.Interval, "move"): _move,
    (t.Interval, "stretch"): _stretch,
}
