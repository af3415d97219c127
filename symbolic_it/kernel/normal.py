"""From terms to polynomials."""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction

from symbolic_it.core import terms as t
from symbolic_it.core.binding import substitute
from symbolic_it.core.claims import MIRRORED, And, Or, Relation, relation
from symbolic_it.core.sequences import Member, Splice
from symbolic_it.core.unfold import definition_of
from symbolic_it.kernel import balls, extrema, masses, stretches, sums
from symbolic_it.kernel.algebra import cancel, divide, multiply, power, primitive_part, tidy
from symbolic_it.kernel.angles import cosine_and_sine
from symbolic_it.kernel.axioms import Axiom
from symbolic_it.kernel.context import Context
from symbolic_it.kernel.derivatives import take_derivatives
from symbolic_it.kernel.errors import Rejected
from symbolic_it.kernel.facts import rewritten
from symbolic_it.kernel.limits import limit
from symbolic_it.kernel.polynomial import UNIT, Kind, Poly, Value, atom
from symbolic_it.kernel.powers import exponential, logarithm, magnitude, raised_to, require_finite
from symbolic_it.kernel.signset import NONNEGATIVE, NONPOSITIVE, POSITIVE, SIGNS_OF
from symbolic_it.kernel.ties import refuse_if_tied

MAX_FACTORIAL = 2000
MAX_GAMMA_SHIFT = 8


def normalise(context: Context, term: t.Term) -> Poly:
    if isinstance(term, t.Binder):
        refuse_if_tied(context, term)
    match term:
        case t.Num(value):
            return Poly.number(value)
        case t.Const("e"):
            return exponential(context, UNIT)
        case t.Const() | t.Var():
            return rewritten(context, Poly.of(atom(term)))
        case Member():
            return _opaque(context, stretches.normal_member(context, term))
        case Splice(inside, outside, domain):
            return Poly.of(atom(Splice(context.normal(inside).term, context.normal(outside).term, domain)))
        case t.Apply(name, args, style):
            return _opaque(context, t.Apply(name, tuple(argument(context, arg).term for arg in args), style))
        case Value(inner):
            return context.normal(inner)
        case t.Add(parts):
            return Poly.sum(map(context.normal, parts))
        case t.Neg(arg):
            return -context.normal(arg)
        case t.Mul(factors):
            return _product(context, factors)
        case t.Div(top, bottom):
            return multiply(context, context.normal(top), _reciprocal(context, bottom))
        case t.Pow(base, exponent):
            return _power(context, base, exponent)
        case t.Log(arg, base):
            return _in_base(context, _log(context, arg), base)
        case t.Fn():
            return _function(context, term)
        case t.Indicator(condition):
            return _indicator(context, condition)
        case t.Cases(branches):
            return _cases(context, branches)
        case t.Sum() | t.Integral():
            return sums.total(context, term)
        case t.Product():
            return sums.product(context, term)
        case t.Limit():
            return limit(context, term)
        case t.Extremum():
            return extrema.extremum(context, term)
        case t.Derivative() | t.Evaluated():
            return _derivative(context, term)
        case t.Size(alphabet):
            return sums.size(context, alphabet)
        case t.Mass() | t.FamilyMass():
            written_out = masses.written_out(context, term)
            return masses.joint_mass(context, term) if written_out is None else context.normal(written_out)
    if (definition := definition_of(term)) is not None:
        return context.normal(definition)
    if isinstance(term, t.Entropy | t.Information):
        return _in_base(context, masses.joint_entropies(context, replace(term, base=t.E)), term.base)
    raise Rejected(f"a {type(term).__name__} has no value here")


def argument(context: Context, term: t.Term) -> Poly:
    poly = context.normal(term)
    return poly if isinstance(term, Value) else require_finite(context, cancel(context, poly))


def _opaque(context: Context, term: t.Term) -> Poly:
    return rewritten(context, Poly.of(atom(term)))


def _product(context: Context, factors: tuple[t.Term, ...]) -> Poly:
    polys = []
    for factor in factors:
        polys.append(context.normal(factor))
        if not polys[-1]:
            return Poly({})
    return multiply(context, *polys)


def _reciprocal(context: Context, term: t.Term) -> Poly:
    """Factor by factor, which saves expanding a denominator only to factor it again."""
    match term:
        case t.Mul(factors):
            return multiply(context, *[_reciprocal(context, factor) for factor in factors])
        case t.Pow(base, t.Num(exponent)) if exponent.denominator == 1 and exponent > 0:
            return power(context, _reciprocal(context, base), int(exponent))
    return power(context, argument(context, term), -1)


def _power(context: Context, base: t.Term, exponent: t.Term) -> Poly:
    degree = argument(context, exponent)
    if base == t.E:
        return exponential(context, degree)
    if degree.constant is not None and degree.constant.denominator == 1:
        whole = int(degree.constant)
        return power(context, context.normal(base) if whole >= 0 else _reciprocal(context, base), abs(whole))
    return rewritten(context, raised_to(context, argument(context, base), degree))


def _in_base(context: Context, natural: Poly, base: t.Term) -> Poly:
    return natural if base == t.E else divide(context, natural, require_finite(context, _log(context, base)))


def _log(context: Context, term: t.Term) -> Poly:
    """`ln |term|`. It follows the way the argument is written, so that `ln(p/0)` is `+oo`."""
    match term:
        case t.Mul(factors):
            return Poly.sum(_log(context, factor) for factor in factors)
        case t.Div(top, bottom):
            return _log(context, top) - _log(context, bottom)
        case t.Pow(base, exponent):
            return multiply(context, argument(context, exponent), _log(context, base))
        case t.Neg(arg) | t.Fn("abs", (arg,)):
            return _log(context, arg)
        case t.Product(variables, domain, body, where):
            return context.normal(t.Sum(variables, domain, t.ln(body), where))
        case t.Mass() | t.FamilyMass() if (written_out := masses.written_out(context, term, in_log=True)) is not None:
            return _log(context, written_out)
    return logarithm(context, argument(context, term))


def _indicator(context: Context, condition: t.Prop) -> Poly:
    match condition:
        case And(parts):
            return multiply(context, *[_indicator(context, part) for part in parts])
        case Or(parts):
            return UNIT - multiply(context, *[UNIT - _indicator(context, part) for part in parts])
        case Relation(lhs, op, rhs):
            gap = argument(context, lhs) - argument(context, rhs)
        case _:
            raise Rejected("only relations have an indicator")
    signs = context.sign(gap)
    if signs <= SIGNS_OF[op] or signs.isdisjoint(SIGNS_OF[op]):
        return Poly.number(int(signs <= SIGNS_OF[op]))
    scale, gap = primitive_part(gap)
    op = op if scale > 0 else MIRRORED[op]
    if signs <= NONNEGATIVE or signs <= NONPOSITIVE:
        op = "=" if 0 in SIGNS_OF[op] else "!="

    def holds(relation_sign: str) -> Poly:
        inner = Relation(gap.term, "!=" if relation_sign == "!=" else ">", t.ZERO)
        return tidy(context, Poly.of(atom(t.Indicator(inner), Kind.INDICATOR, gap)))

    nonzero, positive = holds("!="), holds(">")
    table = {"!=": nonzero, ">": positive, "<": nonzero - positive}
    return table[op] if op in table else UNIT - table[{"=": "!=", "<=": ">", ">=": "<"}[op]]


def _cases(context: Context, branches: tuple[tuple[t.Term, t.Prop | None], ...]) -> Poly:
    value, remaining = Poly({}), UNIT
    for branch, condition in branches:
        holds = UNIT if condition is None else _indicator(context, condition)
        if chosen := multiply(context, remaining, holds):
            value += multiply(context, chosen, context.normal(branch))
        remaining = multiply(context, remaining, UNIT - holds)
    return value


def _derivative(context: Context, term: t.Derivative | t.Evaluated) -> Poly:
    taken = take_derivatives(context, term)
    if isinstance(taken, t.Evaluated) and not taken.body.has(t.Derivative):
        return context.normal(substitute(taken.body, dict(zip(taken.vars, taken.values, strict=True))))
    return Poly.of(atom(taken)) if isinstance(taken, t.Derivative | t.Evaluated) else context.normal(taken)


def _function(context: Context, term: t.Fn) -> Poly:
    args = [argument(context, arg) for arg in term.args]
    match term.name, args:
        case "abs", [x]:
            return magnitude(context, x)
        case "floor", [x]:
            return -_ceiling(context, -x)
        case "ceil", [x]:
            return _ceiling(context, x)
        case "factorial", [x]:
            return _gamma(context, "gamma", x + 1)
        case (("gamma" | "digamma") as name, [x]):
            return _gamma(context, name, x)
        case (("cos" | "sin") as name, [x]):
            return rewritten(context, cosine_and_sine(context, x)[name == "sin"])
        case "binomial", [n, k]:
            return _binomial(context, n, k)
        case (("min" | "max") as name, [extreme, *others]):
            for other in others:
                distance = magnitude(context, extreme - other)
                extreme = (extreme + other + (distance if name == "max" else -distance)) * Fraction(1, 2)
            return extreme
    raise Rejected(f"{term.name} has the wrong number of arguments")


def _ceiling(context: Context, x: Poly) -> Poly:
    context.uses(Axiom.ROUNDING)
    if x.constant is not None or context.is_integer(x):
        return x if x.constant is None else Poly.number(math.ceil(x.constant))
    if (whole := balls.ceiling(x)) is not None:
        return Poly.number(whole)
    shift = math.floor(x.terms.get((), 0))
    return Poly.of(atom(t.Fn("ceil", ((x - shift).term,)), inner=x - shift)) + shift


def _gamma(context: Context, name: t.FunctionName, x: Poly) -> Poly:
    """The constant in the argument is brought into [1, 2). At a pole, gamma counts as 0."""
    context.uses(Axiom.GAMMA)
    offset = x.terms.get((), 0)
    if name == "gamma" and x.constant is not None and x.constant.denominator == 1 and offset <= MAX_FACTORIAL:
        return Poly.number(math.factorial(int(offset) - 1) if offset > 0 else 0)
    if name == "gamma" and x.constant == Fraction(3, 2):
        return magnitude(context, context.normal(t.PI), Fraction(1, 2)) * Fraction(1, 2)
    if 2 <= offset <= MAX_GAMMA_SHIFT and context.sign(x - 1) <= POSITIVE:
        below = _gamma(context, name, x - 1)
        return multiply(context, below, x - 1) if name == "gamma" else below + power(context, x - 1, -1)
    if -MAX_GAMMA_SHIFT <= offset < 1 and context.sign(x) <= (NONNEGATIVE if name == "gamma" else POSITIVE):
        above = _gamma(context, name, x + 1)
        return divide(context, above, x) if name == "gamma" else above - power(context, x, -1)
    return Poly.of(atom(t.Fn(name, (x.term,)), inner=x))


def _binomial(context: Context, n: Poly, k: Poly) -> Poly:
    if k.constant is not None and k.constant.denominator == 1 and 0 <= k.constant <= MAX_GAMMA_SHIFT:
        return multiply(context, *[(n - j) * Fraction(1, j + 1) for j in range(int(k.constant))])
    if context.holds(relation(k.term, ">=", 0)) and context.holds(relation(k.term, "<=", n.term)):
        top, *bottom = (_gamma(context, "gamma", x + 1) for x in (n, k, n - k))
        return divide(context, top, multiply(context, *bottom))
    return Poly.of(atom(t.Fn("binomial", (n.term, k.term))))
