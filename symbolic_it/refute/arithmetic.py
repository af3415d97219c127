"""The values of numbers, letters, functions and arithmetic."""

from __future__ import annotations

from collections.abc import Hashable
from fractions import Fraction
from functools import lru_cache

from flint import fmpq

from symbolic_it.core.sequences import Sequences
from symbolic_it.core.terms import (
    BASE,
    Add,
    Alphabet,
    Apply,
    Cases,
    Const,
    Div,
    E,
    Fn,
    Indicator,
    Log,
    Mul,
    Neg,
    Num,
    Pow,
    RandomVariable,
    Size,
    Sort,
    Term,
    Var,
    exp,
)
from symbolic_it.refute import infinities, values
from symbolic_it.refute.allowed_zeros import MassRatio, SoftLog, Weighted
from symbolic_it.refute.calculus import BY_VALUE
from symbolic_it.refute.closed_functions import Form
from symbolic_it.refute.errors import Undefined, Unsure
from symbolic_it.refute.infinities import INFINITE, Void, compare, finite, is_finite
from symbolic_it.refute.model import Knob, Model, knob_of
from symbolic_it.refute.problem import numeral
from symbolic_it.refute.scope import Scope, meaning_of
from symbolic_it.refute.values import ONE, ZERO, Value, sign


@meaning_of(Num)
def _number(term: Num, scope: Scope) -> Value:
    return values.rational(term.value)


@meaning_of(Const)
def _constant(term: Const, scope: Scope) -> Value:
    if term.name == "base":
        return scope.value(chosen_base(scope.model))
    return INFINITE if term.name == "oo" else values.pi() if term.name == "pi" else values.exp(ONE)


def chosen_base(model: Model) -> Term:
    model.built[BASE] = True
    return model.base


@meaning_of(Var)
def _letter(term: Var, scope: Scope) -> Value:
    if isinstance(term.sort, Sequences):
        raise Unsure  # only its members are numbers
    if (value := scope.bound.get(term)) is not None:
        return value
    value = scope.model[knob_of(term)]
    return scope.space(term.sort).member(int(value.p)) if isinstance(term.sort, Alphabet) else value


@meaning_of(RandomVariable)
def _outcome(term: RandomVariable, scope: Scope) -> Value:
    if term not in scope.bound:
        raise Unsure
    return scope.bound[term]


def placeholder(place: int) -> Var:
    return Var(f"#{place}")


def formula(name: str, indices: tuple[Hashable, ...], model: Model) -> Term:
    """A function's formula in the placeholders of its smooth arguments, whose `indices` are None."""
    found: Term | None = model.built.get(("formula", name, indices))
    if found is None:

        def times(place: tuple[int, ...], *factors: Term) -> list[Term]:
            value = model[Knob("coefficient", name, (indices, place))]
            size = Num(abs(Fraction(int(value.p), int(value.q))))
            parts = factors if abs(value) == 1 and factors else (size, *factors)
            product = parts[0] if len(parts) == 1 else Mul(parts)
            return [] if not value else [product if value > 0 else Neg(product)]

        def total(terms: list[Term]) -> Term:
            return Add(tuple(terms)) if len(terms) > 1 else terms[0] if terms else Num(Fraction(0))

        xs = [placeholder(place) for place, index in enumerate(indices) if index is None]
        moving = [term for n, x in enumerate(xs) for term in times((n, 2), x**2) + times((n, 1), x)]
        if moving and model.choose(name, (), 2):
            found = total(times((), exp(total(moving))))
        else:
            found = total(moving + (times((-1,), *xs) if len(xs) > 1 else []) + times(()))
        model.built["formula", name, indices] = found
    return found


def entry_name(term: Apply, scope: Scope) -> Hashable:
    return term.name, tuple(scope.model.index(scope.finite(arg)) for arg in term.args)


@meaning_of(Apply)
def _entry(term: Apply, scope: Scope) -> Value:
    model = scope.model
    if term.name in model.problem.varied and (varied := scope.bound.get(entry_name(term, scope))) is not None:
        return varied
    args, smooth = [scope.finite(arg) for arg in term.args], model.problem.smooth
    indices = tuple([None if (term.name, len(args), n) in smooth else model.index(arg) for n, arg in enumerate(args)])
    if None not in indices:
        return model[Knob("entry", term.name, indices)]
    return Scope(model).bind(map(placeholder, range(len(args))), args).value(formula(term.name, indices, model))


@meaning_of(Add)
def _sum(term: Add, scope: Scope) -> Value:
    return infinities.add([scope.value(part) for part in term.terms])


@meaning_of(Neg)
def _negative(term: Neg, scope: Scope) -> Value:
    return infinities.negate(scope.value(term.arg))


@meaning_of(Mul)
def _product(term: Mul, scope: Scope) -> Value:
    return infinities.multiply([scope.value(part) for part in term.factors])


@meaning_of(Weighted)
def _weighted(term: Weighted, scope: Scope) -> Value:
    return infinities.weigh(scope.value(term.weight), scope.value(term.rest))


@meaning_of(Div, MassRatio)
def _fraction(term: Div, scope: Scope) -> Value:
    top, bottom = scope.value(term.top), scope.value(term.bottom)
    if type(bottom) is Void:
        return Void.OFF_SUPPORT
    if sign(finite(bottom)):
        return infinities.multiply((top, ONE / bottom))
    if type(term) is MassRatio:
        return Void.OFF_SUPPORT
    raise Undefined


@lru_cache(maxsize=4096)
def is_whole_by_form(term: Term) -> bool:
    match term:
        case Num(value):
            return value.denominator == 1
        case Var(_, sort):
            return sort in (Sort.INTEGER, Sort.COUNT)
        case Add(parts) | Mul(parts):
            return all(map(is_whole_by_form, parts))
        case Neg(arg):
            return is_whole_by_form(arg)
    return False


@meaning_of(Pow)
def _power(term: Pow, scope: Scope) -> Value:
    exponent = scope.value(term.exponent)
    if term.base == E and is_finite(exponent):
        return values.exp(exponent)
    base = scope.value(term.base)
    if type(base) is Void or type(exponent) is Void:
        return Void.OFF_SUPPORT
    if not is_whole_by_form(term.exponent) and sign(finite(base)) < 0:
        raise Undefined
    if isinstance(exponent, Form) and sign(finite(base)) < 0:
        return exponent.parity() * values.power(-base, exponent)
    return values.power(finite(base), finite(exponent))


def in_base(natural: Value, base: Term, scope: Scope) -> Value:
    """A value in nats, in the unit of this base."""
    base = chosen_base(scope.model) if base == BASE else base
    if base == E:
        return natural
    value = scope.finite(base)
    side = compare(value, ONE)
    if not side or sign(value) <= 0 or (side < 0 and numeral(base) is None):
        raise Undefined
    return infinities.multiply((natural, ONE / values.log(value)))


@meaning_of(Log)
def _log(term: Log, scope: Scope) -> Value:
    arg = scope.finite(term.arg)
    if sign(arg) <= 0:
        raise Undefined
    return in_base(values.log(arg), term.base, scope)


@meaning_of(SoftLog)
def _soft_log(term: SoftLog, scope: Scope) -> Value:
    if isinstance(term.arg, Div):
        natural = infinities.log_of_ratio(scope.value(term.arg.top), scope.value(term.arg.bottom))
    else:
        natural = infinities.log_of_ratio(scope.value(term.arg), ONE)
    return in_base(natural, term.base, scope)


def is_whole(value: Value) -> bool:
    if not isinstance(value, Form):
        return values.whole(value) is not None
    if not value.is_whole():
        raise Unsure
    return True


def _factorial(value: Value) -> Value:
    if not is_whole(value) or sign(value) < 0:
        raise Undefined
    return value.factorial() if isinstance(value, Form) else values.gamma(values.simplest(value) + ONE)


def _binomial(n: Value, k: Value) -> Value:
    if not is_whole(n) or not is_whole(k) or sign(n) < 0:
        raise Unsure
    if sign(k) < 0 or compare(k, n) > 0:
        return ZERO
    return _factorial(n) / (_factorial(k) * _factorial(n - k))


@meaning_of(Fn)
def _function(term: Fn, scope: Scope) -> Value:
    args = [scope.value(arg) for arg in term.args]
    if any(type(arg) is Void for arg in args):
        return Void.OFF_SUPPORT
    if term.name in ("min", "max"):
        return (min if term.name == "min" else max)(args, key=BY_VALUE)
    x = finite(args[0])
    match term.name:
        case "abs":
            return x * sign(x)
        case "floor":
            return values.floor(x)
        case "ceil":
            return -values.floor(-x)
        case "sin":
            return values.sin(x)
        case "cos":
            return values.cos(x)
        case "factorial":
            return _factorial(x)
        case "binomial":
            return _binomial(x, finite(args[1]))
    if sign(x) <= 0:
        raise Undefined
    return values.gamma(x) if term.name == "gamma" else values.polygamma(0, x)


@meaning_of(Indicator)
def _indicator(term: Indicator, scope: Scope) -> Value:
    return ONE if scope.value(term.condition) else ZERO


@meaning_of(Cases)
def _cases(term: Cases, scope: Scope) -> Value:
    for branch, condition in term.branches:
        if condition is None or scope.value(condition):
            return scope.value(branch)
    raise Undefined


@meaning_of(Size)
def _size(term: Size, scope: Scope) -> Value:
    space = scope.space(term.alphabet)
    if space.continuous or not space.points:
        raise Undefined
    return fmpq(len(space.points))
