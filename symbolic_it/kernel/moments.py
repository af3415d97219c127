"""The sums and integrals that have a closed form: the moments of the named families.

Each is one formula in a parameter. Differentiating in that parameter gives the higher moments.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING

from flint import fmpq_poly

from symbolic_it.core import terms as t
from symbolic_it.core.binding import substitute
from symbolic_it.core.claims import Op, relation
from symbolic_it.kernel.axioms import Axiom
from symbolic_it.kernel.derivatives import differentiate
from symbolic_it.kernel.polynomial import Atom, Kind, Monomial, Poly, Rational, Value, atom

if TYPE_CHECKING:
    from symbolic_it.kernel.context import Context
    from symbolic_it.kernel.sums import Index

MAX_MOMENT = 8
_S = t.Var("#s")


@dataclass
class _Shape:
    """`x^degree (ln x)^logs ratio^x exp(linear x + square x^2)`, over the gamma function of each of `factorials`."""

    degree: t.Term = t.ZERO
    logs: int = 0
    ratio: t.Term = t.ONE
    linear: t.Term = t.ZERO
    square: t.Term = t.ZERO
    factorials: set[Poly] = field(default_factory=set)
    needs_positive: bool = False  # the powers and logs are those of |x|


def _shape(x: t.Var, summand: Monomial) -> _Shape | None:
    shape, plain = _Shape(), Poly.of(atom(x))
    for base, k in summand:
        if base.term == x or (base.kind is Kind.ABS and base.inner == plain):
            shape.degree += k
            shape.needs_positive |= base.kind is Kind.ABS
        elif base.kind is Kind.LOG and base.inner == plain and 0 < k <= MAX_MOMENT:
            shape.logs, shape.needs_positive = int(k), True
        elif base.kind is Kind.EXP and _add_exponent(shape, x, base, k):
            pass
        elif isinstance(base.term, t.Pow) and base.kind is Kind.PLAIN and base.term.exponent == x and k > 0:
            if x in base.term.base.walk():
                return None
            shape.ratio *= base.term.base**k
        elif isinstance(base.term, t.Fn) and base.term.name == "gamma" and k == -1:
            shape.factorials.add(base.inner)
        else:
            return None
    return shape


def _add_exponent(shape: _Shape, x: t.Var, base: Atom, k: Rational) -> bool:
    [(monomial, _)] = base.inner
    rate = Poly({tuple(item for item in monomial if x not in item[0].free): k}).term
    match [item for item in monomial if x in item[0].free]:
        case [(part, 1)] if part.term == x:
            shape.linear += rate
        case [(part, 2)] if part.term == x:
            shape.square += rate
        case [(part, 1)] if part.kind is Kind.LOG and part.inner.term == x:
            shape.degree += rate
            shape.needs_positive = True
        case _:
            return False
    return True


def _moment(context: Context, formula: t.Term, at: t.Term, order: int, *, times_s: bool = False) -> Poly:
    """`(d/ds)^order` of the formula, or `(s d/ds)^order`, at `s = at`."""
    for _ in range(order):
        formula = differentiate(context.blank, formula, _S) * (_S if times_s else t.ONE)
    return context.normal(substitute(formula, {_S: Value(at)}))


def closed_form(context: Context, index: Index, summand: Monomial) -> Poly | None:
    if isinstance(index.domain, t.Alphabet) or _S in index.over(Poly({summand: 1}).term).walk():
        return None
    if isinstance(index.domain, t.Interval):
        rearranged = _rearranged(context, index.var, index.domain, Poly({summand: 1}))
        if rearranged is not None:
            return rearranged
    if (shape := _shape(index.var, summand)) is None:
        return None
    degree = context.normal(shape.degree).constant
    whole = degree is not None and degree.denominator == 1 and 0 <= degree <= MAX_MOMENT
    order = int(degree or 0) if whole and not shape.needs_positive else None

    def holds(lhs: t.Term, op: Op, rhs: t.Term | int = 0) -> bool:
        return context.holds(relation(lhs, op, rhs))

    if isinstance(index.domain, t.Interval):
        plain = not shape.factorials and shape.ratio == t.ONE
        return _integral(context, index.domain, shape, order, holds) if plain else None
    if order is None or shape.square != t.ZERO:
        return None
    return _series(context, index.var, index.domain, Poly({summand: 1}), shape, order, holds)


def _series(
    context: Context, x: t.Var, domain: t.Range, summand: Poly, shape: _Shape, order: int, holds: Callable[..., bool]
) -> Poly | None:
    low, high, ratio = domain.low, domain.high, shape.ratio * t.exp(Value(shape.linear))
    endless, first = high == t.INFINITY, context.normal(low).constant
    x_factorial = context.normal(x + 1)
    if not shape.factorials and not endless and holds(high + 1, ">=", low):
        if holds(ratio, "=", 1):
            context.uses(Axiom.POWER_SUMS)
            coefficients = fmpq_poly.bernoulli_poly(order + 1).coeffs()
            parts = [Fraction(int(c.p), int(c.q)) * ((high + 1) ** k - low**k) for k, c in enumerate(coefficients)]
            return context.normal(t.Add(tuple(parts)) / (order + 1))
        if holds(ratio, "!=", 1) and (holds(ratio, ">") or (order == 0 and holds(low, ">="))):
            context.uses(Axiom.GEOMETRIC_MOMENTS)
            return _moment(context, (_S**low - _S ** (high + 1)) / (1 - _S), ratio, order, times_s=True)
    if first is None or not 0 <= first <= MAX_MOMENT:
        return None
    if endless and not shape.factorials and holds(ratio, "<", 1) and holds(ratio, ">", -1):
        axiom, formula = Axiom.GEOMETRIC_MOMENTS, 1 / (1 - _S)
    elif endless and shape.factorials == {x_factorial}:
        axiom, formula = Axiom.POISSON_MOMENTS, t.exp(_S)
    elif shape.factorials == {x_factorial, context.normal(high - x + 1)} and len(shape.factorials) == 2:
        if endless or not holds(ratio, ">") or not holds(high + 1, ">=", low) or not holds(high, ">="):
            return None
        axiom, formula = Axiom.BINOMIAL_MOMENTS, (1 + _S) ** high / t.Fn("factorial", (high,))
    else:
        return None
    context.uses(axiom)
    skipped = Poly.sum(context.at(summand, x, t.as_term(k)) for k in range(int(first)))
    return _moment(context, formula, ratio, order, times_s=True) - skipped


def _integral(
    context: Context, domain: t.Interval, shape: _Shape, order: int | None, holds: Callable[..., bool]
) -> Poly | None:
    low, high = domain.low, domain.high
    finite_ends = [(end, sign) for end, sign in ((high, 1), (low, -1)) if not t.is_infinite(end)]
    if shape.square != t.ZERO:
        half = shape.linear == t.ZERO and [end for end, _ in finite_ends] == [t.ZERO]
        if not (half or domain == t.REAL_LINE) or order is None or not holds(shape.square, "<"):
            return None
        context.uses(Axiom.NORMAL_MOMENTS)
        width, rank = -Value(shape.square), t.as_term(Fraction(order + 1, 2))
        if half:
            return context.normal(t.Fn("gamma", (rank,)) / (2 * width**rank)) * (1 if low == t.ZERO else (-1) ** order)
        return _moment(context, (t.PI / width) ** Fraction(1, 2) * t.exp(_S**2 / (4 * width)), shape.linear, order)
    if shape.linear != t.ZERO:
        decays = (high != t.INFINITY or holds(shape.linear, "<")) and (low != -t.INFINITY or holds(shape.linear, ">"))
        if order is not None and decays and holds(shape.linear, "!="):
            context.uses(Axiom.ANTIDERIVATIVES)
            formula = t.Add(tuple(sign * t.exp(_S * end) for end, sign in finite_ends)) / _S
            return _moment(context, formula, shape.linear, order)
        if domain == t.Interval(t.ZERO, t.INFINITY) and decays and shape.logs <= 1 and holds(shape.degree, ">", -1):
            context.uses(Axiom.GAMMA_MOMENTS)
            return _moment(context, t.Fn("gamma", (_S,)) / (-shape.linear) ** _S, shape.degree + 1, shape.logs)
        return None
    context.uses(Axiom.ANTIDERIVATIVES)
    exponent = shape.degree + 1
    if order is not None:
        return context.normal((high**exponent - low**exponent) / exponent) if len(finite_ends) == 2 else None
    if len(finite_ends) == 2 and holds(low, ">") and holds(high, ">") and holds(exponent, "="):
        return context.normal((t.ln(high) ** (shape.logs + 1) - t.ln(low) ** (shape.logs + 1)) / (shape.logs + 1))
    vanishing = (low == t.ZERO and holds(exponent, ">"), high == t.INFINITY and holds(exponent, "<"))
    ends = [(end, sign) for end, sign, gone in ((low, -1, vanishing[0]), (high, 1, vanishing[1])) if not gone]
    if holds(exponent, "!=") and all((end, sign) in finite_ends and holds(end, ">") for end, sign in ends):
        return _moment(context, t.Add(tuple(sign * end**_S for end, sign in ends)) / _S, exponent, shape.logs)
    return None


def _affine(poly: Poly, x: t.Var) -> tuple[t.Term, Rational] | None:
    """Where an affine function of `x` is 0, and its slope."""
    powers = poly.powers_of(atom(x))
    slope, offset = powers.get(1, Poly({})).constant, powers.get(0, Poly({}))
    return (
        ((offset * (-1 / Fraction(slope))).term, slope)
        if slope and set(powers) <= {0, 1} and not offset.depends_on(x)
        else None
    )


def _rearranged(context: Context, x: t.Var, domain: t.Interval, summand: Poly) -> Poly | None:
    """An integral split where `|x - m|` or `[x > m]` changes its form, or moved so that `ln(x - m)` becomes `ln x`."""
    curved = [base for base in summand.nested_atoms if x in base.free and base.kind not in (Kind.PLAIN, Kind.EXP)]
    lines = [_affine(base.inner, x) for base in curved]
    for base, line in zip(curved, lines, strict=True):
        if line and base.kind in (Kind.ABS, Kind.INDICATOR) and context.contains(domain, line[0]):
            halves = (t.Interval(domain.low, line[0]), t.Interval(line[0], domain.high))
            return Poly.sum(context.normal(t.Integral((x,), half, summand.term)) for half in halves)
    if not lines or not lines[0] or lines[0][0] == t.ZERO or any(not line or line[0] != lines[0][0] for line in lines):
        return None
    origin = lines[0][0]
    sign = -1 if context.holds(relation(domain.high, "<=", origin)) else 1
    ends = [sign * (end if t.is_infinite(end) else end - origin) for end in (domain.low, domain.high)]
    moved = substitute(summand.term, {x: origin + sign * x})
    return (
        None
        if summand.term.has(t.Mass, t.Apply)
        else context.normal(t.Integral((x,), t.Interval(*ends[::sign]), moved))
    )
