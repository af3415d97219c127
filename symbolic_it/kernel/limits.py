"""Limits. Each side of the point becomes `u -> 0+`, where Taylor's theorem gives the leading term `c u^k (ln u)^j`."""

from __future__ import annotations

import math
from contextlib import suppress
from fractions import Fraction
from functools import partial, reduce

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars, substitute
from symbolic_it.core.claims import relation
from symbolic_it.kernel.algebra import factor, multiply, power
from symbolic_it.kernel.axioms import Axiom
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.definedness import conditions
from symbolic_it.kernel.derivatives import differentiate, take_derivatives
from symbolic_it.kernel.errors import Rejected, require
from symbolic_it.kernel.polynomial import LARGE, UNIT, Kind, Poly, Rational, Value, atom
from symbolic_it.kernel.powers import logarithm
from symbolic_it.kernel.signset import NEGATIVE, NONZERO, POSITIVE
from symbolic_it.kernel.smooth import is_smooth

MAX_ORDER = 6
NEARBY = Fraction(1, 1000)  # any positive distance would be sound
_NO_RULE = "no rule finds this limit"
_INFINITE = Poly.of(LARGE)

# The algebra of limits: an operation, how many of its operands tend to infinity, a condition, and the limit.
# Those operands come last, and their letters stand for their signs.
a, b = t.Var("a"), t.Var("b")
LAWS: tuple[tuple[str, int, t.Prop | None, t.Term], ...] = (
    ("sum", 0, None, a + b),
    ("sum", 1, None, b * t.INFINITY),
    ("sum", 2, relation(a, "=", b), b * t.INFINITY),
    ("product", 0, None, a * b),
    ("product", 1, relation(a, "!=", 0), a * b * t.INFINITY),
    ("product", 2, None, a * b * t.INFINITY),
    ("reciprocal", 0, relation(a, "!=", 0), 1 / a),
    ("reciprocal", 1, None, t.ZERO),
    ("ln", 0, relation(a, ">", 0), t.ln(a)),
    ("ln", 0, relation(a, "=", 0), -t.INFINITY),
    ("ln", 1, relation(a, ">", 0), t.INFINITY),
    ("exp", 0, None, t.exp(a)),
    ("exp", 1, relation(a, ">", 0), t.INFINITY),
    ("exp", 1, relation(a, "<", 0), t.ZERO),
)


def limit(context: Context, term: t.Limit) -> Poly:
    """A limit that is written `both` is taken from each side on which the function is defined."""
    context.uses(Axiom.LIMITS)
    if term.vars[0].sort is not t.Sort.REAL and term.point != t.INFINITY:
        raise Rejected("an integer has a limit only at infinity")
    inner, index = context.enter(t.Interval(t.ZERO, t.as_term(NEARBY)), term)
    point, body = context.normal(term.point), take_derivatives(context, term.body)
    if point in (_INFINITE, -_INFINITE):
        sign = 1 if point == _INFINITE else -1
        far = substitute(body, {term.vars[0]: sign / index.var})
        if _is_never_defined(inner, far):
            raise Rejected("the function under a limit is not defined near its point")
        try:
            return _limit(inner, far, index.var)
        except Rejected:  # an exponential becomes a power on this way to infinity
            return _limit(inner, substitute(body, {term.vars[0]: -sign * t.ln(index.var)}), index.var)
    _finite(context, point)
    signs = [sign for side, sign in (("+", 1), ("-", -1)) if term.side in (side, "both")]
    sides = [substitute(body, {term.vars[0]: point.term + sign * index.var}) for sign in signs]
    values = [_limit(inner, side, index.var) for side in sides if not _is_never_defined(inner, side)]
    if not values or not all(context.is_zero(value - values[0]) for value in values):
        raise Rejected("the limits from the two sides are not known to agree")
    return values[0]


def _is_never_defined(context: Context, term: t.Term) -> bool:
    return context.assuming(conditions(term, ())).absurd


def _limit(context: Context, term: t.Term, u: t.Var) -> Poly:
    """A finite value, or `L` or `-L`."""
    if u not in free_vars(term):
        return _finite(context, context.normal(term))
    try:
        return _by_leading_term(context, context.normal(term), u)
    except Rejected:
        return _by_structure(context, term, u)


def _finite(context: Context, poly: Poly) -> Poly:
    if not context.is_finite(poly):
        raise Rejected("a part of a limit may be infinite")
    return poly


def _infinite(context: Context, direction: Poly) -> Poly:
    signs = context.sign(direction)
    if signs not in (POSITIVE, NEGATIVE):
        raise Rejected("the sign of an infinite limit is not known")
    return _INFINITE * min(signs)


def _by_law(context: Context, operation: str, *limits: Poly) -> Poly:
    finite = [value.term for value in limits if LARGE not in value.atoms]
    signs = [t.as_term(1 if value == _INFINITE else -1) for value in limits if LARGE in value.atoms]
    values = dict(zip((a, b), map(Value, (*finite, *signs)), strict=False))
    for *kind, condition, result in LAWS:
        if kind == [operation, len(signs)] and (condition is None or context.holds(substitute(condition, values))):
            value = context.normal(substitute(result, values))
            return _infinite(context, value) if LARGE in value.atoms else value
    raise Rejected(_NO_RULE)


def _by_structure(context: Context, term: t.Term, u: t.Var) -> Poly:
    law, of = partial(_by_law, context), partial(_limit, context, u=u)
    with suppress(Rejected):
        match term:
            case t.Neg(arg):
                return -of(arg)
            case t.Add(parts) | t.Mul(parts):
                return reduce(partial(law, "sum" if isinstance(term, t.Add) else "product"), map(of, parts))
            case t.Div(top, bottom):
                return law("product", of(top), law("reciprocal", of(bottom)))
            case t.Log(arg, base) if u not in free_vars(base):
                return law("product", law("ln", of(arg)), law("reciprocal", of(t.ln(base))))
    require(isinstance(term, t.Mul | t.Div | t.Pow), _NO_RULE)
    nearby = of(term.base) if isinstance(term, t.Pow) else Poly({})
    require(context.sign(nearby) <= POSITIVE or context.sign(context.normal(term)) <= POSITIVE, _NO_RULE)
    return law("exp", _by_leading_term(context, context.normal(t.ln(term)), u))


def _by_leading_term(context: Context, poly: Poly, u: t.Var) -> Poly:
    coefficient, factors = factor(context, poly)
    lead, order, logs = Poly.number(coefficient), Fraction(0), 0
    for part, k in factors:
        c, part_order, part_logs = _leading_term(context, part, u)
        if k < 0 and not context.sign(c) <= NONZERO:
            raise Rejected("the leading term of a denominator may vanish")
        lead, order, logs = multiply(context, lead, power(context, c, k)), order + k * part_order, logs + k * part_logs
    if not coefficient or order > 0 or (order == 0 and logs < 0):
        return Poly({})
    return lead if order == 0 == logs else _infinite(context, lead * (-1) ** (logs % 2))


def _leading_term(context: Context, poly: Poly, u: t.Var) -> tuple[Poly, Rational, int]:
    """`c, k, j` such that `poly / (u^k (ln u)^j)` tends to `c`."""
    plain = Poly.of(atom(u))
    match list(poly):
        case [(((base, k),), 1)] if base.kind is Kind.ABS and base.inner == plain:
            return UNIT, k, 0
    [log] = logarithm(context, plain).atoms
    slopes = dict(sorted(poly.powers_of(log).items(), reverse=True))
    if not all(is_smooth(context, part, u, t.ZERO) for part in slopes.values()):
        raise Rejected("a function under a limit is not known to be smooth")
    for order in range(MAX_ORDER + 1):
        for logs, part in slopes.items():
            value = _finite(context, context.at(part, u, t.ZERO))
            if not context.is_zero(value):
                return value * Fraction(1, math.factorial(order)), order, int(logs)
        slopes = {logs: context.normal(differentiate(context.blank, part.term, u)) for logs, part in slopes.items()}
    raise Rejected("a function under a limit vanishes to too high an order")
