"""Which closed form of the kernel's table a sum or an integral may be, or how to rearrange it until it is one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from flint import fmpq_poly

from symbolic_it.core import terms as t
from symbolic_it.core.binding import free_vars
from symbolic_it.core.claims import relation
from symbolic_it.kernel.context import Context, Hint, Index
from symbolic_it.kernel.moments import MAX_MOMENT
from symbolic_it.kernel.polynomial import Atom, Kind, Monomial, Poly, Rational, atom

Use = tuple[str, tuple[t.Operand, ...]]  # a rule, and its values


def sum_hints(context: Context, index: Index, summand: Poly) -> Iterator[Hint]:
    for rule, values in _uses(context, index, summand):
        yield Hint(index.over(summand.term), rule, tuple(map(t.as_term, values)))


def _uses(context: Context, index: Index, summand: Poly) -> Iterator[Use]:
    if isinstance(index.domain, t.Interval):
        yield from _rearrangements(context, index.var, index.domain, summand)
        yield from _stretches(context, index.var, summand) if index.domain == t.REAL_LINE else ()
        yield from _beta(context, index.var, summand) if index.domain == t.Interval(t.ZERO, t.ONE) else ()
    [(monomial, _)] = summand
    if isinstance(index.domain, t.Range) and not index.endless:
        yield from _binomial(context, index.var, monomial)
    if (shape := _shape(index.var, monomial)) is None:
        return
    degree = context.normal(shape.degree).constant
    whole = degree is not None and degree.denominator == 1 and 0 <= degree <= MAX_MOMENT
    order = int(degree or 0) if whole and not shape.needs_positive else None
    if isinstance(index.domain, t.Interval):
        if not shape.factorials and shape.ratio == t.ONE:
            yield from _integrals(index.domain, shape, order)
    elif order is not None and shape.square == t.ZERO:
        yield from _series(shape, order)


def _series(shape: _Shape, order: int) -> Iterator[Use]:
    if not shape.factorials and (shape.ratio, shape.linear) == (t.ONE, t.ZERO):
        coefficients = fmpq_poly.bernoulli_poly(order + 1).coeffs()
        yield "differences", tuple(Fraction(int(c.p), int(c.q) * (order + 1)) for c in coefficients)
    by_factorials = {0: ("geometric sum", "geometric sum from 0 on", "geometric"), 1: ("poisson",), 2: ("binomial",)}
    for name in by_factorials.get(len(shape.factorials), ()):
        yield name, (order, shape.linear, shape.ratio)


def _binomial(context: Context, x: t.Var, summand: Monomial) -> Iterator[Use]:
    """`r^x s^(n - x)`, where a sign is not known."""
    powers = [base.term for base, _ in summand if isinstance(base.term, t.Pow) and base.kind is Kind.PLAIN]
    falling = [power for power in powers if not context.normal(power.exponent + x).depends_on(x)]
    rest = tuple(item for item in summand if item[0].term not in falling[:1])
    shape = _shape(x, rest) if powers else None
    if shape is not None and len(shape.factorials) == 2:
        yield "binomial theorem", (0, falling[0].base if falling else 1, shape.ratio * t.exp(shape.linear))


def _integrals(domain: t.Interval, shape: _Shape, order: int | None) -> Iterator[Use]:
    exponential = (shape.square, shape.linear) != (t.ZERO, t.ZERO)
    if domain.low == -t.INFINITY and domain.high != t.INFINITY:
        yield from [("move", (0, -1))] if exponential else ()
    elif shape.square != t.ZERO:
        if order is not None:
            yield from ((name, (order, shape.linear, -shape.square)) for name in ("normal", "half normal"))
    elif exponential:
        if order is not None:
            yield from ((name, (order, shape.linear, 0)) for name in ("exponential", "exponential tail"))
        yield "gamma", (shape.logs, shape.degree + 1, -shape.linear)
    elif order is not None:
        yield "whole power", (order, 0, 0)
    else:
        for name in ("reciprocal", "power", "power from 0", "power tail"):
            yield name, (shape.logs, shape.degree + 1, 0)


def _rearrangements(context: Context, x: t.Var, domain: t.Interval, summand: Poly) -> Iterator[Use]:
    """Split where `|x - m|` or `[x > m]` changes its form, or move so that `ln(x - m)` becomes `ln x`."""
    curved = [base for base in summand.nested_atoms if x in base.free and base.kind not in (Kind.PLAIN, Kind.EXP)]
    roots = [_root(base.inner, x) for base in curved]
    for base, root in zip(curved, roots, strict=True):
        if root is not None and base.kind in (Kind.ABS, Kind.INDICATOR):
            yield "split", (root,)
    shared = roots[0] if len(set(roots)) == 1 else None
    if shared is not None and shared != t.ZERO and not summand.term.has(t.Mass, t.Apply):
        yield "move", (shared, -1 if context.holds(relation(domain.high, "<=", shared)) else 1)


def _stretches(context: Context, x: t.Var, summand: Poly) -> Iterator[Use]:
    """Make `f(m + s x)` into `f(x)`, which is how a reparameterised mean comes to equal the plain one."""
    arguments = {arg for call in summand.term.find(t.Apply) for arg in call.args if x in free_vars(arg)}
    if len(arguments) == 1 and arguments != {x} and not summand.term.has(t.Mass, t.Sum, t.Integral):
        powers = context.normal(arguments.pop()).powers_of(atom(x))
        if set(powers) - {0} == {1} and not any(part.depends_on(x) for part in powers.values()):
            yield "stretch", (powers.get(0, Poly({})).term, powers[1].term)


def _beta(context: Context, x: t.Var, summand: Poly) -> Iterator[Use]:
    """`x^(s - 1) (1 - x)^(r - 1)`, with a log of `x` at most. One of `1 - x` is reflected first."""
    [(monomial, _)] = summand
    rest, degree, is_reflected = [], Poly({}), False
    for base, k in monomial:
        logs = [log for log in base.inner.atoms if log.kind is Kind.LOG and x in log.free]
        if base.kind is Kind.EXP and len(logs) == 1 and _root(logs[0].inner, x) == t.ONE:
            degree += base.inner.powers_of(logs[0]).get(1, Poly({})) * k
        elif base.kind is Kind.LOG and _root(base.inner, x) == t.ONE:
            is_reflected = True
        elif base.kind in (Kind.DENOMINATOR, Kind.ABS) and _root(base.inner, x) == t.ONE:
            degree += k
        else:
            rest.append((base, k))
    shape = _shape(x, tuple(rest))
    if shape is not None and degree and not is_reflected:
        yield "beta", (shape.logs, shape.degree + 1, (degree + 1).term)
    elif shape is not None and degree and not shape.logs:
        yield "move", (1, -1)


def _root(poly: Poly, x: t.Var) -> t.Term | None:
    """Where an affine function of `x` is 0."""
    powers = poly.powers_of(atom(x))
    slope, offset = powers.get(1, Poly({})).constant, powers.get(0, Poly({}))
    is_affine = set(powers) <= {0, 1} and not offset.depends_on(x)
    return (offset * (-1 / Fraction(slope))).term if slope and is_affine else None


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
