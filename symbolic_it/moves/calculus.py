"""Derivatives and limits."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from symbolic_it.core.binding import free_vars, rename_apart, substitute
from symbolic_it.core.claims import relation
from symbolic_it.core.terms import (
    INFINITY,
    ONE,
    TWO,
    ZERO,
    Add,
    Apply,
    Derivative,
    Div,
    E,
    Evaluated,
    Indicator,
    Integral,
    Interval,
    Limit,
    Log,
    Mul,
    Neg,
    Num,
    Pow,
    Sum,
    Term,
    Var,
    exp,
)
from symbolic_it.core.unfold import MEASURES
from symbolic_it.moves.hypotheses import is_defined
from symbolic_it.moves.keys import key
from symbolic_it.moves.move import Rewrite, move
from symbolic_it.moves.scope import Scope
from symbolic_it.moves.settle import collected, merged, settled
from symbolic_it.moves.shape import (
    add,
    as_power,
    factors,
    negate,
    number,
    over,
    power,
    signed,
    summands,
    times,
    unsigned,
    without,
    wrap,
)
from symbolic_it.moves.sums import sift
from symbolic_it.render.latex import latex

_COST_OF_A_WHOLE_LOG = 3


def _varies(term: Term, wrt: Var | Apply, scope: Scope) -> bool:
    if any(isinstance(part, Var | Apply) and is_defined(part, scope) for part in term.walk()):
        return True
    return wrt in free_vars(term) if isinstance(wrt, Var) else any(e.name == wrt.name for e in term.find(Apply))


def _moving(term: Term, wrt: Var | Apply, scope: Scope) -> list[int]:
    return [place for place, (part, _) in enumerate(factors(term)) if _varies(part, wrt, scope)]


def derivative(term: Term, wrt: Var | Apply, scope: Scope, sigmoid: str = "") -> Term:
    """The derivative by the usual rules. That of a function with a name is left standing, unless it is `sigmoid`."""

    def of(part: Term) -> Term:
        return derivative(part, wrt, scope, sigmoid)

    if term == wrt:
        return ONE
    if not _varies(term, wrt, scope):
        return ZERO
    match term:
        case Add(terms):
            return add(map(of, terms))
        case Neg(arg):
            return negate(of(arg))
        case Div(top, bottom) if _varies(bottom, wrt, scope):
            return over(add([times(of(top), bottom), negate(times(top, of(bottom)))]), power(bottom, TWO))
        case Div(top, bottom):
            return over(of(top), bottom)
        case Mul(parts):
            return add(times(*parts[:i], of(part), *parts[i + 1 :]) for i, part in enumerate(parts))
        case Log(arg, base):
            return times(over(of(arg), arg), ONE if base == E else Log(E, base))
        case Pow(base, exponent):
            growth = times(of(exponent), term, ONE if base == E else Log(base, E))
            return add([times(exponent, power(base, settled(exponent - 1)), of(base)), growth])
        case Sum() | Integral() if not any(_varies(end, wrt, scope) for end in term.domain.find(Term)):
            total = rename_apart(term, free_vars(wrt))
            result = wrap([total], of(total.body))
            negative, bare = unsigned(result)
            return signed(negative, next((step.term for step in sift.rewrites(bare, scope)), bare))
        case Apply(name, (arg,)) if name == sigmoid:
            return times(term, 1 - term, of(arg))
        case Apply(name, (index,)) if isinstance(wrt, Apply) and name == wrt.name:
            differ = isinstance(index, Num) and isinstance(wrt.args[0], Num)
            return ZERO if differ else Indicator(relation(index, "=", wrt.args[0]))
    return Derivative(term, wrt)


def _rule_for(term: Term, wrt: Var | Apply, scope: Scope) -> str:
    """The name of the outermost rule that `derivative` uses."""
    moving = [factors(term)[place] for place in _moving(term, wrt, scope)]
    if not moving:
        return "derivative of a constant"
    if len(moving) > 1 or not moving[0].above:
        return "product rule for derivatives" if all(above for _, above in moving) else "quotient rule"
    match moving[0].term:
        case Log(inner):
            name = "the log"
        case Pow(base, inner) if _varies(inner, wrt, scope) and not _varies(base, wrt, scope):
            name = "the exponential"
        case Pow(inner):
            name = "a power"
        case Add() | Sum() | Integral():
            return "differentiate term by term"
        case _:
            return "derivative of a linear term"
    return f"derivative of {name}" + ("" if inner == wrt else ", and the chain rule")


@move("differentiate", (Derivative, Evaluated), "differentiate each term")
def differentiate(term: Derivative | Evaluated, scope: Scope) -> Iterator[Rewrite]:
    if isinstance(term, Evaluated):
        if not term.body.has(Derivative):
            values = dict(zip(term.vars, term.values, strict=True))
            yield Rewrite(substitute(term.body, values), reason="put in the value")
        return
    body, wrt = term.body, term.wrt
    if body.has(Derivative, *MEASURES):
        return
    result = derivative(body, wrt, scope)
    if not scope.definitions or not result.has(Derivative) or isinstance(body, Add):
        # The log of a product, a quotient or an exponential is easier to differentiate once it is worked out.
        logs = [log for log in body.find(Log) if _varies(log.arg, wrt, scope)]
        unsplit = any(len(factors(log.arg)) > 1 or as_power(log.arg)[0] == log.base for log in logs)
        reason = _rule_for(body, wrt, scope)
        yield Rewrite(result, reason=reason, undo="write as a derivative", surcharge=_COST_OF_A_WHOLE_LOG * unsplit)


@move("sigmoid derivative", (Derivative,), "derivative of the sigmoid", level=1)
def sigmoid_derivative(term: Derivative, scope: Scope) -> Iterator[Rewrite]:
    for definition in scope.definitions:
        match definition.head:
            case Apply(name, (z,)) if key(definition.body) == key(1 / (1 + exp(-z))):
                result = derivative(term.body, term.wrt, scope, name)
                if not result.has(Derivative) and any(call.name == name for call in term.find(Apply)):
                    yield Rewrite(result, reason=f"chain rule, and the sigmoid's derivative ${name} (1 - {name})$")


@move("split derivative", (Derivative,), "the derivative is linear")
def split_derivative(term: Derivative, scope: Scope) -> Iterator[Term]:
    def inside(part: Term) -> Term:
        moving = _moving(part, term.wrt, scope)
        constant = [place for place in range(len(factors(part))) if place not in moving]
        varying = without(unsigned(part)[1], constant)
        return times(without(part, moving), Derivative(varying, term.wrt)) if moving else ZERO

    if isinstance(term.body, Sum | Integral):
        total = rename_apart(term.body, free_vars(term.wrt))
        yield wrap([total], Derivative(total.body, term.wrt))
    else:
        yield add(map(inside, summands(term.body)))


def _value(term: Term, limit: Limit) -> Term | None:
    """What `term` tends to by continuity, which may be `oo` with a sign; None where the form is indeterminate."""
    (var,) = limit.vars
    if var not in free_vars(term):
        return term
    if term == var:
        return limit.point
    if not isinstance(term, Add | Neg | Mul | Div | Pow | Log):
        return None if _is_infinite(limit.point) else settled(substitute(term, {var: limit.point}))
    values = {child: _value(child, limit) for child in term.children if isinstance(child, Term)}
    if None in values.values():
        return None
    result = term.map(lambda child: values[child] or child)
    infinite = [value for value in values.values() if value is not None and _is_infinite(value)]
    match result:
        case Log(arg) if arg in (ZERO, INFINITY):
            return signed(arg == ZERO, INFINITY)
        case Div(top, bottom) if bottom == ZERO:
            return None if top == ZERO else signed(unsigned(top)[0], INFINITY)
        case Div(top, bottom) if _is_infinite(bottom):
            return None if _is_infinite(top) else ZERO
        case Pow(base, exponent) if infinite or base == exponent == ZERO:
            decided = base == E or (base == INFINITY and number(exponent))
            return None if not decided else ZERO if unsigned(exponent)[0] else INFINITY
        case Add() if infinite:
            return infinite[0] if len(set(infinite)) == 1 else None
        case Mul() | Div() | Neg() if infinite:
            return None if ZERO in values.values() else signed(unsigned(result)[0], INFINITY)
    return settled(result)


def _is_infinite(term: Term) -> bool:
    return unsigned(term)[1] == INFINITY


@move("take limit", (Limit,), "take the limit, by continuity")
def take_limit(limit: Limit, scope: Scope) -> Iterator[Rewrite]:
    body = limit.body
    if (value := _value(body, limit)) is not None:
        if not _is_infinite(limit.point) and not _is_infinite(value):
            put = substitute(body, {limit.vars[0]: limit.point})
            if ZERO not in put.walk() and ONE not in put.walk():
                yield Rewrite(put)
        yield Rewrite(value, reason="take the limit" if _is_infinite(limit.point) else "")
    elif isinstance(body, Pow):
        exponent = body.exponent if body.base == E else times(body.exponent, Log(body.base, E))
        yield Rewrite(Pow(E, replace(limit, body=exponent), "exp"), reason="the exponential is continuous")
    elif isinstance(body, Add):
        parts = [replace(limit, body=unsigned(part)[1]) for part in body.terms]
        result = add(signed(unsigned(part)[0], each) for part, each in zip(body.terms, parts, strict=True))
        yield Rewrite(result, reason="the limit of a sum")


@move("lhopital", (Limit,), "L'Hôpital's rule")
def lhopital(limit: Limit, scope: Scope) -> Iterator[Rewrite]:
    (var,), (negative, body) = limit.vars, unsigned(limit.body)
    parts = factors(body)
    top, bottom = (times(*(part for part, above in parts if above is side)) for side in (True, False))
    quotients = [(body.top, body.bottom, "") if isinstance(body, Div) else (top, bottom, "")]
    for place, (part, above) in enumerate(parts):
        if above and isinstance(part, Log):
            inverse = over(ONE, without(body, [place]))
            quotients.append((part, inverse, f"L'Hôpital's rule for ${latex(Div(part, inverse))}$"))
    for top, bottom, reason in quotients:
        ends = [_value(side, limit) for side in (top, bottom)]
        if ends == [ZERO, ZERO] or all(end is not None and _is_infinite(end) for end in ends):
            slopes = [settled(derivative(side, var, scope)) for side in (top, bottom)]
            if not any(slope.has(Derivative) for slope in slopes):
                yield Rewrite(replace(limit, body=signed(negative, over(*slopes))), reason=reason)


def _antiderivative(term: Term, var: Var, scope: Scope) -> Term | None:
    """For a constant times a power, an exponential or a reciprocal of something linear."""
    moving = _moving(term, var, scope)
    if len(moving) != 1:
        return None if moving else times(term, var)
    part, above = factors(term)[moving[0]]
    base, exponent = (part.base, part.exponent) if isinstance(part, Pow) else (part, ONE)
    exponent = signed(not above, exponent)
    slope = settled(derivative(exponent if base == E else base, var, scope))
    if var in free_vars(slope) or (base != E and var in free_vars(exponent)):
        return None
    raised = settled(exponent + 1)
    found = power(E, exponent) if base == E else Log(base, E) if raised == ZERO else over(power(base, raised), raised)
    return merged(over(times(without(term, moving), found), slope))


@move("integrate", (Integral,), "fundamental theorem of calculus")
def integrate(term: Integral, scope: Scope) -> Iterator[Term]:
    (var,) = term.vars
    parts = [_antiderivative(part, var, scope) for part in summands(term.body)]
    if isinstance(term.domain, Interval) and None not in parts:
        found = add(part for part in parts if part is not None)
        high, low = (_value(found, Limit((var,), end, found)) for end in (term.domain.high, term.domain.low))
        if high is not None and low is not None:
            yield collected(add([high, negate(low)]))
